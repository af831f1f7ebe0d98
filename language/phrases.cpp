#include "language/phrases.h"

#include <algorithm>

#include "base/text.h"
#include "language/stems.h"

namespace world_npc::language {
namespace {

// Words that are written without spaces are joined so, since a dictionary may split a phrase otherwise within a text.
std::string joined(std::string_view before, const Word& word, std::string_view form) {
  const bool is_spaced = word.writing == Writing::spaced || word.writing == Writing::hangul;
  return std::string(before).append(is_spaced ? " " : "").append(form);
}

}  // namespace

void Phrases::add(std::string_view phrase, std::uint32_t id) {
  std::array<std::string, 2> keys;
  for (const Word& word : small_words(phrase, language_)) {
    const std::vector<std::string> forms = forms_of(word, language_);
    const std::array next{joined(keys[0], word, forms.front()), joined(keys[1], word, forms.back())};
    for (std::size_t i = 0; i < keys.size(); ++i) {
      // Without spaces, a word of the text may end after any character.
      for (std::size_t end = keys[i].size(); word.writing != Writing::spaced && end < next[i].size();) {
        (void)next_character(next[i], end);
        ids_.try_emplace(next[i].substr(0, end));
      }
      ids_.try_emplace(next[i]);
    }
    keys = next;
  }
  for (const std::string& key : keys) {
    if (!key.empty() && (ids_[key].empty() || ids_[key].back() != id)) ids_[key].push_back(id);
  }
}

std::vector<std::uint32_t> Phrases::find_in(std::string_view text, std::size_t most) const {
  std::vector<std::uint32_t> found;
  if (ids_.empty()) return found;
  std::vector<std::string> begun;  // The beginnings of phrases that end at the word before.
  std::vector<std::string> longer;
  for (const Word& word : small_words(text, language_)) {
    begun.emplace_back();
    longer.clear();
    for (const std::string& form : forms_of(word, language_)) {
      for (const std::string& before : begun) {
        const auto entry = ids_.find(joined(before, word, form));
        if (entry == ids_.end() || std::ranges::count(longer, entry->first) > 0) continue;
        longer.push_back(entry->first);
        for (const std::uint32_t id : entry->second) {
          if (found.size() == most) return found;
          if (std::ranges::count(found, id) == 0) found.push_back(id);
        }
      }
    }
    begun.swap(longer);
  }
  return found;
}

}  // namespace world_npc::language
