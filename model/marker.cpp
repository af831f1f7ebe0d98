#include "model/marker.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>
#include <vector>

#include "base/text.h"

namespace world_npc::model {
namespace {

using Kind = Marker::Kind;
using Texts = std::initializer_list<std::string_view>;

constexpr std::size_t kLongestMarker = 64;

// A tag taken apart. <|end_of_thought|> is barred, and its words are end, of, thought.
struct Tag {
  [[nodiscard]] std::string_view find(Texts wanted) const {
    const auto found = std::ranges::find_first_of(wanted, words);
    return found == wanted.end() ? std::string_view() : *found;
  }
  [[nodiscard]] bool has(Texts wanted) const { return !find(wanted).empty(); }

  std::vector<std::string> words{1};  // In lower case.
  bool square = false;
  bool capitals = true;
  bool bar_before = false;
  bool bar_after = false;
  bool slash = false;
};

bool skip(std::string_view& text, Texts starts) {
  const auto found = std::ranges::find_if(starts, [&](std::string_view start) { return text.starts_with(start); });
  if (found != starts.end()) text.remove_prefix(found->size());
  return found != starts.end();
}

void read_name(std::string_view& rest, Tag& tag) {
  while (!rest.empty()) {
    const auto c = static_cast<unsigned char>(rest.front());
    const bool begun = !tag.words.front().empty();
    if (c < 0x80 && (begun ? std::isalnum(c) : std::isalpha(c)) != 0) {
      tag.capitals = tag.capitals && std::islower(c) == 0;
      tag.words.back() += ascii_lower(rest.substr(0, 1));
      rest.remove_prefix(1);
    } else if (begun && (skip(rest, {"_", ":", "-", "▁"}) ||
                         ((tag.bar_before || (tag.square && tag.capitals)) && skip(rest, {" "})))) {
      tag.words.emplace_back();
    } else {
      return;
    }
  }
}

Marker as_thought(const Tag& tag) {
  if (tag.words.size() == 1 && tag.has({"channel"}) && (tag.bar_before || tag.bar_after)) {
    if (tag.bar_before && tag.bar_after) return {.kind = Kind::channel, .topic = "channel"};
    return {.kind = tag.bar_before ? Kind::opens_thought : Kind::closes_thought, .topic = "channel"};
  }
  const std::string_view topic = tag.find({"think", "thinking", "thought", "thoughts", "reason", "reasoning",
                                           "reflection", "scratchpad", "analysis", "inner", "monologue"});
  if (topic.empty()) return {};
  if (tag.slash || tag.has({"end", "suffix"})) return {.kind = Kind::closes_thought, .topic = topic};
  const bool certain = !tag.square || (tag.words.size() == 1 && topic == "think");
  return {.kind = certain ? Kind::opens_thought : Kind::may_open_thought, .topic = topic};
}

bool is_template_token(const Tag& tag) {
  if (tag.bar_before || tag.bar_after) return true;
  if (tag.square && !tag.capitals) return false;
  if (tag.has({"inst", "sys", "bos", "eos", "eot", "eod", "eop", "sop", "unk", "endoftext", "toolcall"})) return true;
  if (tag.square) return tag.words.size() > 1 && tag.has({"tool", "tools", "prompt"});
  if (tag.words.size() == 1) return tag.has({"s", "pad", "sep", "user", "assistant", "system"});
  return tag.has({"start", "begin", "beginning", "end", "turn", "im", "tool", "tools", "function", "system", "special",
                  "extra", "pad"});
}

Marker classify(const Tag& tag) {
  // Apriel thinks without a tag, and then announces its answer.
  if (tag.words == std::vector<std::string>{"begin", "final", "response"}) return {.kind = Kind::closes_thought};
  if (const Marker thought = as_thought(tag); thought.kind != Kind::none) return thought;
  if (tag.has({"answer", "response", "solution", "final", "box"}) && !tag.has({"tool"}) &&
      (!tag.square || (tag.capitals && tag.has({"response"})))) {
    return {.kind = Kind::wrapper};
  }
  if (!is_template_token(tag)) return {};
  const bool ends = tag.slash || (tag.bar_after && !tag.bar_before) || (tag.has({"end"}) && !tag.has({"header"}));
  const bool opens = tag.has({"start", "begin", "beginning", "s", "bos", "turn", "header", "assistant", "chatbot",
                              "message", "content", "sep"}) &&
                     !tag.has({"user", "system", "tool", "action"});
  return {.kind = opens && !ends ? Kind::opens_turn : Kind::ends_text};
}

}  // namespace

Marker read_marker(std::string_view text) {
  // MiniMax ends a turn with this.
  constexpr std::string_view kOddEnd = "[e~[";
  if (text.starts_with(kOddEnd)) return {.kind = Kind::ends_text, .length = kOddEnd.size()};

  const std::string_view window = text.substr(0, kLongestMarker);
  std::string_view rest = window;
  const bool square = skip(rest, {"["});
  if (!square && !skip(rest, {"<<", "<", "◁"})) return {};
  Tag tag{.square = square};
  tag.bar_before = skip(rest, {"|", "｜"});
  tag.slash = skip(rest, {"/"});
  read_name(rest, tag);
  tag.bar_after = skip(rest, {"|", "｜"});
  if ((rest.empty() && text.size() < kLongestMarker) || kOddEnd.starts_with(text)) return {.kind = Kind::unfinished};
  const bool doubled = text.starts_with("<<");
  const bool closed = square ? skip(rest, {"]"}) : skip(rest, {doubled ? ">>" : ">", "▷"});
  if (doubled && rest == ">") return {.kind = Kind::unfinished};
  if (!closed || tag.words.front().empty()) return {};
  Marker marker = classify(tag);
  marker.length = window.size() - rest.size();
  return marker;
}

}  // namespace world_npc::model
