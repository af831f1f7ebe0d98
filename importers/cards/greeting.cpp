#include "importers/cards/greeting.h"

#include "base/text.h"
#include "language/sentences.h"
#include "language/words.h"

namespace world_npc::cards {
namespace {

// Speech ends in a mark of its own, which a quoted word does not.
std::string quoted_speech(std::string_view text) {
  constexpr std::u32string_view kOpeners = U"\"“「";
  constexpr std::u32string_view kClosers = U"\"”」";
  std::string speech;
  char32_t closer = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t before = at;
    const char32_t character = next_character(text, at);
    if (closer == 0 && kOpeners.find(character) != std::u32string_view::npos) {
      closer = kClosers[kOpeners.find(character)];
      start = at;
    } else if (character == closer) {
      const std::string_view quoted = trim(text.substr(start, before - start));
      const bool is_speech = closer == U'」' || language::ends_sentence(quoted) ||
                             std::u32string_view(U".,，…—~").find(last_character(quoted)) != std::u32string_view::npos;
      // "Come in," she says. "Sit."
      if (is_speech && speech.ends_with(", ") && language::first_case(quoted) == language::LetterCase::upper)
        speech[speech.size() - 2] = '.';
      if (is_speech) speech.append(quoted) += ' ';
      closer = 0;
    }
  }
  return speech;
}

// Stars within a sentence are stress, and their words stay.
std::string without_narration(std::string_view text) {
  std::string speech;
  for (std::size_t open = 0; (open = text.find('*')) != std::string_view::npos;) {
    speech += text.substr(0, open);
    const std::size_t start = text.find_first_not_of('*', open);
    const std::size_t close = text.find('*', start);
    if (close == std::string_view::npos) return speech.append(text.substr(open));
    const std::string_view starred = text.substr(start, close - start);
    text.remove_prefix(std::min(text.find_first_not_of('*', close), text.size()));
    const bool is_between_sentences = trim(speech).empty() || language::ends_sentence(speech);
    if (!is_between_sentences && !language::ends_sentence(starred)) speech += starred;
  }
  return speech.append(text);
}

}  // namespace

std::string speech_in(std::string_view greeting) {
  const std::string quoted = quoted_speech(greeting);
  std::string speech = one_line(without_narration(quoted.empty() ? greeting : quoted));
  // "Come in," she says.
  if (speech.ends_with(',')) speech.back() = '.';
  return speech;
}

}  // namespace world_npc::cards
