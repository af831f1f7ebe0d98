#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "model/request.h"

namespace world_npc::model {

// An error in any of the shapes that servers use. Wording drifts, so it is matched loosely.
struct ServerError {
  // `error` may be missing, and then `body` is the text.
  ServerError(int http_status, const Json& error, std::string_view body);

  // Whether the message, type, code or parameter holds one of these lower-case phrases.
  [[nodiscard]] bool mentions(std::initializer_list<std::string_view> phrases) const;
  // Whether they hold this field name as a whole word.
  [[nodiscard]] bool names(std::string_view field) const;

  // OpenRouter has no provider that takes all of the fields sent, and does not say which is the trouble.
  [[nodiscard]] bool has_no_route() const;
  // If the error is that an output limit of `asked` is more than the model can write, the most that it may be.
  [[nodiscard]] std::optional<int> most_output(int asked) const;

  // What it comes to if no downgrade helps.
  [[nodiscard]] FailureKind kind() const;

  int status = 0;          // The error's own code, when it came under a 200.
  std::string message;     // Untrusted: it may echo the key or the prompt.
  std::string words;       // What is matched.
  int context_tokens = 0;  // The server's context size, if it says.
  // The model wrote up to the output limit, and the server gave an error in place of the cut reply.
  bool spent_output_limit = false;
};

}  // namespace world_npc::model
