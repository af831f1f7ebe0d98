#include "dream/crowds/footpaths.h"

#include <algorithm>
#include <utility>

#include "dream/collider.h"
#include "dream/crowds/lane_graph.h"
#include "dream/crowds/lanes.h"

namespace world_npc::dream {
namespace {

constexpr int kWidestSidestep = 32;
constexpr double kShortestEdge = 0.5;
constexpr std::size_t kFootholdsTried = 32;

// A part of a lane, by distances from its start.
using Span = std::pair<double, double>;

class FootpathBuilder {
 public:
  FootpathBuilder(const Terrain& terrain, double narrowest, double widest)
      : terrain_(terrain), narrowest_(narrowest), widest_(widest), graph_(join(lanes_of(terrain))) {}

  Footpaths run() {
    const std::size_t joints = graph_.nodes.size();
    for (std::uint32_t node = 0; node < joints; ++node) {
      for (const std::uint32_t other : std::set(graph_.neighbours[node])) {
        if (node < other) add_lane(node, other);
      }
    }
    Footpaths footpaths{std::move(graph_.nodes), std::move(edges_)};
    footpaths.edges_at.resize(footpaths.nodes.size());
    for (std::uint32_t edge = 0; edge < footpaths.edges.size(); ++edge) {
      for (const std::uint32_t end : footpaths.edges[edge].ends) footpaths.edges_at[end].push_back(edge);
    }
    return footpaths;
  }

 private:
  // Where solids are in the widest walker's way, in order.
  [[nodiscard]] std::vector<Span> blocked_spans(Segment lane) const {
    const Point ahead = direction_of(lane.to - lane.from);
    std::vector<Span> spans;
    for (const Patch* solid : terrain_.near(Terrain::Layer::solid, lane, widest_)) {
      const auto along = [&](Point corner) { return dot(corner - lane.from, ahead); };
      const auto [first, last] = std::ranges::minmax(solid->outline(), {}, along);
      spans.emplace_back(along(first) - solid->radius() - widest_, along(last) + solid->radius() + widest_);
    }
    std::ranges::sort(spans);
    std::vector<Span> merged;
    for (const Span& span : spans) {
      if (merged.empty() || span.first > merged.back().second + widest_) merged.push_back(span);
      merged.back().second = std::max(merged.back().second, span.second);
    }
    return merged;
  }

  // The two corners of the least step aside that passes, or none.
  [[nodiscard]] std::vector<Point> sidestep(Segment blocked, Point ahead) const {
    for (const double radius : {widest_, narrowest_}) {
      const auto passes = [&](Segment part) {
        return terrain_.room(part, radius) >= radius && terrain_.is_walkable(part);
      };
      if (passes(blocked)) return {};
      for (int step = 1; step <= kWidestSidestep; ++step) {
        for (const int side : {1, -1}) {
          const Point aside = across(ahead) * (step * side);
          const Segment middle{blocked.from + aside, blocked.to + aside};
          if (passes(middle) && passes({blocked.from, middle.from}) && passes({middle.to, blocked.to}))
            return {middle.from, middle.to};
        }
      }
    }
    return {};
  }

  void add_lane(std::uint32_t from, std::uint32_t to) {
    const Segment lane{graph_.nodes[from], graph_.nodes[to]};
    const Point ahead = direction_of(lane.to - lane.from);
    const auto point_at = [&](double length) {
      return lane.from + ahead * std::clamp(length, 0.0, distance(lane.from, lane.to));
    };
    const auto go_by = [&](Point point) {
      if (std::min(distance(point, graph_.nodes[from]), distance(point, lane.to)) < kShortestEdge) return;
      const std::uint32_t next = graph_.add_node(point);
      add_edge(std::exchange(from, next), next);
    };
    for (const auto& [first, last] : blocked_spans(lane)) {
      const Segment blocked{point_at(first), point_at(last)};
      go_by(blocked.from);
      for (const Point corner : sidestep(blocked, ahead)) go_by(corner);
      go_by(blocked.to);
    }
    add_edge(from, to);
  }

  void add_edge(std::uint32_t from, std::uint32_t to) {
    const double room = terrain_.room({graph_.nodes[from], graph_.nodes[to]}, widest_);
    if (room >= narrowest_) edges_.push_back({{from, to}, room});
  }

  const Terrain& terrain_;
  double narrowest_;
  double widest_;
  LaneGraph graph_;
  std::vector<Footpaths::Edge> edges_;
};

}  // namespace

Footpaths build_footpaths(const Terrain& terrain, double narrowest, double widest) {
  return FootpathBuilder(terrain, narrowest, widest).run();
}

std::optional<Foothold> find_foothold(const Terrain& terrain, const Footpaths& footpaths, Point from, double radius) {
  std::vector<Foothold> footholds;
  for (std::uint32_t edge = 0; edge < footpaths.edges.size(); ++edge) {
    if (footpaths.edges[edge].room < radius) continue;
    const auto& ends = footpaths.edges[edge].ends;
    footholds.push_back({edge, nearest_on_segment(from, footpaths.nodes[ends[0]], footpaths.nodes[ends[1]])});
  }
  const auto nearest = std::span(footholds).first(std::min(footholds.size(), kFootholdsTried));
  std::ranges::partial_sort(footholds, footholds.begin() + std::ssize(nearest), {},
                            [from](const Foothold& each) { return std::pair(distance(from, each.at), each.edge); });
  for (const Foothold& foothold : nearest) {
    const Segment step{from, foothold.at};
    if (terrain.room(step, radius) >= radius && terrain.is_walkable(step)) return foothold;
  }
  return std::nullopt;
}

}  // namespace world_npc::dream
