#include <set>

#include <fmt/format.h>

#include "base/random.h"
#include "tests/executor/rig.h"

namespace world_npc::executor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr WorldTime kHour = 60 * kMinute;
constexpr WorldTime kDay = 24 * kHour;

std::vector<std::string> knowers(const Rig& rig, std::string_view id) {
  std::vector<std::string> ids;
  for (const Knowing& knower : rig.world->happening(id).value_or(HappeningView()).knowers)
    ids.push_back(rig.world->town()->npc(knower.how.npc).id);
  return ids;
}

std::vector<std::string> witnesses_at(Rig& rig, Point at, double radius) {
  return rig.apply(StartHappening{{.text = "A crash."}, "map_green", at, radius}).value()->witness_ids;
}

Invitation invitation(const Rig& rig, std::string place, std::string_view start, std::string_view end,
                      std::string host = "") {
  return {std::move(place), rig.moment(start).reading, rig.moment(end).reading, std::move(host)};
}

Absence absence(const Rig& rig, std::string_view npc_id) {
  return rig.world->mind(rig.world->find_npc(npc_id).value()).gatherings.back().absence;
}

Edits relation(std::string_view name, std::string_view to, int liking) {
  return {{fmt::format(R"("name": "{}",)", name),
           fmt::format(R"("name": "{}", "relations": [{{"npcId": "{}", "kind": "cousin", "liking": {}}}],)", name, to,
                       liking)}};
}

TEST(Witnesses, AreAwakeInRangeAndHaveNothingInTheWay) {
  Rig rig("07:30");
  // The obstacle's corners are at 300,100 and 600,100 and 600,400. Ada and Bo are at the hut, by 0,0.
  EXPECT_THAT(witnesses_at(rig, {700, 0}, 800), testing::UnorderedElementsAre("npc_ada", "npc_bo"));
  EXPECT_THAT(witnesses_at(rig, {700, 0}, 600), IsEmpty());
  EXPECT_THAT(witnesses_at(rig, {700, 300}, 800), ElementsAre("npc_cy"));
  Rig night("03:00");
  EXPECT_THAT(witnesses_at(night, {0, 0}, 5000), IsEmpty());
}

TEST(Beliefs, FadeByImportanceAndHearsayGoesFirst) {
  Rig rig("16:30", {}, hamlet(relation("Ada", "npc_bo", 100)));
  EXPECT_TRUE(rig.apply(StartHappening{{.id = "big", .text = "Fire!", .importance = 10, .witness_ids = {"npc_ada"}}}));
  EXPECT_TRUE(rig.apply(StartHappening{
      {.id = "small", .text = "A cat.", .importance = 1, .spreads = false, .witness_ids = {"npc_ada"}}}));
  rig.run_for(2 * kDay - 1);
  EXPECT_THAT(knowers(rig, "small"), ElementsAre("npc_ada"));
  EXPECT_THAT(knowers(rig, "big"), ElementsAre("npc_ada", "npc_bo"));
  rig.run_for(1);
  EXPECT_FALSE(rig.world->happening("small"));
  rig.restart(nullptr, 60 * kDay);
  EXPECT_THAT(knowers(rig, "big"), ElementsAre("npc_ada"));
  rig.restart(nullptr, 40 * kDay);
  EXPECT_THAT(rig.world->records(kind::kHappening), IsEmpty());
}

TEST(Beliefs, AFullMindLosesWhatMattersLeast) {
  Rig rig;
  for (int number = 0; number < 40; ++number) {
    EXPECT_TRUE(rig.apply(StartHappening{{.id = std::to_string(number),
                                          .text = "News.",
                                          .importance = number == 0 ? 9 : 2,
                                          .witness_ids = {"npc_cy"}}}));
  }
  for (int run = 0; run < 2; ++run, rig.crash()) {
    EXPECT_EQ(rig.world->mind(rig.view("npc_cy").npc).knows.size(), 24U);
    EXPECT_THAT(knowers(rig, "0"), ElementsAre("npc_cy"));
    EXPECT_THAT(knowers(rig, "1"), IsEmpty());
  }
}

