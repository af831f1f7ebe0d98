#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "model/budget.h"

namespace world_npc::model {

// Called on the client's thread, and must not block. Store the records, in the order of the calls, then call `done`
// once with whether they are durable: from any thread, at once or later, even after the client is gone.
using Persist = std::function<void(std::vector<SpendRecord> records, std::function<void(bool durable)> done)>;

struct Options {
  std::string url;  // The base, such as http://127.0.0.1:8080/v1.
  std::string api_key;
  std::string model;
  std::string dialogue_model;  // For Purpose::dialogue; empty means `model`.

  std::int64_t timeout_ms = 60'000;           // For each background attempt, and more for thinking. Queueing is free.
  std::int64_t dialogue_timeout_ms = 15'000;  // For the whole request, queueing included.
  int concurrency = 4;
  int context_tokens = 4096;
  std::size_t queue_limit = 4096;  // Past it, the least urgent waiting request fails as `overloaded`.

  std::int64_t first_retry_ms = 500;   // Doubles, with jitter.
  std::int64_t first_pause_ms = 5000;  // Doubles with each failed probe, up to five minutes.

  std::string extra_body;     // A JSON object, or empty.
  std::string extra_headers;  // A JSON object of strings, or empty.

  BudgetLimits budget;
  std::vector<SpendRecord> spent;  // What `persist` stored before; other days' records are ignored.
  Persist persist;                 // If empty, spending is counted in memory only.
  // Where processes share the limits: `persist` brings it up to date after it stores, and before any other may.
  const SpentElsewhere* spent_elsewhere = nullptr;
  // Called on the client's thread, the first time in a UTC day that each limit refuses a request. Must not block.
  std::function<void(BudgetLimit, Purpose)> on_limit_reached;
  Clock clock;
};

}  // namespace world_npc::model
