#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"

// A std::size_t here is a position in the Economy's list of that name. Actors and seats are placement ids.
namespace world_npc::dream {

struct Good {
  std::string id;
  std::string label;
  double food = 0;
};

// The ids of the surfaces or interiors that a journey may use: `on`, then `grounds`.
using Grounds = std::vector<std::string>;

struct Account {
  std::string id;
  std::string actor;  // Empty for the residents' opening balance.
  std::int64_t credits = 0;
  int capacity = 0;
  double satiety = 0;
  double drain_per_s = 0;
  bool shops = false;
  std::vector<std::size_t> works;
  std::vector<std::size_t> repairs;
  std::vector<std::size_t> deliveries;
  std::optional<std::size_t> meal;
  std::optional<std::size_t> shift;
  std::optional<std::size_t> social;
  bool commutes = false;  // It walks to its work, over `grounds`.
  Grounds grounds;
};

struct Lot {
  std::string id;
  std::size_t good = 0;
  int quantity = 0;
  int limit = 0;
  std::optional<int> price;  // None when it is not traded.

  friend bool operator==(const Lot&, const Lot&) = default;
};

// Includes `open`, excludes `close`, and may wrap midnight.
struct Hours {
  double open = 0;
  double close = 0;

  friend bool operator==(Hours, Hours) = default;
};

struct Market {
  std::string id;
  std::string label;
  std::string actor;
  std::int64_t credits = 0;
  double radius = 0;
  std::optional<Hours> hours;
  std::vector<Lot> lots;

  friend bool operator==(const Market&, const Market&) = default;
};

struct Amount {
  std::size_t good = 0;
  int count = 0;
};

struct Work {
  std::string id;
  std::string label;
  std::size_t market = 0;
  std::vector<Amount> inputs;
  std::optional<Amount> output;  // None for a service.
  double seconds = 0;
  std::int64_t pay = 0;
  double effort = 0;
  int capacity = 0;
  int target = 0;
  std::optional<std::size_t> milestone;  // Needed to take the job.
};

struct Delivery {
  std::string id;
  std::string label;
  std::size_t from_market = 0;
  std::size_t to_market = 0;
  Amount cargo;
  std::int64_t pay = 0;
  std::int64_t price = 0;
  int capacity = 0;
  Grounds grounds;
};

struct Repair {
  std::string id;
  std::string label;
  std::size_t market = 0;
  Grounds grounds;
  std::vector<std::string> kinds;  // Of Measure.
  Amount input;
  double seconds = 0;
  std::int64_t pay = 0;
  double effort = 0;
  double dispatch_s = 0;
};

struct Meal {
  std::string id;
  std::size_t good = 0;
  std::vector<std::size_t> markets;
  Grounds grounds;
  double eat_s = 0;
  std::vector<std::string> seats;
};

struct Shift {
  std::string id;
  std::size_t market = 0;
  Point rest;
  Grounds grounds;
  double lead_s = 0;
};

struct Social {
  std::string id;
  std::size_t good = 0;
  std::vector<std::string> seats;
  Grounds grounds;
  double eat_s = 0;
  double cooldown_s = 0;
  double max_fullness = 0;
};

enum class TaskKind { work, delivery, repair, shared_meal };

struct Milestone {
  std::string id;
  std::string label;
  TaskKind kind = TaskKind::work;
  std::size_t task = 0;  // In works, deliveries, repairs or socials, by `kind`.
  std::int64_t count = 0;
};

struct Economy {
  std::vector<Good> goods;
  std::vector<Account> accounts;
  std::vector<Market> markets;
  std::vector<Work> works;
  std::vector<Delivery> deliveries;
  std::vector<Repair> repairs;
  std::vector<Meal> meals;
  std::vector<Shift> shifts;
  std::vector<Social> socials;
  std::vector<Milestone> milestones;
};

}  // namespace world_npc::dream
