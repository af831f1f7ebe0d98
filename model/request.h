#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace world_npc::model {

enum class Purpose { plan, replan, dialogue, encounter, summary };
inline constexpr std::array kPurposes{Purpose::plan, Purpose::replan, Purpose::dialogue, Purpose::encounter,
                                      Purpose::summary};
[[nodiscard]] std::string_view name(Purpose purpose);

enum class Role { system, user, assistant };

struct Message {
  Role role = Role::user;
  std::string text;
};

struct Completion {
  std::string text;         // Valid UTF-8, trimmed, without the model's thoughts, and not empty.
  Json json;                // Exists if the request needs_json(). An object or an array; not validated.
  bool cut = false;         // The output limit ended the text.
  bool incomplete = false;  // The stream broke or timed out after some of it was shown.
};

// The world that asks, where many share the model.
struct Payer {
  std::string world;
  std::int64_t daily_tokens = 0;  // Its own cap. 0 lifts it.
  std::int64_t world_count = 1;   // Asleep or awake.
};

// Every function here is called on the client's thread with no lock held, and must neither block nor throw.
struct Request {
  Purpose purpose = Purpose::plan;

  // If these are too long for the context, their oldest turns are left out.
  std::vector<Message> messages;
  // In place of `messages`. Called for each attempt, with a limit on the sum of the texts' estimate_tokens.
  std::function<std::vector<Message>(int prompt_token_limit)> build_messages;

  std::string schema;        // JSON Schema. Empty asks for plain text.
  std::string plain_schema;  // Tried when a server refuses `schema`, before giving up on schemas.
  bool allows_text = false;  // The schema is sent, but the reply is handed over as text, JSON or not.

  int max_output_tokens = 512;  // For the answer, and at most half of the context. Thinking is allowed on top.
  std::optional<double> temperature;
  std::string resident;  // If set, the tokens also count against this key's daily cap.
  Payer payer;
  std::int64_t waited_ms = 0;  // How much of dialogue's timeout had passed before it was submitted.

  // Turns on streaming. `so_far` ends with `piece`; when the two are equal, the text has started afresh.
  // Returns whether the player has seen any text. After that, only a reply that ran out of room is asked for again.
  std::function<bool(std::string_view piece, std::string_view so_far)> on_delta;
  // Accepts a reply, or names its fault in a sentence for the model, which is then asked once more. A faulty reply
  // that was `cut` is asked for again with a higher output limit instead.
  std::function<std::optional<std::string>(const Completion&)> check;

  [[nodiscard]] bool needs_json() const { return !schema.empty() && !allows_text; }
};

// For Request::check.
template <class Value>
[[nodiscard]] std::optional<std::string> fault_of(const Result<Value>& read) {
  return read ? std::nullopt : std::optional(read.error());
}

enum class FailureKind {
  unreachable,
  server_error,
  timeout,
  rate_limited,
  no_quota,
  unauthorized,
  bad_endpoint,
  paused,
  bad_request,  // The server rejected the request, and no downgrade helped.
  too_long,     // The prompt cannot be made to fit the context.
  refused,      // By the model or a content filter.
  bad_reply,
  budget,
  resident_budget,
  storage_failed,  // The reservation could not be stored.
  overloaded,      // The queue is full, or too long for a message to be answered in time.
  cancelled,
};
// The enumerator's own spelling; stable, for metrics and logs.
[[nodiscard]] std::string_view name(FailureKind kind);

struct Failure {
  FailureKind kind = FailureKind::cancelled;
  std::string message;       // One line of plain words. Never holds the key or a resident's words.
  bool by_thinking = false;  // The model's thinking used up the output limit or the time.

  // Whether to ask again once Client::accepts_work(). True for the kinds from `unreachable` to `paused`.
  [[nodiscard]] bool server_away() const { return kind <= FailureKind::paused; }
};

// Over all the attempts of one request.
struct Cost {
  int calls = 0;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::int64_t elapsed_ms = 0;       // Queueing included.
  std::int64_t thinking_tokens = 0;  // The part of the output that is known to have been thought.
};

struct Outcome {
  Result<Completion, Failure> reply;
  Cost cost;
};

enum class Ticket : std::uint64_t {};
using OnDone = std::function<void(Outcome)>;

}  // namespace world_npc::model
