#include <set>

#include "base/random.h"
#include "config/world_file.h"
#include "executor/scene_reports.h"
#include "tests/dream/high_street.h"
#include "tests/executor/rig.h"
#include "tests/support/scratch_folder.h"

namespace world_npc::executor {
namespace {

using dream::Changes;
using testing::Each;
using testing::IsEmpty;

constexpr WorldTime kHour = 60 * kMinute;
constexpr Point kHome{600, 700};

std::shared_ptr<const Town> street_town(const Changes& changes = {}) {
  const ScratchFolder folder;
  const auto loaded = config::load_world(folder.write("street.dream", dream::high_street(changes)).string());
  if (!loaded.town) throw std::invalid_argument(to_string(loaded.problems));
  return loaded.town;
}

std::string_view title_of(const Action& action) {
  return action.as<Walk>() != nullptr ? action.as<Walk>()->title : action.as<Perform>()->title.view();
}

class Street : public Rig {
 public:
  explicit Street(const Changes& changes = {}, Options options = {})
      : Rig("08:00", std::move(options), street_town(changes)) {}

  void stand(const std::string& user, Point at) { ASSERT_TRUE(apply(PlaceResident{user, "main", at})); }
  [[nodiscard]] View member(std::string_view id) const {
    return world->view(world->town()->member_ids.find(id).value());
  }
  [[nodiscard]] std::string doe() const { return std::string(title_of(member("doe").action)); }
  [[nodiscard]] std::vector<View> everyone() const { return std::get<Snapshot>(world->snapshot(MapId{}).what).npcs; }
  [[nodiscard]] std::size_t asleep() const {
    return static_cast<std::size_t>(
        std::ranges::count(everyone(), kNever, [](const View& v) { return v.action.ends_at; }));
  }

  // Those begun by members whose ids start so.
  [[nodiscard]] std::vector<Action> actions(std::string_view prefix = "") const {
    std::vector<Action> found;
    for (const Event& event : events) {
      const auto* start = std::get_if<ActionStarted>(&event.what);
      if (start != nullptr && event.town->id_of(start->npc).starts_with(prefix)) found.push_back(start->action);
    }
    return found;
  }

