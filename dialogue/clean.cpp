#include "dialogue/clean.h"

#include <algorithm>
#include <ranges>

#include "dialogue/asides.h"
#include "model/repair.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

using Kind = Aside::Kind;

enum class Ending { whole, cut, more_to_come };

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kMaxRawCharacters = 16'000;
constexpr std::size_t kShortestRepeatBytes = 12;
constexpr std::size_t kLongestLoopUnitBytes = 120;
constexpr std::size_t kShortestLoopBytes = 48;
constexpr std::size_t kLongestWordBytes = 24;

constexpr std::u32string_view kEnders = U".!?…。！？";
constexpr std::u32string_view kClosers = U"\"'”’)）」』*";
constexpr std::pair<std::string_view, std::string_view> kQuotes[] = {
    {"\"", "\""}, {"“", "”"}, {"「", "」"}, {"『", "』"}, {"«", "»"}};

bool is_inner_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

char32_t last_character(std::string_view text) {
  if (text.empty()) return 0;
  std::size_t at = text.size() - 1;
  while (at > 0 && is_inner_byte(text[at])) --at;
  return next_character(text, at);
}

bool among(std::u32string_view set, char32_t c) { return set.find(c) != kNowhere; }

std::string_view without_trailing_comma(std::string_view text) {
  text = trim(text);
  while (among(U",，、;", last_character(text))) text = trim(first_characters(text, count_characters(text) - 1));
  return text;
}

// Where the first round of a phrase that then repeats on and on ends, or kNowhere.
std::size_t loop_start(std::string_view text) {
  for (std::size_t unit = 1; unit <= kLongestLoopUnitBytes; ++unit) {
    for (std::size_t at = unit, run = 0; at < text.size(); ++at) {
      run = text[at] == text[at - unit] ? run + 1 : 0;
      if (run < std::max(kShortestLoopBytes, 2 * unit)) continue;
      std::size_t end = at + 1 - run;
      const std::size_t space = text.find(' ', end);
      if (space < end + unit) return space;
      while (is_inner_byte(text[end])) ++end;
      return end;
    }
  }
  return kNowhere;
}

// Without any ending that stands earlier in the text too, and so may be the beginning of a loop.
std::string_view before_any_echo(std::string_view text) {
  std::size_t end = text.size();
  while (end > 0 && text.find(text.substr(end - 1)) < end - 1) --end;
  while (end > 0 && end < text.size() && is_inner_byte(text[end])) --end;
  return text.substr(0, end);
}

// `"Hello," she said. "Come in."` gives what is within the quotes, as does a reply that is one quotation.
std::string unquoted(std::string_view text, std::string_view open, std::string_view close) {
  std::string_view rest = text.substr(open.size());
  const std::size_t first_end = rest.find(close);
  if (first_end == kNowhere) return std::string(rest);
  if (!among(U".!?…。！？,，", last_character(rest.substr(0, first_end)))) {
    return std::string(rest.ends_with(close) ? rest.substr(0, rest.size() - close.size()) : text);
  }
  // What follows on other lines may be the listener's imagined answer, whose label must stay to be seen.
  const std::size_t line_end = std::min(rest.find('\n', first_end), rest.size());
  const std::string_view later = rest.substr(line_end);
  std::string speech;
  for (rest = rest.substr(0, line_end);;) {
    const std::size_t end = std::min(rest.find(close), rest.size());
    speech.append(rest.substr(0, end)).append(last_character(rest.substr(0, end)) < 0x3000 ? " " : "");
    const std::size_t again = rest.find(open, end + close.size());
    if (again == kNowhere) break;
    rest.remove_prefix(again + open.size());
  }
  return std::string(without_trailing_comma(speech)).append(later);
}

// Reads a reply a sentence at a time. While more may come, it stops at the first thing that more could change.
class Cleaner {
 public:
  Cleaner(std::string_view text, const ReplyRules& rules, Ending ending)
      : labels_(rules.speaker, rules.listener),
        max_characters_(std::max<std::size_t>(rules.max_characters, 2)),
        ending_(ending),
        text_(model::without_thoughts(repair_utf8(first_characters(text, kMaxRawCharacters)), streaming()).text),
        rest_(text_) {}

  std::string speech() && {
    while (skip_asides() && keep(read_sentence())) {
    }
    return name_key(speech_).empty() && streaming() ? "" : std::move(speech_);
  }

 private:
  struct Sentence {
    std::string text;
    bool closed = false;  // By a mark or a line break.
    bool last = false;
  };

  [[nodiscard]] bool streaming() const { return ending_ == Ending::more_to_come; }

  // False if no speech follows.
  bool skip_asides() {
    while (!(rest_ = trim(rest_)).empty()) {
      Aside aside = labels_.label_at(rest_, streaming());
      if (aside.kind == Kind::none) aside = direction_at(rest_, true, streaming());
      if (aside.kind == Kind::undecided) return false;
      if (aside.kind == Kind::other_label) {
        if (!speech_.empty()) return false;
        aside.size = std::min(rest_.find('\n'), rest_.size());
      }
      if (aside.kind != Kind::none) {
        rest_.remove_prefix(aside.size);
        continue;
      }
      const auto* quote =
          std::ranges::find_if(kQuotes, [&](const auto& each) { return rest_.starts_with(each.first); });
      if (quote == std::end(kQuotes) || !speech_.empty() || std::exchange(unquoted_, true)) return true;
      if (streaming()) return false;
      text_ = unquoted(rest_, quote->first, quote->second);
      rest_ = text_;
    }
    return false;
  }

