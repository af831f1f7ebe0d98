#include "dream/program.h"

#include <numbers>

#include <gmock/gmock.h>

#include "dream/sight.h"
#include "tests/dream/fixtures.h"

namespace world_npc::dream {
namespace {

using Outcome = Press::Outcome;
using std::numbers::pi;
using testing::ElementsAre;

constexpr Tick kSecond = kTicksPerSecond;

Pose pose_at(const Program& program, ProgramState state, Tick tick, const Surroundings& around) {
  program.advance(state, tick, around);
  return program.pose(state, around);
}

// The first placement of a source.
struct Npc {
  explicit Npc(std::string_view source) : scene(compiled(source)) {}

  Advance run(Tick ticks) { return program.advance(state, state.tick + ticks, {residents}); }
  Press press(const Presser& presser) { return program.press(state, presser, {residents}); }
  Pose pose() const { return program.pose(state, {residents}); }
  std::optional<Tick> wake() const { return program.next_wake(state, {residents}); }

  // Each as "<path> until <ms>".
  std::vector<std::string> legs(int count) {
    std::vector<std::string> told;
    for (; count > 0; --count) {
      const Leg leg = program.leg(state, {residents});
      std::string text;
      for (const Point point : leg.path) text += fmt::format("{:.4g},{:.4g} ", point.x, point.y);
      told.push_back(text + (leg.until ? fmt::format("until {}", ms_at(*leg.until)) : "for good"));
      program.advance(state, leg.until.value_or(0), {residents});
    }
    return told;
  }

  std::shared_ptr<const Scene> scene;
  Program program{*scene, scene->placements[0]};
  ProgramState state = program.start();
  std::vector<Point> residents;
};

std::string with_states(std::string_view states) {
  return edited(kQuay, "behavior=rounds", "behavior=other") + fmt::format("behavior other(start=a){{{}}}", states);
}

TEST(Tick, ConvertsToAndFromMilliseconds) {
  EXPECT_EQ(ms_at(1), 9);
  EXPECT_EQ(tick_at(8), 0);
  for (Tick tick = 0; tick < 10; ++tick) EXPECT_EQ(tick_at(ms_at(tick)), tick);
}

TEST(Program, AShuttleWaitsTravelsAndComesBack) {
  const Npc npc(kQuay);
  for (const auto& [seconds, x, heading] : {std::tuple{1, 100, 0.0}, {7, 150, 0}, {13, 200, pi}, {17, 170, pi}}) {
    const Pose pose = pose_at(npc.program, npc.state, seconds * kSecond, {});
    EXPECT_NEAR(pose.at.x, x, 1e-9) << seconds;
    EXPECT_NEAR(pose.heading, heading, 1e-9) << seconds;
  }
}

TEST(Program, AnOffsetTrailsAndAPhaseLeads) {
  for (const auto& [field, x] : {std::pair{"offset=20", 130}, {"phase_s=2", 170}}) {
    Npc npc(edited(kQuay, "role=npc", field));
    npc.run(7 * kSecond);
    EXPECT_NEAR(npc.pose().at.x, x, 1e-9) << field;
  }
}

TEST(Program, APressReachesExactlyAsFarAsItsRadius) {
  Npc npc(kQuay);
  EXPECT_EQ(npc.press({{100, 140.1}}).outcome, Outcome::ignored);
  EXPECT_EQ(npc.state, npc.program.start());
  const Press press = npc.press({{100, 140}});
  EXPECT_EQ(press.outcome, Outcome::answered);
  EXPECT_EQ(press.line, "Mind the ropes.");
  EXPECT_EQ(npc.state.state, "answering");
}

TEST(Program, AReplyFadesAfterEightSecondsAndThePatrolResumesFromTheSameSpot) {
  Npc npc(kQuay);
  npc.run(7 * kSecond);
  npc.press({{150, 120}});
  EXPECT_EQ(npc.wake(), npc.state.tick + 1200);
  npc.run(8 * kSecond);
  EXPECT_EQ(npc.program.speech(npc.state), "Mind the ropes.");
  npc.run(kSecond);
  EXPECT_EQ(npc.program.speech(npc.state), "");
  EXPECT_EQ(npc.run(kSecond - 1).fired, 0);
  EXPECT_NEAR(npc.pose().at.x, 150, 1e-9);
  EXPECT_EQ(npc.run(1).transitions.at(0).to->id, "walking");
  EXPECT_NEAR(npc.pose().at.x, 150 + 10.0 / 120, 1e-9);
}

TEST(Program, GuardsAreTriedInOrder) {
  const std::string source = with_states(R"(state a(action=idle){
    on friend(event=interact,to=a,radius=40,shared_meals=2); on hero(event=interact,to=a,radius=40,requires=rescue);
    on again(event=interact,to=a,radius=40,familiar=true); on first(event=interact,to=a,radius=20,familiar=false);})");
  Npc npc(source);
  const std::vector<std::string> rescue{"rescue"};
  EXPECT_EQ(npc.press({{100, 110}, true, rescue, 2}).transition->edge->id, "friend");
  EXPECT_EQ(npc.press({{100, 110}, true, rescue, 1}).transition->edge->id, "hero");
  EXPECT_EQ(npc.press({{100, 110}, true}).transition->edge->id, "again");
  EXPECT_EQ(npc.press({{100, 110}}).transition->edge->id, "first");
  EXPECT_EQ(npc.press({{100, 130}}).outcome, Press::Outcome::ignored);
}

TEST(Program, AnEarlierMatchSwallowsAPress) {
  Npc npc(with_states(
      R"(state a(action=idle,say="Hm?"){on shy(event=near_player,to=a,radius=15); on talk(event=interact,to=a,radius=40);})"));
  npc.residents = {{100, 110}};
  const Press press = npc.press({npc.residents[0]});
  EXPECT_EQ(press.outcome, Outcome::swallowed);
  EXPECT_EQ(press.line, "");
  EXPECT_EQ(npc.state.replied, std::nullopt);
}

constexpr std::string_view kWatchful = R"(state a(action=patrol){on see(event=near_player,to=b,radius=30);}
                                          state b(action=idle,face=player){on gone(event=far_player,to=a,radius=50);})";

