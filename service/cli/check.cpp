#include <fmt/format.h>

#include "base/json.h"
#include "config/world_file.h"
#include "service/cli/commands.h"
#include "service/wire/town.h"

namespace world_npc::cli {
namespace {

std::string counts_of(const Town* town) {
  JsonWriter out;
  out.begin_object();
  if (town != nullptr) {
    out.field("maps", town->graph.maps().size()).field("nodes", town->graph.node_count());
    out.field("locations", town->locations.size())
        .field("topics", town->topics.all().size())
        .field("npcs", town->npcs.size());
  }
  return out.end_object().take();
}

}  // namespace

int check(const std::string& path, bool as_json) {
  const config::LoadedWorld loaded = config::load_world(path);
  const bool ok = !has_errors(loaded.problems);
  const std::string counts = counts_of(loaded.town.get());
  if (as_json) {
    JsonWriter out;
    wire::write_problems(out.begin_object().field("ok", ok), loaded.problems);
    fmt::print("{}\n", out.key("counts").raw(counts).end_object().take());
    return ok ? 0 : kFailed;
  }
  if (!loaded.problems.empty()) fmt::print("{}\n", to_string(loaded.problems));
  if (!ok) return kFailed;
  std::string summary;
  for (const Json& count : Json(*Json::parse(counts)))
    summary += fmt::format("{} {} {}", summary.empty() ? ":" : ",", count.key(), count.dump());
  fmt::print("{} is sound{}\n", path, summary);
  return 0;
}

}  // namespace world_npc::cli