TEST(Beliefs, MoveALikingOnceAndHearsayMovesItLess) {
  Rig rig("16:30", {}, hamlet(relation("Ada", "npc_bo", 100)));
  const auto liking = [&](const char* npc) { return rig.world->liking(rig.view(npc).npc, "kim"); };
  EXPECT_TRUE(
      rig.apply(StartHappening{{"theft", "{player} stole.", 10, true, "kim", -50, {}, {"npc_ada", "npc_ada"}}}));
  rig.run_for(3 * kDay);
  rig.crash();
  EXPECT_EQ(liking("npc_ada"), -50);
  EXPECT_EQ(liking("npc_bo"), -24);
  EXPECT_EQ(rig.world->liking(rig.view("npc_bo").npc, "lee"), 0);
  EXPECT_TRUE(rig.apply(SetLiking{"npc_ada", "kim", 5}));
  EXPECT_EQ(liking("npc_ada"), 5);
  EXPECT_TRUE(rig.apply(ForgetHappening{"theft"}));
  EXPECT_EQ(liking("npc_ada"), 5);
  EXPECT_EQ(liking("npc_bo"), 0);
}

TEST(Beliefs, ComeBackIfTheirDeletionCannotBeStored) {
  Rig rig("16:30", {}, hamlet(relation("Ada", "npc_bo", 100)));
  EXPECT_TRUE(rig.apply(StartHappening{{.id = "fire", .text = "Fire!", .importance = 10, .witness_ids = {"npc_ada"}}}));
  rig.run_to("18:00");
  rig.undo.clear();
  EXPECT_TRUE(rig.apply(ForgetHappening{"fire"}));
  EXPECT_THAT(rig.world->mind(rig.view("npc_bo").npc).knows, IsEmpty());
  rig.apply(Undo{rig.undo});
  EXPECT_THAT(knowers(rig, "fire"), ElementsAre("npc_ada", "npc_bo"));
}

TEST(Gossip, AModelWordsWhatWasDecidedUnlessThatHasBeenErased) {
  for (const bool is_erased : {false, true}) {
    Rig rig("16:30", {.has_model = true}, hamlet(relation("Ada", "npc_bo", 100)));
    EXPECT_TRUE(rig.apply(PlaceResident{"kim", "map_green"}));
    EXPECT_TRUE(rig.apply(StartHappening{{"theft", "{player} stole.", 10, true, "kim", -50, {}, {"npc_ada"}}}));
    rig.run_to("17:05");
    EXPECT_EQ(rig.encounter_jobs.at(0).brief.told.value().text.view(), "{player} stole.");
    EXPECT_THAT(knowers(rig, "theft"), ElementsAre("npc_ada"));
    if (is_erased) rig.apply(EraseResident{"kim"});
    rig.apply(EncounterWritten{rig.encounter_jobs.at(0).ticket, {{0, "A thief!"}, {1, "No!"}}});
    EXPECT_EQ(rig.seen<Conversation>().at(0).spoken->source, is_erased ? Source::fallback : Source::model);
    EXPECT_EQ(knowers(rig, "theft").size(), is_erased ? 0U : 2U);
  }
}

TEST(Gossip, AWitnessWhoHasJustTalkedTellsItAfterTheRest) {
  const std::string_view text = R"({"format": 1, "id": "hall",
      "maps": [{"id": "m", "nodes": [{"id": "a", "x": 0, "y": 0}, {"id": "b", "x": 40, "y": 0}], "edges": [["a", "b"]]}],
      "locations": [{"id": "h", "name": "Hall", "nodes": ["a", "b"]}],
      "npcs": [{"id": "ann", "name": "Ann", "home": "h", "relations": [{"npcId": "bob", "kind": "son", "liking": 100}],
                "routine": [{"start": "06:00", "end": "23:00", "location": "h", "kind": "work"}]},
               {"id": "bob", "name": "Bob", "home": "h",
                "routine": [{"start": "06:00", "end": "23:00", "location": "h", "kind": "work"}]}]})";
  Rig rig("05:00", {}, town_from(text));
  rig.run_for(65 * kMinute);
  EXPECT_TRUE(rig.apply(StartHappening{{.id = "news", .text = "A theft.", .importance = 10, .witness_ids = {"ann"}}}));
  rig.run_for(kMinute);
  EXPECT_THAT(knowers(rig, "news"), ElementsAre("ann"));
  rig.run_for(10 * kMinute);
  EXPECT_THAT(knowers(rig, "news"), ElementsAre("ann", "bob"));
}

