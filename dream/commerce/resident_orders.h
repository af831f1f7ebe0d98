#pragma once

#include "dream/commerce/shared_meals.h"

namespace world_npc::dream {

// Carries out what residents ask for, and follows their tasks to the end.
class ResidentOrders {
 public:
  static constexpr Millis kAbsenceMs = 300'000;  // After which a resident's delivery or repair is refunded.

  ResidentOrders(EconomyState& state, SharedMeals& shared_meals) : state_(state), shared_meals_(shared_meals) {}

  [[nodiscard]] Answer<> recognizes(const Order& order) const;
  // The order is one that it recognizes.
  Answer<> carry_out(const std::string& user_id, const Order& order, Millis now);
  void resident_moved(const std::string& user_id, Millis now);
  // Ends the resident's task if it is due, spoiled or abandoned.
  void review(const std::string& user_id, Millis now);
  void drop_task(const std::string& user_id, Millis now);

 private:
  [[nodiscard]] Objection serve(const std::string& user_id, Party& party, const Order& order, Millis now);
  [[nodiscard]] Objection trade(Party& party, std::optional<Point> at, const Order& order);
  [[nodiscard]] Objection eat(Party& party, const Order& order, Millis now);
  [[nodiscard]] Objection take_task(Party& party, std::optional<Point> at, TaskKind kind, const Order& order,
                                    Millis now);
  [[nodiscard]] Objection may_deliver(const Party& party, std::optional<Point> at, const Order& order) const;
  [[nodiscard]] std::size_t market_of(TaskKind kind, std::size_t job) const;
  [[nodiscard]] std::size_t choose_job(std::optional<Point> at, TaskKind kind, const Order& order) const;
  void follow(const std::string& user_id, Task& task, Millis now);
  void end_task(const std::string& user_id, bool completes, Millis now);

  EconomyState& state_;
  const Economy& economy_ = state_.economy;
  Books& books_ = state_.books;
  SharedMeals& shared_meals_;
};

}  // namespace world_npc::dream
