#include "dream/patch.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dream/collider.h"

namespace world_npc::dream {

Patch::Patch(std::vector<Point> outline, double radius)
    : outline_(std::move(outline)), radius_(radius), low_(outline_[0]), high_(low_) {
  for (const Point corner : outline_) {
    low_ = {std::min(low_.x, corner.x - radius), std::min(low_.y, corner.y - radius)};
    high_ = {std::max(high_.x, corner.x + radius), std::max(high_.y, corner.y + radius)};
  }
}

Patch Patch::strip(Point from, Point to, double half_width) {
  const Point side = across(direction_of(to - from)) * half_width;
  return Patch({from - side, to - side, to + side, from + side});
}

bool Patch::may_be_near(Point from, Point to, double margin) const {
  return std::max(from.x, to.x) + margin >= low_.x && std::min(from.x, to.x) - margin <= high_.x &&
         std::max(from.y, to.y) + margin >= low_.y && std::min(from.y, to.y) - margin <= high_.y;
}

double Patch::gap(Point from, Point to) const {
  return outline_.size() == 1 ? distance_to_segment(outline_[0], from, to) - radius_
                              : segment_to_polygon_distance(from, to, outline_);
}

bool Patch::contains(Point point) const {
  return outline_.size() == 1 ? distance(point, outline_[0]) < radius_ : polygon_contains(outline_, point);
}

void Patch::add_cuts(Point from, Point to, std::vector<double>& cuts) const {
  const auto add = [&cuts](double cut) {
    if (cut > 0 && cut < 1) cuts.push_back(cut);
  };
  const Point along = to - from;
  if (outline_.size() == 1) {
    const double length = distance(from, to);
    const Point offset = outline_[0] - from;
    const double aside = cross(along, offset) / length;
    if (!(std::abs(aside) < radius_)) return;
    const double half_chord = std::sqrt(radius_ * radius_ - aside * aside);
    for (const double sign : {-1, 1}) add((dot(along, offset) / length + sign * half_chord) / length);
    return;
  }
  for (std::size_t i = 0; i < outline_.size(); ++i) {
    const Point corner = outline_[i];
    const Point next = outline_[(i + 1) % outline_.size()];
    const double turn = cross(along, next - corner);
    if (turn != 0 && cross(along, corner - from) * cross(along, next - from) <= 0)
      add(cross(corner - from, next - corner) / turn);
  }
}

}  // namespace world_npc::dream
