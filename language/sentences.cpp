#include "language/sentences.h"

#include <unicode/brkiter.h>
#include <unicode/errorcode.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <map>
#include <memory>

#include "base/text.h"

namespace world_npc::language {
namespace {

constexpr int kMostClosers = 8;

int role_in_sentence(char32_t character) {
  return u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_SENTENCE_BREAK);
}

std::string_view without_closers(std::string_view text) {
  text = trim(text);
  for (int left = kMostClosers;
       left > 0 && (role_in_sentence(last_character(text)) == U_SB_CLOSE || text.ends_with('*')); --left)
    text = trim(without_last_character(text));
  return text;
}

// Its positions are in bytes.
void set_text(icu::BreakIterator& breaks, std::string_view text) {
  icu::ErrorCode status;
  const icu::LocalUTextPointer bytes(utext_openUTF8(nullptr, std::data(text), std::ssize(text), status));
  breaks.setText(bytes.getAlias(), status);
}

}  // namespace

bool ends_sentence(std::string_view text) {
  text = without_closers(text);
  const int role = role_in_sentence(last_character(text));
  return role == U_SB_STERM || (role == U_SB_ATERM && !text.ends_with(".."));
}

bool is_question(std::string_view text) {
  return std::u32string_view(U"?？؟՞፧").find(last_character(without_closers(text))) != std::u32string_view::npos;
}

std::string_view whole_sentences(std::string_view text, const Language& language) {
  thread_local std::map<std::string, std::unique_ptr<icu::BreakIterator>> by_language;
  auto& breaks = by_language[language.code()];
  icu::ErrorCode status;
  // The keyword brings in the language's abbreviations.
  if (!breaks)
    breaks.reset(icu::BreakIterator::createSentenceInstance((language.code() + "@ss=standard").c_str(), status));
  // Only what follows a full stop shows whether it ended a sentence.
  const std::string continued = std::string(text) + " A";
  set_text(*breaks, continued);
  std::string_view whole;
  for (std::int32_t end = 0; (end = breaks->next()) != icu::BreakIterator::DONE && end < std::ssize(continued);) {
    if (const std::string_view head = trim(text.substr(0, end)); ends_sentence(head)) whole = head;
  }
  return whole;
}

std::string_view first_sentence(std::string_view text, const Language& language) {
  while (true) {
    const std::string_view shorter = whole_sentences(without_last_character(trim(text)), language);
    if (shorter.empty()) return text;
    text = shorter;
  }
}

std::string_view first_words(std::string_view text, std::size_t limit) {
  std::string_view kept = first_characters(text, limit);
  if (kept.size() < text.size()) {
    icu::ErrorCode status;
    const std::unique_ptr<icu::BreakIterator> breaks(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    set_text(*breaks, text);
    const auto size = static_cast<std::int32_t>(kept.size());
    const std::int32_t end = breaks->isBoundary(size) != 0 ? size : breaks->preceding(size);
    if (end > 0) kept = kept.substr(0, end);
  }
  kept = trim(kept);
  while (role_in_sentence(last_character(kept)) == U_SB_SCONTINUE) kept = trim(without_last_character(kept));
  return kept;
}

}  // namespace world_npc::language
