#include "worldgraph/lane_finder.h"

#include <gtest/gtest.h>

#include "base/random.h"

namespace world_npc {
namespace {

TEST(LaneFinder, FindsWhatASearchOfEveryLaneDoes) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    Random random{seed};
    Graph graph;
    graph.add_map({"map"});
    const auto any_node = [&, count = random.between(1, 60)] { return id_at<NodeId>(random.below(count)); };
    for (int node = 0; node < 60; ++node)
      graph.add_node(std::to_string(node), {random.unit() * 2000, random.unit() * 700});
    for (int edge = 0; edge < 50; ++edge) {
      const NodeId from = any_node();
      graph.add_edge(from, any_node());
    }
    graph.finish();
    const std::array islands{graph.node(NodeId{}).island};
    LaneFinder finder(graph);
    for (int query = 0; query < 100; ++query) {
      const Point to{random.unit() * 3000 - 500, random.unit() * 3000 - 1000};
      double least = distance(to, graph.node(NodeId{}).at);
      for (std::size_t node = 0; node < graph.node_count(); ++node) {
        const Node& from = graph.node(id_at<NodeId>(node));
        for (const Lane& lane : graph.lanes(id_at<NodeId>(node))) {
          if (from.island == islands[0])
            least = std::min(least, distance_to_segment(to, from.at, graph.node(lane.to).at));
        }
      }
      ASSERT_NEAR(distance(finder.nearest(MapId{}, to, islands).value().at, to), least, 1) << seed;
    }
  }
}

}  // namespace
}  // namespace world_npc
