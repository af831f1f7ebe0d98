#include "planner/fallback.h"

#include <set>

#include <gmock/gmock.h>

#include "planner/rules.h"
#include "tests/support/towns.h"

namespace world_npc::planner {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Date kThursday{20'517};

const Npc& npc(const Town& town, std::string_view id) { return town.npc(*town.npc_ids.find(id)); }
LocationId place(const Town& town, std::string_view id) { return *town.location_ids.find(id); }

void expect_whole(const Day& day) {
  int minute = 0;
  for (const Activity& activity : day) {
    EXPECT_EQ(activity.time.start, minute);
    EXPECT_FALSE(activity.time.empty());
    EXPECT_FALSE(activity.title.empty());
    minute = activity.time.end;
  }
  EXPECT_EQ(minute, kMinutesPerDay);
}

TEST(Fallback, FollowsTheRoutineAndSpendsTheRestAtHome) {
  const auto town = hamlet();
  const auto day = [&](Date date) {
    return outline(*town, fallback_plan(*town, npc(*town, "npc_ada"), date, 1).activities);
  };
  EXPECT_THAT(day(kThursday), testing::MatchesRegex("00:00 loc_hut sleep, 0[67]:.. loc_hut rest, 08:00 loc_mill work, "
                                                    "12:00 loc_inn eat, 13:00 loc_mill work, 17:00 loc_well social, "
                                                    "19:00 loc_hut rest, 2[23]:.. loc_hut sleep"));
  EXPECT_THAT(day(kThursday + 2), testing::EndsWith("23:00 loc_well leisure"));
  EXPECT_THAT(day(kThursday + 3), testing::StartsWith("00:00 loc_well leisure, 01:00 loc_hut sleep"));
}

TEST(Fallback, AGeneratedDayIsWholeLawfulAndVaried) {
  const auto town = hamlet({{R"("home": "loc_inn", "present": false)", R"("home": "loc_hut")"},
                            {R"(["07:00", "22:00"])", R"(["12:15", "19:00"])"}});
  const Npc& di = npc(*town, "npc_di");
  std::set<std::string> days;
  for (int i = 0; i < 200; ++i) {
    const Plan plan = fallback_plan(*town, di, kThursday + i % 20, i / 20);
    SCOPED_TRACE(*days.insert(outline(*town, plan.activities)).first);
    expect_whole(plan.activities);
    EXPECT_EQ(plan, fallback_plan(*town, di, kThursday + i % 20, i / 20));
    EXPECT_EQ(activity_at(plan.activities, 3 * 60).kind, ActivityKind::sleep);
    EXPECT_EQ(activity_at(plan.activities, 3 * 60).location, di.home);
    EXPECT_GE(std::ranges::count(plan.activities, ActivityKind::eat, &Activity::kind), 3);
    for (const Activity& a : plan.activities) {
      EXPECT_TRUE(may_visit(*town, di, a.location) && town->location(a.location).hours.covers(a.time));
    }
  }
  EXPECT_GT(days.size(), 190U);
}

TEST(Fallback, AnNpcGoesOutEvenWhereNoPlaceHasATagButAStationaryOneNever) {
  const auto town = hamlet({{R"(["work"])", "[]"}, {R"(["social", "leisure"])", "[]"}, {R"(["food"])", "[]"}});
  const auto leaves_home = [&](const Npc& who) {
    const Day day = fallback_plan(*town, who, kThursday, 1).activities;
    expect_whole(day);
    return std::ranges::any_of(day, [&](const Activity& a) { return a.location != who.home; });
  };
  EXPECT_TRUE(leaves_home(npc(*town, "npc_di")));
  EXPECT_FALSE(leaves_home(npc(*town, "npc_cy")));
}

TEST(LawfulDay, SendsTheNpcHomeFromWhereItMayNotBe) {
  const auto town = hamlet();
  const auto day = [&](std::string_view who, Stretch time, const char* where) {
    const Day lawful = lawful_day(*town, npc(*town, who), kThursday, {"", {{time, where, ActivityKind::work}}});
    expect_whole(lawful);
    return outline(*town, lawful);
  };
  EXPECT_THAT(day("npc_ada", {1260, 1380}, "loc_inn"), HasSubstr("21:00 loc_inn work, 22:00 loc_hut sleep"));
  EXPECT_THAT(day("npc_ada", {600, 900}, "loc_mill"),
              HasSubstr("12:00 loc_inn eat, 13:00 loc_mill work, 15:00 loc_hut"));
  EXPECT_THAT(day("npc_ada", {600, 900}, "loc_gate"), Not(HasSubstr("loc_gate")));
  EXPECT_THAT(day("npc_ada", {600, 900}, "loc_moon"), Not(HasSubstr("work")));
  EXPECT_THAT(day("npc_bo", {600, 900}, "loc_inn"), Not(HasSubstr("loc_inn")));
  EXPECT_THAT(day("npc_cy", {600, 900}, "loc_well"), Not(HasSubstr("loc_well")));
}

TEST(Disrupt, AppliesTagsAndClosuresOnlyWhileTheyLast) {
  const auto town = hamlet();
  const auto day = [&](std::string_view who, const Disruptions& disruptions) {
    Day changed = fallback_plan(*town, npc(*town, who), kThursday, 1).activities;
    disrupt(changed, *town, npc(*town, who), kThursday, disruptions);
    expect_whole(changed);
    return outline(*town, changed);
  };
  EXPECT_THAT(day("npc_ada", {{{"rain", {0, 840}}}}), HasSubstr("08:00 loc_inn rest, 14:00 loc_mill work"));
  EXPECT_THAT(day("npc_ada", {{}, {{place(*town, "loc_inn")}}}), HasSubstr("12:00 loc_hut eat"));
  EXPECT_THAT(day("npc_bo", {{}, {{place(*town, "loc_hut")}}}), Not(HasSubstr("loc_hut")));
  EXPECT_EQ(day("npc_cy", {{}, {{place(*town, "loc_gate")}}}), day("npc_cy", {}));
}

}  // namespace
}  // namespace world_npc::planner
