#include <gtest/gtest.h>

#include "base/random.h"
#include "worldgraph/obstacle_index.h"
#include "worldgraph/router.h"

namespace world_npc {
namespace {

constexpr int kMaps = 4;
constexpr int kNodesPerMap = 8;
constexpr int kNodes = kMaps * kNodesPerMap;
constexpr double kNoWay = 1e18;

Point random_point(Random& random) { return {random.unit() * 1000, random.unit() * 1000}; }

Graph random_graph(Random& random) {
  Graph graph;
  for (int map = 0; map < kMaps; ++map) {
    graph.add_map({.id = std::to_string(map)});
    const int first = map * kNodesPerMap;
    for (int i = 0; i < kNodesPerMap; ++i) graph.add_node(std::to_string(first + i), random_point(random));
    const auto any = [&] { return id_at<NodeId>(first + random.below(kNodesPerMap)); };
    for (int i = 0; i < kNodesPerMap; ++i) graph.add_edge(any(), any());
  }
  for (int i = 0; i < 8; ++i) {
    graph.add_portal(id_at<NodeId>(random.below(kNodes)), id_at<NodeId>(random.below(kNodes)), random.between(0, 5000));
  }
  graph.finish();
  return graph;
}

std::vector<double> quickest_by_relaxing(const Graph& graph, NodeId from, const MapSet& maps, double speed) {
  std::vector<double> ms(kNodes, kNoWay);
  ms[index(from)] = 0;
  for (int i = 0; i < kNodes * kNodes; ++i) {
    const auto at = id_at<NodeId>(i % kNodes);
    const auto relax = [&](NodeId to, double cost) {
      if (maps.contains(graph.node(to).map)) ms[index(to)] = std::min(ms[index(to)], ms[index(at)] + cost);
    };
    for (const Lane& lane : graph.lanes(at)) relax(lane.to, lane.length_px / speed * 1000);
    for (const Portal& portal : graph.portals(at)) relax(portal.to, portal.duration_ms);
  }
  return ms;
}

double duration_ms(const Graph& graph, NodeId at, const Route& route, double speed) {
  double ms = 0;
  for (const RouteStep& step : route) {
    const auto leads_there = [&](const auto& link) { return link.to == step.node; };
    EXPECT_TRUE(step.is_portal() ? std::ranges::any_of(graph.portals(at), leads_there)
                                 : std::ranges::any_of(graph.lanes(at), leads_there));
    ms += step.is_portal() ? step.portal_ms : distance(graph.node(at).at, graph.node(step.node).at) / speed * 1000;
    at = step.node;
  }
  return ms;
}

TEST(Router, FindsTheQuickestRouteOnTheAllowedMapsWhateverItsCacheHolds) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Graph graph = random_graph(random);
    const MapSet maps = seed % 2 == 0 ? MapSet{} : MapSet{{MapId{0}, MapId{2}, MapId{3}}};
    const double speed = 20 + random.unit() * 400;
    const auto from = id_at<NodeId>(random.below(kNodesPerMap));
    const auto best = quickest_by_relaxing(graph, from, maps, speed);
    const auto islands = graph.reachable_islands(from, maps);
    Router router(graph, seed % 3 == 0 ? 0 : Router::kDefaultCacheBytes);
    for (std::size_t to = 0; to < kNodes; ++to) {
      Route route;
      const bool reachable = best[to] < kNoWay;
      ASSERT_EQ(router.find(from, id_at<NodeId>(to), maps, speed, route), reachable);
      EXPECT_EQ(std::ranges::binary_search(islands, graph.node(id_at<NodeId>(to)).island), reachable);
      if (!reachable) continue;
      EXPECT_NEAR(duration_ms(graph, from, route, speed), best[to], 0.1);
      EXPECT_EQ(route.empty() ? index(from) : index(route.back().node), to);
    }
  }
}

TEST(ObstacleIndex, AgreesWithTryingEveryObstacle) {
  Random random{7};
  std::vector<Polygon> obstacles;
  for (int i = 0; i < 60; ++i) {
    const Point corner = random_point(random);
    obstacles.push_back({corner, corner + random_point(random) * 0.05, corner + Point{40, -20}});
  }
  const ObstacleIndex index(obstacles);
  for (int i = 0; i < 500; ++i) {
    const Point from = random_point(random);
    const Point to = from + random_point(random) * 0.1;
    const auto touches = [&](const Polygon& p) { return segment_to_polygon_distance(from, to, p) < 12; };
    ASSERT_EQ(index.touching(from, to, 12).has_value(), std::ranges::any_of(obstacles, touches));
  }
}

TEST(ObstacleIndex, CatchesCrossingAndStandingInsideButNotGrazing) {
  const std::vector<Polygon> square{{{0, 0}, {100, 0}, {100, 100}, {0, 100}}};
  const ObstacleIndex index(square);
  EXPECT_TRUE(index.touching({-50, 50}, {150, 50}, 0));
  EXPECT_TRUE(index.touching({50, 50}, {50, 50}, 1));
  EXPECT_TRUE(index.touching({-50, 111}, {150, 111}, 12));
  EXPECT_FALSE(index.touching({-50, 112}, {150, 112}, 12));
}

}  // namespace
}  // namespace world_npc
