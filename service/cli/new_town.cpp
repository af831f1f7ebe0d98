#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "base/text_file.h"
#include "config/world_file.h"
#include "importers/cards/import.h"
#include "importers/tiled/import.h"
#include "language/words.h"
#include "service/cli/commands.h"
#include "service/documents/documents.h"

// `init`, `import-tiled` and `import-card`.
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

// Keeps the old file beside the new. Null after printing why it could not be written, or is unsound.
std::shared_ptr<const Town> replace_world(const fs::path& file, std::string_view before, std::string_view after) {
  auto written = is_there(file) && before != after ? write_file(file.string() + ".bak", before) : Result<void>();
  if (written) written = write_world(file, after);
  const config::LoadedWorld loaded = written ? config::load_world(file.string()) : config::LoadedWorld();
  print_problems(loaded.problems);
  if (!loaded.town) complain(written ? file.string() + " was written, but needs the edits above" : written.error());
  return loaded.town;
}

std::optional<LocationId> find_place(const Town& town, std::string_view id_or_name) {
  if (const auto id = town.location_ids.find(id_or_name)) return id;
  for (const Location& place : town.locations) {
    if (language::fold(place.name) == language::fold(id_or_name)) return town.location_ids.find(place.id);
  }
  return std::nullopt;
}

void say_what_to_add(const Town& town) {
  if (town.locations.empty()) {
    fmt::print(
        "The town has no places yet. In Tiled, draw a rectangle on an object layer, name it, set its class to\n"
        "\"place\", and give it the property \"tags\": work, food, social, leisure or private.\n"
        "In Godot, add a WorldNpcPlace.\n");
  }
  if (town.npcs.empty()) {
    fmt::print(
        "It has no people yet. Add a point with a name and the class \"npc\" where each one lives, or in\n"
        "Godot a WorldNpcPerson.\n"
        "Then run this again: what you write in world.json is kept.\n");
  }
}

std::string folder_name(const fs::path& folder) {
  std::error_code unknown;
  const fs::path whole = fs::absolute(folder / "", unknown).lexically_normal();
  return whole.parent_path().filename().string();
}

// The id names the state file, so two towns must not begin with the same.
std::string starter_world(const fs::path& folder) {
  constexpr std::string_view kOwnId = "my-town";
  std::string id = language::slug(first_characters(folder_name(folder), 64));
  std::ranges::replace(id, '_', '-');
  std::string text(document("starter-world.json"));
  return id.empty() ? text : text.replace(text.find(kOwnId), kOwnId.size(), id);
}

}  // namespace

int init(const std::string& folder) {
  const fs::path world = fs::path(folder) / "world.json";
  if (is_there(world)) return complain(world.string() + " is already there, and is left as it is");
  if (const auto written = write_world(world, starter_world(folder)); !written) return complain(written.error());
  fmt::print("Wrote {}. Run it with:\n  world-npc serve --world '{}'\n", world.string(), folder);
  return 0;
}

int import_tiled(const WallOptions& walls, const std::string& folder, std::optional<double> radius) {
  Diagnostics problems;
  std::vector<tiled::TiledMap> maps;
  for (const std::string& file : walls.maps) {
    if (auto map = tiled::read_map(file, {walls.layers, walls.property}, problems)) maps.push_back(std::move(*map));
  }
  const fs::path file = fs::path(folder) / "world.json";
  const auto before =
      is_there(file) ? read_text_file(file, config::kMaxWorldBytes) : tiled::empty_world(folder_name(folder));
  if (!before) problems.push_back(before.error());
  const auto after = has_errors(problems) ? std::nullopt : tiled::import_maps(*before, maps, radius, problems);
  for (Diagnostic& problem : problems) {
    if (problem.file.empty()) problem.file = file.string();
  }
  print_problems(problems);
  if (!after) return kFailed;

  const auto town = replace_world(file, *before, *after);
  if (!town) return kFailed;
  for (const tiled::TiledMap& map : maps) {
    fmt::print("{}: {} obstacles, from {}\n", map.file, map.obstacles.size(),
               map.wall_sources.empty() ? "nothing" : fmt::to_string(fmt::join(map.wall_sources, " and ")));
  }
  fmt::print("Wrote {}: {} nodes, {} places, {} NPCs.\n", file.string(), town->graph.node_count(),
             town->locations.size(), town->npcs.size());
  say_what_to_add(*town);
  return 0;
}

int import_card(const std::vector<std::string>& files, const std::string& folder, const std::string& home) {
  Diagnostics problems;
  std::vector<cards::Card> cards;
  for (const std::string& file : files) {
    auto bytes = read_bytes(file, cards::kMaxCardBytes);
    if (!bytes) problems.push_back(bytes.error());
    if (auto card = bytes ? cards::read_card(std::move(*bytes), file, problems) : std::nullopt)
      cards.push_back(std::move(*card));
  }
  const fs::path file = fs::path(folder) / "world.json";
  WorldFiles world{"world.json", {{"world.json", std::string(document("starter-world.json"))}}};
  const auto old = is_there(file) ? config::load_world(file.string(), true) : config::load_world(world);
  if (!old.town) problems.insert(problems.end(), old.problems.begin(), old.problems.end());
  print_problems(problems);
  if (has_errors(problems)) return kFailed;
  if (old.town->locations.empty()) return complain(file.string() + " has no place for anyone to live");
  const auto place = find_place(*old.town, home);
  if (!home.empty() && !place) return complain("--home: the town has no place " + in_quotes(home), kWrongUsage);

  if (old.town->files) world = *old.town->files;
  const std::string before = world.texts.at(world.main);
  const cards::Imported imported = cards::import_cards(before, *old.town, cards, place);
  world.texts[world.main] = imported.world_text;
  if (const config::LoadedWorld tried = config::load_world(std::move(world)); !tried.town) {
    print_problems(tried.problems);
    return complain("with these cards the town would have those errors, so it is left as it is");
  }
  if (!replace_world(file, before, imported.world_text)) return kFailed;
  fmt::print("{}\nWrote {}.\n", fmt::join(imported.report, "\n"), file.string());
  return 0;
}

}  // namespace world_npc::cli
