#include "dialogue/plain_text.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "language/sentences.h"
#include "language/words.h"

namespace world_npc::dialogue {
namespace {

using language::first_case;
using language::has_words;
using language::LetterCase;
using language::name_key;
using Marks = std::pair<std::string_view, std::string_view>;

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kMaxLabelCharacters = 60;
constexpr std::size_t kMaxUnspacedLabelCharacters = 6;
constexpr std::size_t kLongestLoopRoundBytes = 400;
constexpr std::size_t kFewestLoopRounds = 4;
constexpr std::size_t kShortestLoopCharacters = 64;
constexpr Marks kDirectionMarks[] = {{"*", "*"}, {"(", ")"}, {"[", "]"}, {"（", "）"}};
constexpr Marks kQuotes[] = {{"\"", "\""}, {"“", "”"}, {"「", "」"}, {"『", "』"}, {"«", "»"}};

template <class Table>
std::optional<Marks> marks_that_open(std::string_view text, const Table& table) {
  const auto* found = std::ranges::find_if(table, [&](const Marks& marks) { return text.starts_with(marks.first); });
  return found == std::end(table) ? std::nullopt : std::optional(*found);
}

// "Mira:", "**Mira:**" or "Mira (smiling):" at the start of a line, or as much of one as has come.
struct LineLabel {
  explicit LineLabel(std::string_view line) {
    const std::string_view head = first_characters(line, kMaxLabelCharacters);
    const std::size_t colon = std::min(head.find(':'), head.find("："));
    name = trim(head.substr(0, std::min({colon, head.find('(', 1), head.find("（", 1)})));
    while (name.starts_with('*') || name.starts_with('[')) name.remove_prefix(1);
    while (name.ends_with('*') || name.ends_with(']')) name.remove_suffix(1);
    may_come = colon == kNowhere && head.size() == line.size();
    if (colon == kNowhere) return;
    rest = line.substr(colon + (line[colon] == ':' ? 1 : std::string_view("：").size()));
    if (line.starts_with("**") && std::ranges::count(head.substr(0, colon), '*') == 2)
      rest->remove_prefix(std::min(rest->find_first_not_of('*'), rest->size()));
    rest = trim(*rest);
  }

  // The whole name or a part of it, or a role as the chat protocol calls it.
  [[nodiscard]] bool names(std::string_view person, std::string_view roles) const {
    const std::string key = name_key(name);
    const bool is_sentence = name.find_first_of("!?,") != kNowhere;
    return !is_sentence && (has_words(name_key(person), key) || has_words(roles, key));
  }

  // In a language that we know nothing of, only its shape tells "Jugador: Dame" from "Precio: 3" and "Oye: ven".
  [[nodiscard]] bool looks_like_a_speaker() const {
    const std::vector<language::Word> words = language::words(name);
    if (words.empty() || !language::is_only_words(name) || first_case(name) == LetterCase::lower) return false;
    const bool is_spaced =
        words[0].writing == language::Writing::spaced || words[0].writing == language::Writing::hangul;
    const std::size_t space = name.find(' ');
    const bool is_name = !is_spaced ? count_characters(name) <= kMaxUnspacedLabelCharacters
                                    : space == kNowhere || (words.size() == 2 &&
                                                            first_case(name.substr(space + 1)) == LetterCase::upper);
    return is_name && !rest->empty() && first_case(*rest) != LetterCase::lower && !language::begins_with_number(*rest);
  }

  std::string_view name;
  std::optional<std::string_view> rest;  // What follows the colon, if there is one.
  bool may_come = false;
};

class Reader {
 public:
  Reader(const Names& names, bool more_to_come) : names_(names), more_to_come_(more_to_come) {}

  Utterance read(std::string_view text) && {
    while (!(text = trim(text)).empty()) {
      const std::size_t end = std::min(text.find('\n'), text.size());
      is_open_ = more_to_come_ && end == text.size();
      if (!read_line(trim(text.substr(0, end)))) break;
      text.remove_prefix(end);
    }
    return {without_quotes(one_line(say_)), "", one_line(gesture_)};
  }

