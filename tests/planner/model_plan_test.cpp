#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "planner/fallback.h"
#include "planner/prompt.h"
#include "planner/reply.h"
#include "planner/rules.h"
#include "planner/shortlist.h"
#include "tests/support/towns.h"

namespace world_npc::planner {
namespace {

using testing::HasSubstr;
using testing::Not;

const Date kThursday = parse_iso_time("2026-03-05")->reading.date();

PlanBrief brief_for(const std::shared_ptr<const Town>& town, std::string_view npc_id = "npc_ada") {
  const NpcId id = town->npc_ids.find(npc_id).value();
  return {.town = town,
          .npc = id,
          .today = fallback_plan(*town, town->npc(id), kThursday, 1),
          .yesterday = fallback_plan(*town, town->npc(id), kThursday - 1, 1)};
}

std::string prompt(const PlanBrief& brief, int limit = 3000) {
  std::string text;
  for (const auto& message : plan_messages(brief, limit)) text += message.text;
  return text;
}

TEST(PlanPrompt, ShowsWhatMattersAndNoIdOrCoordinate) {
  PlanBrief brief = brief_for(hamlet());
  const auto place = [&](const char* id) { return brief.town->location_ids.find(id).value(); };
  const std::string stable = plan_messages(brief, 3000).front().text;
  brief.notices = {"A fair\nis in town"};
  brief.meetings = {{brief.town->npc_ids.find("npc_bo").value(), place("loc_well")}};
  brief.asked = {{TopicId{0}, 3}};
  brief.today.date = kThursday + 1;
  EXPECT_EQ(plan_messages(brief, 3000).front().text, stable);

  brief.closed = {place("loc_mill")};
  const std::string text = prompt(brief);
  for (const char* shown :
       {"Ada (Miller). Dry and kind.", "A hamlet by a river.", "Plain and short.", "Friday, 2026-03-06",
        "\"Otter Inn\" (food, open 07:00-22:00)", "- A fair is in town", "as they are:\n- 12:00-13:00 Otter Inn: Lunch",
        "may vary:\n- 08:00-12:00 Old Mill: Milling", "do not go there:\n- Old Mill", "Bo (Stone Well)",
        "fishing (3 times), see Stone Well", "yesterday's plan.{\"goal\":", "for reference only"}) {
    EXPECT_THAT(text, HasSubstr(shown));
  }
  for (const char* hidden :
       {"loc_", "npc_", "map_", "n_hut", "topic_", "1800", "900", "ada.png", "South Gate", "rain"}) {
    EXPECT_THAT(text + plan_schema(brief), Not(HasSubstr(hidden)));
  }
  EXPECT_THAT(stable, HasSubstr("Flour and noise"));
}

TEST(PlanPrompt, FollowsTheLanguageTheNpcsReachAndARevision) {
  EXPECT_THAT(prompt(brief_for(hamlet({{"\"en\"", "\"zh-CN\""}}))), HasSubstr("今天是星期四"));
  EXPECT_THAT(prompt(brief_for(hamlet({{"\"en\"", "\"pt-BR\""}}))), HasSubstr("Write in Portuguese"));
  EXPECT_THAT(prompt(brief_for(hamlet(), "npc_bo")), Not(HasSubstr("Otter Inn")));
  EXPECT_THAT(prompt(brief_for(hamlet(), "npc_cy")), Not(HasSubstr("Stone Well")));
  PlanBrief brief = brief_for(hamlet());
  brief.revision = true;
  brief.from_minute = 17 * 60;
  EXPECT_THAT(prompt(brief), HasSubstr(R"("activities":[{"start":"17:00","end":"19:00","locationName":"Stone Well")"));
  EXPECT_THAT(prompt(brief), HasSubstr("from 17:00 to 24:00"));
}

TEST(PlanSchema, IsStrictAndHasAPlainerForm) {
  const Json activities = Json::parse(plan_schema(brief_for(hamlet()))).value()["properties"]["activities"];
  EXPECT_GE(activities["minItems"].integer(), 4);
  EXPECT_EQ(activities["items"]["required"].dump(), R"(["start","end","locationName","kind","title"])");
  EXPECT_EQ(activities["items"]["properties"]["locationName"]["enum"].dump(),
            R"(["Reed Hut","Old Mill","Stone Well","Otter Inn"])");
  EXPECT_TRUE(Json::parse(plain_plan_schema()));
  EXPECT_THAT(plain_plan_schema(), Not(testing::ContainsRegex("min|max|pattern")));
}

std::shared_ptr<const Town> city(bool chinese, const std::string& personality) {
  std::string nodes = R"({"id":"n0","x":0,"y":0})";
  std::string edges;
  std::string places;
  for (int i = 1; i <= 12'000; ++i) {
    const char* comma = i == 1 ? "" : ",";
    nodes += fmt::format(R"(,{{"id":"n{}","x":{},"y":0}})", i, 50 * i);
    edges += fmt::format(R"({}["n{}","n{}"])", comma, i - 1, i);
    places += fmt::format(R"({0}{{"id":"p{1}","name":"{2}{1}","description":"{3}","tags":["{4}"],"nodes":["n{1}"]}})",
                          comma, i, chinese ? "海边的老房子" : "House by the sea ",
                          chinese ? "一处能看见海和渔船的地方" : "A place with a view of the boats", kUseTags[i % 4]);
  }
  return town_from(fmt::format(
      R"({{"format":1,"id":"city","name":"City","language":"{}","timezone":"UTC","locations":[{}],
           "maps":[{{"id":"m","name":"M","nodes":[{}],"edges":[{}]}}],
           "topics":[{{"id":"t","label":"boats","keywords":["boat"],"locations":["p11111"]}}],
           "npcs":[{{"id":"npc_ada","name":"Ada","role":"Miller","personality":"{}","home":"p1","work":"p9000"}}]}})",
      chinese ? "zh" : "en", places, nodes, edges, personality));
}

