#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/time.h"

// What both the tables and a save are made of, besides records and turns.
namespace world_npc::storage {

// The answer to a call that had a `requestId`.
struct Receipt {
  std::string owner;  // The resident that the call was for, or empty.
  std::string request_id;
  std::string scope;   // The kind of call.
  std::string sender;  // "backend" or "resident". Format 1 stored neither this nor a fingerprint.
  std::int64_t fingerprint = 0;
  std::string answer;
  std::int64_t kept_until_utc_ms = 0;  // With 0, it stays until many newer ones have come.
};

struct Summary {
  std::int64_t through = 0;  // The number of the last turn in it.
  std::string text;
};

// Part of one resident's talk.
struct Forgetting {
  std::string user_id;
  std::string npc_id;  // Empty for every NPC.
  std::optional<WorldTime> since;
};

}  // namespace world_npc::storage
