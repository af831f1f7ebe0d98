#include "executor/core/resident_grid.h"

#include <algorithm>
#include <cmath>

namespace world_npc::executor {
namespace {

constexpr double kSquarePx = 512;

std::int32_t line_of(double pixels) { return static_cast<std::int32_t>(std::floor(pixels / kSquarePx)); }

}  // namespace

std::optional<ResidentGrid::Sighting> ResidentGrid::sighting(const Resident* resident) {
  if (resident == nullptr) return std::nullopt;
  return Sighting{{resident->map, line_of(resident->at.x), line_of(resident->at.y)}, resident->at};
}

ResidentGrid::Area ResidentGrid::around(MapId map, std::span<const Point> points, double reach) {
  Point low = points[0];
  Point high = low;
  for (const Point point : points) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  Area area;
  for (std::int32_t x = line_of(low.x - reach); x <= line_of(high.x + reach); ++x) {
    for (std::int32_t y = line_of(low.y - reach); y <= line_of(high.y + reach); ++y) area.push_back({map, x, y});
  }
  return area;
}

void ResidentGrid::watch(NpcId npc, const Area& area) {
  for (const Square square : area) cells_[square].watchers.push_back(npc);
}

void ResidentGrid::stop_watching(NpcId npc, const Area& area) {
  for (const Square square : area) {
    std::erase(cells_.at(square).watchers, npc);
    drop_if_empty(square);
  }
}

std::span<const NpcId> ResidentGrid::watchers(Square square) const {
  const auto cell = cells_.find(square);
  return cell == cells_.end() ? std::span<const NpcId>() : cell->second.watchers;
}

std::optional<ResidentGrid::Sighting> ResidentGrid::find(const std::string& user_id) const {
  const auto found = seats_.find(user_id);
  if (found == seats_.end()) return std::nullopt;
  const Seat& seat = found->second;
  return Sighting{seat.square, cells_.at(seat.square).points[seat.slot]};
}

void ResidentGrid::move(const std::string& user_id, const std::optional<Sighting>& to) {
  const auto [entry, is_new] = seats_.try_emplace(user_id);
  Seat& seat = entry->second;
  if (!is_new) vacate(seat);
  if (!to) {
    seats_.erase(entry);
    return;
  }
  Cell& cell = cells_[to->square];
  seat = {to->square, cell.points.size(), &entry->first};
  cell.points.push_back(to->at);
  cell.seats.push_back(&seat);
}

void ResidentGrid::vacate(const Seat& seat) {
  Cell& cell = cells_.at(seat.square);
  cell.points[seat.slot] = cell.points.back();
  cell.seats[seat.slot] = cell.seats.back();
  cell.seats.back()->slot = seat.slot;
  cell.points.pop_back();
  cell.seats.pop_back();
  drop_if_empty(seat.square);
}

void ResidentGrid::drop_if_empty(Square square) {
  const auto cell = cells_.find(square);
  if (cell->second.watchers.empty() && cell->second.points.empty()) cells_.erase(cell);
}

void ResidentGrid::residents_in(const Area& area, std::vector<Point>& points) const {
  points.clear();
  if (seats_.empty()) return;
  for (const Square square : area) {
    const auto cell = cells_.find(square);
    if (cell != cells_.end()) points.insert(points.end(), cell->second.points.begin(), cell->second.points.end());
  }
}

std::optional<Point> ResidentGrid::nearest(const Area& area, Point to, double reach) const {
  std::optional<Point> found;
  const std::string* found_id = nullptr;
  for (const Square square : area) {
    const auto cell = cells_.find(square);
    for (std::size_t slot = 0; cell != cells_.end() && slot < cell->second.points.size(); ++slot) {
      const double apart = distance(cell->second.points[slot], to);
      if (apart > reach || (apart == reach && (!found || *found_id < *cell->second.seats[slot]->user_id))) continue;
      reach = apart;
      found = cell->second.points[slot];
      found_id = cell->second.seats[slot]->user_id;
    }
  }
  return found;
}

}  // namespace world_npc::executor
