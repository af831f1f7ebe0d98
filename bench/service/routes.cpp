// Prints the microseconds that a route between two drawn nodes of a world's first map takes: ours, Boost.Graph's A*,
// and ours again once a block lies across the middle. Then the milliseconds that the block took. Usage: bench_routes
// WORLD
#include <chrono>
#include <stdexcept>

#include <fmt/format.h>
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

#include "base/random.h"
#include "config/world_file.h"
#include "worldgraph/router.h"

namespace world_npc {
namespace {

constexpr std::size_t kRoutes = 500;

using Trips = std::vector<std::pair<NodeId, NodeId>>;

double microseconds(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

class BoostRouter {
 public:
  explicit BoostRouter(const Graph& graph) : graph_(graph) {
    std::vector<std::pair<std::size_t, std::size_t>> ends;
    std::vector<Lane> lanes;
    for (std::size_t node = 0; node < graph.node_count(); ++node) {
      for (const Lane& lane : graph.lanes(id_at<NodeId>(node))) {
        ends.emplace_back(node, index(lane.to));
        lanes.push_back(lane);
      }
    }
    rows_ = Rows(boost::edges_are_sorted, ends.begin(), ends.end(), lanes.begin(), graph.node_count());
  }

  double length_px(NodeId from, NodeId to) {
    const auto straight = [&](std::size_t at) {
      return distance(graph_.node(id_at<NodeId>(at)).at, graph_.node(to).at);
    };
    try {
      boost::astar_search(rows_, index(from), straight,
                          boost::predecessor_map(before_.data())
                              .distance_map(reached_px_.data())
                              .weight_map(boost::get(&Lane::length_px, rows_))
                              .visitor(Stop{.goal = index(to)}));
    } catch (const Found&) {  // The library's way to end a search.
      return reached_px_[index(to)];
    }
    throw std::runtime_error("the map is in pieces");
  }

 private:
  using Rows = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Lane>;
  struct Found : std::exception {};
  struct Stop : boost::default_astar_visitor {
    std::size_t goal = 0;
    void examine_vertex(std::size_t at, const Rows& /*rows*/) const {
      if (at == goal) throw Found();
    }
  };

  const Graph& graph_;
  Rows rows_;
  std::vector<std::size_t> before_ = std::vector<std::size_t>(graph_.node_count());
  std::vector<double> reached_px_ = std::vector<double>(graph_.node_count());
};

// Over the middle half of the map's height.
Polygon wall_across(const Graph& graph) {
  Point far;
  for (std::size_t node = 0; node < graph.maps()[0].node_count; ++node) {
    const Point at = graph.node(id_at<NodeId>(node)).at;
    far = {std::max(far.x, at.x), std::max(far.y, at.y)};
  }
  return {{far.x / 2, far.y / 4}, {far.x / 2 + 1, far.y / 4}, {far.x / 2, far.y * 3 / 4}};
}

void measure(const Graph& graph) {
  Random random{1};
  Trips trips;
  while (trips.size() < kRoutes) {
    const auto from = id_at<NodeId>(random.below(graph.maps()[0].node_count));
    const auto to = id_at<NodeId>(random.below(graph.maps()[0].node_count));
    if (graph.node(from).island == graph.node(to).island) trips.emplace_back(from, to);
  }
  Router router(graph);
  BoostRouter theirs(graph);
  const MapSet maps{{MapId{0}}};
  Route route;
  double our_px = 0;
  double their_px = 0;
  const auto ours = [&] {
    for (auto [at, to] : trips) {
      router.find(at, to, maps, 90, route);
      for (const RouteStep step : route)
        our_px += distance(graph.node(std::exchange(at, step.node)).at, graph.node(step.node).at);
    }
  };
  const double our_us = microseconds(ours);
  const double their_us = microseconds([&] {
    for (const auto& [from, to] : trips) their_px += theirs.length_px(from, to);
  });
  if (std::abs(our_px - their_px) > 1e-6 * their_px) throw std::runtime_error("the routes differ in length");
  const double block_us = microseconds([&] { router.set_blocks(MapId{0}, {wall_across(graph)}); });
  fmt::print("{} {} {} {}\n", our_us / kRoutes, their_us / kRoutes, microseconds(ours) / kRoutes, block_us / 1000);
}

}  // namespace
}  // namespace world_npc

int main(int count, char** words) {
  if (count != 2) return 2;
  const auto town = world_npc::config::load_world(words[1]).town;
  if (!town) return 2;
  world_npc::measure(town->graph);
}
