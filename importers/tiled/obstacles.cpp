#include "importers/tiled/obstacles.h"

#include <fmt/format.h>

#include "importers/tiled/shapes.h"
#include "importers/tiled/tmx.h"
#include "worldgraph/obstacle_index.h"

namespace world_npc::tiled {
namespace {

constexpr std::size_t kMaxCorners = 4'000'000;  // A blocked cell counts as one.

// Takes out the first run of cells, and the same run in as many rows below as have it. Gives the row and column past
// it.
std::pair<int, int> take_rectangle(std::set<std::pair<int, int>>& cells) {
  const auto [top, left] = *cells.begin();
  int right = left;
  while (cells.contains({top, right})) ++right;
  const auto has_run = [&, left = left](int row) {
    int column = left;
    while (column < right && cells.contains({row, column})) ++column;
    return column == right;
  };
  int bottom = top;
  for (; has_run(bottom); ++bottom) cells.erase(cells.find({bottom, left}), cells.lower_bound({bottom, right}));
  return {bottom, right};
}

}  // namespace

Result<void, Diagnostic> Obstacles::count(std::size_t corners, const Json& source) {
  corners_ += corners;
  if (corners_ <= kMaxCorners && polygons_.size() <= kMaxObstaclesPerMap) return {};
  return fail(error_at(source,
                       fmt::format("the walls make over {} obstacles or {} corners", kMaxObstaclesPerMap, kMaxCorners),
                       "split it into several maps"));
}

Result<void, Diagnostic> Obstacles::add(Polygon polygon, const Json& source) {
  if (polygon.size() > kMaxPolygonCorners) {
    return fail(error_at(source, fmt::format("a wall has over {} corners", kMaxPolygonCorners),
                         "cut it into parts; a line's corners count twice"));
  }
  sources_.push_back(source);
  const Polygon& added = polygons_.emplace_back(std::move(polygon));
  return check_range(added, source).and_then([&] { return count(added.size(), source); });
}

Result<void, Diagnostic> Obstacles::add_cell(Point corner, const Json& source) {
  return check_range({corner}, source).and_then([&] {
    const Point at{std::floor(corner.x / cell_.x), std::floor(corner.y / cell_.y)};
    const Point off_grid = placed({corner}, {-at.x * cell_.x, -at.y * cell_.y})[0];
    const bool is_new = cells_[{off_grid.x, off_grid.y}].emplace(static_cast<int>(at.y), static_cast<int>(at.x)).second;
    return count(is_new ? 1 : 0, source);
  });
}

Result<std::vector<Polygon>, Diagnostic> Obstacles::finish(const Json& source) {
  const auto corner = [&](std::pair<int, int> at) { return Point{at.second * cell_.x, at.first * cell_.y}; };
  for (auto& [off_grid, cells] : cells_) {
    while (!cells.empty()) {
      const Point low = corner(*cells.begin());
      const Point high = corner(take_rectangle(cells));
      if (const auto added = add(placed(rectangle(low, high), {off_grid.first, off_grid.second}), source); !added)
        return fail(added.error());
    }
  }
  return std::move(polygons_);
}

}  // namespace world_npc::tiled
