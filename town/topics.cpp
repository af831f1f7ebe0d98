#include "town/topics.h"

#include <algorithm>

#include "base/text.h"

namespace world_npc {
namespace {

// Each CJK character counts as a word.
std::vector<std::string> words_of(std::string_view text) {
  const std::string folded = fold(text);
  std::vector<std::string> words;
  bool inside = false;
  for (std::size_t position = 0; position < folded.size();) {
    const char32_t character = next_character(folded, position);
    const bool letter = is_letter_or_digit(character);
    if (letter && (!inside || is_cjk(character))) words.emplace_back();
    if (letter) append_character(words.back(), character);
    inside = letter && !is_cjk(character);
  }
  return words;
}

}  // namespace

bool Topics::add(Topic topic) {
  const auto id = id_at<TopicId>(topics_.size());
  if (!ids_.add(topic.id, id)) return false;
  for (const std::string& keyword : topic.keywords) {
    const auto words = words_of(keyword);
    std::string phrase;
    for (const std::string& word : words) phrase += " " + word;
    by_phrase_[phrase].push_back(id);
    longest_phrase_ = std::max(longest_phrase_, words.size());
  }
  topics_.push_back(std::move(topic));
  return true;
}

std::vector<TopicId> Topics::mentioned_in(std::string_view text) const {
  std::vector<TopicId> found;
  const auto look_up = [&](std::string_view phrase) {
    const auto entry = by_phrase_.find(phrase);
    if (entry == by_phrase_.end()) return;
    for (const TopicId id : entry->second) {
      if (found.size() == kMaxPerMessage) return;
      if (std::ranges::find(found, id) == found.end()) found.push_back(id);
    }
  };
  const auto words = words_of(text);
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string phrase;
    for (std::size_t last = first; last < std::min(words.size(), first + longest_phrase_); ++last) {
      phrase += " " + words[last];
      look_up(phrase);
      for (const std::string_view ending : {"s", "es", "ed", "ing"}) {
        if (words[last].size() >= ending.size() + 3 && phrase.ends_with(ending)) {
          look_up(std::string_view(phrase).substr(0, phrase.size() - ending.size()));
        }
      }
    }
  }
  return found;
}

}  // namespace world_npc
