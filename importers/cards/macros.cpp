#include "importers/cards/macros.h"

#include <array>
#include <utility>
#include <vector>

#include "base/text.h"

namespace world_npc::cards {
namespace {

constexpr std::size_t kMaxDepth = 8;
constexpr std::size_t kMaxShownCharacters = 24;
constexpr std::array<std::pair<std::string_view, std::string_view Names::*>, 3> kTags{
    {{"<bot>", &Names::character}, {"<char>", &Names::character}, {"<user>", &Names::user}}};

// "a,b", or "::a::b" with its first colon gone. A backslash keeps a comma.
std::string first_choice(std::string_view choices) {
  if (choices.starts_with(':') && choices.find("::") != std::string_view::npos)
    return std::string(choices.substr(1, choices.find("::") - 1));
  std::string choice;
  for (std::size_t at = choices.starts_with(':') ? 1 : 0; at < choices.size() && choices[at] != ','; ++at)
    choice += choices[choices.substr(at).starts_with("\\,") ? ++at : at];
  return choice;
}

std::string value_of(std::string_view macro, const Names& names, std::set<std::string>& left_out) {
  macro = trim(macro);
  const std::string name = macro.starts_with("//") ? "//" : ascii_lower(macro.substr(0, macro.find_first_of(": ")));
  if (name == "char") return std::string(names.character);
  if (name == "user") return std::string(names.user);
  if ((name == "random" || name == "pick") && name.size() < macro.size())
    return first_choice(macro.substr(name.size() + 1));
  left_out.insert("{{" + one_line(first_characters(name, kMaxShownCharacters)) + "}}");
  return {};
}

}  // namespace

std::string resolve_macros(std::string_view text, const Names& names, std::set<std::string>& left_out) {
  std::string resolved;
  std::vector<std::size_t> open;  // Where each macro that has not closed begins, in `resolved`.
  const auto take = [&](std::string_view token) {
    const bool is_next = equals_ignoring_case(text.substr(0, token.size()), token);
    if (is_next) text.remove_prefix(token.size());
    return is_next;
  };
  const auto take_tag = [&] {
    for (const auto& [tag, name] : kTags) {
      if (!take(tag)) continue;
      resolved += names.*name;
      return true;
    }
    return false;
  };
  while (!text.empty()) {
    if (open.size() < kMaxDepth && take("{{")) {
      open.push_back(resolved.size());
    } else if (!open.empty() && take("}}")) {
      const std::string value = value_of(std::string_view(resolved).substr(open.back()), names, left_out);
      resolved.replace(open.back(), std::string::npos, value);
      open.pop_back();
    } else if (!take_tag()) {
      resolved += text.front();
      text.remove_prefix(1);
    }
  }
  return resolved;
}

}  // namespace world_npc::cards
