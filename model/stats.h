#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/request.h"

namespace world_npc::model {

struct Tokens {
  std::int64_t input = 0;
  std::int64_t output = 0;
};

// Holds no key, no resident's id and none of their words.
struct Stats {
  std::int64_t calls = 0;     // HTTP attempts since the start.
  std::int64_t failures = 0;  // Those that gave no usable reply. Downgrades and cancellations do not count.
  int in_flight = 0;
  int queued = 0;  // Waiting for a first attempt or a further one.

  std::int64_t tokens_today = 0;  // Settled; open reservations are left out.
  std::map<Purpose, std::int64_t> tokens_today_by_purpose;
  std::map<std::pair<Purpose, std::string>, Tokens> totals;  // By purpose and model, since the start.
  // What background work may still reserve today; nullopt without a daily limit.
  std::optional<std::int64_t> background_left;

  std::string last_error;  // "<kind>: <message>", or empty.
  bool paused = false;     // Until a probe succeeds.
  std::vector<std::string> downgrades;
};

}  // namespace world_npc::model
