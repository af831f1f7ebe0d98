#include "dialogue/encounter.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "dialogue/clean.h"
#include "model/schema.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

using Names = std::array<std::string, 2>;

constexpr std::size_t kMaxLineCharacters = 200;
constexpr std::size_t kMaxTopicsShown = 3;

Names names_of(const EncounterBrief& brief) {
  return {brief.town->npc(brief.speakers[0].npc).name, brief.town->npc(brief.speakers[1].npc).name};
}

std::string schema_of(model::SchemaWriter schema, const std::string& speaker, std::size_t text_length) {
  const std::string line = model::SchemaWriter::object({{"speaker", speaker}, {"text", schema.text(2, text_length)}});
  return model::SchemaWriter::object({{"lines", schema.array(line, 2, 4)}});
}

// The whole name, or a part that only one of the two has. Namesakes take turns.
std::optional<std::uint8_t> find_speaker(const Names& names, std::string_view written, std::uint8_t due) {
  const std::string key = name_key(written);
  const Names keys{name_key(names[0]), name_key(names[1])};
  if (key == keys[due]) return due;
  if (key == keys[1 - due]) return 1 - due;
  const auto fits = [&](const std::string& name) { return has_words(name, key) || has_words(key, name); };
  if (fits(keys[0]) == fits(keys[1])) return std::nullopt;
  return fits(keys[0]) ? 0 : 1;
}

}  // namespace

std::vector<model::Message> encounter_messages(const EncounterBrief& brief, int prompt_token_limit) {
  const Town& town = *brief.town;
  const Wording say{town.language};
  const Names names = names_of(brief);
  TokenAllowance allowance(prompt_token_limit);
  std::string system = allowance.require(fmt::format(
      "{}\n{}\n{}",
      say("You write a short talk between two people in a game's town: 2 to 4 lines, in which they take turns. Each "
          "line is one or two short sentences of speech, true to its speaker, with no narration. Reply with one JSON "
          "object and nothing else:",
          "你为游戏小镇里的两个人写一段简短的对话：2 到 4 句，两人轮流说。每句都是一两句符合说话人性格的口语，"
          "不要旁白。只回复一个 JSON 对象，不要别的内容："),
      R"({"lines":[{"speaker":"...","text":"..."}]})", language_request(town)));

  std::string scene;
  for (const Speaker& speaker : brief.speakers) {
    scene += allowance.require(fmt::format("{}\n{}{}\n", describe(town.npc(speaker.npc)), say("Doing now: ", "正在："),
                                           one_line(speaker.activity.title.view())));
    scene +=
        allowance.offer_line(say("Goal today: ", "今天的目标："), one_line(speaker.goal.view()), allowance.left() / 10);
  }
  const std::string request = allowance.require(
      fmt::format(fmt::runtime(say(R"(It is {}, {}. They meet at {}. The speakers are "{}", who begins, and "{}".)",
                                   "现在是{} {}，两人在{}遇见。说话人是“{}”和“{}”，前者先开口。")),
                  weekday_name(town.language, brief.time.date()), format_minute(brief.time.minute()),
                  town.location(brief.location).name, names[0], names[1]));

  system += setting_and_tone(town, allowance);
  scene += news(town, brief.notices, allowance);
  std::vector<std::string_view> topics;
  for (const TopicCount& asked : brief.asked | std::views::take(kMaxTopicsShown)) {
    topics.emplace_back(town.topics[asked.topic].label);
  }
  scene += allowance.offer_list(say("People have lately asked about:", "最近有人问起："), topics, allowance.left());
  return {{model::Role::system, system}, {model::Role::user, scene + request}};
}

std::string encounter_schema(const EncounterBrief& brief) {
  const Names names = names_of(brief);
  return schema_of({}, model::SchemaWriter::one_of(names | std::views::take(names[0] == names[1] ? 1 : 2)),
                   brief.town->language == Language::chinese ? 60 : kMaxLineCharacters);
}

std::string plain_encounter_schema() { return schema_of({.bounded = false}, R"({"type":"string"})", 0); }

Result<std::vector<Line>> read_encounter(const EncounterBrief& brief, const Json& reply) {
  const Names names = names_of(brief);
  std::vector<Line> lines;
  for (const Json& line : reply.is_array() ? reply : reply["lines"]) {
    if (lines.size() == kMaxEncounterLines) break;
    const std::string_view written = line["speaker"].text();
    const auto speaker = find_speaker(names, written, lines.empty() ? 0 : 1 - lines.back().speaker);
    if (!speaker) {
      return fail(fmt::format(R"(The speaker "{}" is not here; only "{}" and "{}" speak.)",
                              one_line(first_characters(written, 40)), names[0], names[1]));
    }
    std::string text = clean_reply(line["text"].text(), {names[*speaker], names[1 - *speaker], kMaxLineCharacters});
    const auto said_before = [&](const Line& earlier) {
      return earlier.speaker == *speaker && repeats(text, earlier.text);
    };
    if (!text.empty() && std::ranges::none_of(lines, said_before)) lines.push_back({*speaker, std::move(text)});
  }
  if (std::ranges::count(lines, 0, &Line::speaker) == 0 || std::ranges::count(lines, 1, &Line::speaker) == 0) {
    return fail(fmt::format(R"(In "lines", both "{}" and "{}" must say something.)", names[0], names[1]));
  }
  return lines;
}

}  // namespace world_npc::dialogue
