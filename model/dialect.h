#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "model/request.h"
#include "model/server_error.h"

namespace world_npc::model {

// What one model on the server has turned out to need. It only ever moves away from the defaults.
struct Dialect {
  enum class Format { schema, plain_schema, object, none };

  // Takes on the downgrade that `error` calls for, and returns whether there was one. `sent` is the dialect in which
  // `request` went out, so that several requests failing alike move it by one step only.
  bool downgrade(const ServerError& error, const Dialect& sent, const Request& request, const Json& extra_body);

  // One sentence for each downgrade in force.
  [[nodiscard]] std::vector<std::string> describe() const;
  [[nodiscard]] bool streams(const Request& request) const {
    return !never_stream && (always_stream || request.on_delta);
  }
  [[nodiscard]] Format format(const Request& request) const;

  // By purpose, and by whether the call is streamed: a server may refuse one schema, or any schema in a stream.
  std::map<std::pair<Purpose, bool>, Format> formats;
  bool max_completion_tokens = false;
  bool thinking_off = false;
  bool always_stream = false;
  bool never_stream = false;
  bool fold_system = false;
  bool unopened_thoughts = false;  // Streamed text is held back until a thought has closed.
  int thinking_tokens = 0;         // Added to each output limit.
  std::optional<int> context_tokens;
  std::set<std::string> dropped_fields;
};

}  // namespace world_npc::model
