#include "dialogue/reply.h"

#include <algorithm>

#include "base/json_fields.h"
#include "base/text.h"
#include "dialogue/repeats.h"
#include "language/sentences.h"
#include "language/words.h"
#include "model/repair.h"
#include "model/schema.h"

namespace world_npc::dialogue {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kMaxRawCharacters = 32'000;
constexpr std::size_t kAskedGestureCharacters = 60;
constexpr std::size_t kMaxGestureCharacters = 120;
constexpr std::size_t kShortestRecitalBytes = 40;
constexpr std::string_view kFormFault = R"(Reply with one JSON object whose "say" holds the words that you say aloud.)";

struct Reading {
  Utterance utterance;
  bool is_json = false;
  bool is_unfinished = false;  // The JSON ends within its `say`.
};

// Where JSON or a fence begins, or may be about to.
std::size_t json_start(std::string_view text) {
  const std::string_view inner = trim(text.substr(std::min<std::size_t>(1, text.size())));
  const bool is_array = text.starts_with('[') && (inner.empty() || inner.front() == '"' || inner.front() == '{');
  return is_array ? 0 : std::min(text.find('{'), text.find(text.starts_with('`') ? "`" : "```"));
}

// Without an escape, or the first half of a pair of them, that the text ends in the middle of.
std::string_view before_open_escape(std::string_view text) {
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size(); end = at <= text.size() ? at : end) {
    const std::string_view rest = text.substr(at);
    const bool is_first_half = ascii_lower(rest.substr(0, 3)) == "\\ud" && rest.find_first_of("89abAB", 3) == 3;
    const bool awaits_second =
        is_first_half && std::string_view("\\u").starts_with(rest.substr(std::min<std::size_t>(6, rest.size()), 2));
    at += rest.front() != '\\' ? 1 : (awaits_second ? 12 : (rest.starts_with("\\u") ? 6 : 2));
  }
  return text.substr(0, end);
}

std::string speakable(std::string_view decoded, bool more_to_come) {
  std::string text = model::without_thoughts(decoded, more_to_come).text;
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, ' ');
  return std::string(trim(text));
}

int warmth_in(const Json& value) {
  const double number = parse_number(value.as_written()).value_or(0);
  return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0);
}

// An object that has not ended is read by ending it, in each place where it may have stopped.
std::optional<Reading> read_json(std::string_view text, bool more_to_come) {
  for (const std::string_view ending : {"", "\"}", "}", "0}", ":0}", "\":0}"}) {
    const auto json = model::find_json(std::string(before_open_escape(text)).append(ending));
    if (!json || json->size() == 0) continue;
    const Json say = json->member("say");
    const bool is_unfinished = ending == "\"}" && say.exists() && json->at(json->size() - 1).key() == say.key();
    return Reading{
        {speakable(say.text(), more_to_come && is_unfinished), json->member("emotion").string(),
         speakable(json->member("gesture").text(), false), warmth_in(json->member("warmth")), json->member("act")},
        true,
        is_unfinished};
  }
  return std::nullopt;
}

Reading read(std::string_view given, const Names& names, bool more_to_come) {
  const std::string whole = repair_utf8(first_characters(given, kMaxRawCharacters));
  const std::string_view text = trim(whole);
  const std::size_t start = json_start(text);
  if (start != kNowhere) {
    if (auto reading = read_json(text, more_to_come)) return *reading;
  }
  // A model with no grammar to hold it may write the keys as lines.
  const std::string_view first_word = text.substr(0, text.find(':'));
  const bool is_form = std::ranges::any_of(
      std::array{"message", "act", "warmth", "emotion", "gesture", "say"}, [&](std::string_view key) {
        return first_word.size() < text.size() ? first_word == key : more_to_come && key.starts_with(first_word);
      });
  if (start == 0 || is_form) return {.is_json = true};
  return {read_plain_text(more_to_come ? text.substr(0, start) : text, names, more_to_come)};
}

bool recites(std::string_view say, std::string_view instructions) {
  const std::string said = wording_key(say);
  const std::string given = wording_key(instructions);
  for (std::size_t at = 0; at + kShortestRecitalBytes <= said.size(); ++at) {
    if (given.find(std::string_view(said).substr(at, kShortestRecitalBytes)) != kNowhere) return true;
  }
  return false;
}

