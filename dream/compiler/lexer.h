#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dream/compiler/syntax.h"

namespace world_npc::dream {

struct Token {
  enum class Kind { name, number, text, colour, symbol, end };
  Kind kind = Kind::end;
  Position at;
  std::string_view spelling;
  double number = 0;
  std::string text;  // A string's, with its escapes read.
};

// The last token is the end. `source` is valid UTF-8.
[[nodiscard]] std::vector<Token> tokenize(const Source& source);

}  // namespace world_npc::dream
