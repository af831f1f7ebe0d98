#include "service/cli/commands.h"

#include <cstdio>

#include <fmt/format.h>

#include "config/world_file.h"

namespace world_npc::cli {

int complain(std::string_view message, int code) {
  fmt::print(stderr, "error: {}\n", message);
  return code;
}

void print_problems(const Diagnostics& problems) {
  if (!problems.empty()) fmt::print(stderr, "{}\n", to_string(problems));
}

std::shared_ptr<const Town> load_town(const config::Settings& settings) {
  const config::LoadedWorld loaded = config::load_world(settings.world);
  print_problems(loaded.problems);
  return loaded.town;
}

}  // namespace world_npc::cli
