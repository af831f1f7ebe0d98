#include "worldgraph/guided_search.h"

#include <bit>
#include <cassert>

#include "base/quad_heap.h"

namespace world_npc {

namespace {

using Units = Landmarks::Units;

// An entry's cost is summed from lengths that were not rounded to units. Were it a little short, every one of a tiled
// map's equally quick ways would be tried.
constexpr Units kRounding = 32;

}  // namespace

void GuidedSearch::set_bounds(const Request& request) {
  const auto in_units = [&](double px) {
    return static_cast<Units>(std::min<double>(px * landmarks_.units_in_a_px(), Landmarks::kFarthest));
  };
  horizon_ = in_units(request.horizon_px);
  Bounds none;
  none.near.fill(2 * Landmarks::kFarthest);
  none.far.fill(-Landmarks::kFarthest);
  bounds_.assign(1, none);
  for (const Entry& entry : request.entries) {
    const std::uint32_t known = bounds_of(entry.node);
    Bounds& bounds = known != 0 ? bounds_[known] : bounds_.emplace_back(none);
    bounds.island = graph_.node(entry.node).island;
    const Units least = in_units(entry.least_px) + (entry.node == request.from ? 0 : kRounding);
    for (std::size_t i = 0; i < Landmarks::kCount; ++i) {
      bounds.near[i] = std::min(bounds.near[i], landmarks_.of(entry.node)[i] + least);
      bounds.far[i] = std::max(bounds.far[i], landmarks_.of(entry.node)[i] - least);
    }
  }
}

std::uint32_t GuidedSearch::bounds_of(NodeId node) const {
  const auto found = std::ranges::find(bounds_.begin() + 1, bounds_.end(), graph_.node(node).island, &Bounds::island);
  return found == bounds_.end() ? 0 : static_cast<std::uint32_t>(found - bounds_.begin());
}

inline Units GuidedSearch::least_left(NodeId node, const Bounds& bounds) const {
  const Landmarks::Distances& distances = landmarks_.of(node);
  Units least = 0;
  for (std::size_t i = 0; i < Landmarks::kCount; ++i)
    least = std::max(least, std::max(bounds.near[i] - distances[i], distances[i] - bounds.far[i]));
  return std::min(least, horizon_);
}

inline void GuidedSearch::offer(NodeId node, Cost cost, RouteStep onward, std::uint32_t bounds) {
  Best& best = best_[index(node)];
  if (best.cost <= cost) return;
  best = {cost, static_cast<std::uint32_t>(offers_.size())};
  offers_.push_back({node, bounds, onward});
  // Floats that are not negative sort as their bits do.
  const auto excess = static_cast<float>(std::max<Cost>(0, cost + least_left(node, bounds_[bounds]) - least_cost_));
  quad_heap::push(queue_, std::uint64_t{std::bit_cast<std::uint32_t>(excess)} << 32 | ~best.offer);
  prefetch(graph_.lanes(node).data());
}

void GuidedSearch::find(const Request& request, Route& route) {
  best_.resize(graph_.node_count());
  for (const Offer& last : offers_) best_[index(last.node)] = {};
  set_bounds(request);
  queue_.clear();
  offers_.clear();
  least_cost_ = least_left(request.to, bounds_[bounds_of(request.to)]);
  offer(request.to, 0, {}, bounds_of(request.to));
  for (;;) {
    assert(!queue_.empty());
    const std::uint32_t number = ~static_cast<std::uint32_t>(quad_heap::pop(queue_));
    const auto [at, bounds, onward] = offers_[number];
    if (best_[index(at)].offer != number) continue;
    if (at == request.from) break;
    const Cost cost = best_[index(at)].cost;
    // Sifted first, by a sum in place of a branch, which the processor could only guess at.
    const std::span<const Lane> lanes = graph_.lanes(at);
    if (better_.size() < lanes.size()) better_.resize(lanes.size());
    std::size_t count = 0;
    for (const Lane& lane : lanes) {
      prefetch(&landmarks_.of(lane.to));
      better_[count] = {lane.to, cost + landmarks_.in_units(lane.length_px)};
      count += static_cast<std::size_t>(better_[count].second < best_[index(lane.to)].cost) & !closed_.is_closed(lane);
    }
    for (const auto& [to, further] : std::span(better_).first(count)) offer(to, further, {at}, bounds);
    for (const Portal& portal : graph_.portals(at)) {
      if (!request.maps.contains(graph_.node(portal.to).map)) continue;
      offer(portal.to, cost + landmarks_.in_units(portal.duration_ms * request.speed / 1000), {at, portal.duration_ms},
            bounds_of(portal.to));
    }
  }
  for (NodeId at = request.from; at != request.to; at = route.back().node)
    route.push_back(offers_[best_[index(at)].offer].onward);
}

}  // namespace world_npc
