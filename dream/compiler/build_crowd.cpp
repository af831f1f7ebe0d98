#include "dream/compiler/build_crowd.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "dream/compiler/build.h"
#include "dream/compiler/furnish.h"
#include "dream/crowds/footpaths.h"
#include "dream/crowds/slots.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxRules = 32;
constexpr std::size_t kMaxFlocks = 16;
constexpr std::size_t kMaxBirds = 256;
constexpr std::size_t kMaxCornersNearARoamer = 1024;
constexpr double kNpcsBerth = 4;
constexpr double kVehiclesBerth = 16;

// The feature of a crowd that the statement uses, if any.
std::string_view feature_of(const Node& node) {
  if (node.keyword() == "furnish" || node.keyword() == "flock") return node.keyword();
  if (node.keyword() != "place") return {};
  if (node.flag("parked")) return "place.parked";
  return node.has("motion") ? "place.motion" : "";
}

void note_not_run(const Node& node, std::vector<Carried>& carried) {
  const auto found = std::ranges::find(carried, feature_of(node), &Carried::feature);
  if (found != carried.end()) return void(++found->count);
  const Position& at = node.statement->at;
  carried.push_back({std::string(feature_of(node)), 1, at.line, at.source->module, "a crowd needs a world"});
}

// Sites are carried, so one that lacks a street or a point is left out, and is not an error.
std::vector<Site> read_sites(std::span<const Node* const> statements, const Scene& scene) {
  std::vector<Site> sites;
  for (const Node* node : statements) {
    if (node->keyword() != "site") continue;
    const auto street = index_of(scene.streets, node->text("street"));
    std::vector<Point> path = node->points("points");
    if (!street || path.empty()) continue;
    const auto building = index_of(scene.placements, node->text("object"));
    if (building && node->has_point("entry") && !scene.placements[*building].route) {
      const Point entry = node->point("entry");
      path.insert(path.begin(), to_world(scene.placements[*building], {entry.x, 0, entry.y}));
    }
    sites.push_back({node->id(), *street, std::move(path), node->number("width")});
  }
  return sites;
}

std::vector<Patch> read_waters(std::span<const Node* const> statements) {
  std::vector<Patch> waters;
  for (const Node* node : statements) {
    if (node->keyword() == "water" && node->points("points").size() >= 3) waters.emplace_back(node->points("points"));
  }
  return waters;
}

class CrowdBuilder {
 public:
  CrowdBuilder(std::span<const Node* const> statements, const ObjectFinder& find_object,
               std::vector<const Node*>& sources, Scene& scene)
      : statements_(statements), find_object_(find_object), sources_(sources), scene_(scene) {}

