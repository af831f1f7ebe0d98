#include "config/world_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "config/world_source.h"
#include "planner/fallback.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/towns.h"

namespace world_npc::config {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(WorldFile, TheFormatOneFixtureAndTheBundledTownsAreSound) {
  std::vector<std::string_view> names = WorldSource::bundled_names();
  names.emplace_back("tests/fixtures/world-format-1");
  for (const std::string_view name : names) EXPECT_EQ(to_string(load_world(name).problems), "") << name;
  EXPECT_EQ(hamlet()->npcs[0].meta.view(), R"({"sprite":"ada.png"})");
}

TEST(WorldFile, NamesTheLineAndCauseOfEachMistake) {
  const struct {
    std::string from, to;
    int line;
    const char *code, *says;
  } cases[] = {
      {R"("format": 1)", R"("format": 2)", 3, "newer_format", "newer world-npc"},
      {R"("id": "hamlet")", R"("id": "../x")", 3, "bad_id", "slash"},
      {"Europe/Lisbon", "Europe/Lisbn", 3, "unknown_zone", "Europe/Lisbon"},
      {R"("speech")", R"("speach")", 4, "unknown_key", R"(did you mean "speech")"},
      {"{other}", "{othre}", 7, "unknown_value", R"(did you mean "other")"},
      {R"("x": 0, "y": 50})", R"("x": 0, "y": 50}, {"id": "n_door_in", "x": 0, "y": 9})", 23, "repeated_id",
       "n_door_in"},
      {R"(["n_well_b", "n_mill_b"])", R"(["n_well_b", "n_mil_b"])", 19, "unknown_id", R"(did you mean "n_mill_b")"},
      {R"(["n_well_b", "n_mill_b"])", R"(["n_well_b", "n_table_a"])", 19, "wrong_map", "portal"},
      {"[300, 100]", "[300, 11]", 17, "collision", "12 pixels clear"},
      {"[300, 100], [600, 100], [600, 400]", "[880, 1001], [920, 1001], [900, 1100]", 13, "collision", "standing spot"},
      {R"("name": "Old Mill")", R"("name": "Reed Hut")", 29, "repeated_id", "Reed Hut"},
      {R"(["07:00", "22:00"])", R"(["07:00", "25:00"])", 32, "bad_time", "25:00"},
      {R"("end": "12:00")", R"("end": "12:01")", 40, "overlap", "08:00 to 12:01"},
      {R"("start": "23:00", "end": "01:00")", R"("start": "23:00", "end": "08:30")", 43, "overlap", "08:00 to 12:00"},
      {R"("kind": "eat")", R"("kind": "eet")", 40, "unknown_word", R"(did you mean "eat")"},
      {R"({"from": "n_door_out", "to": "n_door_in", "seconds": 2})", "", 40, "unreachable", "edges or portals"},
      {R"("maps": ["map_green"])", R"("maps": ["map_green"], "work": "loc_inn")", 47, "unreachable",
       R"(add "map_inn")"},
      {R"("spot": "n_gate")", R"("spot": "n_cross")", 50, "bad_spot", "loc_gate"},
      {R"("spot": "n_gate")", R"("work": "loc_mill")", 50, "unreachable", "stationary"},
      {R"("speed": 45)", R"("speed": 0)", 46, "out_of_range", "speed"},
      {R"("name": "Bo",)", R"("name": "Bo")", 46, "syntax", "missing comma"},
  };
  for (const auto& c : cases) {
    const LoadedWorld loaded = parse_world(hamlet_text({{c.from, c.to}}));
    SCOPED_TRACE(to_string(loaded.problems));
    const auto found = std::ranges::find(loaded.problems, c.code, &Diagnostic::code);
    ASSERT_NE(found, loaded.problems.end()) << c.to;
    EXPECT_EQ(found->line, c.line);
    EXPECT_THAT(to_string(*found), HasSubstr(c.says));
    EXPECT_EQ(loaded.town == nullptr, found->severity == Severity::error);
  }
}

TEST(WorldFile, ReportsEveryProblemAtOnceAndEachOnlyOnce) {
  const LoadedWorld loaded = parse_world(hamlet_text({{R"("nodes": ["n_gate"])", R"("nodes": ["n_gaet"])"},
                                                      {"[300, 100]", "[300, 11]"},
                                                      {R"("end": "12:00")", R"("end": "12:30")"},
                                                      {R"("id": "npc_bo")", R"("id": "npc_ada")"}}));
  std::vector<std::string> codes;
  codes.reserve(loaded.problems.size());
  for (const Diagnostic& problem : loaded.problems) codes.push_back(problem.code);
  EXPECT_THAT(codes, ElementsAre("collision", "unknown_id", "overlap", "repeated_id"));
}

TEST(WorldFile, AFileAsPeopleSaveItReadsLikeACleanOne) {
  std::string text = hamlet_text({{R"("start": "08:00")", R"("Start": " 8:00")"},
                                  {R"("kind": "work")", R"("kind": "Work")"},
                                  {R"("location": "loc_inn")", R"("location": "loc_inn ")"},
                                  {R"(["sat"])", R"(["Saturday",],)"},
                                  {R"("format": 1)", R"("format": 1.0)"},
                                  {R"(["food"])", R"(["Food"])"}});
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2) text.insert(at, "\r");
  const ScratchFolder folder;
  folder.write("world.json", "\xEF\xBB\xBF" + text);
  const LoadedWorld loaded = load_world(folder.path().string());
  ASSERT_EQ(to_string(loaded.problems), "");
  const auto clean = hamlet();
  for (int day = 0; day < 28; ++day) {
    EXPECT_EQ(planner::fallback_plan(*loaded.town, loaded.town->npcs[day % 4], Date{day}, 1),
              planner::fallback_plan(*clean, clean->npcs[day % 4], Date{day}, 1));
  }
}

