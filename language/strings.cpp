#include "language/strings.h"

#include <algorithm>
#include <cassert>
#include <map>

#include <fmt/format.h>

#include "base/embedded_file.h"
#include "language/placeholders.h"

namespace world_npc {

std::span<const EmbeddedFile> built_in_string_files();

namespace language {
namespace {

constexpr std::size_t kMaxTitleCharacters = 120;
constexpr std::size_t kMaxExchangeLines = 8;
constexpr std::array<std::string_view, 6> kGoalValues{"work", "task", "place", "activity", "time", "other"};
constexpr std::array<std::string_view, 2> kGatheringValues{"place", "time"};
constexpr std::array<std::string_view, 2> kSeenValues{"player", "news"};
constexpr std::array<std::string_view, 3> kHeardValues{"player", "news", "teller"};
constexpr std::array<std::string_view, 3> kTellingValues{"other", "place", "news"};
constexpr std::array<std::string_view, 4> kRetellingValues{"other", "place", "news", "teller"};
constexpr std::array<std::string_view, 2> kJoinedValues{"greeting", "remark"};

struct Key {
  std::string_view name;
  std::size_t max_choices = 1;
  std::span<const std::string_view> values;
};

constexpr Key several(std::string_view name, std::span<const std::string_view> values = {}) {
  return {name, Strings::kMaxChoices, values};
}
constexpr Key lines(std::string_view name) { return several(name, kStockLineValues); }

// In the order of Text.
constexpr Key kKeys[] = {{"title.work"},
                         {"title.eat"},
                         {"title.social"},
                         {"title.leisure"},
                         {"title.rest"},
                         {"title.sleep"},
                         {"title.talk"},
                         {"title.atHome"},
                         {"title.waiting"},
                         {"title.breakfast"},
                         {"title.lunch"},
                         {"title.dinner"},
                         {"title.patrol"},
                         {"title.post"},
                         {"title.follow"},
                         {"title.lead"},
                         {"title.meet"},
                         {"title.gathering"},
                         several("title.morningWork"),
                         several("title.afternoonWork"),
                         several("title.company"),
                         several("title.pastime"),
                         several("title.evening"),
                         several("goal.workday", kGoalValues),
                         several("goal.freeDay", kGoalValues),
                         several("goal.routine", kGoalValues),
                         several("goal.gathering", kGatheringValues),
                         lines("line.work"),
                         lines("line.eat"),
                         lines("line.social"),
                         lines("line.leisure"),
                         lines("line.rest"),
                         lines("line.sleep"),
                         lines("line.walking"),
                         lines("line.stranger"),
                         lines("line.known"),
                         several("line.sawBad", kSeenValues),
                         several("line.heardBad", kHeardValues),
                         several("line.sawGood", kSeenValues),
                         several("line.heardGood", kHeardValues),
                         several("line.news", kSeenValues),
                         {"line.joined", 1, kJoinedValues},
                         {"player.inLine"},
                         {"player.inDialog"},
                         {"player.inNews"}};
static_assert(std::size(kKeys) == kTextCount);

// In the order of Subject.
constexpr std::array<Key, kSubjectCount> kSmallTalkKeys{
    several("smallTalk.work", kSmallTalkValues),    several("smallTalk.eat", kSmallTalkValues),
    several("smallTalk.other", kSmallTalkValues),   several("smallTalk.curt", kSmallTalkValues),
    several("smallTalk.saw", kTellingValues),       several("smallTalk.heard", kRetellingValues),
    several("smallTalk.invitation", kTellingValues)};

std::vector<Label> read_choices(const Json& value, const Key& key, JsonProblems& problems) {
  const auto read = [&](const Json& line) {
    return Label(read_line(line, key.values, problems, key.values.empty() ? kMaxTitleCharacters : kMaxLineCharacters));
  };
  if (!value.is_array()) return {read(value)};
  std::vector<Label> choices;
  for (const Json& line : problems.array(value, key.name, key.max_choices)) choices.push_back(read(line));
  return choices;
}

std::vector<Exchange> read_exchanges(const Json& value, const Key& key, JsonProblems& problems) {
  std::vector<Exchange> exchanges;
  for (const Json& json : problems.array(value, key.name, key.max_choices)) {
    const Exchange& lines = exchanges.emplace_back(read_exchange(json, key.values, problems));
    const auto has_news = [](const std::string& line) { return mentions(line, "{news}"); };
    if (std::ranges::count(key.values, "news") > 0 && std::ranges::none_of(lines, has_news))
      problems.error(json, "missing", "this small talk passes news on, and never says it", "put {news} in a line");
  }
  const auto always_fits = [](const Exchange& lines) {
    return std::ranges::none_of(lines, [](const std::string& line) {
      return mentions(line, "{earlier}") || mentions(line, "{next}") || mentions(line, "{friend}");
    });
  };
  if (!exchanges.empty() && std::ranges::none_of(exchanges, always_fits))
    problems.error(value, "missing", "none of this small talk fits every meeting",
                   "add some without {earlier}, {next} or {friend}");
  return exchanges;
}

// A file is named for its language, with the script where there are two.
std::string file_name(const Language& language) {
  return language.code() == "zh" ? fmt::format("zh-{}.json", language.script()) : language.code() + ".json";
}

}  // namespace

const Strings* Strings::built_in(const Language& language) {
  static const std::map<std::string_view, Strings> files = [] {
    std::map<std::string_view, Strings> all;
    for (const EmbeddedFile& file : built_in_string_files()) {
      Strings strings;
      JsonProblems problems;
      strings.read(Json::parse(file.bytes).value(), problems);
      assert(problems.all().empty() && std::ranges::none_of(strings.texts_, &std::vector<Label>::empty) &&
             std::ranges::none_of(strings.small_talk_, &std::vector<Exchange>::empty));
      all.emplace(file.name, std::move(strings));
    }
    return all;
  }();
  const auto found = files.find(file_name(language));
  return found == files.end() ? nullptr : &found->second;
}

void Strings::read(const Json& object, JsonProblems& problems) {
  JsonFields fields(object, "\"strings\"", problems);
  const auto replace = [&](std::string_view name, auto& held, const auto& read_value) {
    const Json value = fields.get(name);
    if (value.is_array() && value.size() == 0) {
      problems.error(value, "missing", fmt::format("\"{}\" is empty", name), "add a text, or leave the key out");
    }
    if (!value.exists()) return;
    if (auto given = read_value(value); !given.empty()) held = std::move(given);
  };
  for (std::size_t i = 0; i < texts_.size(); ++i) {
    replace(kKeys[i].name, texts_[i], [&](const Json& value) { return read_choices(value, kKeys[i], problems); });
  }
  for (std::size_t i = 0; i < small_talk_.size(); ++i) {
    replace(kSmallTalkKeys[i].name, small_talk_[i],
            [&](const Json& value) { return read_exchanges(value, kSmallTalkKeys[i], problems); });
  }
  fields.check_keys();
}

Exchange read_exchange(const Json& array, std::span<const std::string_view> values, JsonProblems& problems) {
  Exchange exchange;
  for (const Json& line : problems.array(array, "smallTalk", kMaxExchangeLines))
    exchange.push_back(read_line(line, values, problems));
  if (array.is_array() && array.size() < 2)
    problems.error(array, "missing", "small talk needs two lines or more", "add the other NPC's answer");
  return exchange;
}

}  // namespace language
}  // namespace world_npc
