#include "dream/crowds/slots.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "base/random.h"
#include "dream/collider.h"

namespace world_npc::dream {
namespace {

using Layer = Terrain::Layer;

constexpr double kFromTheEdge = 8;
constexpr double kBerth = 4;
constexpr double kBesideASite = 36;
constexpr double kPassingRoom = 9;

bool fits(Point at, double radius, const FurnishRule& rule, const Terrain& terrain) {
  const auto is_a_ground = [&](const Patch* patch) {
    return std::ranges::count(rule.grounds, terrain.surface_of(*patch).id) > 0;
  };
  return terrain.is_in_world(at, radius + kFromTheEdge) && !terrain.touches(Layer::roadway, at, radius) &&
         !terrain.touches(Layer::water, at, radius) &&
         (rule.on_sidewalk || !terrain.touches(Layer::sidewalk, at, radius)) &&
         !terrain.touches(Layer::way, at, radius + kBerth) && !terrain.touches(Layer::taken, at, radius + kBerth) &&
         std::ranges::all_of(terrain.near(Layer::surface, {at, at}, radius + kBerth), is_a_ground);
}

}  // namespace

std::optional<std::vector<Slot>> slots_of(const FurnishRule& rule, const Terrain& terrain) {
  std::vector<Slot> slots;
  const auto add = [&](std::size_t target, int station, const Street& street, double length, bool is_left) {
    slots.push_back(
        {fmt::format("{}_{}_{}_{}", rule.id, target, station, is_left ? 'l' : 'r'), &street, length, is_left});
  };
  std::size_t stations = 0;
  for (std::size_t target = 0; target < rule.streets.size(); ++target) {
    const Street& street = *rule.streets[target];
    const double end = path_length(street.points) - rule.spacing / 4;
    for (int i = 0; rule.spacing * (i + 0.5) < end; ++i) {
      if (++stations > kMaxStations) return std::nullopt;
      if (rule.on_left) add(target, i, street, rule.spacing * (i + 0.5), true);
      if (rule.on_right) add(target, i, street, rule.spacing * (i + 0.5), false);
    }
  }
  for (std::size_t target = 0; target < rule.sites.size(); ++target) {
    const Site& site = *rule.sites[target];
    const Street& street = terrain.scene().streets[site.street];
    const double middle = project(street, site.path.back());
    const Station foot = station_at(street, middle);
    for (int i = 0; i < rule.count; ++i) {
      const double away = kBesideASite + rule.spacing * std::floor(i / 2.0);
      add(target, i, street, middle + (i % 2 == 0 ? away : -away), cross(foot.ahead, site.path.back() - foot.at) < 0);
    }
  }
  return slots;
}

std::optional<Placement> fill(const Slot& slot, const FurnishRule& rule, const Terrain& terrain) {
  const Street& street = *slot.street;
  terrain.spend(street.points.size());
  Random random{mix(rule.seed, stable_hash(slot.id))};
  const std::size_t drawn = random.pick(rule.objects);
  const double length = slot.length + rule.spacing * rule.jitter * (random.unit() - 0.5);
  if (length < 0 || length > path_length(street.points)) return std::nullopt;

  const Object& object = terrain.scene().objects[drawn];
  const double radius = furnishing_radius(object, object.measure_factor);
  if (rule.on_sidewalk && street.sidewalk + Patch::kRounding < 2 * radius + kPassingRoom) return std::nullopt;
  const Station station = station_at(street, length);
  const Point outward = across(station.ahead) * (slot.is_left ? -1 : 1);
  const Point at = station.at + outward * (back_of(street) + (rule.on_sidewalk ? -radius - 1 : rule.setback + radius));
  if (!fits(at, radius, rule, terrain)) return std::nullopt;

  Point facing = rule.facing == FurnishRule::Facing::street ? outward * -1 : station.ahead;
  if (rule.facing == FurnishRule::Facing::varied) facing = direction_at(2 * std::numbers::pi * random.unit());
  return Placement{.id = slot.id,
                   .object = drawn,
                   .at = at,
                   .heading = std::atan2(facing.y, facing.x),
                   .scale = object.measure_factor};
}

double radius_of(const Object& object, double scale) {
  Point most;
  for (const auto& corners : object.parts) {
    for (const Vec3 corner : corners)
      most = {std::max(most.x, std::abs(corner.x)), std::max(most.y, std::abs(corner.z))};
  }
  return scale * distance({}, most);
}

double furnishing_radius(const Object& object, double scale) {
  return std::max(radius_of(object, scale), scale * object.body.clearance);
}

}  // namespace world_npc::dream
