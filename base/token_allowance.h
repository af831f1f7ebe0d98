#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.h"

namespace world_npc {

// A beginning of the text that comes to no more than this.
[[nodiscard]] inline std::string_view first_tokens(std::string_view text, int tokens) {
  while (!text.empty() && estimate_tokens(text) > tokens)
    text = first_characters(text, count_characters(text) * 9 / 10);
  return text;
}

// What is left of a prompt's token limit. Ask for the parts in order of importance, and join them in any order.
class TokenAllowance {
 public:
  explicit TokenAllowance(int tokens) : left_(tokens) {}

  [[nodiscard]] int left() const { return std::max(left_, 0); }
  void spend(int tokens) { left_ -= tokens; }

  // For a part that goes in even past the limit.
  std::string require(std::string text) {
    spend(estimate_tokens(text));
    return text;
  }

  // The text, or nothing if it does not fit.
  std::string offer(std::string text) { return estimate_tokens(text) <= left_ ? require(std::move(text)) : ""; }

  // A line of the heading and as much of the text as `most` tokens hold. Nothing if none of the text does.
  std::string offer_line(std::string_view heading, std::string_view text, int most) {
    text = first_tokens(text, std::min(most, left_) - estimate_tokens(heading) - 1);
    return text.empty() ? "" : require(std::string(heading).append(text) + "\n");
  }

  // The heading, and a line for each item that still fits within `most` tokens. Nothing if no item does.
  template <class Items>
  std::string offer_list(std::string_view heading, const Items& items, int most) {
    TokenAllowance share(std::min(most, left_));
    const std::string first = share.require(std::string(heading) + "\n");
    std::string lines;
    for (const auto& item : items) lines += share.offer("- " + one_line(item) + "\n");
    return lines.empty() ? "" : require(first + lines);
  }

 private:
  int left_;
};

}  // namespace world_npc
