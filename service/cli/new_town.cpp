#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text_file.h"
#include "config/world_file.h"
#include "importers/tiled/import.h"
#include "service/cli/commands.h"
#include "service/documents/documents.h"

// `init` and `import-tiled`.
namespace world_npc::cli {
namespace {

namespace fs = std::filesystem;

// Under another name first, so that a full disk cannot leave half a file.
Result<void> write_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  const fs::path draft = path.string() + ".part";
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (!error && !file) error.assign(errno, std::generic_category());
  if (!error) fs::rename(draft, path, error);
  if (!error) return {};
  const std::string cause = error.message();
  fs::remove(draft, error);
  return fail(fmt::format("cannot write {}: {}", path.string(), cause));
}

// The schema goes beside it, for editors.
Result<void> write_world(const fs::path& path, std::string_view text) {
  return write_file(path, text).and_then([&] {
    return write_file(path.parent_path() / "world.schema.json", document("world.schema.json"));
  });
}

bool is_there(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(path, unknown);
}

void say_what_to_add(const Town& town) {
  if (town.locations.empty()) {
    fmt::print(
        "The town has no places yet. In Tiled, draw a rectangle on an object layer, name it, set its class to\n"
        "\"place\", and give it the property \"tags\": work, food, social, leisure or private.\n");
  }
  if (town.npcs.empty()) {
    fmt::print(
        "It has no people yet. Add a point with a name and the class \"npc\" where each one lives.\n"
        "Then run this again: what you write in world.json is kept.\n");
  }
}

std::string folder_name(const fs::path& folder) {
  std::error_code unknown;
  const fs::path whole = fs::absolute(folder / "", unknown).lexically_normal();
  return whole.parent_path().filename().string();
}

}  // namespace

int init(const std::string& folder) {
  const fs::path world = fs::path(folder) / "world.json";
  if (is_there(world)) return complain(world.string() + " is already there, and is left as it is");
  if (const auto written = write_world(world, document("starter-world.json")); !written)
    return complain(written.error());
  fmt::print("Wrote {}. Run it with:\n  world-npc serve --world '{}'\n", world.string(), folder);
  return 0;
}

int import_tiled(const ImportOptions& options) {
  Diagnostics problems;
  std::vector<tiled::TiledMap> maps;
  for (const std::string& file : options.maps) {
    if (auto map = tiled::read_map(file, {options.wall_layers, options.wall_property}, problems))
      maps.push_back(std::move(*map));
  }
  const fs::path file = fs::path(options.folder) / "world.json";
  const auto before =
      is_there(file) ? read_text_file(file, config::kMaxWorldBytes) : tiled::empty_world(folder_name(options.folder));
  if (!before) problems.push_back(before.error());
  const auto after = has_errors(problems) ? std::nullopt : tiled::import_maps(*before, maps, options.radius, problems);
  for (Diagnostic& problem : problems) {
    if (problem.file.empty()) problem.file = file.string();
  }
  print_problems(problems);
  if (!after) return kFailed;

  auto written = is_there(file) && *before != *after ? write_file(file.string() + ".bak", *before) : Result<void>();
  if (written) written = write_world(file, *after);
  if (!written) return complain(written.error());
  const config::LoadedWorld loaded = config::load_world(file.string());
  print_problems(loaded.problems);
  if (!loaded.town) return complain(file.string() + " was written, but needs the edits above");
  for (const tiled::TiledMap& map : maps) {
    fmt::print("{}: {} obstacles, from {}\n", map.file, map.obstacles.size(),
               map.wall_sources.empty() ? "nothing" : fmt::to_string(fmt::join(map.wall_sources, " and ")));
  }
  fmt::print("Wrote {}: {} nodes, {} places, {} NPCs.\n", file.string(), loaded.town->graph.node_count(),
             loaded.town->locations.size(), loaded.town->npcs.size());
  say_what_to_add(*loaded.town);
  return 0;
}

}  // namespace world_npc::cli