TEST(PlanPrompt, FitsTwelveThousandPlacesInASmallContext) {
  for (const bool chinese : {false, true}) {
    std::string personality;
    for (int i = 0; i < 30; ++i) personality += chinese ? "她喜欢安静。" : "She likes quiet.";
    PlanBrief brief = brief_for(city(chinese, personality));
    brief.asked = {{TopicId{0}, 2}};
    brief.notices.assign(50, personality);
    for (const int limit : {4096 - plan_output_tokens(brief) - 96, 1500}) {
      const std::string text = prompt(brief, limit);
      EXPECT_LE(estimate_tokens(text), limit);
      for (const char* shown : {"9000\"", "11111\"", "(work)", "(food)", "(social)", "(leisure)"}) {
        if (limit > 1500 || shown[0] != '(') {
          EXPECT_THAT(text, HasSubstr(shown));
        }
      }
    }
    EXPECT_THAT(prompt(brief, 10), HasSubstr(personality));

    const auto today = shortlist(brief);
    EXPECT_EQ(today, shortlist(brief));
    EXPECT_GT(std::ranges::count_if(today, [](LocationId id) { return index(id) < 500; }), 40);
    brief.today.date = kThursday + 1;
    EXPECT_NE(today, shortlist(brief));
  }
}

// Each row is "start|end|place|kind". Gives an outline of the draft, or the fault.
std::string read_rows(const PlanBrief& brief, const std::vector<std::string>& rows) {
  std::string json;
  for (std::string row : rows) {
    for (const char* key : {"end", "locationName", "kind"})
      row.replace(row.find('|'), 1, fmt::format(R"(","{}":")", key));
    json += fmt::format(R"({}{{"start":"{}","title":"T"}})", json.empty() ? "" : ",", row);
  }
  const auto draft = read_plan(brief, Json::parse(R"({"goal":"G","activities":[)" + json + "]}").value());
  if (!draft) return draft.error();
  std::string text;
  for (const auto& e : draft->entries) {
    text += fmt::format("{}-{} {} {};", format_minute(e.time.start), format_minute(e.time.end), e.location_id,
                        name_of(e.kind));
  }
  return text;
}

