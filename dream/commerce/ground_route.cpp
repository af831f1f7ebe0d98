#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <queue>

#include "dream/collider.h"
#include "dream/commerce/ground.h"

namespace world_npc::dream {
namespace {

// Of each, a search uses those that lie most nearly on its way. That bounds its cost in any scene.
constexpr std::size_t kMaxGates = 1024;
constexpr std::size_t kMaxSolidsToRound = 64;

constexpr double kBerth = 0.5;
constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

std::vector<Point> ring_round(const Collider& solid, double margin) {
  if (solid.radius == 0) {
    const auto corners = corners_of(solid, margin);
    return {corners.begin(), corners.end()};
  }
  constexpr double kEighth = std::numbers::pi / 4;
  std::vector<Point> ring(8);
  for (int i = 0; Point & corner : ring)
    corner = solid.center + direction_at(i++ * kEighth) * ((solid.radius + margin) / std::cos(kEighth / 2));
  return ring;
}

}  // namespace

// A* over the gates between patches and the corners of solids. Only points that share a patch are tried as neighbours.
class Ground::Search {
 public:
  Search(const Ground& ground, const Body& body) : ground_(ground), body_(body), members_(ground.patches_.size()) {
    std::ranges::copy_if(ground.solids_, std::back_inserter(solids_),
                         [&](const Collider* solid) { return solid->bottom < body.height; });
  }

  std::optional<std::vector<Point>> run(Point from, std::span<const Point> goals) {
    goals_ = goals;
    const Point start = ground_.nearest_to(from);
    if (is_blocked(from, start)) return std::nullopt;
    add(start);
    for (const Point goal : goals) {
      if (const Point end = ground_.nearest_to(goal); !is_blocked(end, goal)) add(end).goal = goal;
    }
    if (nodes_.size() == 1) return std::nullopt;
    add_waypoints(start);
    const std::size_t last = find_goal();
    if (last == kNone) return std::nullopt;
    std::vector<Point> way;
    for (std::size_t node = last; node != kNone; node = nodes_[node].before) way.insert(way.begin(), nodes_[node].at);
    std::vector<Point> path{from};
    straighten(way, path);
    extend(path, *nodes_[last].goal);
    return path;
  }

 private:
  struct Node {
    Point at;
    std::vector<std::size_t> patches;
    std::optional<Point> goal;
    double walked = std::numeric_limits<double>::infinity();
    std::size_t before = kNone;
    bool is_done = false;
  };

  static void extend(std::vector<Point>& path, Point to) {
    if (distance(path.back(), to) > 1e-6) path.push_back(to);
  }

  Node& add(Point at) {
    Node& node = nodes_.emplace_back(Node{at});
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const Patch& patch = ground_.patches_[i];
      if (patch.kind == Patch::Kind::roadway || !patch.contains(at, kBerth)) continue;
      node.patches.push_back(i);
      members_[i].push_back(nodes_.size() - 1);
    }
    return node;
  }

  void add_waypoints(Point start) {
    const auto detour = [&](Point via) { return distance(start, via) + distance(via, goals_[0]); };
    std::vector<Point> points = ground_.gates_;
    std::ranges::stable_sort(points, {}, detour);
    points.resize(std::min(points.size(), kMaxGates));
    std::ranges::stable_sort(solids_, {}, [&](const Collider* solid) { return detour(solid->center); });
    std::size_t rounded = 0;
    for (auto solid = solids_.begin(); solid != solids_.end() && rounded < kMaxSolidsToRound; ++solid) {
      const std::size_t before = points.size();
      std::ranges::copy_if(ring_round(**solid, body_.radius + kBerth), std::back_inserter(points),
                           [this](Point corner) { return ground_.contains(corner); });
      rounded += points.size() > before ? 1 : 0;
    }
    for (const Point point : points) {
      if (ground_.is_free(point, body_)) add(point);
    }
  }

  // One who starts or ends too near a solid only comes no nearer, and one who starts inside it may walk out.
  [[nodiscard]] bool is_blocked(Point from, Point to) const {
    return std::ranges::any_of(solids_, [&](const Collider* solid) {
      if (!comes_within(*solid, from, to, body_.radius)) return false;
      const double room = std::min({body_.radius, gap_to(*solid, from).distance, gap_to(*solid, to).distance}) - 1e-3;
      return room > 0 && comes_within(*solid, from, to, room);
    });
  }

  [[nodiscard]] bool is_open(Point from, Point to) const { return !is_blocked(from, to) && ground_.contains(from, to); }

  [[nodiscard]] double least_left(Point from) const {
    return distance(from, std::ranges::min(goals_, {}, [from](Point goal) { return distance(from, goal); }));
  }

  std::size_t find_goal() {
    using Entry = std::pair<double, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
    nodes_[0].walked = 0;
    for (frontier.emplace(0, 0); !frontier.empty();) {
      const std::size_t here = frontier.top().second;
      frontier.pop();
      Node& node = nodes_[here];
      if (node.goal) return here;
      if (std::exchange(node.is_done, true)) continue;
      for (const std::size_t patch : node.patches) {
        for (const std::size_t there : members_[patch]) {
          Node& next = nodes_[there];
          const double walked = node.walked + distance(node.at, next.at);
          if (next.is_done || walked >= next.walked || !is_open(node.at, next.at)) continue;
          next.walked = walked;
          next.before = here;
          frontier.emplace(walked + least_left(next.at), there);
        }
      }
    }
    return kNone;
  }

  // Leaves out each turn that a straight line can do without.
  void straighten(std::span<const Point> way, std::vector<Point>& path) const {
    extend(path, way[0]);
    for (std::size_t from = 0; from + 1 < way.size();) {
      std::size_t to = way.size() - 1;
      while (to > from + 1 && !is_open(way[from], way[to])) --to;
      extend(path, way[from = to]);
    }
  }

  const Ground& ground_;
  const Body& body_;
  std::span<const Point> goals_;
  std::vector<const Collider*> solids_;
  std::vector<Node> nodes_;
  std::vector<std::vector<std::size_t>> members_;  // The nodes in each patch.
};

std::optional<std::vector<Point>> Ground::route(Point from, std::span<const Point> goals, const Body& body) const {
  return Search(*this, body).run(from, goals);
}

}  // namespace world_npc::dream
