#include "base/random.h"
#include "tests/executor/rig.h"

namespace world_npc::executor {
namespace {

using testing::HasSubstr;

// Leaves Ada five seconds into her twenty-second walk to the mill.
Rig on_the_way_to_work(Options options = {}) {
  Rig rig("07:59", std::move(options));
  rig.run_for(rig.view("npc_ada").action.ends_at - rig.world->now() + 5 * kSecond);
  return rig;
}

TEST(Days, AnNpcSetsOutWithinAMinuteCrossesMapsAndComesHome) {
  Rig rig;
  const WorldTime delay = rig.view("npc_ada").action.ends_at - rig.moment("08:00").instant;
  EXPECT_TRUE(delay >= 0 && delay < kMinute);
  for (const auto& [time, place] :
       {std::pair{"08:02", "loc_mill"}, {"12:02", "loc_inn"}, {"17:02", "loc_well"}, {"23:59", "loc_hut"}}) {
    rig.run_to(time);
    EXPECT_EQ(rig.doing("npc_ada"), place);
    EXPECT_EQ(rig.view("npc_cy").at, (Point{900, 990}));
  }
  EXPECT_EQ(rig.seen<Entered>().size(), 2U);
  EXPECT_EQ(rig.doing("npc_di"), "away");
}

TEST(Days, NpcsAtOnePlaceTakeDifferentSpots) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Rig rig("07:00", {.seed = seed});
    EXPECT_NE(rig.view("npc_ada").at, rig.view("npc_bo").at);
    rig.run_to("18:00");
    EXPECT_NE(rig.view("npc_ada").at, rig.view("npc_bo").at);
  }
}

TEST(Days, MidnightBringsOneNewPlanForEachNpcWhenTheClocksChangeToo) {
  for (const auto& [start, end, hours] :
       {std::tuple{"2026-03-28T12:00", "2026-03-30T12:00", 47}, {"2026-10-24T12:00", "2026-10-26T12:00", 49}}) {
    Rig rig(start);
    rig.events.clear();
    rig.run_to(end);
    EXPECT_EQ(rig.world->now() - rig.moment(start).instant, hours * 60 * kMinute);
    EXPECT_EQ(rig.seen<PlanChanged>().size(), 6U);
  }
}

TEST(Days, AJumpPlacesNpcsByTheirPlansAndPlansNoSkippedDay) {
  Rig rig = on_the_way_to_work();
  rig.events.clear();
  rig.apply(Jump{rig.moment("2026-04-01T12:30")});
  EXPECT_EQ(rig.doing("npc_ada"), "loc_inn");
  EXPECT_EQ(rig.seen<Snapshot>().size(), 2U);
  EXPECT_EQ(rig.seen<PlanChanged>().size(), 3U);
}

TEST(Gate, RefusesByMapThenReachThenTransition) {
  Rig rig("09:00");
  const auto code_at = [&](const char* map, Point offset) {
    EXPECT_TRUE(rig.apply(PlaceResident{"u", map, rig.view("npc_ada").at + offset}));
    const auto passed = rig.world->gate("npc_ada", "u");
    return passed ? "ok" : passed.error().code.name;
  };
  EXPECT_EQ(rig.world->gate("npc_ada", "u").error().code, refused::kWrongMap);
  EXPECT_EQ(code_at("map_inn", {}), "wrong_map");
  EXPECT_EQ(code_at("map_green", {90, 120}), "ok");
  EXPECT_EQ(code_at("map_green", {90, 120.1}), "too_far");
  rig.run_to("12:00");
  while (rig.doing("npc_ada") != "transition") rig.run_for(kSecond);
  EXPECT_EQ(code_at("map_green", {}), "in_transition");
}

TEST(Holds, AWalkerStopsUntilItsLastTalkEndsAndThenResumesItsRoute) {
  Rig rig = on_the_way_to_work();
  const View before = rig.view("npc_ada");
  EXPECT_TRUE(rig.chat("u1", "npc_ada")->speaker.walking);
  EXPECT_TRUE(rig.chat("u2", "npc_ada"));
  rig.apply(EndChat{"npc_ada", "u1"});
  rig.run_for(kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "talk");
  EXPECT_EQ(rig.view("npc_ada").at, before.at);
  EXPECT_TRUE(rig.apply(PlaceResident{"u2", "map_green", before.at + Point{200, 0}}));
  EXPECT_NEAR(rig.view("npc_ada").action.ends_at, before.action.ends_at + kMinute, 1);
}

