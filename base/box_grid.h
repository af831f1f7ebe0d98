#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "base/geometry.h"

namespace world_npc {

// Finds the boxes that touch another, at a cost that follows how many are near it. Each is kept once, in a grid whose
// cells are about its own size, so a map's scale needs no setting. Coordinates are within 10^11 of zero.
template <class Key>
class BoxGrid {
 public:
  void insert(Key key, const Box& box) {
    const double side = side_for(box);
    grids_[side][cell_at(box.low, side)].push_back({key, box});
  }

  // It was inserted with this same box.
  void erase(Key key, const Box& box) {
    const auto grid = grids_.find(side_for(box));
    assert(grid != grids_.end());
    const auto cell = grid->second.find(cell_at(box.low, grid->first));
    assert(cell != grid->second.end());
    std::vector<Item>& items = cell->second;
    const auto item = std::ranges::find(items, Item{key, box});
    assert(item != items.end());
    *item = items.back();
    items.pop_back();
    if (items.empty()) grid->second.erase(cell);
    if (grid->second.empty()) grids_.erase(grid);
  }

  // The keys of the boxes that touch any of `areas`, each once and in order.
  [[nodiscard]] std::vector<Key> touching(const std::vector<Box>& areas) const {
    std::vector<Key> keys;
    for (const Box& area : areas) gather(area, keys);
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    return keys;
  }

  [[nodiscard]] bool empty() const { return grids_.empty(); }

 private:
  static constexpr double kSmallestSide = 256;

  struct Item {
    Key key;
    Box box;

    friend bool operator==(const Item&, const Item&) = default;
  };
  struct Cell {
    std::int32_t x = 0;
    std::int32_t y = 0;

    friend bool operator==(Cell, Cell) = default;
  };
  struct CellHash {
    std::size_t operator()(Cell cell) const noexcept {
      return static_cast<std::size_t>(cell.x) * 0x9E3779B1 + static_cast<std::size_t>(cell.y);
    }
  };

  static double side_for(const Box& box) {
    double side = kSmallestSide;
    while (side < std::max(box.high.x - box.low.x, box.high.y - box.low.y)) side *= 2;
    return side;
  }
  static Cell cell_at(Point at, double side) {
    return {static_cast<std::int32_t>(std::floor(at.x / side)), static_cast<std::int32_t>(std::floor(at.y / side))};
  }

  void gather(const Box& area, std::vector<Key>& keys) const {
    const auto take_from = [&](const std::vector<Item>& items) {
      for (const Item& item : items) {
        if (item.box.touches(area)) keys.push_back(item.key);
      }
    };
    for (const auto& [side, cells] : grids_) {
      // A box reaches at most one cell past the one that holds its low corner.
      const Cell first = cell_at(area.low - Point{side, side}, side);
      const Cell last = cell_at(area.high, side);
      if ((last.x - first.x + 1.0) * (last.y - first.y + 1.0) > static_cast<double>(cells.size())) {
        for (const auto& cell : cells) take_from(cell.second);
        continue;
      }
      for (Cell at = first; at.x <= last.x; ++at.x) {
        for (at.y = first.y; at.y <= last.y; ++at.y) {
          if (const auto cell = cells.find(at); cell != cells.end()) take_from(cell->second);
        }
      }
    }
  }

  std::map<double, std::unordered_map<Cell, std::vector<Item>, CellHash>> grids_;  // By the side of a cell.
};

}  // namespace world_npc
