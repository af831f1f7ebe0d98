#pragma once

#include "base/json.h"
#include "base/json_writer.h"
#include "dream/commerce/trips.h"

namespace world_npc::dream {

// Writes and reads an economy's stored form. Its keys are in state files: add to them, and change none.
class SavedEconomy {
 public:
  SavedEconomy(EconomyState& state, Trips& trips) : state_(state), trips_(trips) {}

  [[nodiscard]] std::string save() const;
  [[nodiscard]] std::string save(const Task& task) const;
  void restore(const Json& saved, const std::map<std::string, Json>& resident_tasks, Millis now);

 private:
  using Purpose = Trip::Purpose;

  void write(JsonWriter& out, const Agent& agent) const;
  void write(JsonWriter& out, const Trip& trip) const;
  void restore(Agent& agent, const Json& saved, Millis now);
  [[nodiscard]] std::optional<Trip> read_trip(const Json& saved) const;
  [[nodiscard]] std::optional<Task> read_task(const Json& saved) const;

  EconomyState& state_;
  const Economy& economy_ = state_.economy;
  Books& books_ = state_.books;
  Trips& trips_;
};

// Of a task that Commerce::save wrote, whatever has become of its economy.
[[nodiscard]] Escrow read_escrow(const Json& saved_task);

}  // namespace world_npc::dream