TEST(Gossip, IsNotToldToItsSubjectOrToAnEnemy) {
  for (const auto& [text, liking] : {std::pair{"Bo snores.", 100}, {"The mill burned.", -60}}) {
    Rig rig("16:30", {}, hamlet(relation("Ada", "npc_bo", liking)));
    EXPECT_TRUE(rig.apply(StartHappening{{.id = "news", .text = text, .importance = 10, .witness_ids = {"npc_ada"}}}));
    rig.run_for(3 * kDay);
    EXPECT_THAT(knowers(rig, "news"), ElementsAre("npc_ada"));
    EXPECT_EQ(rig.seen<Conversation>().empty(), liking < 0);
  }
}

void stir(Rig& rig, Random& random) {
  const Town& town = *rig.world->town();
  const std::string npc = random.pick(town.npcs).id;
  switch (random.below(12)) {
    case 0: return rig.crash(nullptr, random.between(0, 90) * kMinute);
    case 1: return void(rig.apply(Reload{harbor()}));
    case 2: return void(rig.apply(SetNpcPresence{npc, random.chance(0.8)}));
    case 3: return void(rig.apply(SendOnErrand{npc, "loc_square", "Errand", ActivityKind::social, 60}));
    case 4: return void(rig.apply(ForgetHappening{std::to_string(random.below(12))}));
    case 5:
    case 6:
      return void(rig.apply(StartHappening{{.id = std::to_string(random.below(12)),
                                            .text = "News.",
                                            .importance = random.between(1, 10),
                                            .witness_ids = {npc}}}));
    default: rig.run_for(random.between(0, 12 * 60) * kMinute);
  }
}

TEST(Gossip, EveryKnowerHasAChainOfRealMeetingsBackToAWitness) {
  std::size_t longest_chain = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    Rig rig("09:00", {.seed = seed}, harbor());
    Random random{seed};
    for (int step = 0; step < 60; ++step) stir(rig, random);

    std::set<std::tuple<WorldTime, NpcId, NpcId>> meetings;
    for (const Event& event : rig.events) {
      if (const auto* talk = std::get_if<Conversation>(&event.what))
        meetings.emplace(event.at, talk->npcs[0], talk->npcs[1]);
    }
    for (const auto& happening : rig.world->happenings()) {
      const std::vector<Knowing> all = rig.world->happening(happening->id)->knowers;
      for (const Knowing& knower : all) {
        const Knowing* link = &knower;
        for (std::size_t length = 1; !link->how.was_seen; longest_chain = std::max(longest_chain, ++length)) {
          ASSERT_TRUE(meetings.contains({link->at, link->how.teller, link->how.npc}));
          const auto teller =
              std::ranges::find(all, link->how.teller, [](const Knowing& each) { return each.how.npc; });
          ASSERT_NE(teller, all.end());
          ASSERT_LE(teller->at, link->at);
          ASSERT_LT(length, all.size());
          link = &*teller;
        }
        EXPECT_THAT(happening->witness_ids, testing::Contains(rig.world->town()->npc(link->how.npc).id));
      }
    }
  }
  EXPECT_GE(longest_chain, 4U);
}

TEST(Ties, GrowWithinBoundsAndOutlastACrashAndAnEdit) {
  Rig rig("00:00", {.seed = 2}, hamlet(relation("Bo", "npc_ada", -20)));
  const auto tie = [&](const char* npc) { return rig.world->mind(rig.view(npc).npc).ties.at(0); };
  rig.run_for(kDay);
  const TieView first = tie("npc_ada");
  EXPECT_THAT(first.liking, testing::AllOf(testing::Ge(1), testing::Le(5)));
  rig.run_for(50 * kDay);
  const int meetings = tie("npc_ada").meetings;
  EXPECT_EQ(static_cast<std::size_t>(meetings), rig.seen<Conversation>().size());
  EXPECT_EQ(tie("npc_ada").liking, 40);
  EXPECT_EQ(tie("npc_bo").liking, -20);
  rig.crash();
  EXPECT_TRUE(rig.apply(Reload{hamlet(relation("Ada", "npc_bo", 70))}));
  EXPECT_EQ(tie("npc_ada").liking, 100);
  EXPECT_GE(tie("npc_ada").meetings, meetings);
}

