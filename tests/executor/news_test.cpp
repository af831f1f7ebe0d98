#include <fmt/format.h>

#include "tests/executor/rig.h"

namespace world_npc::executor {
namespace {

// Those who ask for a revision, once every first plan has been settled.
std::vector<std::string> revisers(const Notice& notice, std::string_view time, std::uint64_t small_audience) {
  std::string people;
  for (const char* name : {"Ines Marques", "The Hermit", "Guard 1", "Guard 2", "Guard 3", "Guard 4", "李明"}) {
    people += fmt::format(R"({{"id": "npc_{}", "name": "{}", "home": "loc_gate", "stationary": true}},)",
                          std::ranges::count(people, '{'), name);
  }
  Rig rig(time, {.has_model = true, .small_audience = small_audience},
          hamlet({{R"({"id": "npc_ada")", people + R"({"id": "npc_ada")"}}));
  for (const auto& [id, job] : rig.take_jobs()) rig.apply(PlanFailed{id, job.ticket, "bad_reply"});
  EXPECT_TRUE(rig.apply(PostNotice{notice}));
  EXPECT_EQ(rig.world->census().first_plans_wanted, 0U);
  std::vector<std::string> names;
  for (const auto& [id, job] : rig.take_jobs()) names.push_back(job.brief.town->npc(job.brief.npc).name);
  return names;
}

TEST(News, ConcernsThoseWhoseRoutineDayOrNameItTouches) {
  const struct {
    const char* why;
    Notice notice;
    std::vector<std::string> names;
    const char* time = "09:00";
  } cases[] = {
      {"it singles no one out", {.text = "Taxes will rise."}, {}},
      {"a tag in a routine", {.text = "Wet.", .tags = {"rain"}}, {"Ada"}},
      {"a tag in none", {.text = "Dry.", .tags = {"sun"}}, {}},
      {"a closure", {.text = "Shut.", .closes = {"loc_mill"}}, {"Ada"}},
      {"a closure of a place already left", {.text = "Shut.", .closes = {"loc_mill"}}, {}, "17:30"},
      {"a place's name", {.text = "Rats in the old mill!"}, {"Ada"}},
      {"a part of a word", {.text = "Adam is bored."}, {}},
      {"a possessive", {.text = "Ada's cat is lost."}, {"Ada"}},
      {"a first name", {.text = "Inês has won."}, {"Ines Marques"}},
      {"a name without its article", {.text = "Beware of our hermit."}, {"The Hermit"}},
      {"a whole name, whose first word many share", {.text = "Guard 3 is ill."}, {"Guard 3"}},
      {"a name without spaces", {.text = "今天李明很高兴"}, {"李明"}},
      {"someone who does not hear it", {.text = "Bo and Ada owe money.", .map_id = "map_inn"}, {"Ada"}},
  };
  for (const auto& c : cases) EXPECT_EQ(revisers(c.notice, c.time, 0), c.names) << c.why;
}

TEST(News, ConcernsEveryoneWhenFewHearIt) {
  EXPECT_EQ(revisers({.text = "A fair."}, "09:00", 9).size(), 9U);
  EXPECT_EQ(revisers({.text = "A fair."}, "09:00", 8).size(), 0U);
  EXPECT_THAT(revisers({.text = "A fair.", .map_id = "map_inn"}, "09:00", 8), testing::ElementsAre("Ada"));
}

}  // namespace
}  // namespace world_npc::executor
