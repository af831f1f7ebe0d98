#include <gmock/gmock.h>

#include "planner/day_edit.h"
#include "planner/fallback.h"
#include "tests/support/towns.h"

namespace world_npc::planner {
namespace {

using testing::HasSubstr;

constexpr Date kThursday{20517};

// Over four weeks, on their waking hours away from home.
int minutes_together(const Town& town, std::string_view id, std::string_view other_id, const Company& company) {
  const Npc& npc = town.npc(town.npc_ids.find(id).value());
  int minutes = 0;
  for (int day = 0; day < 28; ++day) {
    const Plan theirs = fallback_plan(town, town.npc(town.npc_ids.find(other_id).value()), kThursday + day, 1);
    for (const Activity& mine : fallback_plan(town, npc, kThursday + day, 1, company).activities) {
      for (const Activity& at : theirs.activities) {
        const Stretch shared = overlap(mine.time, at.time);
        if (mine.location == at.location && mine.location != npc.home && mine.kind != ActivityKind::work &&
            !shared.empty())
          minutes += shared.end - shared.start;
      }
    }
  }
  return minutes;
}

TEST(Company, FriendsSeekEachOtherOutAndEnemiesKeepApart) {
  const auto town = harbor();
  const NpcId marta = town->npc_ids.find("marta").value();
  const int by_chance = minutes_together(*town, "duarte", "marta", {});
  EXPECT_GT(by_chance, 0);
  EXPECT_GT(minutes_together(*town, "duarte", "marta", {.friends = {marta}}), by_chance * 5 / 4);
  EXPECT_LT(minutes_together(*town, "duarte", "marta", {.enemies = {marta}}), by_chance / 5);
}

TEST(Company, LeavesAnAuthorsRoutineAlone) {
  const auto town = harbor();
  const Npc& ines = town->npc(town->npc_ids.find("ines").value());
  const Company company{{town->npc_ids.find("finn").value()}, {town->npc_ids.find("marta").value()}};
  for (int day = 0; day < 14; ++day) {
    const Day busy = fallback_plan(*town, ines, kThursday + day, 1, company).activities;
    for (const Activity& usual : fallback_plan(*town, ines, kThursday + day, 1).activities)
      EXPECT_TRUE(is_a_gap(*town, ines, usual) || std::ranges::count(busy, usual) == 1);
  }
}

TEST(Company, NoOneWalksHomeForAQuarterOfAnHour) {
  const auto day_with = [](const char* end) {
    const auto town = hamlet({{R"("end": "12:00")", std::string(R"("end": ")") + end + "\""}});
    return outline(*town, fallback_plan(*town, town->npcs[0], kThursday, 1).activities);
  };
  EXPECT_THAT(day_with("11:45"), HasSubstr("11:45 loc_mill leisure, 12:00 loc_inn eat"));
  EXPECT_THAT(day_with("11:00"), HasSubstr("11:00 loc_hut rest, 12:00 loc_inn eat"));
}

TEST(Goals, NameOnlyWhatTheDayHolds) {
  const auto town =
      hamlet({{R"("maps")", R"("strings": {"goal.routine": ["{task} at {work}", "See {other}"]}, "maps")"}});
  EXPECT_THAT(fallback_plan(*town, town->npcs[0], kThursday, 1).goal.view(),
              testing::AnyOf("Milling at Old Mill", "Sacking flour at Old Mill"));
  EXPECT_EQ(fallback_plan(*town, town->npcs[1], kThursday, 1).goal.view(), "Taking it easy");
}

}  // namespace
}  // namespace world_npc::planner