  void run() {
    for (const Node* node : statements_) {
      if (node->keyword() == "flock") add_flock(*node);
      if (node->keyword() == "furnish") add_rule(*node);
      if (!scene_.world && !feature_of(*node).empty()) note_not_run(*node, scene_.carried);
    }
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Placement& placement = scene_.placements[i];
      if (sources_[i]->flag("parked")) crowd_.parked.push_back(i);
      if (placement.role != Role::ambient) continue;
      crowd_.members.emplace_back(read_member(*sources_[i], scene_.objects[placement.object], placement.scale))
          .placement = i;
    }
    if (!scene_.world) crowd_ = {};
    if (!scene_.world || (rules_.empty() && crowd_.members.empty())) return;
    blamed_ = rules_.empty() ? sources_[crowd_.members[0].placement] : rules_[0];
    try {
      lay_out();
    } catch (const OverLimit& over) {
      blamed_->refuse({}, over_budget(over.limit, over.what, "use fewer streets, surfaces or solids"));
    }
  }

 private:
  void add_flock(const Node& node) {
    if (crowd_.flocks.size() == kMaxFlocks) node.refuse({}, over_budget(kMaxFlocks, "flocks", "merge some"));
    crowd_.flocks.push_back(read_flock(node, find_object_(node, node.text("object")), scene_));
    birds_ += static_cast<std::size_t>(crowd_.flocks.back().count);
    if (birds_ > kMaxBirds) node.refuse("count", over_budget(kMaxBirds, "birds", "lower the counts"));
  }

  void add_rule(const Node& node) {
    if (rules_.size() == kMaxRules)
      node.refuse({}, over_budget(kMaxRules, "furnish statements", "let one cover several streets"));
    check_furnish_fields(node, scene_, find_object_);
    rules_.push_back(&node);
  }

  void lay_out() {
    Terrain terrain(scene_, read_sites(statements_, scene_), read_waters(statements_));
    for (const Placement& placement : scene_.placements) {
      if (placement.route) continue;
      double radius = furnishing_radius(scene_.objects[placement.object], placement.scale);
      if (placement.role == Role::npc) radius += kNpcsBerth;
      if (placement.role == Role::controllable) radius += kVehiclesBerth;
      terrain.take(placement.at, radius);
    }
    for (const Member& member : crowd_.members) check_start(member, terrain);
    for (const Node* rule : rules_) {
      furnish(*(blamed_ = rule), find_object_, terrain, scene_);
      sources_.resize(scene_.placements.size(), rule);
    }
    check_world_budgets(scene_, sources_);
    give_ground(terrain);
  }

  void check_start(const Member& member, const Terrain& terrain) const {
    sources_[member.placement]->require(
        terrain.holds(member, scene_.placements[member.placement].at), ErrorCode::population, "at",
        "this member would start off its ground",
        std::holds_alternative<Walking>(member.motion)
            ? "put it on a sidewalk, a crossing, a site's path or a walkable surface, clear of solids"
            : "put it inside the world, clear of solids, water, streets and surfaces");
  }

  void give_ground(const Terrain& terrain) {
    double narrowest = std::numeric_limits<double>::infinity();
    double widest = 0;
    for (Member& member : crowd_.members) {
      blamed_ = sources_[member.placement];
      if (auto* roamer = std::get_if<Roaming>(&member.motion)) {
        fence(*roamer, member, terrain);
      } else {
        narrowest = std::min(narrowest, member.radius);
        widest = std::max(widest, member.radius);
      }
    }
    for (bool is_first = true; Member & member : crowd_.members) {
      auto* walker = std::get_if<Walking>(&member.motion);
      if (walker == nullptr) continue;
      blamed_ = sources_[member.placement];
      if (std::exchange(is_first, false)) crowd_.footpaths = build_footpaths(terrain, narrowest, widest);
      walker->foothold =
          find_foothold(terrain, crowd_.footpaths, scene_.placements[member.placement].at, member.radius);
    }
  }

  void fence(Roaming& roamer, const Member& member, const Terrain& terrain) const {
    roamer.low = {member.radius, member.radius};
    roamer.high = scene_.world->size - roamer.low;
    roamer.obstacles = terrain.obstacles(scene_.placements[member.placement].at, member.radius, roamer.radius);
    std::size_t corners = 0;
    for (const Obstacle& obstacle : roamer.obstacles) corners += obstacle.patch.outline().size();
    if (corners > kMaxCornersNearARoamer) throw OverLimit{kMaxCornersNearARoamer, "corners within a roamer's radius"};
  }

  std::span<const Node* const> statements_;
  const ObjectFinder& find_object_;
  std::vector<const Node*>& sources_;
  Scene& scene_;
  Crowd& crowd_ = scene_.crowd;
  std::vector<const Node*> rules_;
  std::size_t birds_ = 0;
  const Node* blamed_ = nullptr;  // For a limit that laying out runs into.
};

}  // namespace

void build_crowd(std::span<const Node* const> statements, const ObjectFinder& find_object,
                 std::vector<const Node*>& sources, Scene& scene) {
  CrowdBuilder(statements, find_object, sources, scene).run();
}

}  // namespace world_npc::dream
