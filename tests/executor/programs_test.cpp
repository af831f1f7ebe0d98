#include <fmt/format.h>

#include "base/random.h"
#include "dream/program.h"
#include "tests/executor/rig.h"

namespace world_npc::executor {
namespace {

constexpr std::string_view kDuty = R"(
  state walking(action=patrol){
    on stranger(event=interact,to=halt,radius=60,familiar=false);
    on regular(event=interact,to=nod,radius=60);
  }
  state halt(action=idle,face=player,say="Halt."){ on next(event=after,to=pass,seconds=2); }
  state pass(action=perform,say="Pass."){ on done(event=after,to=walking,seconds=3); }
  state nod(action=idle,face=player,say="Evening."){ on done(event=far_player,to=walking,radius=90); })";

constexpr std::string_view kShy = R"(
  state walking(action=patrol){ on seen(event=near_player,to=staring,radius=50); }
  state staring(action=idle,face=player){ on alone(event=far_player,to=walking,radius=80); })";

// Odo's route crosses from one square of the grid to another. It takes 40 s, waits for 5, and turns.
std::string scene_with(std::string_view states, std::string_view more = "") {
  return fmt::format(R"(dream 2;
    material wool(style=toon,colors=[#33475b,#22303f]);
    component coat(){{ part it(shape=box,material=wool,at=[0,9,0],size=[6,18,6]); }}
    object man(label="Odo"){{ body(interaction=decor,radius=5,height=18); use a(component=coat); }}
    object post(label="Post"){{ body(interaction=solid,radius=5,height=18); use a(component=coat); }}
    route round(kind=walk,mode=loop,speed=20){{ point(at=[0,0]); stop gate(at=[800,0],wait_s=5); point(at=[800,600]); }}
    behavior duty(start=walking){{ {} }}
    place odo(object=man,route=round,role=npc,behavior=duty);
    place ivo(object=man,route=round,phase_s=10);
    {})",
                     states, more);
}

std::shared_ptr<const Town> town_with(const std::string& scene, const std::string& on_ada = "") {
  return hamlet_with({{"yard.dream", scene}},
                     {{R"("name": "The Green",)", R"("name": "The Green", "scene": "yard.dream",)"},
                      {R"("name": "Ada",)", R"("name": "Ada",)" + on_ada}});
}

class Yard : public Rig {
 public:
  explicit Yard(std::string_view states, std::string_view more = "", const std::string& on_ada = "")
      : Rig("07:59", {}, town_with(scene_with(states, more), on_ada)) {}

  void stand(const std::string& user, Point at) { ASSERT_TRUE(apply(PlaceResident{user, "map_green", at})); }
  std::string press(const std::string& user, const std::string& npc = "odo", Point offset = {0, 30}) {
    stand(user, view(npc).at + offset);
    const auto spoke = apply(Press{npc, user}).value();
    return spoke ? std::get<Spoke>(spoke->what).speech->text : "";
  }
  [[nodiscard]] double x(std::string_view npc = "odo") const { return view(npc).at.x; }
  [[nodiscard]] double heading(std::string_view npc = "odo") const {
    return view(npc).action.as<Perform>()->heading.value();
  }
};

TEST(Programs, APatrolIsOrdinaryActionsAndSleepsBetweenThem) {
  Yard yard(kShy);
  const View odo = yard.view("odo");
  EXPECT_EQ(odo.plan->source, Source::program);
  EXPECT_THAT(odo.action.as<Walk>()->path, testing::ElementsAre(Point{0, 0}, Point{800, 0}));
  EXPECT_EQ(odo.action.ends_at - odo.action.started_at, 40 * kSecond);
  yard.stand("u", {600, 200});
  EXPECT_GT(yard.world->next_due(), yard.world->now() + kSecond);
  yard.run_for(42 * kSecond);
  EXPECT_EQ(std::tuple(yard.doing("odo"), yard.x()), std::tuple("walking", 800));
  yard.run_to("2026-03-06T00:10");
  EXPECT_EQ(yard.view("odo").plan->date, yard.view("npc_ada").plan->date);
}

TEST(Programs, NearMeansAnyResidentAndFarMeansAll) {
  Yard yard(kShy);
  yard.stand("u", {540, 40});
  yard.run_for(kMinute);
  EXPECT_EQ(yard.doing("odo"), "staring");
  EXPECT_NEAR(yard.x(), 510, 0.4);
  yard.stand("v", {510, -70});
  yard.apply(RemoveResident{"u"});
  yard.run_for(kSecond);
  EXPECT_NEAR(yard.heading(), -1.57, 0.01);
  ASSERT_TRUE(yard.apply(PlaceResident{"v", "map_inn", {510, -70}}));
  yard.run_for(kSecond);
  EXPECT_NEAR(yard.x(), 530, 0.4);
}

TEST(Programs, FamiliarityIsThePairsAndAReplyMayGoOn) {
  Yard yard(kDuty);
  yard.run_for(kSecond);
  EXPECT_EQ(yard.press("u", "odo", {0, 61}), "");
  EXPECT_EQ(yard.press("u"), "Halt.");
  EXPECT_NEAR(yard.heading(), 1.57, 0.01);
  EXPECT_EQ(yard.press("v"), "");
  yard.run_for(6 * kSecond);
  const Speech more = *yard.seen<Spoke>().back().speech;
  EXPECT_EQ(std::tuple(more.text, more.user_id, more.source), std::tuple("Pass.", "u", Source::program));
  EXPECT_EQ(yard.press("v"), "Halt.");
  yard.restart();
  yard.run_for(6 * kSecond);
  EXPECT_EQ(yard.press("u"), "Evening.");
  EXPECT_EQ(yard.press("u", "ivo"), "");
}

TEST(Programs, APressNeedsSightAndTheGate) {
  Yard yard(kDuty, "place pillar(object=post,at=[0,15]);");
  EXPECT_EQ(yard.apply(Press{"odo", "u"}).error().code, refused::kWrongMap);
  EXPECT_EQ(yard.press("u"), "");
  EXPECT_EQ(yard.press("u", "odo", {0, -30}), "Halt.");
}

TEST(Programs, StateAndTheClockStandStillAcrossARestartAndAJump) {
  Yard yard(kShy);
  yard.stand("u", {150, 0});
  yard.run_for(20 * kSecond);
  yard.restart(nullptr, 61 * kMinute);
  EXPECT_NEAR(yard.x(), 100, 0.4);
  EXPECT_NEAR(yard.x("ivo"), 600, 0.4);
  yard.run_for(5 * kSecond);
  yard.restart(nullptr, kMinute);
  yard.apply(Jump{yard.moment("03:00")});
  EXPECT_NEAR(yard.x(), 200, 0.4);
  EXPECT_NEAR(yard.x("ivo"), 700, 0.4);
}

TEST(Programs, AReloadMovesOnlyThoseThatItTouches) {
  Yard yard(kDuty);
  yard.run_for(5 * kSecond);
  yard.press("u");
  const auto versions = [&] { return std::pair(yard.view("odo").version, yard.view("ivo").version); };
  const auto before = versions();
  ASSERT_TRUE(yard.apply(Reload{town_with(scene_with(kDuty, "place uno(object=man,route=round);"))}));
  EXPECT_EQ(versions(), before);
  EXPECT_EQ(yard.doing("uno"), "walk");
  ASSERT_TRUE(yard.apply(Reload{town_with(scene_with(R"(state walking(action=patrol){})"))}));
  EXPECT_EQ(std::tuple(yard.doing("odo"), yard.x(), versions().second), std::tuple("walk", 0, before.second));
  ASSERT_TRUE(yard.apply(Reload{hamlet()}));
  EXPECT_EQ(yard.world->census().placements, 0U);
}

TEST(Programs, AnEditedBehaviorChangesOnlyTheFuture) {
  Yard yard("state walking(action=patrol){}");
  yard.run_for(30 * kSecond);
  yard.restart(town_with(scene_with(R"(state walking(action=patrol){ on tired(event=after,to=resting,seconds=5); }
                                       state resting(action=idle){})")));
  EXPECT_EQ(yard.doing("odo"), "resting");
  EXPECT_NEAR(yard.x(), 600, 0.4);
}

TEST(Programs, ChatHoldsAPlacementWhichThenHasTheSameWayAndWaitLeft) {
  Yard yard(kDuty);
  for (const WorldTime run_ms : {10 * kSecond + 3, 32 * kSecond}) {
    yard.run_for(run_ms);
    const View before = yard.view("odo");
    const WorldTime left_ms = before.action.ends_at - yard.world->now();
    ASSERT_TRUE(yard.chat("u", "odo"));
    yard.run_for(kMinute);
    ASSERT_TRUE(yard.apply(Reload{yard.world->town()}));
    yard.run_for(kMinute);
    EXPECT_EQ(std::tuple(yard.doing("odo"), yard.view("odo").at), std::tuple("talk", before.at));
    yard.apply(EndChat{"odo", "u"});
    EXPECT_EQ(yard.view("odo").action.ends_at - yard.world->now(), left_ms);
  }
}

TEST(Programs, APlacementCannotBeSteered) {
  Yard yard(kDuty);
  EXPECT_THAT(yard.apply(SendOnErrand{"odo", "loc_well", "Water"}).error().message, testing::HasSubstr("Dream scene"));
  EXPECT_EQ(yard.apply(SetNpcPresence{"odo", false}).error().code, refused::kConflict);
  const std::uint64_t version = yard.view("odo").version;
  ASSERT_TRUE(
      yard.apply(PostNotice{{.text = "Rain", .tags = {"rain"}, .map_id = "map_green", .closes = {"loc_mill"}}}));
  EXPECT_EQ(yard.view("odo").version, version);
}

TEST(Programs, APlannedNpcFacesAndSpeaksOnlyWhileItPerforms) {
  Yard yard(kDuty, "", R"("behavior": "duty",)");
  Rig plain;
  EXPECT_EQ(yard.press("u", "npc_ada", {-30, 0}), "Halt.");
  EXPECT_NEAR(std::abs(yard.heading("npc_ada")), 3.14, 0.01);
  while (yard.doing("npc_ada") != "walk") yard.run_for(kSecond);
  EXPECT_EQ(yard.press("u", "npc_ada"), "");
  yard.run_to("09:00");
  plain.run_to("09:00");
  EXPECT_EQ(*yard.view("npc_ada").action.as<Perform>(), *plain.view("npc_ada").action.as<Perform>());
  EXPECT_EQ(yard.press("u", "npc_ada"), "Evening.");
  yard.stand("u", yard.view("npc_ada").at + Point{40, 0});
  yard.run_for(kSecond);
  EXPECT_NEAR(yard.heading("npc_ada"), 0, 0.01);
  EXPECT_EQ(yard.view("npc_ada").action.ends_at, plain.view("npc_ada").action.ends_at);
}

std::string random_states(Random& random) {
  const std::array names{"walking", "b", "c"};
  std::string states;
  for (std::size_t i = 0; i < names.size(); ++i) {
    states +=
        fmt::format("state {}(action={}){{", names[i], i == 0 || random.chance(0.3) ? "patrol" : "idle,face=player");
    states += fmt::format("on seen(event={},to={},radius={});", random.chance(0.6) ? "near_player" : "far_player",
                          random.pick(names), random.between(20, 200));
    states += fmt::format("on timer(event=after,to={},seconds={});}}", names[(i + 1) % names.size()],
                          random.between(1, 40) / 10.0);
  }
  return states;
}

// The reference is told of every resident on every tick. The world sees them through its grid, and only when it wakes.
TEST(Programs, ClientsSeeWhatAProgramRunOnEveryTickWouldDo) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random{seed};
    const std::string states = random_states(random);
    SCOPED_TRACE(states);
    Yard yard(states);
    const auto town = yard.world->town();
    const Authored& authored = *town->npc(*town->npc_ids.find("odo")).authored;
    const dream::Program program(*authored.scene, *authored.placement);
    dream::ProgramState state = program.start();
    std::vector<Point> residents(2, Point{-2000, 0});
    for (std::int64_t ms = 0; ms < kMinute;) {
      const std::size_t who = random.below(residents.size());
      residents[who] = yard.view("odo").at + Point{1.0 * random.between(-300, 300), 1.0 * random.between(-150, 150)};
      yard.stand(std::to_string(who), residents[who]);
      if (random.chance(0.1)) {
        ASSERT_TRUE(yard.apply(Reload{town}));
      }
      const int step_ms = random.between(1, 1500);
      yard.run_for(step_ms);
      for (ms += step_ms; state.tick < dream::tick_at(ms);) program.advance(state, state.tick + 1, {residents});
      ASSERT_LT(distance(yard.view("odo").at, program.pose(state, {}).at), 1) << ms;
    }
    yard.apply(SaveClock{});
    const Json saved = *Json::parse(yard.world->record(kind::kProgram, "odo")->value);
    dream::ProgramState kept{saved["state"].string(), saved["tick"].integer(), saved["entered"].integer(),
                             saved["routeTicks"].integer()};
    program.advance(kept, state.tick, {});
    EXPECT_EQ(std::tuple(kept.state, kept.entered, kept.route_ticks),
              std::tuple(state.state, state.entered, state.route_ticks));
  }
}

}  // namespace
}  // namespace world_npc::executor
