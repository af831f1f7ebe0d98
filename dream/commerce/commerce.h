#pragma once

#include "dream/commerce/arrivals.h"
#include "dream/commerce/resident_orders.h"
#include "dream/commerce/saved_economy.h"

namespace world_npc::dream {

// One running economy. It means what a step every quarter second would, but says when the next step that can change
// anything is due, and the others need not be taken. The scene, wreckage and host must outlive it.
class Commerce {
 public:
  static constexpr Millis kStepMs = 250;
  static constexpr Millis kDecisionMs = EconomyState::kDecisionMs;
  static constexpr Millis kAbsenceMs = ResidentOrders::kAbsenceMs;

  using Ending = EconomyState::Ending;
  using News = EconomyState::News;

  Commerce(const Scene& scene, const Wreckage& wreckage, Host& host, Millis now) : state_(scene, wreckage, host, now) {}
  // Its parts refer to each other.
  Commerce(const Commerce&) = delete;
  Commerce& operator=(const Commerce&) = delete;

  // `now` is a multiple of kStepMs.
  void step(Millis now);
  // The first step after `now` that may change anything, unless one of the calls below comes first. Maybe kNever.
  [[nodiscard]] Millis next_step(Millis now) const;

  Answer<> carry_out(const std::string& user_id, const Order& order, Millis now);
  // The resident has been placed or removed.
  void resident_moved(const std::string& user_id, Millis now) { orders_.resident_moved(user_id, now); }
  // Refunds the resident's task, if they have one.
  void drop_task(const std::string& user_id, Millis now) { orders_.drop_task(user_id, now); }
  void damage_changed() { state_.is_restless = true; }
  // A held NPC stops where it is, and sets out on nothing.
  void hold(std::size_t placement, bool is_held, Millis now) { trips_.hold(placement, is_held, now); }

  [[nodiscard]] News take_news() { return std::exchange(state_.news, {}); }

  // Storing goes by ids. What an edit has left no place for is refunded.
  [[nodiscard]] std::string save() const { return saved_.save(); }
  [[nodiscard]] std::string save(const Task& task) const { return saved_.save(task); }
  void restore(const Json& saved, const std::map<std::string, Json>& resident_tasks, Millis now) {
    saved_.restore(saved, resident_tasks, now);
  }

  [[nodiscard]] const Economy& economy() const { return state_.economy; }
  [[nodiscard]] const Books& books() const { return state_.books; }
  [[nodiscard]] const std::vector<Agent>& agents() const { return state_.agents; }
  [[nodiscard]] const std::map<std::string, Task>& resident_tasks() const { return state_.resident_tasks; }
  [[nodiscard]] Point counter(std::size_t market) const { return state_.counter(market); }
  [[nodiscard]] bool is_open(std::size_t market) const { return state_.is_open(market); }
  [[nodiscard]] bool is_staffed(std::size_t market) const { return state_.is_staffed(market); }
  // Whether every id that the order gives is this economy's. If not, the refusal names the first.
  [[nodiscard]] Answer<> recognizes(const Order& order) const { return orders_.recognizes(order); }

 private:
  using Purpose = Trip::Purpose;

  void settle(Millis now);
  [[nodiscard]] Millis next_step(const Agent& agent, Millis now) const;

  // Each uses only those above it.
  EconomyState state_;
  Trips trips_{state_};
  SharedMeals shared_meals_{state_, trips_};
  AgentDecisions decisions_{state_, trips_};
  Arrivals arrivals_{state_, trips_, decisions_, shared_meals_};
  ResidentOrders orders_{state_, shared_meals_};
  SavedEconomy saved_{state_, trips_};
};

}  // namespace world_npc::dream
