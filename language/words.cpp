#include "language/words.h"

#include <unicode/brkiter.h>
#include <unicode/errorcode.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ulocdata.h>
#include <unicode/uniset.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "language/icu.h"

namespace world_npc::language {
namespace {

constexpr std::pair<std::string_view, std::string_view> kArticles[] = {
    {"ca", "el la els les l"}, {"de", "der die das"}, {"el", "ο η το οι τα"}, {"en", "the"},
    {"es", "el la los las"},   {"fr", "le la les l"}, {"hu", "a az"},         {"it", "il lo la i gli le l"},
    {"nl", "de het"},          {"pt", "o a os as"}};

bool is_in(char32_t character, std::uint32_t categories) {
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) & categories) != 0;
}
bool is_mark(char32_t character) { return is_in(character, U_GC_M_MASK); }
bool is_letter_or_digit(char32_t character) { return is_in(character, U_GC_L_MASK | U_GC_N_MASK); }

UScriptCode script_of(char32_t character) {
  icu::ErrorCode status;
  return uscript_getScript(static_cast<UChar32>(character), status);
}

// A mark, and the dash that lengthens a kana, belong to what they follow.
Writing writing_of(char32_t character, Writing before) {
  if (character < 0x80) return Writing::spaced;
  if (is_mark(character) || character == U'ー') return before;
  switch (script_of(character)) {
    case USCRIPT_HAN: return Writing::han;
    case USCRIPT_HANGUL: return Writing::hangul;
    case USCRIPT_HIRAGANA: return Writing::hiragana;
    case USCRIPT_KATAKANA:
    case USCRIPT_THAI:
    case USCRIPT_LAO:
    case USCRIPT_KHMER:
    case USCRIPT_MYANMAR: return Writing::unspaced;
    default: return Writing::spaced;
  }
}

void add_dictionary_words(std::string_view run, Writing writing, std::vector<Word>& found) {
  icu::ErrorCode status;
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  const icu::UnicodeString text = to_icu(run);
  breaks->setText(text);
  for (std::int32_t start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; start = end)
    found.push_back({from_icu(text.tempSubStringBetween(start, end)), writing});
}

// As split() would, without asking ICU about each character.
std::vector<Word> split_ascii(std::string_view folded) {
  const auto is_part = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  std::vector<Word> found;
  found.reserve(static_cast<std::size_t>(std::ranges::count(folded, ' ')) + 1);
  for (const auto* at = folded.begin(); (at = std::find_if(at, folded.end(), is_part)) != folded.end();) {
    const auto* begin = std::exchange(at, std::find_if_not(at, folded.end(), is_part));
    found.push_back({std::string(begin, at), Writing::spaced});
  }
  return found;
}

std::vector<Word> split(std::string_view text, const Language& language, bool han_by_character) {
  // Turkish has two letters i, which a fold that knows no language mixes up.
  const std::string folded = language.code() == "tr" ? fold(from_icu(to_icu(text).toLower("tr"))) : fold(text);
  if (is_ascii(folded)) return split_ascii(folded);
  std::vector<Word> found;
  Word run;
  const auto end_run = [&] {
    if (run.text.empty()) return;
    const bool is_whole = run.writing == Writing::spaced || run.writing == Writing::hangul ||
                          (run.writing == Writing::han && han_by_character);
    is_whole ? found.push_back(run) : add_dictionary_words(run.text, run.writing, found);
    run.text.clear();
  };
  for (std::size_t position = 0; position < folded.size();) {
    const char32_t character = next_character(folded, position);
    const bool is_part = is_letter_or_digit(character) || (is_mark(character) && !run.text.empty());
    const Writing writing = writing_of(character, run.writing);
    if (!is_part || writing != run.writing || (writing == Writing::han && han_by_character)) end_run();
    run.writing = writing;
    if (is_part) append_character(run.text, character);
  }
  end_run();
  return found;
}

// Vietnamese tones are no part of its alphabet, but they are of its words.
const icu::UnicodeSet& alphabet_of(const Language& language) {
  thread_local std::map<std::string, icu::UnicodeSet> alphabets;
  const auto [entry, is_new] = alphabets.try_emplace(language.code());
  if (is_new) {
    icu::ErrorCode status;
    const icu::LocalULocaleDataPointer data(ulocdata_open(language.code().c_str(), status));
    ulocdata_getExemplarSet(data.getAlias(), entry->second.toUSet(), USET_CASE_INSENSITIVE,
                            language.code() == "vi" ? ULOCDATA_ES_STANDARD : ULOCDATA_ES_INDEX, status);
  }
  return entry->second;
}

// In other scripts a mark is a vowel, or makes another consonant.
bool has_optional_marks(char32_t letter) {
  const UScriptCode script = script_of(letter);
  return script == USCRIPT_LATIN || script == USCRIPT_GREEK || script == USCRIPT_ARABIC || script == USCRIPT_HEBREW;
}