  Sentence read_sentence() {
    Sentence sentence;
    std::string& text = sentence.text;
    char32_t ender = 0;
    while (!rest_.empty()) {
      std::size_t size = 0;
      const char32_t c = next_character(rest_, size);
      const bool trails = ender != 0 && (among(kEnders, c) || among(kClosers, c)) && (c != U'*' || has_open_star(text));
      // A Chinese mark needs no space after it.
      if (c == U'\n' || (ender != 0 && !trails && (is_space(c) || ender >= 0x3000))) {
        return {one_line(text), true, false};
      }
      const Aside aside = trails || has_open_star(text) ? Aside{} : direction_at(rest_, false, streaming());
      if (aside.kind == Kind::undecided) break;
      if (aside.kind == Kind::direction) {
        rest_.remove_prefix(aside.size);
        if (rest_.empty() || rest_.front() == ',' || rest_.front() == '.') text = std::string(trim(text));
        continue;
      }
      if (!trails) ender = among(kEnders, c) && !(c == U'.' && ends_in_title(text)) ? c : 0;
      text += rest_.substr(0, size);
      rest_.remove_prefix(size);
    }
    return {one_line(text), ender != 0 && !streaming(), true};
  }

  static bool has_open_star(std::string_view text) {
    const std::size_t star = text.rfind('*');
    if (star == kNowhere || star + 1 == text.size()) return false;
    return text[star + 1] != ' ' &&
           (star == 0 || text[star - 1] == ' ' || text[star - 1] == '*' || std::ranges::count(text, '*') % 2 == 1);
  }

  static bool ends_in_title(std::string_view text) {
    return has_words("Mr Mrs Ms Dr St Prof Capt", text.substr(text.rfind(' ') + 1));
  }

  // False if the reply ends here.
  bool keep(const Sentence& sentence) {
    const std::string& text = sentence.text;
    const bool unfinished = !sentence.closed && ending_ != Ending::whole;
    const std::string_view gap = speech_.empty() || last_character(speech_) >= 0x3000 ? "" : " ";
    const bool fits = count_characters(speech_) + gap.size() + count_characters(text) <= max_characters_;
    if (unfinished || !fits || loop_start(text) != kNowhere) {
      if (speech_.empty()) speech_ = beginning_of(text);
      return false;
    }
    // "No. No." is speech, but a long sentence twice or a short one three times is a loop.
    const std::string key = name_key(text);
    if (std::ranges::count(keys_, key) >= (key.size() < kShortestRepeatBytes ? 2 : 1)) return false;
    keys_.push_back(key);
    if (!text.empty()) speech_.append(gap).append(text);
    return !sentence.last;
  }

  // For a first sentence that cannot be kept whole.
  [[nodiscard]] std::string beginning_of(std::string_view sentence) const {
    std::string_view kept = first_characters(sentence.substr(0, loop_start(sentence)), max_characters_ - 1);
    if (streaming()) {
      const std::size_t safe = max_characters_ - std::min(max_characters_, kLongestWordBytes + 1);
      return std::string(without_trailing_comma(first_characters(before_any_echo(kept), safe)));
    }
    const std::size_t space = kept.rfind(' ');
    const bool splits_word = kept.size() < sentence.size() && sentence[kept.size()] != ' ';
    if (splits_word && count_characters(kept) + 1 == max_characters_ && space != kNowhere &&
        kept.size() - space <= kLongestWordBytes) {
      kept = kept.substr(0, space);
    }
    kept = without_trailing_comma(kept);
    return kept.empty() ? "" : std::string(kept) + "…";
  }

  Labels labels_;
  std::size_t max_characters_;
  Ending ending_;
  std::string text_;
  std::string_view rest_;  // Of text_.
  bool unquoted_ = false;
  std::string speech_;
  std::vector<std::string> keys_;
};

}  // namespace

std::string clean_reply(std::string_view text, const ReplyRules& rules, bool cut) {
  return Cleaner(text, rules, cut ? Ending::cut : Ending::whole).speech();
}

std::string_view last_reply(const Session& session) {
  for (const Turn& turn : session.recent | std::views::reverse) {
    if (turn.role == TurnRole::assistant && !turn.stock) return turn.text;
  }
  return {};
}

bool repeats(std::string_view reply, std::string_view last) {
  const std::string key = name_key(reply);
  return key.size() >= kShortestRepeatBytes && key == name_key(last);
}

StreamCleaner::StreamCleaner(ReplyRules rules, std::string_view last)
    : rules_(std::move(rules)), last_key_(name_key(last)) {}

std::string StreamCleaner::next(std::string_view so_far) {
  const std::string safe = Cleaner(so_far, rules_, Ending::more_to_come).speech();
  if (!safe.starts_with(shown_) || last_key_.starts_with(name_key(safe))) return {};
  std::string delta = safe.substr(shown_.size());
  shown_ = safe;
  return delta;
}

}  // namespace world_npc::dialogue
