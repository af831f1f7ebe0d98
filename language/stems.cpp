#include "language/stems.h"

#include <libstemmer.h>
#include <unicode/errorcode.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/text.h"

namespace world_npc::language {
namespace {

constexpr std::size_t kShortestRoot = 3;

// Snowball has no Korean, whose nouns take these endings. The longer come first.
constexpr std::string_view kKoreanEndings[] = {
    "이에요", "입니다", "에게서", "한테서", "에서", "에게", "한테", "으로", "까지", "부터", "처럼", "보다",
    "이랑",   "하고",   "예요",   "이야",   "하러", "하는", "하다", "해요", "은",   "는",   "이",   "가",
    "을",     "를",     "에",     "의",     "도",   "만",   "로",   "와",   "과",   "랑",   "들"};

std::string korean_stem(std::string_view word) {
  const auto* ending = std::ranges::find_if(
      kKoreanEndings, [&](std::string_view each) { return word.size() > each.size() && word.ends_with(each); });
  if (ending != std::end(kKoreanEndings)) word.remove_suffix(ending->size());
  return std::string(word);
}

// Arabic and Hebrew join "the", "and" and "in" to the word after them. Snowball leaves them on a short word.
std::string without_prefix(std::string_view word) {
  if (is_ascii(word)) return std::string(word);
  for (const std::string_view prefix : {"وال", "بال", "كال", "فال", "لل", "ال", "ה", "ב", "ל", "ו"}) {
    if (word.starts_with(prefix) && count_characters(word) >= count_characters(prefix) + kShortestRoot)
      return std::string(word.substr(prefix.size()));
  }
  return std::string(word);
}

// Null if Snowball has none. A stemmer serves one thread.
sb_stemmer* stemmer_of(const Language& language) {
  using Owned = std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)>;
  thread_local std::map<std::string, Owned> stemmers;
  const std::string& code = language.code();
  if (const auto found = stemmers.find(code); found != stemmers.end()) return found->second.get();
  const char* name = code == "nb" || code == "nn" ? "no" : code.c_str();
  return stemmers.emplace(code, Owned(sb_stemmer_new(name, "UTF_8"), sb_stemmer_delete)).first->second.get();
}

sb_stemmer* stemmer_for(std::string_view word, const Language& language) {
  icu::ErrorCode status;
  const bool is_latin = !word.empty() && word[0] >= 'a' && word[0] <= 'z';
  const std::string script =
      is_latin ? "Latn" : uscript_getShortName(uscript_getScript(static_cast<UChar32>(first_character(word)), status));
  if (sb_stemmer* own = script == language.script() ? stemmer_of(language) : nullptr) return own;
  thread_local std::map<std::string, Language> usual;
  if (!usual.contains(script)) usual.emplace(script, Language::usual_for(script));
  return stemmer_of(usual.at(script));
}

std::string stem(sb_stemmer* stemmer, const std::string& word) {
  if (stemmer == nullptr) return word;
  const sb_symbol* stemmed =
      sb_stemmer_stem(stemmer, reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
  return {stemmed, stemmed + sb_stemmer_length(stemmer)};
}

}  // namespace

std::vector<std::string> forms_of(const Word& word, const Language& language) {
  std::vector<std::string> forms;
  forms.reserve(4);
  const std::string plain = without_accents(word.text, language);
  if (word.writing == Writing::hangul) forms.push_back(korean_stem(plain));
  if (word.writing == Writing::spaced) {
    sb_stemmer* stemmer = stemmer_for(word.text, language);
    forms.push_back(without_accents(stem(stemmer, without_prefix(word.text)), language));
    forms.push_back(without_prefix(plain));
    // The stem that it has when it is typed without its accents.
    if (plain != word.text) forms.push_back(stem(stemmer, plain));
  }
  forms.push_back(plain);
  std::erase(forms, "");
  forms.erase(std::unique(forms.begin(), forms.end()), forms.end());
  return forms;
}

}  // namespace world_npc::language