TEST(Program, WakesOnlyWhenTheRouteBringsItToSomeone) {
  Npc npc(with_states(kWatchful));
  EXPECT_EQ(npc.wake(), std::nullopt);
  npc.residents = {{150, 131}, {900, 900}};
  EXPECT_EQ(npc.wake(), std::nullopt);
  EXPECT_TRUE(npc.program.can_notice({150, 150}, {}));
  EXPECT_FALSE(npc.program.can_notice({150, 151}, {}));
  npc.residents.push_back({180, 100});
  EXPECT_EQ(npc.wake(), 7 * kSecond + 1);
}

TEST(Program, NearMeansAnyoneAndFarMeansEveryone) {
  Npc npc(with_states(kWatchful));
  npc.residents = {{900, 900}, {100, 120}};
  EXPECT_EQ(npc.run(kSecond).fired, 1);
  npc.residents[1].y = 149;
  EXPECT_EQ(npc.run(kSecond).fired, 0);
  npc.residents.clear();
  EXPECT_EQ(npc.run(kSecond).transitions.at(0).edge->id, "gone");
}

TEST(Program, TurnsTheShortWayToTheNearestResidentOrTheFocus) {
  Npc npc(with_states(kWatchful));
  npc.residents = {{100, 125}, {100, 80}};
  npc.run(24);
  EXPECT_NEAR(npc.pose().heading, -0.5, 1e-9);
  EXPECT_EQ(pose_at(npc.program, npc.state, 200, {npc.residents}).heading, -pi / 2);
  EXPECT_EQ(pose_at(npc.program, npc.state, 200, {npc.residents, npc.residents[0]}).heading, pi / 2);
}

TEST(Program, AFlutterCostsNoWakesAndAYearOfItIsSkipped) {
  Npc npc(
      with_states("state a(action=patrol){on x(event=far_player,to=b,radius=30);} state b(action=idle){on "
                  "y(event=far_player,to=a,radius=30);}"));
  EXPECT_EQ(npc.wake(), std::nullopt);
  EXPECT_THAT(npc.legs(2), ElementsAre("100,100 until 4000", "100,100 200,100 until 24000"));
  constexpr Tick kYear = kSecond * 86400 * 365;
  const Advance advance = npc.run(kYear);
  EXPECT_EQ(advance.fired, kYear);
  EXPECT_EQ(advance.transitions.size(), Advance::kMaxListed);
  EXPECT_EQ(npc.state.route_ticks, npc.state.tick / 2);
}

