#include "dream/crowds/terrain.h"

#include <algorithm>
#include <utility>

#include "dream/collider.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxSteps = 500'000'000;
constexpr std::size_t kMaxZebras = 4096;
constexpr std::size_t kStepsForEachCorner = 8;  // A test by boxes is one.
constexpr double kRoamersBerth = 2;

}  // namespace

Terrain::Terrain(const Scene& scene, std::vector<Site> sites, std::vector<Patch> waters)
    : scene_(scene), sites_(std::move(sites)), bends_(bends_of(scene.streets)) {
  layer(Layer::water) = std::move(waters);
  add_streets();
  for (const Site& site : sites_) {
    add_band(Layer::way, site.path, site.width / 2);
    for (std::size_t i = 1; i + 1 < site.path.size() && site.width > 0; ++i)
      layer(Layer::way).push_back(Patch::disc(site.path[i], site.width / 2));
  }
  for (const Surface& surface : scene.surfaces) {
    layer(Layer::surface).emplace_back(surface.points);
    if (surface.walkable) layer(Layer::plaza).emplace_back(surface.points);
  }
  read_solids();
}

void Terrain::add_band(Layer which, std::span<const Point> points, double half_width) {
  for (std::size_t i = 1; i < points.size() && half_width > 0; ++i) {
    if (points[i - 1] != points[i]) layer(which).push_back(Patch::strip(points[i - 1], points[i], half_width));
  }
}

void Terrain::add_streets() {
  std::size_t corners = 0;
  for (const Street& street : scene_.streets) {
    add_band(Layer::roadway, street.points, kerb_of(street));
    if (street.sidewalk > 0) add_band(Layer::sidewalk, street.points, back_of(street));
    corners += street.points.size();
  }
  for (const Bend& bend : bends_) {
    if (bend.street->width > 0) layer(Layer::roadway).push_back(Patch::disc(bend.at, kerb_of(*bend.street)));
    if (bend.street->sidewalk > 0) layer(Layer::sidewalk).push_back(Patch::disc(bend.at, back_of(*bend.street)));
  }
  for (const Crossing& crossing : scene_.crossings) {
    if (crossing.width <= 0) continue;
    spend(corners * kStepsForEachCorner);
    for (const Zebra& zebra : zebras_of(crossing, scene_.streets)) {
      if (zebras_.size() == kMaxZebras) throw OverLimit{kMaxZebras, "crossings, with each arm of a junction as one"};
      const Point half = across(zebra.middle.ahead) * back_of(*zebra.street);
      add_band(Layer::way, std::array{zebra.middle.at - half, zebra.middle.at + half}, zebra.width / 2);
      zebras_.push_back(zebra);
    }
  }
}

void Terrain::read_solids() {
  layer(Layer::solid).clear();
  for (const Collider& solid : scene_.colliders) {
    const std::array<Point, 4> corners = corners_of(solid);
    layer(Layer::solid)
        .push_back(solid.radius > 0 ? Patch::disc(solid.center, solid.radius)
                                    : Patch({corners.begin(), corners.end()}));
  }
}

void Terrain::spend(std::size_t steps) const {
  steps_ += steps;
  if (steps_ > kMaxSteps) throw OverLimit{kMaxSteps, "steps of work in laying out the crowd"};
}

std::vector<const Patch*> Terrain::candidates(Layer which, Segment line, double margin) const {
  std::vector<const Patch*> found;
  std::size_t corners = 0;
  for (const Patch& patch : layer(which)) {
    if (!patch.may_be_near(line.from, line.to, margin)) continue;
    found.push_back(&patch);
    corners += patch.outline().size();
  }
  spend(1 + layer(which).size() + corners * kStepsForEachCorner);
  return found;
}

std::vector<const Patch*> Terrain::near(Layer which, Segment line, double margin) const {
  std::vector<const Patch*> found = candidates(which, line, margin);
  std::erase_if(found, [&](const Patch* patch) { return patch->gap(line.from, line.to) >= margin - Patch::kRounding; });
  return found;
}

bool Terrain::covers(Layer which, Point at) const {
  return std::ranges::any_of(candidates(which, {at, at}, 0), [at](const Patch* patch) { return patch->contains(at); });
}

bool Terrain::is_in_world(Point at, double margin) const {
  const Point beyond = scene_.world->size - at;
  return std::min({at.x, at.y, beyond.x, beyond.y}) >= margin - Patch::kRounding;
}

double Terrain::room(Segment line, double most) const {
  for (const Patch* solid : near(Layer::solid, line, most))
    most = std::min(most, solid->gap(line.from, line.to) + Patch::kRounding);
  return most;
}

bool Terrain::is_walkable(Point at) const {
  return is_in_world(at, 0) && (is_on_sidewalk(at) || covers(Layer::way, at) || covers(Layer::plaza, at));
}

bool Terrain::is_walkable(Segment line) const {
  if (distance(line.from, line.to) < Patch::kRounding) return true;
  const std::vector<Segment> parts = walkable_parts(line, false);
  return parts.size() == 1 && distance(parts[0].from, parts[0].to) > distance(line.from, line.to) - 1e-3;
}

// Between two of the places where the line enters or leaves a patch, one point speaks for all.
std::vector<Segment> Terrain::walkable_parts(Segment line, bool sidewalks_only) const {
  std::vector<double> cuts{0, 1};
  const Point size = scene_.world->size;
  Patch({{}, {size.x, 0}, size, {0, size.y}}).add_cuts(line.from, line.to, cuts);
  for (const Layer which : {Layer::roadway, Layer::sidewalk, Layer::way, Layer::plaza}) {
    for (const Patch* patch : candidates(which, line, 0)) patch->add_cuts(line.from, line.to, cuts);
  }
  std::ranges::sort(cuts);
  const auto point_at = [&](double cut) { return line.from + (line.to - line.from) * cut; };
  std::vector<Segment> parts;
  bool was_walkable = false;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const Segment part{point_at(cuts[i - 1]), point_at(cuts[i])};
    if (distance(part.from, part.to) < Patch::kRounding) continue;
    const Point middle = (part.from + part.to) * 0.5;
    const bool is_on = sidewalks_only ? is_in_world(middle, 0) && is_on_sidewalk(middle) : is_walkable(middle);
    if (is_on && !was_walkable) parts.push_back(part);
    if (is_on) parts.back().to = part.to;
    was_walkable = is_on;
  }
  return parts;
}

std::vector<Obstacle> Terrain::obstacles(Point at, double radius, double reach) const {
  std::vector<Obstacle> found;
  for (const Layer which : {Layer::solid, Layer::water, Layer::roadway, Layer::sidewalk, Layer::surface}) {
    const double margin = radius + (which == Layer::solid || which == Layer::water ? 0 : kRoamersBerth);
    for (const Patch* patch : near(which, {at, at}, reach + margin)) found.push_back({*patch, margin});
  }
  return found;
}

bool Terrain::holds(const Member& member, Point at) const {
  if (std::holds_alternative<Walking>(member.motion))
    return is_walkable(at) && !touches(Layer::solid, at, member.radius);
  return is_in_world(at, member.radius) && obstacles(at, member.radius, 0).empty();
}

}  // namespace world_npc::dream
