#include "service/cli/commands.h"

#include <cstdio>

#include <fmt/format.h>

#include "config/world_file.h"

namespace world_npc::cli {
namespace {

std::filesystem::path last_served(const std::filesystem::path& otherwise) {
  std::filesystem::path newest = otherwise;
  auto newest_time = std::filesystem::file_time_type::min();
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(otherwise.parent_path(), error)) {
    if (entry.path().extension() != ".secret") continue;
    const std::filesystem::path state = std::filesystem::path(entry.path()).replace_extension();
    const auto time = std::max({entry.last_write_time(error), std::filesystem::last_write_time(state, error),
                                std::filesystem::last_write_time(state.string() + "-wal", error)});
    if (time <= newest_time) continue;
    newest = state;
    newest_time = time;
  }
  return newest;
}

}  // namespace

int complain(std::string_view message, int code) {
  fmt::print(stderr, "error: {}\n", message);
  return code;
}

void print_problems(const Diagnostics& problems) {
  if (!problems.empty()) fmt::print(stderr, "{}\n", to_string(problems));
}

std::shared_ptr<const Town> load_town(const config::Settings& settings) {
  const config::LoadedWorld loaded = config::load_world(settings.world, !settings.record.empty());
  print_problems(loaded.problems);
  return loaded.town;
}

std::optional<std::filesystem::path> choose_state_file(const config::Settings& settings, bool names_a_world) {
  if (settings.hosts_many() || !settings.state_path.empty()) return settings.state_file("");
  if (settings.world == config::Settings().world && !names_a_world)
    return last_served(settings.state_file(settings.world));
  const auto town = load_town(settings);
  return town ? std::optional(settings.state_file(town->id)) : std::nullopt;
}

}  // namespace world_npc::cli
