#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "importers/tiled/floor.h"

namespace world_npc::tiled {

// Makes a walking graph that joins all that the floor joins, with few nodes. The floor is cut into squares, each
// connected part of a square gets a hub, and neighbouring hubs are joined by paths pulled straight.
class Lanes {
 public:
  struct Node {
    std::string id;
    Point at;
    std::set<std::size_t> neighbours;
  };

  // New nodes are named after `prefix` and their position, so that a map edit renames few of them.
  Lanes(const Floor& floor, std::string prefix);

  // Adds a node under a given id, moved to the nearest room if it has none, and gives where it ended up.
  // Call this before add_spot().
  std::optional<Point> keep_node(const std::string& id, Point at);
  // Gives the node's id.
  std::string add_spot(Floor::Cell cell);

  // Leaves out every island that has no spot or kept node, other than the largest.
  [[nodiscard]] const std::vector<Node>& finish();

 private:
  using Cell = Floor::Cell;

  [[nodiscard]] std::pair<Cell, Cell> square_of(Cell cell) const;
  std::vector<Cell> flood_square(Cell start, Cell mark);
  [[nodiscard]] std::vector<Cell> path_to_hub(Cell cell) const;
  std::size_t node_at(Cell cell);
  void join(std::size_t a, std::size_t b);
  void add_path(const std::vector<Cell>& path);
  [[nodiscard]] bool is_within(std::size_t from, std::size_t to, double limit) const;
  void add_shortcuts();

  const Floor& floor_;
  std::string prefix_;
  std::vector<Cell> hubs_;     // For each cell.
  std::vector<Cell> towards_;  // The next cell on the way to its hub.
  std::vector<std::uint16_t> steps_;
  std::set<std::uint32_t> islands_;
  std::vector<Cell> anchors_;  // Where kept nodes meet the floor.
  std::map<Cell, std::size_t> node_of_;
  std::set<std::string> ids_;
  std::vector<Node> nodes_;
};

}  // namespace world_npc::tiled
