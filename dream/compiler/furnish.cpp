#include "dream/compiler/furnish.h"

#include <algorithm>

#include <fmt/format.h>

#include "dream/compiler/build.h"
#include "dream/crowds/slots.h"

namespace world_npc::dream {
namespace {

constexpr ErrorCode kPopulation = ErrorCode::population;
constexpr std::size_t kMaxInstancesOfARule = 128;
constexpr std::size_t kMaxInstances = 1024;

// The items that a field lists by id.
template <class Item>
std::vector<const Item*> listed(const Node& node, std::string_view field, const std::vector<Item>& items,
                                std::string_view what, std::string_view advice) {
  std::vector<const Item*> found;
  for (const std::string& id : node.strings(field)) {
    if (const auto position = index_of(items, id)) {
      found.push_back(&items[*position]);
      continue;
    }
    std::vector<std::string_view> ids(items.size());
    std::ranges::transform(items, ids.begin(), &Item::id);
    node.refuse(field, {kPopulation, fmt::format("there is no {} {}", what, in_quotes(id)),
                        did_you_mean(id, ids, std::string(advice))});
  }
  return found;
}

FurnishRule read_rule(const Node& node, const ObjectFinder& find_object, const Terrain& terrain) {
  const Scene& scene = terrain.scene();
  FurnishRule rule{.id = node.id(),
                   .streets = listed(node, "streets", scene.streets, "street", "declare it, with points or via"),
                   .sites = listed(node, "sites", terrain.sites(), "site", "declare it, with a street and points"),
                   .count = node.whole("count"),
                   .spacing = node.number("spacing"),
                   .setback = node.number("setback"),
                   .jitter = node.number("jitter"),
                   .seed = static_cast<std::uint64_t>(node.whole("seed")),
                   .on_left = node.text("side") != "right",
                   .on_right = node.text("side") != "left",
                   .on_sidewalk = node.text("on") == "sidewalk"};
  for (const std::string& id : node.strings("objects")) rule.objects.push_back(find_object(node, id));
  for (const Surface* ground : listed(node, "grounds", scene.surfaces, "surface", "declare it"))
    rule.grounds.push_back(ground->id);
  if (node.text("facing") == "street") rule.facing = FurnishRule::Facing::street;
  if (node.text("facing") == "varied") rule.facing = FurnishRule::Facing::varied;
  return rule;
}

// The entry file and 40 modules place at most 2624, so with these there is no need to check the budget of 4096.
void check_room_for(const Node& node, const Placement& instance, const Scene& scene) {
  const std::vector<Furnishing>& done = scene.crowd.furnishings;
  node.require(done.back().count < kMaxInstancesOfARule, kPopulation, {}, "one furnish makes at most 128 instances",
               "raise the spacing, or share the streets among several");
  node.require(scene.placements.size() - done[0].first < kMaxInstances, kPopulation, {},
               "a project has at most 1024 instances", "raise the spacing");
  node.require(!index_of(scene.placements, instance.id), ErrorCode::duplicate_id, {},
               fmt::format("{} is both a slot and a placement", in_quotes(instance.id)),
               "rename the placement, or omit the slot");
}

}  // namespace

void furnish(const Node& node, const ObjectFinder& find_object, Terrain& terrain, Scene& scene) {
  const FurnishRule rule = read_rule(node, find_object, terrain);
  const auto slots = slots_of(rule, terrain);
  node.require(slots.has_value(), kPopulation, "spacing",
               fmt::format("one furnish has at most {} stations", kMaxStations),
               "raise the spacing, or share the streets among several");
  const auto omitted = listed(node, "omit", *slots, "slot", "a slot is <furnish>_<target>_<station>_<l or r>, from 0");
  scene.crowd.furnishings.push_back({node.id(), scene.placements.size(), 0, node.has("pose"), node.string("paving")});
  for (const Slot& slot : *slots) {
    auto instance = std::ranges::count(omitted, &slot) > 0 ? std::nullopt : fill(slot, rule, terrain);
    if (!instance) continue;
    const Object& object = scene.objects[instance->object];
    if (node.has("motion")) {
      Member member = read_member(node, object, instance->scale);
      if (!terrain.holds(member, instance->at)) continue;
      member.placement = scene.placements.size();
      scene.crowd.members.push_back(std::move(member));
      instance->role = Role::ambient;
    } else if (node.text("role") == "controllable") {
      scene.crowd.parked.push_back(scene.placements.size());
      instance->role = Role::controllable;
    }
    check_room_for(node, *instance, scene);
    terrain.take(instance->at, furnishing_radius(object, instance->scale));
    scene.placements.push_back(std::move(*instance));
    ++scene.crowd.furnishings.back().count;
  }
  scene.colliders = build_colliders(scene);
  terrain.read_solids();
}

}  // namespace world_npc::dream
