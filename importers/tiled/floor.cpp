#include "importers/tiled/floor.h"

#include <algorithm>
#include <utility>

#include "importers/tiled/shapes.h"

namespace world_npc::tiled {

Floor::Floor(const TiledMap& map, double radius)
    : map_(map),
      radius_(radius),
      obstacles_(map.obstacles),
      columns_(static_cast<Cell>(2 * map.columns + 1)),
      islands_(static_cast<std::size_t>(columns_) * static_cast<std::size_t>(2 * map.rows + 1)) {
  const Point far_corner = point(size() - 1);
  std::vector<bool> free(size());
  for (Cell cell = 0; cell < size(); ++cell) {
    const Point at = point(cell);
    const double to_border =
        std::min({at.x - map.origin.x, at.y - map.origin.y, far_corner.x - at.x, far_corner.y - at.y});
    free[cell] = to_border > 0 && to_border >= radius && is_clear(at, at);
  }
  // The border is never free, so a free cell has all four neighbours.
  goes_right_.resize(size());
  goes_down_.resize(size());
  for (Cell cell = 0; cell < size(); ++cell) {
    goes_right_[cell] = free[cell] && free[cell + 1] && is_clear(point(cell), point(cell + 1));
    goes_down_[cell] = free[cell] && free[cell + columns_] && is_clear(point(cell), point(cell + columns_));
  }
  number_islands(free);
}

Point Floor::point(Cell cell) const {
  const Cell row = cell / columns_;
  return map_.origin + Point{cell % columns_ * map_.tile.x, row * map_.tile.y} * 0.5;
}

void Floor::number_islands(const std::vector<bool>& free) {
  for (Cell first = 0; first < size(); ++first) {
    if (!free[first] || is_free(first)) continue;
    const auto number = islands_[first] = static_cast<std::uint32_t>(island_sizes_.size());
    std::vector<Cell> reached{first};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for_each_neighbour(reached[next], [&](Cell cell) {
        if (std::exchange(islands_[cell], number) == 0) reached.push_back(cell);
      });
    }
    island_sizes_.push_back(reached.size());
  }
}

std::uint32_t Floor::largest_island() const {
  return static_cast<std::uint32_t>(std::ranges::max_element(island_sizes_) - island_sizes_.begin());
}

std::vector<Floor::Cell> Floor::cells_within(const Polygon& outline, double margin) const {
  const auto range = [&](double Point::* axis, int tiles) {
    const auto [low, high] = std::ranges::minmax(outline, {}, axis);
    const auto step = [&](double pixels) {
      return static_cast<Cell>(std::clamp(2 * (pixels - map_.origin.*axis) / map_.tile.*axis, 0.0, 2.0 * tiles));
    };
    return std::pair(step(low.*axis - margin), step(high.*axis + margin));
  };
  const auto [left, right] = range(&Point::x, map_.columns);
  const auto [top, bottom] = range(&Point::y, map_.rows);
  std::vector<Cell> cells;
  for (Cell row = top; row <= bottom; ++row) {
    for (Cell cell = row * columns_ + left; cell <= row * columns_ + right; ++cell) {
      if (is_free(cell) && segment_to_polygon_distance(point(cell), point(cell), outline) <= margin)
        cells.push_back(cell);
    }
  }
  return cells;
}

std::vector<Floor::Cell> Floor::spots_in(const Polygon& outline, std::size_t count) const {
  const double tile = std::max(map_.tile.x, map_.tile.y);
  std::vector<Cell> cells = outline.size() < 3 ? std::vector<Cell>() : cells_within(outline, 0);
  for (const double tiles : {1, 2, 4}) {
    if (cells.empty()) cells = cells_within(outline, tiles * tile);
  }
  const Point middle = middle_of(outline);
  std::ranges::stable_sort(cells, {}, [&](Cell cell) {
    return std::pair(-static_cast<std::int64_t>(island_sizes_[island(cell)]), distance(point(cell), middle));
  });
  std::vector<Cell> spots;
  for (const Cell cell : cells) {
    const auto crowds = [&](Cell spot) { return distance(point(spot), point(cell)) < std::max(tile, 2.5 * radius_); };
    if (spots.size() < count && island(cell) == island(cells[0]) && std::ranges::none_of(spots, crowds))
      spots.push_back(cell);
  }
  return spots;
}

}  // namespace world_npc::tiled