TEST(Ties, ARestartPlansTheSameDayThoughTheyHaveGrownInIt) {
  Rig rig("00:00", {}, harbor());
  for (int day = 0; day < 16; ++day) {
    rig.run_for(23 * kHour);
    const std::string before = rig.day("finn") + rig.day("duarte") + rig.day("ines");
    rig.restart();
    EXPECT_EQ(rig.day("finn") + rig.day("duarte") + rig.day("ines"), before);
    rig.run_for(kHour);
  }
}

TEST(Gatherings, ThoseWhoAreFreeGoAndTheRestHaveAReason) {
  const struct {
    const char* npc;
    const char* place;
    const char* start;
    const char* end;
    Absence absence;
  } cases[] = {
      {"npc_ada", "loc_gate", "19:00", "21:00", Absence::none},
      {"npc_ada", "loc_mill", "09:00", "11:00", Absence::none},
      {"npc_ada", "loc_well", "09:00", "11:00", Absence::working},
      {"npc_ada", "loc_well", "12:00", "13:00", Absence::fixed},
      {"npc_ada", "loc_well", "2026-03-06T02:00", "2026-03-06T04:00", Absence::asleep},
      {"npc_ada", "loc_well", "07:00", "08:30", Absence::heard_late},
      {"npc_bo", "loc_inn", "19:00", "21:00", Absence::cannot_reach},
      {"npc_cy", "loc_well", "19:00", "21:00", Absence::cannot_reach},
      {"npc_di", "loc_well", "20:00", "21:00", Absence::away},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(fmt::format("{} {} {}", c.npc, c.place, c.start));
    Rig rig;
    EXPECT_TRUE(rig.apply(StartHappening{{.id = "feast",
                                          .text = "A feast.",
                                          .importance = 10,
                                          .invites = invitation(rig, c.place, c.start, c.end),
                                          .witness_ids = {c.npc}}}));
    EXPECT_EQ(absence(rig, c.npc), c.absence);
    rig.run_for(rig.moment(c.end).instant - 10 * kMinute - rig.world->now());
    EXPECT_EQ(rig.doing(c.npc) == c.place, c.absence == Absence::none);
  }
}

TEST(Gatherings, AHostLeavesWorkAndAClosureOrADeletionCallsItOff) {
  Rig rig("07:59", {}, hamlet(relation("Bo", "npc_ada", -20)));
  const std::string usual = rig.day("npc_ada");
  EXPECT_TRUE(rig.apply(StartHappening{{.id = "feast",
                                        .text = "A feast.",
                                        .invites = invitation(rig, "loc_well", "10:00", "14:00", "npc_ada"),
                                        .witness_ids = {"npc_bo"}}}));
  EXPECT_THAT(rig.day("npc_ada"),
              HasSubstr("10:00 loc_well social, 12:00 loc_inn eat, 13:00 loc_well social, 14:00 loc_mill work"));
  EXPECT_EQ(absence(rig, "npc_bo"), Absence::dislikes_host);
  EXPECT_EQ(absence(rig, "npc_cy"), Absence::not_heard);
  EXPECT_TRUE(rig.apply(PostNotice{{.id = "flood", .closes = {"loc_well"}}}));
  EXPECT_EQ(absence(rig, "npc_ada"), Absence::closed);
  EXPECT_TRUE(rig.apply(LiftNotice{"flood"}));
  EXPECT_TRUE(rig.apply(ForgetHappening{"feast"}));
  EXPECT_EQ(rig.day("npc_ada"), usual);
}

TEST(Gatherings, AreLaidOverAModelsDay) {
  Rig rig("07:59", {.has_model = true});
  EXPECT_TRUE(rig.apply(
      StartHappening{{.text = "A feast.", .invites = invitation(rig, "loc_gate", "19:00", "21:00", "npc_ada")}}));
  const PlanJob job = rig.take_jobs()["npc_ada"];
  EXPECT_TRUE(job.brief.outlook.occasions.at(0).attends);
  rig.apply(PlanAnswered{"npc_ada", job.ticket, {"Toil", {{{480, 1320}, "loc_mill", ActivityKind::work, "Toil"}}}});
  EXPECT_THAT(rig.day("npc_ada"), HasSubstr("19:00 loc_gate social, 21:00 loc_mill work"));
  rig.run_to("20:00");
  EXPECT_TRUE(rig.apply(Reload{hamlet()}));
  EXPECT_THAT(rig.seen<Left>(), Not(testing::Contains(testing::Field(&Left::reason, Passage::reload))));
}

