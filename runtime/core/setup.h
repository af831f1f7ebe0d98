#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/workers.h"
#include "config/settings.h"
#include "model/budget.h"
#include "model/model.h"
#include "model/moderator.h"
#include "runtime/recording/lines.h"
#include "storage/store.h"

namespace world_npc::memory {
class IndexCache;
}  // namespace world_npc::memory

namespace world_npc::runtime {

using recording::EncodeEvent;
// May take the events, and may be slow only at the cost of holding up the town.
using Publish = std::function<void(std::vector<executor::Event>& events)>;

// The worlds of a process that hosts many.
struct WorldCounts {
  std::atomic<std::int64_t> all = 0;
  std::atomic<std::int64_t> awake = 0;
};

// One world, and what its process lends it. All that is pointed to must outlive the runtime.
struct Setup {
  std::shared_ptr<const Town> town;  // Null once the runtime is open.
  config::WorldSettings settings;
  bool is_production = false;
  std::string state_name;  // For messages.
  // Time passes only by Timekeeper::step_towards, and real-time rules such as throttles follow world time.
  bool is_offline = false;
  Publish sink;  // If set, takes each event in place of the feed.

  Clock clock;
  storage::Store* store = nullptr;
  Workers* workers = nullptr;
  model::Model* model = nullptr;          // Null if there is none.
  model::Moderator* moderator = nullptr;  // The same.
  std::int64_t model_concurrency = 1;
  model::BudgetLimits budget;
  EncodeEvent encode = nullptr;
  std::shared_ptr<memory::IndexCache> indexes;  // If null, the world has its own.

  // These are set for one of many worlds, which sleeps and shares the budget.
  const WorldCounts* counts = nullptr;
  std::string world_id;
  std::int64_t daily_token_cap = 0;
  bool is_in_a_fleet = false;

  [[nodiscard]] bool is_one_of_many() const { return counts != nullptr; }
  [[nodiscard]] std::int64_t awake_worlds() const {
    return counts != nullptr ? std::max<std::int64_t>(counts->awake, 1) : 1;
  }
};

}  // namespace world_npc::runtime
