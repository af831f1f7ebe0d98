#include "dream/crowds/lane_graph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "dream/collider.h"
#include "dream/crowds/lanes.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxNodes = 8192;
constexpr double kSameSpot = 0.5;
constexpr double kLongestStub = kLaneOverrun + 1;

// In order along `lane`, with its ends.
std::vector<Point> meetings(Segment lane, std::span<const Segment> lanes) {
  const Point along = lane.to - lane.from;
  const Patch reach = Patch::strip(lane.from, lane.to, kSameSpot);
  std::vector<Point> points;
  for (const Segment other : lanes) {
    if (!reach.may_be_near(other.from, other.to, kSameSpot)) continue;
    for (const Point end : {other.from, other.to}) {
      if (distance_to_segment(end, lane.from, lane.to) < kSameSpot / 2) points.push_back(end);
    }
    const double here = cross(along, other.from - lane.from);
    const double there = cross(along, other.to - lane.from);
    if (here * there >= 0 || std::abs(here - there) < Patch::kRounding * distance({}, along)) continue;
    const Point crossing = other.from + (other.to - other.from) * (here / (here - there));
    if (distance_to_segment(crossing, lane.from, lane.to) < Patch::kRounding) points.push_back(crossing);
  }
  std::ranges::stable_sort(points, {}, [&](Point point) { return dot(point, along); });
  return points;
}

// Gives points that all but coincide the same node.
class NodeFinder {
 public:
  explicit NodeFinder(LaneGraph& graph) : graph_(graph) {}

  std::uint32_t at(Point point) {
    const double x = std::floor(point.x);
    const double y = std::floor(point.y);
    for (const double column : {x - 1, x, x + 1}) {
      const auto last = nodes_.upper_bound({column, y + 1});
      for (auto entry = nodes_.lower_bound({column, y - 1}); entry != last; ++entry) {
        if (distance(graph_.nodes[entry->second], point) < kSameSpot) return entry->second;
      }
    }
    return nodes_.emplace(std::pair(x, y), graph_.add_node(point))->second;
  }

 private:
  LaneGraph& graph_;
  std::multimap<std::pair<double, double>, std::uint32_t> nodes_;
};

// Removes the dead end whose tip this is, if it is a short way from a fork.
void prune(LaneGraph& graph, std::uint32_t tip) {
  std::vector<std::uint32_t> stub{tip, *graph.neighbours[tip].begin()};
  double length = distance(graph.nodes[tip], graph.nodes[stub[1]]);
  while (length <= kLongestStub && graph.neighbours[stub.back()].size() == 2) {
    const std::set<std::uint32_t>& both = graph.neighbours[stub.back()];
    const std::uint32_t next = *both.begin() == stub[stub.size() - 2] ? *both.rbegin() : *both.begin();
    length += distance(graph.nodes[stub.back()], graph.nodes[next]);
    stub.push_back(next);
  }
  if (length > kLongestStub || graph.neighbours[stub.back()].size() < 3) return;
  graph.neighbours[stub.back()].erase(stub[stub.size() - 2]);
  for (std::size_t i = 0; i + 1 < stub.size(); ++i) graph.neighbours[stub[i]].clear();
}

}  // namespace

std::uint32_t LaneGraph::add_node(Point at) {
  if (nodes.size() == kMaxNodes) throw OverLimit{kMaxNodes, "nodes in the walkers' graph"};
  nodes.push_back(at);
  neighbours.emplace_back();
  return static_cast<std::uint32_t>(nodes.size() - 1);
}

LaneGraph join(std::span<const Segment> lanes) {
  LaneGraph graph;
  NodeFinder finder(graph);
  for (const Segment lane : lanes) {
    const std::vector<Point> points = meetings(lane, lanes);
    for (std::uint32_t last = finder.at(points[0]); const Point point : points) {
      const std::uint32_t node = finder.at(point);
      if (node == last) continue;
      graph.neighbours[last].insert(node);
      graph.neighbours[node].insert(std::exchange(last, node));
    }
  }
  for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) {
    if (graph.neighbours[node].size() == 1) prune(graph, node);
  }
  return graph;
}

}  // namespace world_npc::dream