TEST(ReadPlan, RepairsWhatHasOneMeaningAndNamesTheRest) {
  const struct {
    std::vector<std::string> rows;
    const char* expected;
  } cases[] = {
      {{"8:00|9:30 am| old MILL |Work"}, "08:00-09:30 loc_mill work;"},
      {{"08：00|09:00|「码头」|eat"}, "08:00-09:00 loc_well eat;"},
      {{"08:00|09:00|the inn|eat"}, "08:00-09:00 loc_inn eat;"},
      {{"08:00|09:00|Old Otter Inn (food)|social"}, "08:00-09:00 loc_inn social;"},
      {{"08:00|09:00|Old Mill|dormir"},
       R"(The kind "dormir" is not one of these English words: work, eat, social, leisure, rest, sleep.)"},
      {{"12:00|1:00 am|Old Mill|eat"}, "The activity 12:00-01:00 ends before it starts; use the 24-hour clock."},
      {{"12:00|1:00|Old Mill|eat", "01:00|05:00|Old Mill|work", "7:00|10:00|码头|social", "10:00|6:00|home|sleep"},
       "12:00-13:00 loc_mill eat;13:00-17:00 loc_mill work;19:00-22:00 loc_well social;22:00-24:00 loc_hut sleep;"},
      {{"16:00|20:00|Old Mill|work", "11:00|13:00|码头|eat"}, "11:00-13:00 loc_well eat;16:00-20:00 loc_mill work;"},
      {{"05:00|07:00|码头|sleep"}, "05:00-07:00 loc_hut sleep;"},
      {{"22:00|00:00|home|sleep"}, "22:00-24:00 loc_hut sleep;"},
      {{"13:00|14:00|Old Mill|sleep", "22:00|24:00|Old Mill|sleep"},
       "13:00-14:00 loc_mill sleep;22:00-24:00 loc_hut sleep;"},
      {{"22:00|23:59|Reed Hut|sleep"}, "22:00-24:00 loc_hut sleep;"},
      {{"22:00|06:00|Reed Hut|sleep", "08:00|09:00|Old Mill|work"},
       "08:00-09:00 loc_mill work;22:00-24:00 loc_hut sleep;"},
      {{"00:00|08:00|Reed Hut|sleep", "21:00|01:00|码头|social", "01:00|08:00|Reed Hut|sleep"},
       "00:00-08:00 loc_hut sleep;21:00-24:00 loc_well social;"},
      {{"08:00|09:00|Old Mill|work", "08:00|09:00|Old Mill|work", "09:00|09:00|Old Mill|work"},
       "08:00-09:00 loc_mill work;"},
      {{"08:00|09:00|月球基地|work"}, R"(The place "月球基地" is not in the list; copy a name exactly.)"},
      {{"08:00|09:00|Old|work"}, R"(The place "Old" is not in the list; copy a name exactly.)"},
      {{"08:00|09:00||work"}, R"(The place "" is not in the list; copy a name exactly.)"},
      {{"08:00|25:70|Old Mill|work"}, R"(The end "25:70" is not a time from 00:00 to 24:00.)"},
      {{"10:00|09:00|Old Mill|work"}, "The activity 10:00-09:00 ends before it starts; use the 24-hour clock."},
      {{"08:00|12:00|Old Mill|work", "11:00|13:00|码头|eat"}, "The activities 08:00-12:00 and 11:00-13:00 overlap."},
      {{"08:00|08:00|Old Mill|work"}, "It has no activity between 00:00 and 24:00."},
      {{}, R"(It has no "activities" list with entries.)"},
  };
  const PlanBrief brief = brief_for(hamlet({{"Stone Well", "码头"}, {"Otter Inn", "Old Otter Inn"}}));
  for (const auto& c : cases) EXPECT_EQ(read_rows(brief, c.rows), c.expected);
}

