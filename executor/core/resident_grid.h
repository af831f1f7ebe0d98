#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "base/ids.h"
#include "base/string_map.h"
#include "executor/reports.h"

namespace world_npc::executor {

// A grid of residents and of the NPCs that watch for them, so that neither is ever searched whole.
class ResidentGrid {
 public:
  struct Square {
    MapId map{};
    std::int32_t x = 0;
    std::int32_t y = 0;

    friend auto operator<=>(const Square&, const Square&) = default;
  };
  using Area = std::vector<Square>;

  struct Sighting {
    Square square;
    Point at;
  };

  // Nothing for a resident who is on no map.
  [[nodiscard]] static std::optional<Sighting> sighting(const Resident* resident);
  // Covers everything within `reach` of the box around `points`, of which there is at least one.
  [[nodiscard]] static Area around(MapId map, std::span<const Point> points, double reach);

  void watch(NpcId npc, const Area& area);
  void stop_watching(NpcId npc, const Area& area);
  [[nodiscard]] std::span<const NpcId> watchers(Square square) const;

  [[nodiscard]] std::optional<Sighting> find(const std::string& user_id) const;
  // Without a sighting, the resident has left.
  void move(const std::string& user_id, const std::optional<Sighting>& to);
  // Replaces the contents of `points`.
  void residents_in(const Area& area, std::vector<Point>& points) const;
  // Where the nearest is who is less than `reach` from the point. A tie goes to the smaller id.
  [[nodiscard]] std::optional<Point> nearest(const Area& area, Point to, double reach) const;

  // Set by a system that will ask, before any resident is placed. Otherwise moves are not tracked.
  bool is_in_use = false;

 private:
  struct Seat {
    Square square;
    std::size_t slot = 0;
    const std::string* user_id = nullptr;
  };
  struct Cell {
    std::vector<NpcId> watchers;
    std::vector<Point> points;
    std::vector<Seat*> seats;  // Whose each point is.
  };

  void vacate(const Seat& seat);
  void drop_if_empty(Square square);

  std::map<Square, Cell> cells_;
  StringMap<Seat> seats_;
};

}  // namespace world_npc::executor
