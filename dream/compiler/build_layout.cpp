#include <algorithm>

#include <fmt/format.h>

#include "dream/compiler/build.h"

namespace world_npc::dream {
namespace {

std::optional<Point> find_spawn(const Node& world, std::span<const Node* const> statements) {
  if (world.has_point("spawn")) return world.point("spawn");
  std::vector<std::string_view> junctions;
  for (const Node* node : statements) {
    if (node->keyword() != "junction") continue;
    if (node->id() == world.text("spawn"))
      return node->has_point("at") ? std::optional(node->point("at")) : std::nullopt;
    junctions.push_back(node->id());
  }
  world.refuse("spawn", {ErrorCode::reference, fmt::format("no junction is named {}", in_quotes(world.text("spawn"))),
                         did_you_mean(world.text("spawn"), junctions, "give a point, as [x,y]")});
}

// Between a cycle lane and the traffic.
constexpr double kCycleGap = 6;

// Streets are carried, so one that lacks what a journey needs is left out, and is not an error.
void add_street(const Node& street, std::span<const Node* const> statements, Scene& scene) {
  const Position& at = street.statement->at;
  std::vector<Point> points = street.points("points");
  for (const std::string& id : street.has("points") ? std::vector<std::string>() : street.strings("via")) {
    const auto junction = std::ranges::find_if(statements, [&](const Node* node) {
      return node->keyword() == "junction" && node->id() == id && node->statement->at.source == at.source;
    });
    if (junction == statements.end() || !(*junction)->has_point("at")) {
      scene.carried.push_back({"street.via", 1, at.line, at.source->module,
                               fmt::format("no junction {} in this file gives a point", in_quotes(id))});
      return;
    }
    points.push_back((*junction)->point("at"));
  }
  const double lanes = street.has("cycle_width") ? 2 * (street.number("cycle_width") + kCycleGap) : 0;
  if (points.size() >= 2)
    scene.streets.push_back(
        {street.id(), std::move(points), street.number("width") + lanes, street.number("sidewalk")});
}

}  // namespace

void build_layout(std::span<const Node* const> statements, Scene& scene) {
  for (const Node* node : statements) {
    const std::string_view keyword = node->keyword();
    if (keyword == "world") {
      node->require(!scene.world, ErrorCode::world, {}, "the project already has a world",
                    "keep one world among the file and its modules");
      scene.world = {node->point("size"), find_spawn(*node, statements), radians(node->number("heading_deg")),
                     node->flag("damage_pool")};
    } else if (keyword == "daylight") {
      node->require(node->number("start_hour") < 24, ErrorCode::schema, "start_hour", "there is no hour 24",
                    "midnight is 0");
      scene.daylight = {node->number("cycle_s"), node->number("start_hour")};
    } else if (keyword == "surface") {
      const Surface& surface =
          scene.surfaces.emplace_back(Surface{node->id(), node->points("points"), node->flag("walkable")});
      node->require(surface.points.size() >= 3 && surface.points.size() <= 64, ErrorCode::schema, "points",
                    fmt::format("this surface has {} points", surface.points.size()), "use 3 to 64");
    } else if (keyword == "street") {
      add_street(*node, statements, scene);
    }
  }
  // Crossings are carried too.
  for (const Node* node : statements) {
    if (node->keyword() != "crossing" || !node->has_point("at")) continue;
    if (const auto street = index_of(scene.streets, node->text("street"))) {
      scene.crossings.push_back(
          {node->id(), *street, node->point("at"), node->number("width"), node->flag("junction")});
    }
  }
}

}  // namespace world_npc::dream
