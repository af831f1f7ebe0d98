#include <cstdio>

#include <fmt/format.h>

#include "memory/backup.h"
#include "service/cli/commands.h"
#include "service/recording/replay.h"

namespace world_npc::cli {

int replay(const std::string& file) {
  const Diagnostics problems = recording::replay(file, [](std::string_view event) {
    return std::fwrite(event.data(), 1, event.size(), stdout) == event.size() && std::fputc('\n', stdout) != EOF;
  });
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return complain("the output could not all be written");
  print_problems(problems);
  return has_errors(problems) ? kFailed : 0;
}

int backup(const config::Settings& settings, const std::string& copy, bool names_a_world) {
  const auto state = choose_state_file(settings, names_a_world);
  if (!state) return kFailed;
  if (const auto made = memory::back_up(*state, copy); !made) return complain(made.error());
  fmt::print("Copied {} to {}\n", state->string(), copy);
  return 0;
}

}  // namespace world_npc::cli
