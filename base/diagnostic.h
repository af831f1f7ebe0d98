#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace world_npc {

enum class Severity { error, warning };

// A mistake in a file or request that someone wrote.
struct Diagnostic {
  Severity severity = Severity::error;
  std::string code;  // Stable, for programs.
  std::string file;
  int line = 0;  // From 1; 0 when the whole file is at fault.
  int column = 0;
  std::string message;
  std::string hint;      // The edit most likely to fix it.
  std::string excerpt;   // The line at fault, if it should be shown with a caret.
  std::string last_key;  // For a fault in JSON syntax: the key before it, if there is one.
};

using Diagnostics = std::vector<Diagnostic>;

[[nodiscard]] bool has_errors(const Diagnostics& diagnostics);

// town.json:41:7: error: no location has the id "habor"
//   hint: did you mean "harbor"?
[[nodiscard]] std::string to_string(const Diagnostic& diagnostic);
[[nodiscard]] std::string to_string(const Diagnostics& diagnostics);

// Someone's text in double quotes, on one line and cut to a length that suits a message.
[[nodiscard]] std::string in_quotes(std::string_view text);

// `did you mean "x"?` for the candidate nearest to `name`, or `otherwise` if none is near.
[[nodiscard]] std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates,
                                       std::string_view otherwise = {});

}  // namespace world_npc
