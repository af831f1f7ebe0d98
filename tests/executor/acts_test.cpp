#include "base/random.h"
#include "tests/executor/rig.h"

namespace world_npc::executor {
namespace {

using testing::ElementsAre;

const Edits kActs{{R"("name": "Ada",)", R"("name": "Ada", "acts": ["follow", "lead", "meet"],)"},
                  {R"("edges": [["n_door_in", "n_table_a"], ["n_table_a", "n_table_b"]]})",
                   R"("edges": [["n_door_in", "n_table_a"], ["n_table_a", "n_table_b"]]},
                      {"id": "map_cellar", "nodes": [{"id": "n_steps", "x": 0, "y": 0}, {"id": "n_vault", "x": 600, "y": 0}],
                       "edges": [["n_steps", "n_vault"]]})"},
                  {R"("seconds": 2})", R"("seconds": 2}, {"from": "n_table_b", "to": "n_steps"})"}};

std::shared_ptr<const Town> town_with(Edits more = {}) {
  more.insert(more.end(), kActs.begin(), kActs.end());
  return hamlet(more);
}

Answer<Event> act(Rig& rig, ActCall call, const std::string& user_id = "u") {
  EXPECT_TRUE(rig.chat(user_id, "npc_ada"));
  return rig.apply(Speak{"npc_ada", {.user_id = user_id, .text = "Yes."}, 0, std::move(call)});
}

// At Ada's own speed, with a report five times a second.
void stroll(Rig& rig, const std::string& map_id, Point from, Point to) {
  const int steps = static_cast<int>(distance(from, to) / 18) + 1;
  for (int step = 0; step <= steps; ++step) {
    ASSERT_TRUE(rig.apply(PlaceResident{"u", map_id, from + (to - from) * (static_cast<double>(step) / steps)}));
    rig.run_for(200);
  }
}

std::vector<Outcome> outcomes(const Rig& rig) {
  std::vector<Outcome> found;
  for (const PromiseEnded& ended : rig.seen<PromiseEnded>()) found.push_back(ended.outcome);
  return found;
}

// The rig fails the test on any jump.
TEST(Follow, GoesThroughTwoDoorsBehindAMovingResidentAndEndsWithinTheHour) {
  Rig rig("09:00", {}, town_with());
  ASSERT_TRUE(act(rig, {"follow"}));
  stroll(rig, "map_green", {1800, 20}, {900, 20});
  EXPECT_LT(distance(rig.view("npc_ada").at, {900, 20}), 200);
  stroll(rig, "map_green", {900, 20}, {900, -450});
  stroll(rig, "map_inn", {0, 0}, {90, 45});
  stroll(rig, "map_cellar", {0, 0}, {400, 30});
  rig.run_for(10 * kSecond);
  const View view = rig.view("npc_ada");
  EXPECT_EQ(rig.world->town()->graph.map(view.map).id, "map_cellar");
  EXPECT_EQ(view.at.y, 0);
  EXPECT_NEAR(view.at.x, 370, 35);
  EXPECT_EQ(rig.seen<Left>().size(), 2U);

  ASSERT_TRUE(rig.apply(Reload{town_with()}));
  EXPECT_EQ(rig.view("npc_ada").at, view.at);
  rig.run_to("09:59");
  EXPECT_NE(rig.view("npc_ada").action.errand, 0U);
  rig.run_to("10:02");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
}

TEST(Follow, KeepsToTheGraphWhereverTheResidentGoes) {
  Rig rig("09:00", {}, town_with());
  ASSERT_TRUE(act(rig, {"follow"}));
  const Graph& graph = rig.world->town()->graph;
  const auto is_on_a_lane = [&](Point from, Point to) {
    for (std::size_t node = 0; node < graph.node_count(); ++node) {
      for (const Lane& lane : graph.lanes(id_at<NodeId>(node))) {
        if (distance_to_segment((from + to) * 0.5, graph.node(id_at<NodeId>(node)).at, graph.node(lane.to).at) < 1e-6)
          return true;
      }
    }
    return false;
  };
  Random random{1};
  for (int move = 0; move < 400; ++move) {
    const Point at{random.unit() * 1900, random.unit() * 1400 - 450};
    ASSERT_TRUE(rig.apply(PlaceResident{"u", random.chance(0.9) ? "map_green" : "map_cellar", at}));
    rig.run_for(random.between(0, 12'000));
  }
  ASSERT_GT(rig.seen<ActionStarted>().size(), 300U);
  for (const ActionStarted& started : rig.seen<ActionStarted>()) {
    const Walk* walk = started.action.as<Walk>();
    for (std::size_t leg = 1; walk != nullptr && leg < walk->path.size(); ++leg)
      EXPECT_TRUE(is_on_a_lane(walk->path[leg - 1], walk->path[leg]));
  }
}

TEST(Follow, EndsOnStopAtAFixedEntryAndWhenLeftAlone) {
  const std::function<void(Rig&)> endings[] = {[](Rig& rig) { EXPECT_TRUE(act(rig, {"stop"})); },
                                               [](Rig& rig) { rig.run_to("12:00"); },
                                               [](Rig& rig) {
                                                 rig.apply(RemoveResident{"u"});
                                                 rig.run_for(3 * kMinute);
                                               },
                                               [](Rig& rig) { rig.apply(EraseResident{"u"}); }};
  for (const auto& end : endings) {
    Rig rig("11:40", {}, town_with());
    EXPECT_FALSE(act(rig, {"stop"}));
    ASSERT_TRUE(act(rig, {"follow"}));
    EXPECT_FALSE(act(rig, {"follow"}, "another"));
    rig.apply(RemoveResident{"another"});
    rig.apply(EndChat{"npc_ada", "u"});
    end(rig);
    EXPECT_EQ(rig.view("npc_ada").action.errand, 0U);
  }
  Rig at_lunch("12:10", {}, town_with());
  EXPECT_FALSE(act(at_lunch, {"follow"}));
}

TEST(Lead, WaitsForOneWhoDropsBehindButNotForOneWhoRunsAhead) {
  Rig rig("09:00", {}, town_with());
  ASSERT_TRUE(act(rig, {"lead", "loc_inn"}));
  rig.run_for(30 * kSecond);
  const Point waits_at = rig.view("npc_ada").at;
  EXPECT_NEAR(waits_at.x, 1625, 60);
  stroll(rig, "map_green", {1800, 0}, {1200, 0});
  EXPECT_LT(rig.view("npc_ada").at.x, 1300);
  ASSERT_TRUE(rig.apply(PlaceResident{"u", "map_inn", {90, 0}}));
  rig.run_for(30 * kSecond);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_inn");
  rig.run_to("09:20");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
}

TEST(Lead, WaitsOnThroughAReloadAndDoesNotArriveAloneAfterARestart) {
  Rig rig("09:00", {}, town_with(kGameClock));
  ASSERT_TRUE(act(rig, {"lead", "loc_inn"}));
  rig.run_for(60 * kSecond);
  const Point waits_at = rig.view("npc_ada").at;
  ASSERT_TRUE(rig.apply(Reload{town_with(kGameClock)}));
  EXPECT_EQ(rig.view("npc_ada").at, waits_at);
  ASSERT_TRUE(rig.apply(PlaceResident{"u", "map_green", waits_at}));
  rig.run_for(kSecond);
  EXPECT_EQ(rig.doing("npc_ada"), "walk");
  rig.restart();
  rig.run_for(20 * kSecond);
  EXPECT_GT(rig.view("npc_ada").at.x, 1700);
}

TEST(Meet, IsRefusedUnderAFixedEntryThatANoticeSwitchesOnOrTooSoonAfterAnErrand) {
  Rig wet("09:00", {}, town_with({{R"("when": "rain")", R"("when": "rain", "fixed": true)"}}));
  ASSERT_TRUE(wet.apply(PostNotice{{.text = "Rain", .tags = {"rain"}}}));
  wet.run_for(kMinute);
  EXPECT_FALSE(act(wet, {"meet", "loc_well", 15 * 60}));
  EXPECT_FALSE(act(wet, {"follow"}));

  Rig busy("09:00", {}, town_with(kGameClock));
  ASSERT_TRUE(busy.apply(SendOnErrand{"npc_ada", "loc_hut", "Go", ActivityKind::work, 60}));
  busy.run_to("09:30");
  EXPECT_FALSE(act(busy, {"meet", "loc_mill", 10 * 60 + 30}));
  EXPECT_TRUE(act(busy, {"meet", "loc_mill", 11 * 60}));
}

TEST(Meet, IsKeptIfAnErrandHasTheNpcThereAnyway) {
  Rig rig("09:00", {}, town_with());
  ASSERT_TRUE(act(rig, {"meet", "loc_well", 10 * 60}));
  ASSERT_TRUE(rig.apply(SendOnErrand{"npc_ada", "loc_well", "Stay"}));
  ASSERT_TRUE(rig.apply(PlaceResident{"u", "map_green", {920, 900}}));
  rig.run_to("10:01");
  EXPECT_THAT(outcomes(rig), ElementsAre(Outcome::kept));
}

TEST(Meet, IsOnTimeOnAFastClockThoughItIsTalkedToOnTheWay) {
  Rig rig("09:00", {}, town_with(kGameClock));
  ASSERT_TRUE(act(rig, {"meet", "loc_hut", 15 * 60}));
  rig.apply(RemoveResident{"u"});
  ASSERT_TRUE(rig.apply(SetPaused{true}));
  rig.run_for(kMinute);
  ASSERT_TRUE(rig.apply(SetPaused{false}));
  rig.run_to("14:20");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
  rig.run_to("14:45");
  EXPECT_TRUE(rig.chat("another", "npc_ada"));
  rig.run_to("15:00");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_hut");
  rig.run_to("15:29");
  EXPECT_THAT(outcomes(rig), ElementsAre());
  rig.run_to("15:31");
  EXPECT_THAT(outcomes(rig), ElementsAre(Outcome::missed));
}

TEST(Meet, IsRefusedIfItCannotBeThereInTime) {
  Rig rig("09:00", {}, town_with(kGameClock));
  EXPECT_EQ(act(rig, {"meet", "loc_hut", 9 * 60 + 5}).error().message, "you cannot get there in time");
  EXPECT_TRUE(rig.seen<Spoke>().empty());
}

TEST(Meet, IsBrokenByTheGameAndMissedInASkip) {
  const std::pair<std::function<void(Rig&)>, Outcome> cases[] = {
      {[](Rig& rig) { EXPECT_TRUE(rig.apply(SendOnErrand{"npc_ada", "loc_mill", "Stay"})); }, Outcome::broken},
      {[](Rig& rig) { EXPECT_TRUE(rig.apply(SetNpcPresence{"npc_ada", false})); }, Outcome::broken},
      {[](Rig& rig) { EXPECT_TRUE(rig.apply(Reload{town_with({{"npc_ada", "npc_eve"}})})); }, Outcome::broken},
      {[](Rig& rig) { rig.apply(Jump{rig.moment("2026-03-01T09:00")}); }, Outcome::broken},
      {[](Rig& rig) { rig.apply(Jump{rig.moment("19:00")}); }, Outcome::missed}};
  for (const auto& [upset, outcome] : cases) {
    Rig rig("09:00", {}, town_with());
    ASSERT_TRUE(act(rig, {"meet", "loc_hut", 15 * 60}));
    upset(rig);
    rig.run_to("20:00");
    EXPECT_THAT(outcomes(rig), ElementsAre(outcome));
  }
}

}  // namespace
}  // namespace world_npc::executor
