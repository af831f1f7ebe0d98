#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "model/request.h"
#include "model/server_error.h"
#include "model/thinking.h"

namespace world_npc::model {

// What one model on the server has turned out to need.
struct Dialect {
  enum class Format { schema, plain_schema, object, none };
  // Ollama reads only max_tokens, and at Qwen only max_completion_tokens bounds thinking, so both are sent at first.
  enum class LimitFields { both, max_completion_tokens, max_tokens };
  // The size at which prompts stopped failing, where the server states none. The cause may pass, so it lapses.
  struct GuessedContext {
    int tokens = 0;
    std::int64_t lapses_at = 0;  // On the steady clock.
  };

  // Takes on the downgrade that `error` calls for, and returns whether there was one. `sent` is the dialect in which
  // `request` went out, so that several requests failing alike move it by one step only.
  bool downgrade(const ServerError& error, const Dialect& sent, const Request& request, const Json& extra_body);

  // One sentence for each downgrade in force.
  [[nodiscard]] std::vector<std::string> describe() const;
  [[nodiscard]] bool streams(const Request& request) const {
    return !never_stream && (always_stream || overruns_limit || request.on_delta);
  }
  [[nodiscard]] Format format(const Request& request) const;
  // What the server has room for, prompt and output together; INT32_MAX if it has never complained.
  [[nodiscard]] int context_tokens() const;

  // By purpose, and by whether the call is streamed: a server may refuse one schema, or any schema in a stream.
  std::map<std::pair<Purpose, bool>, Format> formats;
  LimitFields limit_fields = LimitFields::both;
  bool has_answered = false;
  bool overruns_limit = false;  // Its thinking does. Only a stream can be stopped.
  bool thinking_off = false;
  bool always_stream = false;
  bool never_stream = false;
  bool fold_system = false;
  bool unopened_thoughts = false;  // Streamed text is held back until a thought has closed.
  ThinkingAllowance thinking;
  std::optional<int> most_output;
  std::optional<int> stated_context;
  std::optional<GuessedContext> guessed_context;
  std::set<std::string> dropped_fields;
};

}  // namespace world_npc::model