TEST(ReadPlan, LeavesOutThePast) {
  PlanBrief brief = brief_for(hamlet());
  brief.from_minute = 13 * 60;
  EXPECT_EQ(read_rows(brief, {"08:00|12:00|Old Mill|work"}), "");
  brief.from_minute = 5 * 60;
  EXPECT_EQ(read_rows(brief, {"00:00|07:00|Stone Well|sleep"}), "05:00-07:00 loc_hut sleep;");
  brief.from_minute = 13 * 60;
  brief.revision = true;
  EXPECT_EQ(read_rows(brief, {"08:00|12:00|Old Mill|work"}), "It has no activity between 13:00 and 24:00.");
  EXPECT_EQ(read_rows(brief, {"08:00|12:00|Nowhere|work", "12:00|15:00|Old Mill|work"}), "13:00-15:00 loc_mill work;");
}

TEST(ReadPlan, ShortensTitlesAndTakesOtherShapes) {
  const PlanBrief brief = brief_for(hamlet(), "npc_cy");
  std::string title;
  for (int i = 0; i < 200; ++i) title += "鲸";
  const auto draft = read_plan(
      brief,
      Json::parse(R"([{"Start":"08:00","end":"09:00","location":"Moon","type":"work","title":")" + title + "\"}]")
          .value());
  ASSERT_TRUE(draft) << draft.error();
  EXPECT_EQ(draft->goal, brief.today.goal.view());
  EXPECT_EQ(draft->entries.at(0).location_id, "loc_gate");
  EXPECT_EQ(draft->entries.at(0).title, first_characters(title, kMaxTitleCharacters));
  for (const char* nonsense :
       {"{}", "[1, null, []]", R"({"activities": "none"})", R"({"activities": [{"start": 8}]})"}) {
    EXPECT_FALSE(read_plan(brief, Json::parse(nonsense).value())) << nonsense;
  }
}

TEST(ReadPlan, HoldsADayToTheHabitsThatTheModelReadOutOfTheCharacter) {
  const auto town =
      hamlet({{"\"Cheerful.\", \"home\": \"loc_inn\"", "\"Keeps the Otter Inn.\", \"home\": \"loc_hut\""}});
  const auto day = [&](std::string_view npc_id, std::string_view habits) {
    const PlanBrief brief = brief_for(town, npc_id);
    const std::string reply = fmt::format(R"({{"habits":{{{}}},"goal":"G","activities":[
        {{"start":"09:00","end":"12:00","locationName":"Old Mill","kind":"work","title":"T"}},
        {{"start":"12:00","end":"13:00","locationName":"Stone Well","kind":"eat","title":"T"}},
        {{"start":"13:00","end":"18:00","locationName":"Stone Well","kind":"leisure","title":"T"}},
        {{"start":"18:00","end":"24:00","locationName":"Reed Hut","kind":"sleep","title":"T"}}]}})",
                                          habits);
    const PlanDraft draft = read_plan(brief, Json::parse(reply).value()).value();
    return outline(*town, lawful_day(*town, town->npc(brief.npc), kThursday, draft));
  };
  const std::string_view habits =
      R"("wakesAt":"06:00","goesToBedAt":"23:00","workplace":"Otter Inn","workStart":"09:00","workEnd":"17:00")";
  EXPECT_EQ(day("npc_di", habits),
            "00:00 loc_hut sleep, 06:00 loc_hut rest, 09:00 loc_inn work, 12:00 loc_well eat, 13:00 loc_inn work, "
            "17:00 loc_well leisure, 18:00 loc_hut rest, 23:00 loc_hut sleep");
  EXPECT_THAT(day("npc_di", R"("workplace":"none")"), HasSubstr("09:00 loc_hut work"));
  // The author has said where Ada works.
  EXPECT_THAT(day("npc_ada", habits), HasSubstr("09:00 loc_mill work"));
  const Json schema = Json::parse(plan_schema(brief_for(town, "npc_di"))).value();
  EXPECT_THAT(schema["properties"]["habits"]["properties"]["workplace"].dump(),
              testing::AllOf(HasSubstr("Otter Inn"), Not(HasSubstr("Old Mill"))));
}

}  // namespace
}  // namespace world_npc::planner