// ICU guards the making of these too, but where a thread sanitizer cannot see it.
template <const icu::Normalizer2* (*kGet)(UErrorCode&)>
const icu::Normalizer2& normalizer() {
  static const icu::Normalizer2* const instance = kGet(icu::ErrorCode());
  return *instance;
}

template <class Keep>
std::string without_marks(std::string_view folded, const Keep& keeps_marks) {
  const icu::Normalizer2& decomposer = normalizer<icu::Normalizer2::getNFDInstance>();
  std::string bare;
  bool keeps = true;
  for (std::size_t position = 0; position < folded.size();) {
    char32_t character = next_character(folded, position);
    if (!is_mark(character)) keeps = keeps_marks(character);
    icu::UnicodeString parts;
    if (!keeps && decomposer.getDecomposition(static_cast<UChar32>(character), parts) != 0 &&
        is_mark(parts.char32At(1)))
      character = parts.char32At(0);
    if (keeps || !is_mark(character)) append_character(bare, character);
  }
  return bare;
}

}  // namespace

std::string fold(std::string_view text) {
  if (is_ascii(text)) return ascii_lower(text);
  icu::ErrorCode status;
  return from_icu(normalizer<icu::Normalizer2::getNFKCCasefoldInstance>().normalize(to_icu(text), status));
}

std::vector<Word> words(std::string_view text, const Language& language) { return split(text, language, false); }

std::vector<Word> small_words(std::string_view text, const Language& language) { return split(text, language, true); }

std::string name_key(std::string_view name) {
  std::string joined;
  for (std::size_t position = 0; position < name.size();) {
    if (const char32_t c = next_character(name, position); c != U'\'' && c != U'’') append_character(joined, c);
  }
  std::string key;
  for (const Word& word : small_words(joined)) key.append(key.empty() ? "" : " ").append(word.text);
  return key;
}

bool has_words(std::string_view key, std::string_view words) {
  return !words.empty() && fmt::format(" {} ", key).find(fmt::format(" {} ", words)) != std::string::npos;
}

std::string slug(std::string_view name) {
  const std::string bare = without_marks(fold(name), [](char32_t) { return false; });
  std::string id;
  for (std::size_t position = 0; position < bare.size();) {
    const char32_t character = next_character(bare, position);
    if (is_letter_or_digit(character)) {
      append_character(id, character);
    } else if (character != U'\'' && !id.empty() && !id.ends_with('_')) {
      id += '_';
    }
  }
  if (id.ends_with('_')) id.pop_back();
  return id;
}

std::string without_accents(std::string_view folded, const Language& language) {
  if (is_ascii(folded)) return std::string(folded);
  const icu::UnicodeSet& alphabet = alphabet_of(language);
  // Only Vietnamese has these, so they mark one of its words in talk of any language.
  static const icu::UnicodeSet vietnamese = icu::UnicodeSet(0x1EA0, 0x1EF9).add(U'ơ').add(U'ư');
  return without_marks(folded, [&](char32_t letter) {
    const auto code = static_cast<UChar32>(letter);
    const bool is_own_letter = letter >= 0x80 && script_of(letter) == USCRIPT_LATIN &&
                               (alphabet.contains(code) != 0 || vietnamese.contains(code) != 0);
    return is_own_letter || !has_optional_marks(letter);
  });
}

std::string_view without_article(std::string_view name, const Language& language) {
  std::size_t end = 0;
  std::size_t after = 0;
  while (end < name.size() && is_letter_or_digit(next_character(name, after))) end = after;
  // Names in English are common in every town.
  const bool is_article = std::ranges::any_of(kArticles, [&](const auto& articles) {
    return (articles.first == language.code() || articles.first == "en") &&
           has_words(articles.second, fold(name.substr(0, end)));
  });
  return is_article && after < name.size() ? trim(name.substr(after)) : name;
}

bool is_only_words(std::string_view text) {
  for (std::size_t position = 0; position < text.size();) {
    const char32_t c = next_character(text, position);
    if (!is_in(c, U_GC_L_MASK | U_GC_M_MASK) && !is_space(c) && c != U'，' && c != U'、') return false;
  }
  return !text.empty();
}

bool begins_with_number(std::string_view text) { return is_in(first_character(text), U_GC_N_MASK | U_GC_SC_MASK); }

LetterCase first_case(std::string_view text) {
  const char32_t first = first_character(text);
  // Georgian letters count as lower case, though no sentence begins with a capital.
  if (is_in(first, U_GC_LL_MASK) && script_of(first) != USCRIPT_GEORGIAN) return LetterCase::lower;
  return is_in(first, U_GC_LU_MASK | U_GC_LT_MASK) ? LetterCase::upper : LetterCase::none;
}

std::string capitalized(std::string_view text) {
  if (text.empty()) return {};
  std::size_t rest = 0;
  std::string first;
  append_character(first, static_cast<char32_t>(u_totitle(static_cast<UChar32>(next_character(text, rest)))));
  return first.append(text.substr(rest));
}

}  // namespace world_npc::language
