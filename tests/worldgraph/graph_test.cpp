#include <gtest/gtest.h>

#include <deque>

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

std::vector<double> quickest_by_relaxing(const Graph& graph, NodeId from, const MapSet& maps, double speed,
                                         const ClosedLanes* closed = nullptr) {
  std::vector<double> ms(graph.node_count(), kNoWay);
  ms[index(from)] = 0;
  for (std::deque<NodeId> todo{from}; !todo.empty(); todo.pop_front()) {
    const NodeId at = todo.front();
    const auto relax = [&](NodeId to, double cost) {
      if (!maps.contains(graph.node(to).map) || ms[index(to)] <= ms[index(at)] + cost) return;
      ms[index(to)] = ms[index(at)] + cost;
      todo.push_back(to);
    };
    for (const Lane& lane : graph.lanes(at)) {
      if (closed == nullptr || !closed->is_closed(lane)) relax(lane.to, lane.length_px / speed * 1000);
    }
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

// Two large maps, of tiles and of crooked streets, among houses with one door or two. Some doors are short cuts.
Graph city_graph(Random& random) {
  Graph graph;
  for (int map = 0; map < 12; ++map) {
    graph.add_map({.id = std::to_string(map)});
    const std::size_t first = graph.node_count();
    const int side = map < 2 ? 34 : 4;
    for (int i = 0; i < side * side; ++i) {
      const Point tile{i % side * 32.0, (i - i % side) * 32.0 / side};
      const NodeId node = *graph.add_node(std::to_string(first + i), tile + random_point(random) * (map % 2 * 0.02));
      for (const int back : {1, side, side + 1}) {
        if (i >= back && (back == side || i % side > 0) && random.chance(0.65))
          graph.add_edge(node, id_at<NodeId>(first + i - back));
      }
    }
    for (int door = 0; map > 0 && door <= map % 2; ++door) {
      graph.add_portal(id_at<NodeId>(first + random.below(graph.node_count() - first)),
                       id_at<NodeId>(random.below(first)), random.between(0, 2000));
    }
  }
  graph.finish();
  return graph;
}

TEST(Router, OnLargeMapsFindsTheQuickestRouteRoundBlocksAndTheSameOneWhateverWasAskedBefore) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Graph graph = city_graph(random);
    ASSERT_TRUE(graph.map(MapId{0}).is_large());
    const MapSet maps = std::array{MapSet{}, MapSet{{MapId{0}}}, MapSet{{MapId{0}, MapId{1}, MapId{3}}}}[seed % 3];
    const double speed = 20 + random.unit() * 400;
    const auto from = id_at<NodeId>(random.below(graph.map(MapId{0}).node_count));
    const std::vector<Polygon> wall{{{500, 100}, {510, 100}, {510, 2000}}};
    Router router(graph);
    for (const auto& blocks : {std::vector<Polygon>(), wall, std::vector<Polygon>()}) {
      router.set_blocks(id_at<MapId>(seed % 2), blocks);
      const auto best = quickest_by_relaxing(graph, from, maps, speed, &router.closed());
      Router fresh(graph);
      fresh.set_blocks(id_at<MapId>(seed % 2), blocks);
      for (std::size_t to = graph.node_count() - 1 - seed; to < graph.node_count(); to -= to > 2312 ? 7 : 61) {
        Route route;
        Route back;
        ASSERT_EQ(router.find(from, id_at<NodeId>(to), maps, speed, route), best[to] < kNoWay);
        if (best[to] >= kNoWay) continue;
        EXPECT_NEAR(duration_ms(graph, from, route, speed), best[to], 1);
        EXPECT_EQ(route.empty() ? index(from) : index(route.back().node), to);
        ASSERT_TRUE(router.find(id_at<NodeId>(to), from, maps, speed, back));
        EXPECT_NEAR(duration_ms(graph, id_at<NodeId>(to), back, speed), best[to], 1);
        ASSERT_TRUE(fresh.find(from, id_at<NodeId>(to), maps, speed, back));
        EXPECT_EQ(back, route);
      }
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
