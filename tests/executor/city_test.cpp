#include <set>

#include <fmt/format.h>

#include "base/random.h"
#include "executor/core/timers.h"
#include "tests/executor/rig.h"

namespace world_npc::executor {
namespace {

const Options kCity{.has_model = true, .largest_town = 0};

std::vector<std::string> everyone(const Rig& rig) {
  std::vector<std::string> lines;
  for (const Npc& npc : rig.world->town()->npcs) {
    const View view = rig.view(npc.id);
    if (view.present) {
      lines.push_back(fmt::format("{} {} at {},{} until {}: {}", npc.id, rig.doing(npc.id), view.at.x, view.at.y,
                                  view.action.ends_at, rig.day(npc.id)));
    }
  }
  return lines;
}

TEST(City, ASkipAndAPauseEndAsTheyDoInATown) {
  Rig city("08:00:30", kCity, hamlet(kGameClock));
  Rig town("08:00:30", {.has_model = true}, hamlet(kGameClock));
  const auto both = [&](const auto& command) {
    for (Rig* rig : {&city, &town}) {
      rig->events.clear();
      ASSERT_TRUE(rig->apply(command));
    }
    EXPECT_EQ(everyone(city), everyone(town));
    EXPECT_EQ(city.seen<Snapshot>().size(), town.seen<Snapshot>().size());
    EXPECT_EQ(city.seen<PlanChanged>().size(), town.seen<PlanChanged>().size());
    EXPECT_EQ(city.world->census().plans_queued, town.world->census().plans_queued);
  };
  both(SendOnErrand{"npc_ada", "loc_well", "Errand", ActivityKind::work, 5});
  for (const char* time : {"12:10", "18:00", "2026-03-09T03:00", "2026-03-09T09:00"}) {
    both(SkipTo{city.moment(time).reading});
    both(SetPaused{!city.world->pace().paused});
  }
}

TEST(City, ASkipKeepsTodaysRequestForAPlan) {
  Rig rig("08:00", kCity, hamlet(kGameClock));
  const auto ticket = rig.take_jobs().at("npc_ada").ticket;
  ASSERT_TRUE(rig.apply(SkipTo{rig.moment("12:00").reading}));
  EXPECT_TRUE(rig.take_jobs().empty());
  rig.apply(PlanAnswered{"npc_ada", ticket, {"", {{{0, 1440}, "loc_well"}}}});
  EXPECT_EQ(rig.view("npc_ada").plan->source, Source::model);
}

TEST(City, OneWhoIsSpokenToDuringASkipStaysAndThenWalksOn) {
  Rig rig("03:00", kCity, hamlet(kGameClock));
  rig.most_update_steps = 0;
  ASSERT_TRUE(rig.apply(SkipTo{rig.moment("09:00").reading}));
  ASSERT_TRUE(rig.world->is_updating());
  const Point at = rig.view("npc_ada").at;
  ASSERT_TRUE(rig.chat("u", "npc_ada"));
  rig.run_for(1);
  EXPECT_FALSE(rig.world->is_updating());
  EXPECT_EQ(rig.view("npc_ada").at, at);
  rig.apply(EndChat{"npc_ada", "u"});
  rig.run_for(kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
}

TEST(City, TimersFireInOrderHoweverFarApartAndHoweverOftenReplaced) {
  Random random{1};
  Timers timers(30'000);
  std::set<std::pair<WorldTime, NpcId>> expected;
  WorldTime now = 1'770'000'000'000;
  timers.note_time(now);
  for (int step = 0; step < 700'000; ++step) {
    const auto npc = id_at<NpcId>(random.below(300));
    expected.erase({timers.due(Alarm::action, npc), npc});
    const WorldTime at = now + static_cast<WorldTime>(random.below(std::uint64_t{1} << random.between(1, 30)));
    timers.set(Alarm::action, npc, expected.emplace(at, npc).first->first);
    // Time is held still in between, so that replaced ones pile up.
    while ((step < 50'000 || step > 650'000) && !expected.empty() && random.chance(0.49)) {
      ASSERT_EQ(timers.next_at(), now = expected.begin()->first);
      ASSERT_EQ(timers.pop().npc, expected.extract(expected.begin()).value().second);
    }
  }
}

TEST(Reload, NumbersAnewWhatItLeavesAloneWithOrWithoutGroundwork) {
  const auto edited =
      hamlet({{R"({"id": "npc_ada")", R"({"id": "npc_ed", "name": "Ed", "home": "loc_new"}, {"id": "npc_ada")"},
              {R"({"id": "n_hut_a")", R"({"id": "n_new", "x": 5, "y": 5}, {"id": "n_hut_a")"},
              {R"({"id": "loc_hut")", R"({"id": "loc_new", "name": "New", "tags": ["private"], "nodes": ["n_new"]},
                                         {"id": "loc_hut")"}});
  for (const bool has_groundwork : {false, true}) {
    Rig left("07:59");
    Rig reloaded("07:59");
    for (Rig* rig : {&left, &reloaded}) rig->run_to("08:01");
    const View before = reloaded.view("npc_ada");
    const LocationId first_place = before.plan->activities[0].location;
    if (has_groundwork) reloaded.world->offer(reloaded.world->groundwork_maker()(edited));
    ASSERT_TRUE(reloaded.apply(Reload{edited}));
    EXPECT_EQ(reloaded.view("npc_ada").version, before.version);
    EXPECT_EQ(before.plan->activities[0].location, first_place);  // Whoever holds the old plan still reads it so.
    for (Rig* rig : {&left, &reloaded}) rig->run_to("18:00");
    EXPECT_THAT(everyone(reloaded), testing::IsSupersetOf(everyone(left)));
  }
}

}  // namespace
}  // namespace world_npc::executor
