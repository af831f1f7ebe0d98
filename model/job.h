#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "model/budget.h"
#include "model/dialect.h"
#include "model/prompt.h"
#include "model/request.h"
#include "model/transport.h"

namespace world_npc::model {

inline constexpr std::int64_t kNever = INT64_MAX;

// One call, from its reservation to its settlement. It holds a slot throughout.
struct Attempt {
  Prompt prompt;
  Dialect dialect;  // As it was sent.
  Claim claim;
  bool probe = false;
  std::int64_t started_at = 0;
  std::int64_t times_out_at = kNever;
  int extensions = 0;
  int calls_ahead = 0;                 // Background calls that were in flight when it began.
  int messages_ahead = 0;              // The same, for dialogue.
  int answered_meanwhile = 0;          // Calls of its purpose.
  std::int64_t overtaken_at = kNever;  // When a later call was first answered.
  std::unique_ptr<Exchange> exchange;  // Null until the reservation is stored.
  std::size_t relayed_bytes = 0;       // How much content has been looked through for text to pass on.
  std::string relayed;                 // What on_delta has had.
  bool shown = false;                  // The player has seen some of that.
};

// One request, from submission to outcome. Times are on the steady clock.
struct Job {
  [[nodiscard]] bool is_dialogue() const { return request.purpose == Purpose::dialogue; }
  [[nodiscard]] bool is_waiting() const { return !result && !attempt; }

  Ticket ticket{};
  Request request;
  OnDone on_done;
  std::int64_t submitted_at = 0;
  std::int64_t deadline = kNever;
  std::int64_t not_before = INT64_MIN;
  std::optional<Claim> awaited;  // The room it is waiting for, so that its prompt is not written at every turn.
  bool has_a_place = false;      // A message that has been let into the queue.
  bool has_its_turn = false;     // Background work that has waited so long that messages now wait for it.
  std::optional<Failure> last_failure;
  Amendments amendments;
  int retries = 0;
  int widenings = 0;
  int downgrades = 0;
  Cost cost;
  std::unique_ptr<Attempt> attempt;
  std::optional<Result<Completion, Failure>> result;  // Set when it has ended.
};

}  // namespace world_npc::model