 private:
  // False if no speech follows.
  bool read_line(std::string_view line) {
    const LineLabel label(line);
    if (is_open_ && label.may_come && could_become_a_label(label)) return false;
    if (label.rest && label.names(names_.speaker, "assistant npc")) {
      line = *label.rest;
    } else if (label.rest && is_anothers(label)) {
      return false;
    }
    say_ += ' ';
    for (bool starts_sentence = true; !line.empty();) {
      const auto size = starts_sentence ? take_direction(line) : 0;
      if (!size) return false;
      const std::string_view taken = *size > 0 ? line.substr(0, *size) : first_characters(line, 1);
      if (*size == 0)
        starts_sentence = language::ends_sentence(say_.append(taken)) && !marks_that_open(taken, kDirectionMarks);
      line.remove_prefix(taken.size());
    }
    return true;
  }

  [[nodiscard]] bool could_become_a_label(const LineLabel& label) const {
    const std::string known = name_key(names_.speaker + " " + names_.listener) + " assistant npc user player system";
    return !say_.empty() || (" " + known).find(" " + name_key(label.name)) != kNowhere;
  }

  [[nodiscard]] bool is_anothers(const LineLabel& label) {
    if (label.names(names_.listener, "user player system")) return true;
    // The lines after "Here is the list:" are its items.
    in_list_ = in_list_ || last_character(trim(say_)) == U':' || last_character(trim(say_)) == U'：';
    return !say_.empty() && !in_list_ && ((is_open_ && label.rest->empty()) || label.looks_like_a_speaker());
  }

  // The size of the stage direction that `text` starts with, or 0. Nullopt if only more text can tell.
  std::optional<std::size_t> take_direction(std::string_view text) {
    const auto marks = marks_that_open(text, kDirectionMarks);
    if (!marks) return 0;
    const auto [open, close] = *marks;
    const std::size_t end = text.find(close, open.size());
    const std::string_view after = end == kNowhere ? "" : trim(text.substr(end + close.size()));
    if (is_open_ && after.empty()) return std::nullopt;
    if (end == kNowhere) return 0;
    const std::string_view inside = text.substr(open.size(), end - open.size());
    // Stars also stress a word, and a script without capitals cannot show which is meant.
    const bool is_aside = (open == "(" || open == "（") && first_case(inside) == LetterCase::none &&
                          language::is_only_words(inside) && !language::begins_with_number(inside);
    const bool sentence_goes_on = first_case(after) == LetterCase::lower || after.find_first_of(",.!?;:'’") == 0;
    if ((first_case(inside) != LetterCase::lower && !is_aside) || sentence_goes_on) return 0;
    gesture_.append(gesture_.empty() ? "" : ", ").append(inside);
    return end + close.size();
  }

  [[nodiscard]] std::string without_quotes(std::string text) const {
    const auto marks = marks_that_open(text, kQuotes);
    if (!marks) return text;
    const auto [open, close] = *marks;
    const std::size_t end = text.find(close, open.size());
    const bool wraps_all = end != kNowhere && end + close.size() == text.size();
    if (more_to_come_ && (wraps_all || end == kNowhere)) return {};
    return wraps_all ? std::string(trim(std::string_view(text).substr(open.size(), end - open.size()))) : text;
  }

  const Names& names_;
  bool more_to_come_;
  bool is_open_ = false;  // More may come on the line being read.
  bool in_list_ = false;
  std::string say_;
  std::string gesture_;
};

}  // namespace

Utterance read_plain_text(std::string_view text, const Names& names, bool more_to_come) {
  return Reader(names, more_to_come).read(text);
}

std::string without_loops(std::string_view given) {
  std::string text(given);
  for (std::size_t round = 1; round <= kLongestLoopRoundBytes; ++round) {
    for (std::size_t start = 0, end = round; end < text.size(); start = ++end - round) {
      while (end < text.size() && text[end] == text[end - round]) ++end;
      const std::string_view loop = std::string_view(text).substr(start, end - start);
      if (loop.size() < kFewestLoopRounds * round || count_characters(loop) < kShortestLoopCharacters) continue;
      // Whole rounds go, so what follows still joins on.
      const std::size_t kept = round + loop.size() % round;
      text.erase(start + kept, loop.size() - kept);
      end = start + kept;
    }
  }
  return text;
}

}  // namespace world_npc::dialogue