TEST(Holds, APerformerCarriesOnButDoesNotWalkOffInMidTalk) {
  Rig rig("11:59");
  const auto version = rig.view("npc_ada").version;
  EXPECT_TRUE(rig.chat("u", "npc_ada"));
  EXPECT_EQ(rig.view("npc_ada").version, version);
  rig.run_to("12:05");
  EXPECT_EQ(rig.doing("npc_ada"), "talk");
  rig.apply(RemoveResident{"u"});
  EXPECT_EQ(rig.doing("npc_ada"), "walk");
}

TEST(Notices, CloseAPlaceAtOnceAndReopenItWhenLifted) {
  Rig rig("12:10");
  const auto id = rig.apply(PostNotice{{.text = "Fire", .closes = {"loc_inn"}}});
  EXPECT_EQ(rig.doing("npc_ada"), "walk");
  EXPECT_THAT(rig.day("npc_ada"), HasSubstr("12:00 loc_inn eat, 12:10 loc_hut eat"));
  const std::string disrupted = rig.day("npc_ada");
  rig.restart();
  EXPECT_EQ(rig.day("npc_ada"), disrupted);
  rig.run_to("12:30");
  EXPECT_TRUE(rig.apply(LiftNotice{*id}));
  EXPECT_THAT(rig.day("npc_ada"), HasSubstr("12:10 loc_hut eat, 12:30 loc_inn eat"));
  EXPECT_EQ(rig.apply(LiftNotice{*id}).error().code, refused::kNotFound);
}

TEST(Notices, SwitchEntriesOnUntilTheirTimeIsUpAndVanishIfTimeGoesBack) {
  Rig rig("09:00");
  EXPECT_TRUE(rig.apply(PostNotice{{.text = "Rain", .tags = {"rain"}, .until = rig.moment("14:00").reading}}));
  rig.run_to("13:30");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_inn");
  rig.run_to("14:02");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
  EXPECT_TRUE(rig.world->notices().empty());
  EXPECT_TRUE(rig.apply(PostNotice{{.text = "Rain", .tags = {"rain"}}}));
  rig.apply(Jump{rig.moment("10:00")});
  EXPECT_TRUE(rig.world->notices().empty());
}

