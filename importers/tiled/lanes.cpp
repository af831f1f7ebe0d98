#include "importers/tiled/lanes.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

namespace world_npc::tiled {
namespace {

constexpr Floor::Cell kSquareSide = 16;  // In cells: eight tiles.
constexpr Floor::Cell kNone = UINT32_MAX;
// A straight lane is added wherever the graph's way round is longer than this many times it.
constexpr double kWorstDetour = 1.25;

}  // namespace

Lanes::Lanes(const Floor& floor, std::string prefix)
    : floor_(floor),
      prefix_(std::move(prefix)),
      hubs_(floor.size(), kNone),
      towards_(floor.size()),
      steps_(floor.size()),
      islands_{floor.largest_island()} {
  for (Cell first = 0; first < floor.size(); ++first) {
    if (!floor.is_free(first) || hubs_[first] != kNone) continue;
    const std::vector<Cell> part = flood_square(first, kNone - 1);
    Point middle;
    for (const Cell cell : part) middle = middle + floor.point(cell) * (1.0 / static_cast<double>(part.size()));
    const Cell hub = std::ranges::min(part, {}, [&](Cell cell) { return distance(floor.point(cell), middle); });
    flood_square(hub, hub);
  }
}

std::pair<Floor::Cell, Floor::Cell> Lanes::square_of(Cell cell) const {
  return {cell % floor_.columns() / kSquareSide, cell / floor_.columns() / kSquareSide};
}

std::vector<Floor::Cell> Lanes::flood_square(Cell start, Cell mark) {
  std::vector<Cell> reached{start};
  hubs_[start] = mark;
  steps_[start] = 0;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Cell from = reached[next];
    floor_.for_each_neighbour(from, [&](Cell cell) {
      if (square_of(cell) != square_of(start) || std::exchange(hubs_[cell], mark) == mark) return;
      towards_[cell] = from;
      steps_[cell] = steps_[from] + 1;
      reached.push_back(cell);
    });
  }
  return reached;
}

std::vector<Floor::Cell> Lanes::path_to_hub(Cell cell) const {
  std::vector<Cell> path{cell};
  while (path.back() != hubs_[cell]) path.push_back(towards_[path.back()]);
  return path;
}

std::size_t Lanes::node_at(Cell cell) {
  const auto [entry, is_new] = node_of_.emplace(cell, nodes_.size());
  if (is_new) {
    const Point at = floor_.point(cell);
    std::string id = fmt::format("{}_{}_{}", prefix_, at.x, at.y);
    while (!ids_.insert(id).second) id += '_';
    nodes_.push_back({std::move(id), at});
  }
  return entry->second;
}

void Lanes::join(std::size_t a, std::size_t b) {
  nodes_[a].neighbours.insert(b);
  nodes_[b].neighbours.insert(a);
}

void Lanes::add_path(const std::vector<Cell>& path) {
  islands_.insert(floor_.island(path[0]));
  std::size_t node = node_at(path[0]);
  for (std::size_t from = 0; from + 1 < path.size();) {
    std::size_t to = path.size() - 1;
    while (to > from + 1 && !floor_.is_clear(floor_.point(path[from]), floor_.point(path[to]))) --to;
    const std::size_t next = node_at(path[from = to]);
    join(std::exchange(node, next), next);
  }
}

std::string Lanes::add_spot(Cell cell) {
  add_path(path_to_hub(cell));
  return nodes_[node_at(cell)].id;
}

std::optional<Point> Lanes::keep_node(const std::string& id, Point at) {
  const auto near = floor_.spots_in({at}, 1);
  if (near.empty()) return std::nullopt;
  const Point anchor = floor_.point(near[0]);
  if (!floor_.is_clear(at, anchor)) at = anchor;
  const std::size_t node = nodes_.size();
  nodes_.push_back({id, at});
  ids_.insert(id);
  if (at != anchor || !node_of_.emplace(near[0], node).second) join(node, node_at(near[0]));
  anchors_.push_back(near[0]);
  return at;
}

bool Lanes::is_within(std::size_t from, std::size_t to, double limit) const {
  std::set<std::size_t> done;
  for (std::set<std::pair<double, std::size_t>> queue{{0, from}}; !queue.empty();) {
    const auto [walked, node] = queue.extract(queue.begin()).value();
    if (node == to) return true;
    if (!done.insert(node).second) continue;
    for (const std::size_t next : nodes_[node].neighbours) {
      const double further = walked + distance(nodes_[node].at, nodes_[next].at);
      if (further + distance(nodes_[next].at, nodes_[to].at) <= limit) queue.emplace(further, next);
    }
  }
  return false;
}

void Lanes::add_shortcuts() {
  std::multimap<std::pair<Cell, Cell>, std::size_t> by_square;
  for (const auto& [cell, node] : node_of_) by_square.emplace(square_of(cell), node);
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (const auto& [square, a] : by_square) {
    for (Cell near = 0; near < 9; ++near) {
      const auto [first, last] = by_square.equal_range({square.first + near % 3 - 1, square.second + near / 3 - 1});
      for (auto entry = first; entry != last; ++entry) {
        const std::size_t b = entry->second;
        if (a < b && floor_.is_clear(nodes_[a].at, nodes_[b].at))
          pairs.emplace_back(distance(nodes_[a].at, nodes_[b].at), a, b);
      }
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [length, a, b] : pairs) {
    if (!is_within(a, b, kWorstDetour * length)) join(a, b);
  }
}

const std::vector<Lanes::Node>& Lanes::finish() {
  for (const Cell anchor : anchors_) add_path(path_to_hub(anchor));
  // For each two neighbouring hubs, the crossing that is nearest to both.
  std::map<std::pair<Cell, Cell>, std::tuple<int, Cell, Cell>> crossings;
  for (Cell cell = 0; cell < floor_.size(); ++cell) {
    if (!floor_.is_free(cell) || !islands_.contains(floor_.island(cell))) continue;
    if (hubs_[cell] == cell) node_at(cell);
    floor_.for_each_neighbour(cell, [&](Cell other) {
      if (hubs_[cell] >= hubs_[other]) return;
      const std::tuple<int, Cell, Cell> crossing{steps_[cell] + steps_[other], cell, other};
      auto& best = crossings.try_emplace({hubs_[cell], hubs_[other]}, crossing).first->second;
      best = std::min(best, crossing);
    });
  }
  for (const auto& entry : crossings) {
    std::vector<Cell> path = path_to_hub(std::get<1>(entry.second));
    std::ranges::reverse(path);
    std::ranges::copy(path_to_hub(std::get<2>(entry.second)), std::back_inserter(path));
    add_path(path);
  }
  add_shortcuts();
  return nodes_;
}

}  // namespace world_npc::tiled
