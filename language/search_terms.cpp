#include "language/search_terms.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "language/common_words.h"
#include "language/sentences.h"
#include "language/stems.h"

// Han is found by pairs of characters, since a dictionary splits the same two differently in different sentences. A
// single character counts only where it is a word, in the text or in the query: 猫 finds 小猫, and 欢迎 misses 喜欢.
namespace world_npc::language {
namespace {

using Terms = std::vector<std::string>;

// In a language with no list of them, the common words are the short ones.
constexpr std::size_t kShortestTellingWordBytes = 4;

std::string as_whole_word(std::string_view character) { return "=" + std::string(character); }

std::string as_name(std::string_view word) { return "^" + std::string(word); }

Terms characters_of(std::string_view text) {
  Terms characters;
  for (; !text.empty(); text.remove_prefix(characters.back().size()))
    characters.emplace_back(first_characters(text, 1));
  return characters;
}

}  // namespace

// The words that have a capital without starting a sentence.
Terms name_terms(std::string_view text) {
  Terms terms;
  for (std::size_t space = text.find(' '); space != std::string_view::npos; space = text.find(' ', space + 1)) {
    if (space + 1 < text.size() && text[space + 1] >= 'a' && text[space + 1] <= 'z') continue;
    const std::string_view written = text.substr(space + 1, text.find(' ', space + 1) - space - 1);
    if (first_case(written) != LetterCase::upper || ends_sentence(text.substr(0, space))) continue;
    // English always gives "I" one.
    if (const auto found = words(written); !found.empty() && found[0].text.size() > 1)
      terms.push_back(as_name(found[0].text));
  }
  return terms;
}

// Empty for a lone hiragana, which is a particle or an ending.
Terms terms_of(const Word& word, const Language& language) {
  if (word.writing == Writing::hiragana && count_characters(word.text) == 1) return {};
  Terms terms = forms_of(word, language);
  // Korean verbs have too many endings to list.
  if (word.writing == Writing::hangul) terms.emplace_back(first_characters(word.text, 2));
  return terms;
}

Terms index_terms(std::string_view text, const Language& language) {
  Terms terms;
  std::string previous;  // The character before, if it is Han.
  for (const Word& word : words(text, language)) {
    if (word.writing != Writing::han) {
      std::ranges::move(terms_of(word, language), std::back_inserter(terms));
      previous.clear();
      continue;
    }
    const Terms characters = characters_of(word.text);
    if (characters.size() == 1) terms.push_back(as_whole_word(word.text));
    for (const std::string& character : characters) {
      terms.push_back(character);
      terms.push_back(std::exchange(previous, character) + character);
    }
  }
  std::ranges::move(name_terms(text), std::back_inserter(terms));
  std::ranges::sort(terms);
  terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
  return terms;
}

std::vector<QueryTerm> query_terms(std::string_view query, const Language& language) {
  std::vector<QueryTerm> wanted;
  std::set<std::string> seen;
  const auto add = [&](Terms forms, bool is_common) {
    if (!forms.empty() && seen.insert(forms.front()).second) wanted.push_back({std::move(forms), is_common});
  };
  for (const Word& word : words(query, language)) {
    const Terms characters = word.writing == Writing::han ? characters_of(word.text) : Terms();
    if (characters.size() < 2) {
      const bool is_common = is_common_word(word.text);
      add(terms_of(word, language), is_common);
      if (is_common) add({as_name(word.text)}, false);
      continue;
    }
    for (std::size_t i = 0; i < characters.size(); ++i) {
      if (const std::string pair = i > 0 ? characters[i - 1] + characters[i] : ""; i > 0)
        add({pair}, is_common_word(pair));
      add({as_whole_word(characters[i])}, is_common_word(characters[i]));
    }
  }
  return wanted;
}

double share_within(std::string_view text, std::string_view other, const Language& language) {
  const Terms held = index_terms(other, language);
  const auto is_held = [&](const std::string& term) { return std::ranges::binary_search(held, term); };
  double telling = 0;
  double found = 0;
  for (const auto& [forms, is_common] : query_terms(text, language)) {
    if (is_common || forms.back().size() < kShortestTellingWordBytes || forms[0].starts_with(as_name(""))) continue;
    ++telling;
    if (std::ranges::any_of(forms, is_held)) ++found;
  }
  return telling > 0 ? found / telling : 1;
}

}  // namespace world_npc::language
