#include "config/check.h"

#include <fmt/format.h>

#include "base/json.h"
#include "config/world_file.h"
#include "importers/tiled/check_walls.h"
#include "service/cli/commands.h"
#include "service/wire/town.h"

namespace world_npc::cli {
namespace {

std::string to_json(const config::Checked& checked) {
  JsonWriter out;
  wire::write_problems(out.begin_object().field("ok", !has_errors(checked.problems)), checked.problems);
  out.key("counts").raw(checked.counts).key("carried").begin_array();
  for (const config::NotRun& item : checked.carried) {
    out.begin_object().field("feature", item.feature).field("count", item.count).field("file", item.file);
    out.field("line", item.line).field_or_null("reason", item.reason).end_object();
  }
  return out.end_array().end_object().take();
}

void print_carried(const std::vector<config::NotRun>& carried) {
  if (!carried.empty()) fmt::print("Carried, but not run:\n");
  for (const config::NotRun& item : carried) {
    fmt::print("  {}:{}: {} ({}){}\n", item.file, item.line, item.feature, item.count,
               item.reason.empty() ? "" : ": " + item.reason);
  }
}

void check_maps(const std::string& world, const WallOptions& walls, config::Checked& checked) {
  const config::LoadedWorld loaded = config::load_world(world);
  checked.problems = loaded.problems;
  for (const std::string& file : walls.maps) {
    const auto map = tiled::read_map(file, {walls.layers, walls.property}, checked.problems);
    if (map && loaded.town) std::ranges::move(tiled::check_walls(*loaded.town, *map), back_inserter(checked.problems));
  }
  if (has_errors(checked.problems)) checked.counts = "{}";
}

}  // namespace

int check(const std::string& path, bool as_json, const WallOptions& walls) {
  config::Checked checked = config::check_path(path);
  if (!walls.maps.empty()) check_maps(path, walls, checked);
  const bool ok = !has_errors(checked.problems);
  if (as_json) {
    fmt::print("{}\n", to_json(checked));
    return ok ? 0 : kFailed;
  }
  if (!checked.problems.empty()) fmt::print("{}\n", to_string(checked.problems));
  if (!ok) return kFailed;
  std::string summary;
  for (const Json& count : Json(*Json::parse(checked.counts)))
    summary += fmt::format("{} {} {}", summary.empty() ? ":" : ",", count.key(), count.dump());
  fmt::print("{} is sound{}\n", path, summary);
  print_carried(checked.carried);
  return 0;
}

}  // namespace world_npc::cli