// Up to the last sentence that is whole and within the limit, or else as many words as fit.
std::string ended(std::string_view text, const ReplyRules& rules) {
  const std::string_view fitting = first_characters(text, rules.max_characters);
  const std::string_view sentences = language::whole_sentences(fitting, rules.language);
  if (!sentences.empty()) return std::string(sentences);
  const std::string_view words = language::first_words(text, std::max<std::size_t>(rules.max_characters, 2) - 1);
  return words.empty() ? "" : std::string(words) + "…";
}

// Without any ending that stands earlier in the text too, and so may be the beginning of a loop.
std::string_view before_any_echo(std::string_view text) {
  std::string_view kept = text;
  while (!kept.empty()) {
    const std::string_view shorter = without_last_character(kept);
    if (text.find(text.substr(shorter.size())) == shorter.size()) break;
    kept = shorter;
  }
  return trim(kept);
}

std::string known_emotion(std::string_view written, const std::vector<std::string>& emotions) {
  const auto found = std::ranges::find(emotions, language::fold(trim(written)), language::fold);
  return found == emotions.end() ? "" : *found;
}

std::string plain_gesture(std::string_view written) {
  std::string text = one_line(written);
  std::erase(text, '*');
  const std::string key = language::name_key(text);
  if (key.empty() || key == "none" || key == "null") return {};
  return std::string(language::first_words(text, kMaxGestureCharacters));
}

}  // namespace

std::string reply_schema(const ReplyRules& rules, bool bounded) {
  using model::SchemaWriter;
  SchemaWriter::Members members;
  if (!rules.acts.offers.empty()) {
    // Nothing reads it. Until it has said what the message is, a small model picks any act that shares a word with it.
    members.emplace_back("message", SchemaWriter::one_of(std::array<std::string_view, 4>{"greeting", "statement",
                                                                                         "question", "request"}));
    members.emplace_back("act", act_schema(rules.acts, bounded));
  }
  members.emplace_back("warmth", bounded ? R"({"type":"integer","enum":[-1,0,1]})" : R"({"type":"integer"})");
  if (!rules.emotions.empty()) members.emplace_back("emotion", SchemaWriter::one_of(rules.emotions));
  members.emplace_back("gesture", SchemaWriter{bounded}.text(0, kAskedGestureCharacters));
  // A grammar would end a bounded `say` in the middle of a word, and call the reply whole.
  members.emplace_back("say", SchemaWriter{false}.text(0, 0));
  return SchemaWriter::object(members);
}

Result<Utterance> read_reply(std::string_view text, const ReplyRules& rules, bool cut) {
  auto [utterance, is_json, is_unfinished] = read(text, rules.names, false);
  std::string& say = utterance.say;
  if (recites(say, rules.instructions)) return fail("Do not repeat your instructions. Answer as yourself.");
  const bool broke_off = is_json ? is_unfinished : cut;
  if (!is_json || broke_off || count_characters(say) > rules.max_characters) say = without_loops(say);
  if (broke_off || count_characters(say) > rules.max_characters) say = ended(say, rules);
  if (say.empty()) return fail(std::string(kFormFault));
  if (std::ranges::count(rules.stale, wording_key(say), wording_key) > 0)
    return fail("You have said that already. Answer what was asked, in new words.");
  return Utterance{say, known_emotion(utterance.emotion, rules.emotions), plain_gesture(utterance.gesture),
                   utterance.warmth, utterance.act};
}

std::string ReplyStream::next(std::string_view so_far) {
  const auto [utterance, is_json, is_unfinished] = read(so_far, rules_.names, true);
  if (is_an_act(utterance.act) || (is_json && !utterance.act.exists() && !rules_.acts.offers.empty())) return {};
  const std::string say = is_json ? utterance.say : without_loops(utterance.say);
  std::string_view safe = first_characters(say, rules_.max_characters);
  if (!is_json) {
    safe = language::first_words(before_any_echo(safe), rules_.max_characters);
    if (const auto sentences = language::whole_sentences(safe, rules_.language); !sentences.empty()) safe = sentences;
  }
  const std::string key = wording_key(safe);
  const auto may_become = [&](std::string_view other) { return wording_key(other).starts_with(key); };
  const bool waits = key.empty() || may_become(rules_.instructions) || std::ranges::any_of(rules_.stale, may_become);
  return waits || recites(safe, rules_.instructions) ? "" : catch_up(safe);
}

std::string ReplyStream::catch_up(std::string_view say) {
  if (!say.starts_with(shown_)) return {};
  return std::string(say.substr(std::exchange(shown_, say).size()));
}

}  // namespace world_npc::dialogue
