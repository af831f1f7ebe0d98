#pragma once

#include <map>
#include <set>
#include <vector>

#include "base/json.h"
#include "worldgraph/graph.h"

namespace world_npc::tiled {

// Gathers a map's walls within a world's limits, and joins blocked cells into few rectangles.
// Each error is at the line of `source`.
class Obstacles {
 public:
  explicit Obstacles(Point cell) : cell_(cell) {}

  [[nodiscard]] Result<void, Diagnostic> add(Polygon polygon, const Json& source);
  // One cell's worth, by its top left corner in pixels, which an offset may take off the grid.
  [[nodiscard]] Result<void, Diagnostic> add_cell(Point corner, const Json& source);
  [[nodiscard]] Result<std::vector<Polygon>, Diagnostic> finish(const Json& source);
  // Then, the `source` of each.
  [[nodiscard]] const std::vector<Json>& sources() const { return sources_; }

 private:
  using Cells = std::set<std::pair<int, int>>;  // By row, then column.

  Result<void, Diagnostic> count(std::size_t corners, const Json& source);

  Point cell_;
  std::vector<Polygon> polygons_;
  std::vector<Json> sources_;
  std::map<std::pair<double, double>, Cells> cells_;  // By how far they are off the grid.
  std::size_t corners_ = 0;
};

}  // namespace world_npc::tiled