  [[nodiscard]] std::string story(std::string_view prefix = "") const {
    std::string text;
    for (const Action& action : actions(prefix)) {
      const Point end = action.position_at(action.ends_at);
      text += fmt::format("{} {} {} {} {}\n", title_of(action), action.started_at, action.ends_at, end.x, end.y);
    }
    return text;
  }
};

TEST(Crowds, ADayWithNoResidentCostsNothing) {
  Street street;
  EXPECT_EQ(street.everyone().size(), 9U);
  for (const View& view : street.everyone()) {
    EXPECT_EQ(view.plan->source, Source::ambient);
    EXPECT_EQ(title_of(view.action), "wait");
  }
  street.run_for(24 * kHour);
  EXPECT_THAT(street.actions(), IsEmpty());
  Street bare(Changes{{std::string(dream::kHighStreet.substr(dream::kHighStreet.find("furnish row"))), ""}});
  bare.run_for(24 * kHour);
  EXPECT_EQ(street.world->timers_fired(), bare.world->timers_fired());
}

TEST(Crowds, AFlockAddsNoAction) {
  Street plain;
  Street with_gulls(Changes{{"", std::string(dream::kGulls)}});
  for (Street* street : {&plain, &with_gulls}) {
    street->stand("u", {50, 50});
    street->run_for(kMinute);
  }
  EXPECT_NE(plain.story(), "");
  EXPECT_EQ(plain.story(), with_gulls.story());
}

TEST(Crowds, AnHourRepeatsAndKeepsToItsGround) {
  Street street;
  Street again;
  Street other_seed({}, {.seed = 2});
  for (Street* each : {&street, &again, &other_seed}) {
    each->stand("u", {50, 50});
    each->run_for(kHour);
  }
  EXPECT_EQ(street.story(), again.story());
  EXPECT_NE(street.story(), other_seed.story());
  int crossings = 0;
  for (const Action& action : street.actions("folk")) {
    const auto seconds = static_cast<double>(action.ends_at - action.started_at) / 1000;
    if (action.as<Walk>() == nullptr) {
      EXPECT_TRUE(title_of(action) == "wait" && seconds <= 1);
      continue;
    }
    EXPECT_EQ(title_of(action), "walk");
    EXPECT_NEAR(path_length(action.as<Walk>()->path) / seconds, 10, 1e-3);
    for (WorldTime time = action.started_at; time < action.ends_at; time += 200) {
      const Point at = action.position_at(time);
      if (at.y < 261 || at.y > 339) continue;
      ++crossings;
      ASSERT_NEAR(at.x, 600, 12);
    }
  }
  EXPECT_GT(crossings, 0);
  ASSERT_GT(street.actions("doe").size(), 200U);
  for (const Action& action : street.actions("doe")) {
    ASSERT_EQ(title_of(action), "roam");
    EXPECT_NEAR(action.ends_at - action.started_at, 12 * kSecond, 4 * kSecond);
    for (const Point at : action.as<Walk>()->path) EXPECT_LE(distance(at, kHome), 150 + 1e-3);
  }
}

TEST(Crowds, EachMemberDrawsFromItsOwnStream) {
  Street all;
  Street fewer(Changes{{"seed=2", "seed=2,side=right"}});
  for (Street* street : {&all, &fewer}) {
    street->stand("u", {50, 50});
    street->run_for(5 * kMinute);
  }
  for (const char* id : {"folk_0_3_r", "doe"}) EXPECT_EQ(all.story(id), fewer.story(id));
}

TEST(Crowds, NothingInterruptsARun) {
  Street street;
  street.stand("first", {600, 660});
  const Action run = street.member("doe").action;
  EXPECT_EQ(std::pair(title_of(run), run.ends_at - run.started_at),
            std::pair(std::string_view("flee"), WorldTime{2667}));
  street.run_for(kSecond);
  street.stand("second", {600, 760});
  street.run_for(1666);
  EXPECT_EQ(street.actions("doe").size(), 1U);
  street.run_for(1);
  EXPECT_LT(distance(street.member("doe").at, {600, 780}), 1e-3);
  EXPECT_EQ(street.actions("doe").size(), 2U);
  EXPECT_EQ(street.doe(), "flee");
}

TEST(Crowds, ARunCutShortEndsInAlert) {
  Street street(Changes{{"radius=150", "radius=50"}});
  street.stand("first", {600, 660});
  street.run_for(1667);
  EXPECT_LT(distance(street.member("doe").at, {600, 750}), 1e-3);
  EXPECT_EQ(street.doe(), "alert");
  street.run_for(1999);
  EXPECT_EQ(street.doe(), "alert");
  street.run_for(1);
  EXPECT_EQ(street.doe(), "roam");
}

TEST(Crowds, ARoamerFleesTheNearestAndOfTwoTheSmallerId) {
  const auto ends_at = [](Point a, Point b) {
    Street street;
    street.stand("b", b);
    street.stand("a", a);
    EXPECT_TRUE(street.apply(StartOver{"main"}));
    return std::round(street.member("doe").action.as<Walk>()->path.back().x);
  };
  EXPECT_EQ(ends_at({570, 700}, {630, 700}), 690);
  EXPECT_EQ(ends_at({630, 700}, {570, 700}), 510);
  EXPECT_EQ(ends_at({570, 700}, {620, 700}), 500);
}

TEST(Crowds, AWalkIsCutAtTheMomentThatItNearsAResident) {
  Street street;
  street.stand("u", {600, 815});
  street.run_for(kHour);
  int startled = 0;
  for (const Action& action : street.actions("doe")) {
    if (title_of(action) != "flee") continue;
    ++startled;
    EXPECT_LT(distance(action.position_at(action.started_at), {600, 815}), 60);
  }
  EXPECT_GT(startled, 3);
  for (const Event& event : street.events) {
    const auto* end = std::get_if<ActionCompleted>(&event.what);
    if (end != nullptr && end->interrupted && event.at > street.events[0].at) {
      EXPECT_NEAR(distance(end->at, {600, 815}), 60, 0.01);
    }
  }
  // A timer for each action, and none for looking.
  EXPECT_LE(street.world->timers_fired(), street.actions().size());
}

TEST(Crowds, AResidentWhoStepsIntoItsWayStartlesItUnlessTheyLeave) {
  for (const bool leaves : {false, true}) {
    Street street({{"alert=60", "alert=20"}, {"speed=4", "speed=16"}});
    street.apply(WatchMap{"main"});
    const Action walk = street.member("doe").action;
    street.stand("u", walk.position_at(walk.started_at + 3 * kSecond));
    EXPECT_EQ(street.doe(), "roam");
    if (leaves) street.apply(RemoveResident{"u"});
    street.run_for(2 * kSecond);
    EXPECT_EQ(street.doe(), leaves ? "roam" : "flee");
  }
}

TEST(Crowds, AMobCausesAtMostThreeActionsForEachRecovery) {
  Street street;
  Random random{5};
  for (int step = 0; step < 3000; ++step) {
    const Point near = street.member("doe").at + Point{random.unit() - 0.5, random.unit() - 0.5} * 150;
    street.stand(fmt::format("u{}", step % 3), near);
    street.run_for(100);
    ASSERT_LE(distance(street.member("doe").at, kHome), 150 + 1e-3);
  }
  EXPECT_GT(street.actions("doe").size(), 50U);
  EXPECT_LE(street.actions("doe").size(), 3 * 150U);
}

TEST(Crowds, TheySleepWhenTheLastWatcherGoesAndWakeInPlace) {
  Street street;
  street.apply(WatchMap{"main"});
  street.apply(WatchMap{""});
  street.stand("u", {50, 50});
  const auto asleep_after = [&](const auto& command) {
    street.apply(command);
    street.run_for(kMinute);
    return street.asleep();
  };
  EXPECT_EQ(asleep_after(RemoveResident{"u"}), 0U);
  EXPECT_EQ(asleep_after(WatchMap{"main", false}), 0U);
  EXPECT_EQ(asleep_after(WatchMap{"", false}), 9U);
  const Point slept_at = street.member("doe").at;
  EXPECT_NE(slept_at, kHome);
  street.stand("u", {50, 50});
  EXPECT_EQ(std::pair(street.asleep(), street.member("doe").at), std::pair(std::size_t{0}, slept_at));
}

TEST(Crowds, MovingWritesNothing) {
  World world(Start{street_town()});
  Output output;
  world.take_output(output);
  world.apply(WatchMap{"main"});
  EXPECT_TRUE(world.advance(kHour, SIZE_MAX));
  world.take_output(output);
  EXPECT_GT(output.events.size(), 1000U);
  EXPECT_THAT(output.writes, IsEmpty());
}

TEST(Crowds, ARestartAJumpALoadOrAStartOverPutsThemBack) {
  Street street;
  street.apply(WatchMap{"main"});
  const auto puts_back = [&](const auto& act, std::size_t asleep) {
    street.run_for(kMinute);
    EXPECT_NE(street.member("doe").at, kHome);
    act();
    EXPECT_EQ(std::pair(street.member("doe").at, street.asleep()), std::pair(kHome, asleep));
  };
  puts_back([&] { EXPECT_TRUE(street.apply(StartOver{"main"})); }, 0);
  puts_back([&] { street.apply(Jump{street.moment("12:00")}); }, 0);
  puts_back(
      [&] {
        const Record checkpoint = street.apply(TakeCheckpoint{});
        street.apply(LoadSave{street.world->town(), {checkpoint, *street.world->record(kind::kClock, kWorldKey)}});
      },
      0);
  puts_back([&] { street.restart(); }, 9);
}

TEST(Crowds, AReloadDisturbsOnlyThoseThatItChanges) {
  Street street;
  Street undisturbed;
  for (Street* each : {&street, &undisturbed}) {
    each->stand("u", {600, 815});
    each->run_for(kMinute);
  }
  street.events.clear();
  undisturbed.events.clear();
  ASSERT_TRUE(street.apply(Reload{street_town()}));
  EXPECT_THAT(street.events, IsEmpty());
  for (Street* each : {&street, &undisturbed}) each->run_for(10 * kMinute);
  EXPECT_EQ(street.story(), undisturbed.story());

  const auto changed_by = [&](const Changes& changes) {
    street.events.clear();
    EXPECT_TRUE(street.apply(Reload{street_town(changes)}));
    return std::array{street.seen<Left>().size(), street.seen<Entered>().size(), street.seen<SceneChanged>().size()};
  };
  using Counts = std::array<std::size_t, 3>;
  EXPECT_EQ(changed_by({{"alert=60", "alert=61"}}), (Counts{1, 1, 0}));
  EXPECT_EQ(street.member("doe").at, kHome);
  EXPECT_EQ(changed_by({{"alert=60", "alert=61"}, {"", std::string(dream::kGulls)}}), (Counts{0, 0, 1}));
  EXPECT_EQ(changed_by({{"alert=60", "alert=61"}, {"at=[600,300]", "at=[300,300]"}}), (Counts{8, 8, 1}));
  EXPECT_EQ(changed_by({{"sidewalk=24", "sidewalk=18"}, {"alert=60", "alert=61"}}), (Counts{8, 0, 1}));
  street.run_for(kMinute);
}

TEST(Crowds, AMemberCanOnlyBeLookedAt) {
  Street street;
  street.stand("u", kHome);
  const std::vector<Refusal> refusals{
      street.apply(Press{"doe", "u"}).error(),         street.apply(BeginChat{"doe", "u"}).error(),
      street.apply(SendOnErrand{"doe"}).error(),       street.apply(SetNpcPresence{"doe", false}).error(),
      street.apply(HoldNpc{"doe", "u", 1000}).error(), street.apply(Choose{"doe", "u"}).error()};
  EXPECT_THAT(refusals, Each(testing::Field(&Refusal::code, refused::kConflict)));
  EXPECT_EQ(street.world->town()->npc_count(), 0U);
}

TEST(Crowds, AFurnishedPropBreaksAsAnyOther) {
  Street street(
      {{"heading_deg=0", "heading_deg=0,damage_pool=true"},
       {"height=20); use", "height=20); impact(mode=break(speed=50,scatter=1,lift=1,spin=1,lifetime=2)); use"}});
  EXPECT_EQ(street.apply(Drive{"main", {170, 225}, {200, 225}, {200, 0}})->hits.size(), 1U);
  street.restart();
  const SceneView view = street.world->scene(MapId{});
  ASSERT_EQ(view.damage.size(), 1U);
  EXPECT_EQ(view.scene->placements[view.scene->colliders[view.damage[0].collider].placement].id, "row_0_0_l");
}

TEST(Crowds, TwoMapsShareASceneAndOnlyTheWatchedOneMoves) {
  const auto town = hamlet_with({{"street.dream", dream::high_street({{"place doe", "place npc_ada"}})}},
                                {{R"("id": "map_green",)", R"("id": "map_green", "scene": "street.dream",)"},
                                 {R"("id": "map_inn",)", R"("id": "map_inn", "scene": "street.dream",)"}});
  Rig rig("08:00", {}, town);
  ASSERT_TRUE(rig.apply(PlaceResident{"u", "map_inn", {}}));
  rig.run_for(kMinute);
  std::set<std::string> moved;
  for (const ActionStarted& start : rig.seen<ActionStarted>()) {
    if (is_member(start.npc)) moved.insert(town->id_of(start.npc));
  }
  EXPECT_EQ(moved.size(), 9U);
  EXPECT_THAT(moved, Each(testing::StartsWith("map_inn.")));
  EXPECT_TRUE(town->member_ids.find("folk_0_0_l") && town->member_ids.find("map_green.npc_ada"));
}

}  // namespace
}  // namespace world_npc::executor
