#pragma once

#include "dream/commerce/order.h"
#include "dream/commerce/trips.h"

namespace world_npc::dream {

// Seats, and the meals that a resident invites an NPC to.
class SharedMeals {
 public:
  SharedMeals(EconomyState& state, Trips& trips) : state_(state), trips_(trips) {}

  [[nodiscard]] Objection invite(const std::string& user_id, Party& party, const Order& order, Millis now);
  [[nodiscard]] bool is_seated(std::optional<Point> at, SeatRef seat) const;
  [[nodiscard]] bool is_spoiled(const Task& meal, Millis now) const;
  void dismiss_guest(const Task& meal, Party& host, bool has_eaten, Millis now);
  // The nearest first.
  [[nodiscard]] std::vector<SeatRef> free_seats(const std::vector<std::string>& placement_ids, Point near) const;

 private:
  using Purpose = Trip::Purpose;

  [[nodiscard]] Objection may_come(const Agent& guest, const std::string& user_id, Millis now) const;
  [[nodiscard]] std::vector<SeatRef> intact_seats(const std::vector<std::string>& placement_ids, Point near) const;
  [[nodiscard]] bool is_broken(SeatRef seat) const;

  EconomyState& state_;
  const Economy& economy_ = state_.economy;
  Books& books_ = state_.books;
  Trips& trips_;
};

}  // namespace world_npc::dream