TEST(Errands, TurnAWalkerRoundArriveWhenTheySayAndEndOnTime) {
  Rig rig = on_the_way_to_work();
  const auto sent = rig.apply(SendOnErrand{"npc_ada", "loc_inn", "Fetching ale", ActivityKind::work, 10}).value();
  EXPECT_EQ(rig.view("npc_ada").action.errand, sent.id);
  rig.run_for(sent.arrives_at - rig.world->now());
  EXPECT_EQ(rig.view("npc_ada").action.started_at, sent.arrives_at);
  rig.restart();
  EXPECT_EQ(rig.doing("npc_ada"), "loc_inn");
  EXPECT_EQ(rig.view("npc_ada").action.ends_at, sent.arrives_at + 10 * kMinute);
  rig.run_for(11 * kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
}

TEST(Errands, LastUntilCalledOffAndAreRefusedWhereTheyCannotBeRun) {
  Rig rig("09:00");
  EXPECT_TRUE(rig.apply(SendOnErrand{"npc_ada", "loc_gate", "Waiting"}));
  rig.run_to("2026-03-06T09:00");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_gate");
  EXPECT_TRUE(rig.apply(CancelErrand{"npc_ada"}));
  EXPECT_EQ(rig.doing("npc_ada"), "walk");
  EXPECT_EQ(rig.apply(SendOnErrand{"npc_bo", "loc_inn"}).error().code, refused::kUnreachable);
  EXPECT_EQ(rig.apply(SendOnErrand{"npc_cy", "loc_well"}).error().code, refused::kUnreachable);
  EXPECT_EQ(rig.apply(SendOnErrand{"npc_di", "loc_well"}).error().code, refused::kConflict);
}

TEST(Presence, NpcsComeAndGoAndStaySoAfterARestart) {
  Rig rig("09:00");
  EXPECT_TRUE(rig.apply(SetNpcPresence{"npc_ada", false}));
  EXPECT_TRUE(rig.apply(SetNpcPresence{"npc_di", true, "loc_gate"}));
  EXPECT_EQ(rig.view("npc_di").at, (Point{900, 990}));
  rig.restart();
  EXPECT_EQ(rig.doing("npc_ada"), "away");
  EXPECT_NE(rig.doing("npc_di"), "away");
}

TEST(GameClock, WalksFinishWhileItIsPausedAndItStandsStillWhileTheServiceIsDown) {
  Rig rig("07:59", {}, hamlet(kGameClock));
  rig.run_to("08:02");
  EXPECT_TRUE(rig.apply(SetPaused{true}));
  EXPECT_EQ(rig.doing("npc_ada"), "walk");
  rig.run_for(60 * kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
  rig.restart(nullptr, 500 * kMinute);
  EXPECT_EQ(format_minute(rig.world->calendar().reading(rig.world->now()).minute()), "08:02");
  EXPECT_TRUE(rig.world->pace().paused);
  EXPECT_TRUE(rig.apply(SetPaused{false}));
  rig.run_for(4 * kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_inn");
  EXPECT_EQ(rig.apply(SkipTo{rig.moment("09:00").reading}).error().code, refused::kConflict);
  EXPECT_TRUE(rig.apply(SkipTo{rig.moment("18:00").reading}));
  EXPECT_EQ(rig.doing("npc_ada"), "loc_well");
  EXPECT_FALSE(Rig().apply(SetPaused{true}));
}

TEST(Reload, PlacesAWalkerWhoseLaneIsRemovedAndLeavesTheOthersAlone) {
  Rig rig = on_the_way_to_work();
  const auto bo = rig.view("npc_bo").version;
  EXPECT_TRUE(rig.apply(Reload{hamlet({{R"(["n_cross", "n_mill_a"],)", ""}})}));
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
  EXPECT_EQ(rig.seen<Left>().at(0).reason, Passage::reload);
  EXPECT_EQ(rig.view("npc_bo").version, bo);
}

TEST(Reload, KeepsAWalkAndAHoldThroughARenameAndThroughOthersComingAndGoing) {
  Rig rig = on_the_way_to_work();
  EXPECT_TRUE(rig.chat("u", "npc_ada"));
  const auto ada = rig.view("npc_ada").version;
  rig.events.clear();
  EXPECT_TRUE(rig.apply(
      Reload{hamlet({{"Old Mill", "New Mill"},
                     {R"({"id": "npc_ada")", R"({"id": "npc_ed", "name": "Ed", "home": "loc_well"}, {"id": "npc_ada")"},
                     {R"({"id": "n_hut_a")", R"({"id": "n_new", "x": 5, "y": 5}, {"id": "n_hut_a")"},
                     {R"("id": "npc_bo")", R"("present": false, "id": "npc_other")"}})}));
  EXPECT_EQ(rig.view("npc_ada").version, ada);
  EXPECT_EQ(std::tuple(rig.seen<Left>().size(), rig.seen<Entered>().size()), std::tuple(1U, 1U));
  EXPECT_EQ(rig.seen<PlanChanged>().at(0).npc, rig.view("npc_ada").npc);
  rig.apply(EndChat{"npc_ada", "u"});
  rig.run_for(kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
  EXPECT_EQ(rig.apply(Reload{hamlet({{R"("hamlet")", R"("other")"}})}).error().code, refused::kConflict);
}

TEST(Undo, TakesBackWhatCouldNotBeStored) {
  Rig rig("09:00", {}, hamlet(kGameClock));
  rig.undo.clear();
  EXPECT_TRUE(rig.apply(PostNotice{{.text = "Fire", .closes = {"loc_mill"}}}));
  EXPECT_TRUE(rig.apply(SetNpcPresence{"npc_bo", false}));
  EXPECT_TRUE(rig.apply(SkipTo{rig.moment("18:00").reading}));
  rig.apply(Undo{rig.undo});
  EXPECT_EQ(rig.doing("npc_ada"), "loc_mill");
  EXPECT_EQ(rig.doing("npc_bo"), "loc_hut");
}

const PlanDraft kDayAtTheWell{"Watch the water", {{{0, 1440}, "loc_well", ActivityKind::leisure, "Watching"}}};

TEST(ModelPlans, TakeOverFromTheNextMinuteAndAreNotPaidForAgainAfterARestart) {
  Rig rig("09:00:30", {.has_model = true});
  auto jobs = rig.take_jobs();
  EXPECT_EQ(jobs.size(), 2U);
  EXPECT_EQ(rig.world->fallback_reason(rig.view("npc_ada").npc), "pending");
  EXPECT_EQ(rig.world->fallback_reason(rig.view("npc_cy").npc), "routine");
  rig.apply(PlanAnswered{"npc_ada", jobs["npc_ada"].ticket, kDayAtTheWell});
  const std::string day = rig.day("npc_ada");
  EXPECT_THAT(
      day, testing::EndsWith("08:00 loc_mill work, 09:01 loc_well leisure, 12:00 loc_inn eat, 13:00 loc_well leisure"));
  rig.run_to("09:03");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_well");
  rig.restart();
  EXPECT_EQ(rig.day("npc_ada"), day);
  EXPECT_FALSE(rig.take_jobs().contains("npc_ada"));
  rig.restart(hamlet({{R"("id": "loc_well")", R"("id": "loc_pond")"},
                      {"loc_well", "loc_pond"},
                      {"loc_well", "loc_pond"},
                      {"loc_well", "loc_pond"},
                      {"loc_well", "loc_pond"}}));
  EXPECT_EQ(rig.doing("npc_ada"), "loc_hut");
}

TEST(ModelPlans, AnAnswerForAnOldDayIsDroppedAndOneUnderWaySurvivesAReload) {
  Rig rig("23:00", {.has_model = true});
  auto old = rig.take_jobs();
  rig.run_to("2026-03-06T00:00");
  auto jobs = rig.take_jobs();
  rig.apply(PlanAnswered{"npc_ada", old["npc_ada"].ticket, kDayAtTheWell});
  EXPECT_EQ(rig.world->census().model_plans, 0U);
  EXPECT_TRUE(rig.apply(Reload{hamlet()}));
  EXPECT_TRUE(rig.take_jobs().empty());
  rig.apply(PlanAnswered{"npc_ada", jobs["npc_ada"].ticket, kDayAtTheWell});
  EXPECT_EQ(rig.world->census().model_plans, 1U);
}

TEST(ModelPlans, AFailureSaysWhyAndIsRetriedOnlyIfTheServerWasAway) {
  Rig rig("09:00", {.has_model = true});
  auto jobs = rig.take_jobs();
  rig.apply(PlanFailed{"npc_ada", jobs["npc_ada"].ticket, "unreachable", true});
  rig.apply(PlanFailed{"npc_bo", jobs["npc_bo"].ticket, "bad_reply", false});
  EXPECT_EQ(rig.world->fallback_reason(rig.view("npc_bo").npc), "bad_reply");
  EXPECT_TRUE(rig.take_jobs().empty());
  rig.apply(RetryPlans{9});
  EXPECT_THAT(rig.take_jobs(), testing::ElementsAre(testing::Key("npc_ada")));
}

TEST(ModelPlans, NpcsNearAResidentAreAskedForFirst) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Rig rig("12:30", {.seed = seed, .has_model = true});
    EXPECT_TRUE(rig.apply(PlaceResident{"u", "map_inn"}));
    EXPECT_EQ(rig.apply(TakePlanJob{})->brief.npc, rig.view("npc_ada").npc);
  }
}

TEST(Revisions, FollowATalkOnATopicKeepTheCurrentActivityAndWaitOutTheCooldown) {
  Rig rig("09:00", {.has_model = true});
  for (const auto& [id, job] : rig.take_jobs()) rig.apply(PlanFailed{id, job.ticket, "bad_reply"});
  EXPECT_TRUE(rig.chat("u", "npc_ada"));
  EXPECT_TRUE(rig.take_jobs().empty());
  EXPECT_TRUE(rig.chat("u", "npc_ada", {"topic_fish"}));
  auto jobs = rig.take_jobs();
  ASSERT_EQ(jobs.size(), 1U);
  EXPECT_EQ(jobs["npc_ada"].brief.asked.at(0).count, 1);
  const auto version = rig.view("npc_ada").version;
  rig.apply(PlanAnswered{"npc_ada", jobs["npc_ada"].ticket, kDayAtTheWell});
  EXPECT_THAT(rig.day("npc_ada"), testing::EndsWith("08:00 loc_mill work, 12:00 loc_inn eat, 13:00 loc_well leisure"));
  EXPECT_EQ(rig.view("npc_ada").version, version);

  EXPECT_TRUE(rig.chat("u", "npc_ada", {"topic_fish"}));
  rig.run_for(5 * kMinute - 1);
  EXPECT_TRUE(rig.take_jobs().empty());
  rig.run_for(1);
  EXPECT_EQ(rig.take_jobs()["npc_ada"].brief.asked.at(0).count, 2);
}

TEST(Encounters, HappenOnceAnActivityAndAskTheModelOnlyWhenSomeoneCanHear) {
  Rig quiet("16:30", {.has_model = true});
  quiet.run_to("18:59");
  EXPECT_EQ(quiet.seen<Conversation>().size(), 1U);
  EXPECT_TRUE(quiet.encounter_jobs.empty());
  quiet.run_to("2026-03-06T00:00");
  EXPECT_FALSE(quiet.take_jobs()["npc_ada"].brief.meetings.empty());

  Rig heard("16:30", {.has_model = true});
  EXPECT_TRUE(heard.apply(PlaceResident{"u", "map_green"}));
  heard.run_to("17:05");
  heard.apply(EncounterWritten{heard.encounter_jobs.at(0).ticket, {{0, "Well?"}, {1, "Well."}}});
  EXPECT_EQ(heard.seen<Conversation>().at(0).spoken->source, Source::model);
}

TEST(Encounters, NeedBothAwakeAndAllowed) {
  Rig asleep("00:00");
  asleep.run_to("05:00");
  EXPECT_TRUE(asleep.seen<Conversation>().empty());
  Rig off("16:30", {.social_enabled = false});
  off.run_to("18:59");
  EXPECT_TRUE(off.seen<Conversation>().empty());
  Rig cooling("16:30", {.social_cooldown_ms = 24 * 60 * kMinute});
  cooling.run_to("23:59");
  EXPECT_EQ(cooling.seen<Conversation>().size(), 1U);
}

void do_something(Rig& rig, Random& random) {
  const std::string npc = random.pick(std::array{"npc_ada", "npc_ada", "npc_bo", "npc_cy", "npc_di"});
  const std::string place = random.pick(std::array{"loc_hut", "loc_mill", "loc_well", "loc_gate", "loc_inn"});
  const std::string user = random.pick(std::array{"u1", "u2"});
  const CalendarTime later{rig.world->calendar().progress(rig.world->now()).ms + random.between(1, 900) * kMinute};
  switch (random.below(16)) {
    case 0: (void)rig.apply(SendOnErrand{npc, place, "Errand", ActivityKind::work, random.between(1, 30)}); break;
    case 1: (void)rig.apply(CancelErrand{npc}); break;
    case 2: (void)rig.apply(SetNpcPresence{npc, random.chance(0.8), random.chance(0.5) ? place : ""}); break;
    case 3: (void)rig.apply(PostNotice{{.id = user, .tags = {"rain"}, .until = later, .closes = {place}}}); break;
    case 4: (void)rig.apply(LiftNotice{user}); break;
    case 5: (void)rig.chat(user, npc, {"topic_fish"}); break;
    case 6: rig.apply(RemoveResident{user}); break;
    case 7: (void)rig.apply(SetPaused{random.chance(0.3)}); break;
    case 8: random.chance(0.2) ? rig.restart() : (void)rig.apply(SkipTo{later}); break;
    case 9: {
      Edits edits = rig.world->town()->clock ? kGameClock : Edits{};
      edits.emplace_back(random.pick(std::array{R"(["n_cross", "n_mill_a"],)", R"(["n_cross", "n_well_a"],)", "Old "}),
                         "");
      EXPECT_TRUE(rig.apply(Reload{hamlet(edits)}));
      break;
    }
    case 10:
      for (const auto& [id, job] : rig.take_jobs()) {
        rig.apply(PlanAnswered{id, job.ticket, {"", {{{random.between(0, 700), random.between(701, 1440)}, place}}}});
      }
      for (const EncounterJob& job : std::exchange(rig.encounter_jobs, {})) rig.apply(EncounterWritten{job.ticket});
      break;
    case 12: {
      const Point at = rig.view(npc).at + Point{30, 0};
      (void)rig.apply(SetBlock{"map_green", user,
                               random.chance(0.5) ? Polygon() : Polygon{at, at + Point{9, 40}, at + Point{9, -40}}});
      break;
    }
    case 11: rig.run_for(random.between(0, 200) * kMinute); break;
    default: rig.run_for(random.between(0, 9000));
  }
}

// The rig checks every event, so this needs only to stir the world.
TEST(World, NoMixOfCommandsLeavesAGapOrAJumpAndTheSameMixGivesTheSameEvents) {
  const auto stir = [](std::uint64_t seed) {
    Random random{seed};
    // A third are cities, in which some commands come while an update is under way.
    Rig rig("2026-03-28T07:59", {.seed = seed, .has_model = true, .largest_town = seed % 3 == 0 ? 0 : UINT64_MAX},
            hamlet(seed % 2 == 0 ? kGameClock : Edits{}));
    for (int step = 0; step < 300 && !HasFailure(); ++step) {
      rig.most_update_steps = random.below(12);
      do_something(rig, random);
    }
    std::uint64_t hash = 0;
    for (const Event& event : rig.events) hash = mix(mix(hash, event.seq), event.at + event.what.index());
    return hash;
  };
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    ASSERT_EQ(stir(seed), stir(seed));
  }
}

}  // namespace
}  // namespace world_npc::executor
