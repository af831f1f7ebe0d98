#include "dialogue/encounter.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "dialogue/reply.h"
#include "language/words.h"
#include "model/repair.h"
#include "model/schema.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

using Both = std::array<std::string, 2>;

constexpr std::size_t kMaxLineCharacters = 200;
constexpr std::size_t kMaxTopicsShown = 3;

Both names_of(const EncounterBrief& brief) {
  return {brief.town->npc(brief.speakers[0].npc).name, brief.town->npc(brief.speakers[1].npc).name};
}

std::string schema_of(model::SchemaWriter schema, const std::string& speaker) {
  const std::string line =
      model::SchemaWriter::object({{"speaker", speaker}, {"text", schema.text(2, kMaxLineCharacters)}});
  return model::SchemaWriter::object({{"lines", schema.array(line, 2, 4)}});
}

// The whole name, or a part that only one of the two has, with its accents or else without. Namesakes take turns.
std::optional<std::uint8_t> find_speaker(const Both& names, std::string_view written, std::uint8_t due) {
  if (trim(written) == names[due]) return due;
  if (trim(written) == names[1 - due]) return 1 - due;
  for (const auto key_of : {language::name_key, language::slug}) {
    std::array keys{key_of(names[0]), key_of(names[1]), key_of(written)};
    for (std::string& key : keys) std::ranges::replace(key, '_', ' ');
    const auto is_whole = [&](std::size_t i) { return keys[i] == keys[2]; };
    const auto is_part = [&](std::size_t i) {
      return language::has_words(keys[i], keys[2]) || language::has_words(keys[2], keys[i]);
    };
    if (is_whole(0) != is_whole(1)) return is_whole(0) ? 0 : 1;
    if (is_whole(0) && names[0] == names[1]) return due;
    if (is_part(0) != is_part(1)) return is_part(0) ? 0 : 1;
  }
  return std::nullopt;
}

std::string_view rules(const Town& town) {
  return Wording{town.language}(
      "You write a short talk between two people in a game's town: 2 to 4 lines, in which they take turns. Each "
      "line is one or two short sentences of speech, true to its speaker, with no narration. Reply with one JSON "
      "object and nothing else:",
      "你为游戏小镇里的两个人写一段简短的对话：2 到 4 句，两人轮流说。每句都是一两句符合说话人性格的口语，"
      "不要旁白。只回复一个 JSON 对象，不要别的内容：");
}

std::string telling(const EncounterBrief& brief) {
  if (!brief.told) return {};
  const Town& town = *brief.town;
  const Wording say{town.language};
  const Both names = names_of(brief);
  std::string text = fmt::format(
      fmt::runtime(say("\n{} tells {} this news, and adds nothing to it: {}", "\n{}把这个消息告诉{}，不添油加醋：{}")),
      names[0], names[1], as_quotation(news_text(brief.told->text.view(), town.strings)));
  if (brief.told->teller != kNo<NpcId>)
    text += fmt::format(fmt::runtime(say(" {} heard it from {}.", "{}是听{}说的。")), names[0],
                        town.npc(brief.told->teller).name);
  return text;
}

}  // namespace

std::vector<model::Message> encounter_messages(const EncounterBrief& brief, int prompt_token_limit) {
  const Town& town = *brief.town;
  const Wording say{town.language};
  const Both names = names_of(brief);
  TokenAllowance allowance(prompt_token_limit);
  std::string system =
      allowance.require(fmt::format("{}\n{}\n{}", rules(town), R"({"lines":[{"speaker":"...","text":"..."}]})",
                                    language_request(town, town.language)));

  std::string scene;
  for (const Speaker& speaker : brief.speakers) {
    scene += allowance.require(fmt::format("{}\n{}{}\n", describe(town.npc(speaker.npc)), say("Doing now: ", "正在："),
                                           one_line(speaker.activity.title.view())));
    scene +=
        allowance.offer_line(say("Goal today: ", "今天的目标："), one_line(speaker.goal.view()), allowance.left() / 10);
  }
  const std::array both{brief.speakers[0].npc, brief.speakers[1].npc};
  for (std::size_t i = 0; i < both.size(); ++i) {
    const Npc& npc = town.npc(both[i]);
    const auto authored = std::ranges::find(npc.mind().relations, both[1 - i], &Relation::to);
    Relation relation = authored != npc.mind().relations.end() ? *authored : Relation{both[1 - i]};
    relation.liking = brief.likings[i];
    if (authored != npc.mind().relations.end() || !feeling(town.language, relation.liking).empty())
      scene += allowance.offer(describe(town, relation, &npc) + "\n");
  }
  scene += allowance.offer(season_line(town, brief.day));
  const std::string request = allowance.require(
      fmt::format(fmt::runtime(say(R"(It is {}, {}. They meet at {}. The speakers are "{}", who begins, and "{}".)",
                                   "现在是{} {}，两人在{}遇见。说话人是“{}”和“{}”，前者先开口。")),
                  weekday_name(town.language, brief.time.date()), format_minute(brief.time.minute()),
                  town.location(brief.location).name, names[0], names[1]) +
      telling(brief));

  system += setting_and_tone(town, allowance);
  scene += news(town, brief.notices, allowance);
  std::vector<std::string_view> topics;
  for (const TopicCount& asked : brief.asked | std::views::take(kMaxTopicsShown)) {
    topics.emplace_back(town.topics[asked.topic].label);
  }
  scene += allowance.offer_list(say("People have lately asked about:", "最近有人问起："), topics, allowance.left() / 2);
  scene += known_lore(town, lore_in(town, scene + request, both), allowance);
  return {{model::Role::system, system}, {model::Role::user, scene + request}};
}

std::string encounter_schema(const EncounterBrief& brief) {
  const Both names = names_of(brief);
  return schema_of({}, model::SchemaWriter::one_of(names | std::views::take(names[0] == names[1] ? 1 : 2)));
}

std::string plain_encounter_schema() { return schema_of({.bounded = false}, R"({"type":"string"})"); }

Result<std::vector<Line>> read_encounter(const EncounterBrief& brief, const Json& reply) {
  const Both names = names_of(brief);
  std::vector<Line> lines;
  for (const Json& line : reply.is_array() ? reply : reply["lines"]) {
    if (lines.size() == kMaxEncounterLines) break;
    const std::string_view written = line["speaker"].text();
    const auto speaker = find_speaker(names, written, lines.empty() ? 0 : 1 - lines.back().speaker);
    if (!speaker) {
      return fail(fmt::format(R"(The speaker "{}" is not here; only "{}" and "{}" speak.)",
                              one_line(first_characters(written, 40)), names[0], names[1]));
    }
    const std::string text = model::without_thoughts(line["text"].text(), false).text;
    const ReplyRules reply_rules{.names = {names[*speaker], names[1 - *speaker]},
                                 .language = brief.town->language,
                                 .max_characters = kMaxLineCharacters,
                                 .instructions = std::string(rules(*brief.town))};
    // A grammar ends a line at the schema's limit, wherever it has got to.
    const auto read = read_reply(text, reply_rules, count_characters(text) == kMaxLineCharacters);
    if (!read) return fail(R"(Each "text" must be the words that its speaker says aloud, and nothing else.)");
    lines.push_back({*speaker, read->say});
  }
  if (std::ranges::count(lines, 0, &Line::speaker) == 0 || std::ranges::count(lines, 1, &Line::speaker) == 0) {
    return fail(fmt::format(R"(In "lines", both "{}" and "{}" must say something.)", names[0], names[1]));
  }
  return lines;
}

}  // namespace world_npc::dialogue
