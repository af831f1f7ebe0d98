#include "model/defuse.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "base/text.h"

namespace world_npc::model {
namespace {

constexpr auto kNowhere = std::string::npos;

// Some tokenizers drop these before they look for tokens.
bool is_invisible(char32_t c) {
  return (c < ' ' && !is_space(c)) || c == 0x7F || c == 0xAD || (c >= 0x200B && c <= 0x200F) || c == 0x2060 ||
         c == 0xFEFF;
}

// The ASCII character that `c` stands for in a token, or a space if it can be no part of one.
char plain_form(char32_t c) {
  if (c >= 0xFF01 && c <= 0xFF5E) c -= 0xFF01 - '!';  // Full width.
  switch (c) {
    case U'﹤':
    case U'◁': return '<';
    case U'﹥':
    case U'▷': return '>';
    case U'﹇': return '[';
    case U'﹈': return ']';
    case U'▁': return '_';
    case '"':
    case ',': return ' ';
    default: return c > ' ' && c < 0x7F ? static_cast<char>(c) : ' ';
  }
}

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

// `inside` stood between square brackets: INST, /THINK, |user|, control_8 and unused9 are all some model's tokens.
bool is_square_token(std::string_view inside) {
  if (std::ranges::none_of(inside, is_letter)) return false;
  const auto capitals = std::ranges::count_if(inside, [](char c) { return c >= 'A' && c <= 'Z'; });
  const bool numbered = is_letter(inside.front()) && std::isdigit(static_cast<unsigned char>(inside.back())) != 0;
  return capitals >= 3 || numbered || inside.find_first_of("/_|@") != kNowhere ||
         equals_ignoring_case(inside, "inst") || equals_ignoring_case(inside, "think");
}

// Marks the angle brackets from the first `open` to the last `close`, if a letter stands between.
void mark_tag(std::string_view run, std::string_view open, std::string_view close, std::vector<bool>::iterator marks) {
  const std::size_t first = run.find(open);
  const std::size_t last = run.rfind(close);
  if (last == kNowhere || first >= last || std::ranges::none_of(run.substr(first, last - first), is_letter)) return;
  for (std::size_t at = first; at < last + close.size(); ++at) {
    if (run[at] == '<' || run[at] == '>') marks[at] = true;
  }
}

bool has_a_bracket(std::string_view plain) {
  return std::ranges::any_of(plain, [](char c) { return c == '<' || c == '>' || c == '[' || c == ']'; });
}

// Marks the brackets to swap in one run of characters without a space.
void mark_brackets(std::string_view run, std::vector<bool>::iterator marks) {
  if (!has_a_bracket(run)) return;
  mark_tag(run, "<", ">", marks);
  mark_tag(run, ">>", "<<", marks);  // Falcon's >>ANSWER<<.
  std::size_t square = kNowhere;
  for (std::size_t at = 0; at < run.size(); ++at) {
    const std::string_view onward = run.substr(at, 2);
    const std::string_view back = at == 0 ? "" : run.substr(at - 1, 2);
    // The last two are in MiniMax's tokens, such as ]~b] and [e~[.
    if (onward == "<|" || back == "|>" || onward == "]~" || back == "~[") marks[at] = true;
    if (run[at] == '[') square = at;
    if (run[at] != ']' || square == kNowhere) continue;
    if (is_square_token(run.substr(square + 1, at - square - 1))) marks[square] = marks[at] = true;
    square = kNowhere;
  }
}

std::string_view look_alike(char bracket) {
  switch (bracket) {
    case '<': return "‹";
    case '>': return "›";
    case '[': return "⟦";
    default: return "⟧";
  }
}

}  // namespace

std::string defuse(std::string_view text) {
  if (is_ascii(text) && !has_a_bracket(text)) return std::string(text);
  std::string plain;
  std::vector<std::size_t> starts;  // Where in `text` each character of `plain` stands.
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const char32_t c = next_character(text, at);
    if (is_invisible(c)) continue;
    plain += plain_form(c);
    starts.push_back(start);
  }
  std::vector<bool> marks(plain.size());
  for (std::size_t at = 0; at < plain.size();) {
    const std::size_t end = std::min(plain.find(' ', at), plain.size());
    mark_brackets(std::string_view(plain).substr(at, end - at), marks.begin() + at);
    at = end + 1;
  }
  std::string safe;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    if (!marks[at]) continue;
    safe.append(text, copied, starts[at] - copied).append(look_alike(plain[at]));
    copied = starts[at];
    (void)next_character(text, copied);
  }
  return safe.append(text, copied);
}

}  // namespace world_npc::model
