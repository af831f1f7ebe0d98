#include "dialogue/message_notes.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "language/names.h"
#include "language/words.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

constexpr std::size_t kMostNotes = 2;
constexpr std::size_t kMaxNameCharacters = 40;

}  // namespace

std::string unknown_names(std::string_view message, std::string_view known, const Language& town_language) {
  if (message.find('?') == std::string_view::npos) return {};
  std::string lines;
  std::size_t count = 0;
  std::string known_words;
  for (const std::string& name : language::names_in(message)) {
    if (known_words.empty()) known_words = language::without_accents(language::name_key(known), {});
    const std::string last_word = language::without_accents(language::name_key(name.substr(name.rfind(' ') + 1)), {});
    if (language::has_words(known_words, last_word) || count++ >= kMostNotes) continue;
    lines += fmt::format(
        fmt::runtime(Wording{town_language}("You know no one and nothing called {}. If they ask about it, say so.\n",
                                            "你不知道{}是谁或是什么。对方问起，就照实说。\n")),
        as_quotation(first_characters(name, kMaxNameCharacters)));
  }
  return lines;
}

std::string clock_times(std::string_view message) {
  const std::string text = ascii_lower(message);
  std::string lines;
  std::size_t count = 0;
  for (std::size_t at = text.find_first_of("0123456789"); at != std::string::npos && count < kMostNotes;
       at = text.find_first_of("0123456789", at)) {
    const std::size_t start = std::exchange(at, std::min(text.find_first_not_of("0123456789:. ", at), text.size()));
    const std::string_view half = std::string_view(text).substr(at, 2);
    const std::string written = text.substr(start, at + 2 - start);
    const auto minute = half == "am" || half == "pm" ? parse_minute(written) : std::nullopt;
    if (!minute) continue;
    lines += fmt::format("{} = {}\n", written, format_minute(*minute % kMinutesPerDay));
    ++count;
  }
  return lines;
}

}  // namespace world_npc::dialogue