TEST(Seasons, RepeatFromTheFirstDayAndSwitchEntriesAndEventsOn) {
  Rig rig("00:00", {},
          hamlet({{R"("maps")", R"("calendar": {"seasons": [{"id": "dry", "days": 2}, {"id": "Rain", "days": 1}],
      "events": [{"id": "vigil", "text": "A vigil", "season": "dry", "day": 1, "start": "23:00", "end": "01:00",
                  "locationId": "loc_gate", "who": ["npc_ada"]}]}, "maps")"}}));
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(rig.day("npc_ada"), testing::EndsWith("23:00 loc_gate social"));
    EXPECT_EQ(absence(rig, "npc_bo"), Absence::not_invited);
    rig.restart(nullptr, kDay);
    EXPECT_THAT(rig.day("npc_ada"), testing::StartsWith("00:00 loc_gate social, 01:00 loc_hut sleep"));
    rig.run_for(kDay);
    EXPECT_THAT(rig.day("npc_ada"), HasSubstr("08:00 loc_inn rest"));
    rig.run_for(kDay);
  }
}

TEST(Wandering, PeopleChangeSpotsAboutThatOftenButNotInTheirSleep) {
  Rig rig("00:00", {},
          hamlet({{R"("name": "Old Mill",)", R"("name": "Old Mill", "wanderMinutes": 15,)"},
                  {R"("name": "Reed Hut",)", R"("name": "Reed Hut", "wanderMinutes": 15,)"}}));
  const auto walks_until = [&](std::string_view time) {
    rig.events.clear();
    rig.run_to(time);
    return std::ranges::count_if(rig.seen<ActionStarted>(), [&](const ActionStarted& start) {
      return start.npc == rig.view("npc_ada").npc && start.action.as<Walk>() != nullptr;
    });
  };
  EXPECT_EQ(walks_until("05:00"), 0);
  rig.run_to("08:30");
  EXPECT_THAT(walks_until("11:30"), testing::AllOf(testing::Ge(11), testing::Le(13)));
}

TEST(PastPlans, OnlyTheBudgetHasOneReusedAndItIsCheckedAgainstToday) {
  Rig rig("2026-03-07T00:00", {.has_model = true});  // A Saturday, on which Ada goes to see the stars.
  const PlanDraft day{"Idle",
                      {{{480, 1000}, "loc_well", ActivityKind::leisure, "Idling"},
                       {{1380, 1440}, "loc_well", ActivityKind::leisure, "Stars"}}};
  rig.apply(PlanAnswered{"npc_ada", rig.take_jobs()["npc_ada"].ticket, day});
  rig.run_for(kDay);
  rig.apply(PlanFailed{"npc_ada", rig.take_jobs()["npc_ada"].ticket, "unreachable", true});
  EXPECT_EQ(rig.view("npc_ada").plan->source, Source::fallback);
  rig.run_for(kDay);
  for (const auto& [id, job] : rig.take_jobs()) rig.apply(PlanFailed{id, job.ticket, "budget", true});
  EXPECT_EQ(rig.view("npc_bo").plan->source, Source::fallback);
  for (int run = 0; run < 2; ++run, rig.crash()) {
    EXPECT_TRUE(rig.view("npc_ada").plan->is_reused);
    EXPECT_THAT(rig.day("npc_ada"), testing::AllOf(HasSubstr("08:00 loc_well leisure, 12:00 loc_inn eat"),
                                                   Not(HasSubstr("23:00 loc_well"))));
  }
  // Bo has none to reuse, and so comes first.
  EXPECT_EQ(rig.apply(TakePlanJob{})->brief.npc, rig.view("npc_bo").npc);
  rig.apply(PlanAnswered{"npc_ada", rig.apply(TakePlanJob{})->ticket, day});
  EXPECT_FALSE(rig.view("npc_ada").plan->is_reused);
}

}  // namespace
}  // namespace world_npc::executor