TEST(WorldFile, SuggestsABundledTown) {
  EXPECT_THAT(load_world("harbour").problems.at(0).hint, HasSubstr("\"harbor\""));
}

TEST(Topics, AreFoundInAnyFormAndScript) {
  const struct {
    const char *language, *keyword, *message;
    bool is_found;
  } cases[] = {
      {"en", "bake", "Is anyone baking?", true},
      {"en", "fish", "Ask the fisherman", false},
      {"en", "fishing boat", "Two fishing boats!", true},
      {"en", "fishing boat", "Fishing from a boat", false},
      {"ja", "パン", "パンダを見た", false},
      {"ja", "パン", "パン屋はどこ？", true},
      {"ja", "釣り", "明日釣りに行こう", true},
      {"hi", "माल", "वह मिल गया", false},
      {"th", "ตลาด", "พรุ่งนี้ไปตลาดกันไหม", true},
      {"th", "ว่ายน้ำ", "ฉันชอบว่ายน้ำมาก", true},
      {"ko", "낚시", "낚시를 좋아해요", true},
      {"ru", "охота", "Идём на охоту", true},
      {"ar", "ميناء", "أين الميناء؟", true},
      {"tr", "liman", "Limana gidelim", true},
      {"fr", "auberge", "Où est l'auberge ?", true},
  };
  for (const auto& c : cases) {
    Topics topics{Language(c.language)};
    topics.add({"t", "t", {c.keyword}});
    EXPECT_EQ(topics.mentioned_in(c.message).size(), c.is_found ? 1 : 0) << c.message;
  }
  for (const auto& [language, name, message] : {std::array{"fr", "Le Moulin", "Je vais au moulin"},
                                                {"fr", "L'Auberge", "une auberge"},
                                                {"de", "Die Mühle", "Wo sind Mühlen?"}}) {
    const auto town =
        hamlet({{R"("topics")", R"("unused")"}, {"\"en\"", fmt::format("\"{}\"", language)}, {"Old Mill", name}});
    EXPECT_EQ(town->topics.mentioned_in(message).size(), 1) << message;
  }
}

TEST(Strings, AreBuiltInForFiveLanguagesAndAWorldMayReplaceThem) {
  for (const auto& [tag, asleep] : {std::pair{"en-GB", "Asleep"},
                                    {"es-MX", "Durmiendo"},
                                    {"ja", "睡眠中"},
                                    {"zh", "睡觉"},
                                    {"zh_TW", "睡覺"},
                                    {"zh-Hant", "睡覺"},
                                    {"zh-HK", "睡覺"}}) {
    const LoadedWorld loaded = parse_world(hamlet_text({{"\"en\"", fmt::format("\"{}\"", tag)}}));
    EXPECT_EQ(to_string(loaded.problems), "");
    EXPECT_EQ(planner::fallback_plan(*loaded.town, loaded.town->npcs[1], Date{3}, 1).activities[0].title.view(),
              asleep);
  }
  const auto in_french = [](std::string_view strings) {
    return parse_world(hamlet_text({{"\"en\"", fmt::format(R"("fr", "strings": {})", strings)}}));
  };
  const auto town = in_french(R"({"title.sleep": "Dort", "goal.routine": ["Travailler"]})").town;
  const Plan plan = planner::fallback_plan(*town, town->npcs[1], Date{3}, 1);
  EXPECT_EQ(std::pair(plan.activities[0].title.view(), plan.goal.view()),
            (std::pair<std::string_view, std::string_view>("Dort", "Travailler")));
  for (const auto& [strings, problem] : {std::pair{R"({"title.slep": "x"})", "did you mean \"title.sleep\""},
                                         {R"({"title.sleep": ["a", "b"]})", "title.sleep"},
                                         {R"({"line.known": []})", "is empty"},
                                         {R"({"line.known": "Salut, {playr}"})", "did you mean \"player\""},
                                         {R"({"smallTalk.eat": [["Seul"]]})", "two lines or more"},
                                         {"[]", "must be an object"}}) {
    EXPECT_THAT(to_string(in_french(strings).problems), HasSubstr(problem));
  }
}

TEST(Topics, AreFoundByWholeWordsAndByDefaultByPlaceNames) {
  const auto town = hamlet();
  EXPECT_EQ(town->topics.mentioned_in("Any FISHING, or bait?").size(), 1U);
  EXPECT_EQ(town->topics.mentioned_in("我想去钓鱼了").size(), 1U);
  EXPECT_EQ(town->topics.mentioned_in("How selfish.").size(), 0U);
  const auto plain = hamlet({{R"("topics")", R"("unused")"}});
  EXPECT_EQ(plain->topics[plain->topics.mentioned_in("Is the otter inn far from Reed Hut?").at(0)].label, "Otter Inn");
  EXPECT_EQ(plain->topics.all().size(), 3U);
}

}  // namespace
}  // namespace world_npc::config
