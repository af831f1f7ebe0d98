#pragma once

#include <cstdint>
#include <vector>

#include "importers/tiled/tiled_map.h"
#include "worldgraph/obstacle_index.h"

namespace world_npc::tiled {

// Where a footprint fits on a map, sampled every half tile so that the middle of any corridor is a sample.
// `map` must outlive it.
class Floor {
 public:
  using Cell = std::uint32_t;

  Floor(const TiledMap& map, double radius);

  [[nodiscard]] Cell size() const { return static_cast<Cell>(islands_.size()); }
  [[nodiscard]] Cell columns() const { return columns_; }
  [[nodiscard]] Point point(Cell cell) const;
  [[nodiscard]] bool is_free(Cell cell) const { return islands_[cell] != 0; }
  // Cells that can be walked between share an island.
  [[nodiscard]] std::uint32_t island(Cell cell) const { return islands_[cell]; }
  [[nodiscard]] std::uint32_t largest_island() const;
  [[nodiscard]] bool is_clear(Point from, Point to) const { return !obstacles_.touching(from, to, radius_); }

  template <class Visit>
  void for_each_neighbour(Cell cell, Visit visit) const {
    if (goes_right_[cell]) visit(cell + 1);
    if (goes_down_[cell]) visit(cell + columns_);
    if (cell > 0 && goes_right_[cell - 1]) visit(cell - 1);
    if (cell >= columns_ && goes_down_[cell - columns_]) visit(cell - columns_);
  }

  // Up to `count` cells with standing room between them, from the middle of the outline outward, on the largest
  // island that it touches. If none is inside, those within four tiles.
  [[nodiscard]] std::vector<Cell> spots_in(const Polygon& outline, std::size_t count) const;

 private:
  void number_islands(const std::vector<bool>& free);
  [[nodiscard]] std::vector<Cell> cells_within(const Polygon& outline, double margin) const;

  const TiledMap& map_;
  double radius_;
  ObstacleIndex obstacles_;
  Cell columns_;
  std::vector<bool> goes_right_;
  std::vector<bool> goes_down_;
  std::vector<std::uint32_t> islands_;  // 0 where the footprint does not fit.
  std::vector<std::size_t> island_sizes_{0};
};

}  // namespace world_npc::tiled