TEST(Program, LegsFollowAShuttle) {
  EXPECT_THAT(Npc(kQuay).legs(4), ElementsAre("100,100 until 2000", "100,100 200,100 until 12000",
                                              "200,100 until 14000", "200,100 100,100 until 24000"));
}

TEST(Program, LegsFollowALoopWithAStopAndNoBehavior) {
  std::string source = edited(kQuay, "kind=ambient,mode=shuttle,speed=10,wait_s=2", "kind=walk,mode=loop,speed=10");
  source = edited(source, "point(at=[200,100]);", "point(at=[140,100]); stop inn(at=[140,130],wait_s=3);");
  Npc npc(edited(source, ",behavior=rounds", ""));
  EXPECT_THAT(npc.legs(3),
              ElementsAre("100,100 140,100 140,130 until 7000", "140,130 until 10000", "140,130 100,100 until 15000"));
  EXPECT_EQ(npc.wake(), std::nullopt);
  EXPECT_EQ(npc.program.start(15 * kSecond).route_ticks, npc.state.route_ticks);
}

TEST(Program, AShuttlesOffsetIsMadeUpInOneTickAtEachTurn) {
  EXPECT_THAT(Npc(edited(kQuay, "role=npc", "offset=20")).legs(4),
              ElementsAre("100,100 until 4000", "100,100 179.9,100 until 11992", "179.9,100 200,100 until 12000",
                          "200,100 until 16000"));
}

TEST(Program, ATimerEndsALegAndAPressCutsOne) {
  Npc npc(kQuay);
  npc.run(3 * kSecond);
  const Leg walk = npc.program.leg(npc.state, {});
  npc.run(4 * kSecond);
  EXPECT_TRUE(npc.program.leg(npc.state, {}).continues(walk));
  npc.press({{150, 120}});
  EXPECT_FALSE(npc.program.leg(npc.state, {}).continues(walk));
  EXPECT_THAT(npc.legs(2), ElementsAre("150,100 until 17000", "150,100 200,100 until 22000"));
}

TEST(Program, ABehaviorAloneFacesAndSpeaksWhereItIsPutAndNeverMoves) {
  const auto scene = compiled(kQuay);
  const Program program(scene->behaviors[0]);
  const std::vector<Point> residents{{500, 530}};
  const Surroundings around{.residents = residents, .npc = {500, 500}};
  ProgramState state = program.start(1000);
  const Leg leg = program.leg(state, around);
  EXPECT_THAT(leg.path, ElementsAre(around.npc));
  EXPECT_EQ(leg.until, std::nullopt);
  EXPECT_EQ(program.press(state, {residents[0]}, around).line, "Mind the ropes.");
  EXPECT_EQ(pose_at(program, state, 1200, around).heading, pi / 2);
}

TEST(Program, RestoresAStateThatStillFitsAndRestartsOtherwise) {
  Npc npc(kQuay);
  npc.run(500);
  npc.press({{120, 100}});
  EXPECT_EQ(npc.program.restore(npc.state), npc.state);
  const Npc rewritten(with_states(kWatchful));
  EXPECT_EQ(rewritten.program.restore(npc.state), rewritten.program.start(501));
  npc.state.route_ticks = -1;
  EXPECT_EQ(npc.program.restore(npc.state), npc.program.start(501));
}

TEST(Sight, IsBlockedByIntactSolidsAtEyeHeight) {
  const auto scene = compiled(kQuay);
  EXPECT_FALSE(has_clear_sight(*scene, {280, 310.4}, {320, 310.4}));
  EXPECT_TRUE(has_clear_sight(*scene, {280, 310.6}, {320, 310.6}));
  EXPECT_TRUE(has_clear_sight(*scene, {280, 300}, {320, 300},
                              [](const Collider& collider) { return collider.placement == 1; }));
  EXPECT_TRUE(has_clear_sight(*compiled(edited(kQuay, "height=12", "height=9")), {280, 300}, {320, 300}));

  const auto walled =
      compiled(edited(kQuay, "impact(mode", "contact wall(at=[0,0,0],size=[60,2],height=20,heading_deg=90); //"));
  EXPECT_FALSE(has_clear_sight(*walled, {280, 325}, {320, 325}));
  EXPECT_TRUE(has_clear_sight(*walled, {302, 250}, {302, 350}));
}

}  // namespace
}  // namespace world_npc::dream
