#pragma once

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

namespace world_npc::runtime {

using recording::EncodeEvent;
// May take the events, and may be slow only at the cost of holding up the town.
using Publish = std::function<void(std::vector<executor::Event>& events)>;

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
};

}  // namespace world_npc::runtime
