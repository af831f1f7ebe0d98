#include "tests/executor/rig.h"

namespace world_npc::executor {
namespace {

using testing::ElementsAre;

constexpr std::string_view kShop = R"({"format": 1, "start": "door", "goods": ["rope"], "flags": {"visits": 0},
  "values": {"price": 6},
  "nodes": {
    "door": {"do": "visits += 1", "line": "{npc} greets {player}: visit {visits}, familiar {familiar}.", "choices": [
      {"text": "Secret", "to": "bye", "when": "visits >= 3 or notice.rain"},
      {"text": "Buy for {price}", "to": "sold", "when": "credits >= price"},
      {"text": "Again", "to": "door"},
      {"text": "Bye", "to": "bye"}]},
    "sold": {"do": ["credits -= price", "goods.rope += 1", "raise sale"], "line": "Yours.", "choices": [{"text": "More", "to": "door"}]},
    "bye": {"line": "Bye.", "end": true}}})";

std::shared_ptr<const Town> shops(const std::string& dialog = std::string(kShop)) {
  return hamlet_with({{"shop.json", dialog}},
                     {{R"("name": "Ada",)", R"("name": "Ada", "dialog": "shop.json",)"},
                      {R"("name": "Cy",)", R"("name": "Cy", "dialog": "shop.json",)"},
                      {R"("speech")", R"("account": {"credits": 20, "capacity": 1}, "speech")"},
                      {R"("interactRadius": 150)", R"("interactRadius": 1500)"}});
}

DialogRecord record_in(const Event& event) { return *std::get<DialogShown>(event.what).record; }

class Dialog : public testing::Test {
 protected:
  void stand(const std::string& user, const std::string& npc, Point offset = {0, 20}) {
    ASSERT_TRUE(rig.apply(PlaceResident{user, "map_green", rig.view(npc).at + offset}));
  }
  DialogRecord open(const std::string& user = "u", const std::string& npc = "npc_cy") {
    stand(user, npc);
    return record_in(rig.apply(Press{npc, user}).value().value());
  }
  // The node that it leads to, or why it was refused.
  std::string pick(int choice, std::int64_t entered, const std::string& user = "u", const std::string& npc = "npc_cy") {
    const auto answer = rig.apply(Choose{npc, user, choice, entered});
    return answer ? record_in(*answer).node : std::string(answer.error().code.name);
  }
  [[nodiscard]] DialogRecord last() const { return *rig.seen<DialogShown>().back().record; }
  [[nodiscard]] Account account(const std::string& user = "u") const { return rig.world->holdings(user).account; }

  Rig rig{"07:59", {}, shops()};
};

TEST_F(Dialog, TheRecordHasTheFilledLineAndTheShownChoices) {
  const DialogRecord first = open();
  EXPECT_EQ(std::tuple(first.user_id, first.speaker, first.title, first.node, first.entered),
            std::tuple("u", "Cy", "Gatekeeper", "door", 1));
  EXPECT_EQ(first.line, "Cy greets traveller: visit 1, familiar false.");
  EXPECT_THAT(first.choices, ElementsAre("Buy for {price}", "Again", "Bye"));
  pick(Choose::kQuit, 0);
  ASSERT_TRUE(rig.apply(PlaceResident{"u", "map_green", {}, "Mo"}));
  EXPECT_EQ(open().line, "Cy greets Mo: visit 2, familiar true.");
}

TEST_F(Dialog, EnteringAgainRunsTheDoAgainBeforeChoicesAreHidden) {
  open();
  EXPECT_EQ(pick(2, 1), "door");
  EXPECT_EQ(last().choices.size(), 3U);
  EXPECT_EQ(pick(2, 2), "door");
  EXPECT_EQ(std::tuple(last().entered, last().choices.at(0)), std::tuple(3, "Secret"));
}

TEST_F(Dialog, ConditionsHearNotices) {
  ASSERT_TRUE(rig.apply(PostNotice{{.text = "Wet", .tags = {"rain"}}}));
  EXPECT_EQ(open().choices.at(0), "Secret");
}

TEST_F(Dialog, ZeroPassesOnlyAnEndAndMinusOneQuitsWithAnyCount) {
  open();
  EXPECT_EQ(pick(0, 1), "conflict");
  EXPECT_EQ(pick(4, 1), "conflict");
  EXPECT_EQ(pick(3, 1), "bye");
  EXPECT_TRUE(last().choices.empty() && !last().closing);
  EXPECT_EQ(pick(1, 2), "conflict");
  pick(0, 2);
  EXPECT_EQ(last().closing, Closing::end);
  EXPECT_EQ(pick(0, 2), "conflict");
  open();
  pick(Choose::kQuit, 77);
  EXPECT_EQ(last().closing, Closing::quit);
}

TEST_F(Dialog, ADoubleClickBuysOnceAndASecondPressRunsNothing) {
  open();
  EXPECT_EQ(pick(1, 1), "sold");
  EXPECT_EQ(pick(1, 1), "conflict");
  EXPECT_EQ(open().entered, 2);
  EXPECT_EQ(account(), (Account{14, 1, 100, {{"rope", 1}}}));
  EXPECT_EQ(rig.seen<Raised>().size(), 1U);
}

TEST_F(Dialog, AWalletEmptiedAfterShowingDropsThePick) {
  open();
  ASSERT_TRUE(rig.apply(AdjustAccount{"u", -20}));
  EXPECT_EQ(pick(1, 1), "conflict");
  EXPECT_EQ(account().goods, Goods());
  EXPECT_EQ(pick(3, 1), "bye");
}

TEST_F(Dialog, AFullBagChangesNothingAndTheLineStillShows) {
  ASSERT_TRUE(rig.apply(AdjustAccount{"u", 0, {{"stone", 1}}}));
  open();
  EXPECT_EQ(pick(1, 1), "sold");
  EXPECT_EQ(last().line, "Yours.");
  EXPECT_EQ(account(), (Account{20, 1, 100, {{"stone", 1}}}));
  EXPECT_TRUE(rig.seen<Raised>().empty());
}

TEST_F(Dialog, AResidentHasOneConversationAndPicksOnlyInTheirOwn) {
  open();
  stand("v", "npc_cy");
  EXPECT_EQ(pick(1, 1, "v"), "conflict");
  EXPECT_FALSE(rig.apply(Press{"npc_ada", "u"}).value());
  EXPECT_EQ(pick(1, 1, "u", "npc_ada"), "conflict");
  EXPECT_EQ(pick(1, 1), "sold");
}

TEST_F(Dialog, ItHoldsToTheRadiusAndOneMetreMore) {
  stand("u", "npc_cy", {0, 1501});
  EXPECT_EQ(rig.apply(Press{"npc_cy", "u"}).error().code, refused::kTooFar);
  open();
  stand("u", "npc_cy", {0, 1510});
  EXPECT_EQ(pick(2, 1), "door");
  stand("u", "npc_cy", {0, 1511});
  EXPECT_EQ(last().closing, Closing::left);
  EXPECT_EQ(pick(2, 2), "conflict");
  open();
  rig.apply(RemoveResident{"u"});
  EXPECT_EQ(last().closing, Closing::left);
}

TEST_F(Dialog, TwoResidentsAndAChatHoldAWalkerUntilTheLastEnds) {
  while (rig.doing("npc_ada") != "walk") rig.run_for(kSecond);
  rig.run_for(5 * kSecond);
  const View walking = rig.view("npc_ada");
  const WorldTime left_ms = walking.action.ends_at - rig.world->now();
  open("u", "npc_ada");
  EXPECT_NEAR(*rig.view("npc_ada").action.as<Perform>()->heading, 1.571, 0.001);
  open("v", "npc_ada");
  ASSERT_TRUE(rig.apply(BeginChat{"npc_ada", "u"}));
  EXPECT_EQ(pick(1, 1, "u", "npc_ada"), "sold");
  EXPECT_EQ(pick(3, 1, "v", "npc_ada"), "bye");
  EXPECT_EQ(std::tuple(account("u").credits, account("v").credits), std::tuple(14, 20));
  for (const char* user : {"u", "v"}) {
    pick(Choose::kQuit, 0, user, "npc_ada");
    rig.run_for(kMinute);
    EXPECT_EQ(std::tuple(rig.doing("npc_ada"), rig.view("npc_ada").at), std::tuple("talk", walking.at));
  }
  rig.apply(EndChat{"npc_ada", "u"});
  const Action resumed = rig.view("npc_ada").action;
  EXPECT_EQ(resumed.as<Walk>()->path.back(), walking.action.as<Walk>()->path.back());
  EXPECT_NEAR(resumed.ends_at - rig.world->now(), left_ms, 1);
}

TEST_F(Dialog, AStandingNpcTurnsAndKeepsItsWait) {
  const Action before = rig.view("npc_cy").action;
  open();
  pick(Choose::kQuit, 0);
  const Action after = rig.view("npc_cy").action;
  EXPECT_EQ(std::tuple(after.ends_at, after.as<Perform>()->title),
            std::tuple(before.ends_at, before.as<Perform>()->title));
  EXPECT_NEAR(*after.as<Perform>()->heading, 1.571, 0.001);
}

TEST_F(Dialog, APausedClockStaysPaused) {
  Edits edits = kGameClock;
  edits.emplace_back(R"("name": "Cy",)", R"("name": "Cy", "dialog": "shop.json",)");
  rig = Rig("09:00", {}, hamlet_with({{"shop.json", std::string(kShop)}}, edits));
  ASSERT_TRUE(rig.apply(SetPaused{true}));
  open();
  pick(Choose::kQuit, 0);
  EXPECT_TRUE(rig.world->pace().paused);
}

TEST_F(Dialog, OrdersAndJumpsEndIt) {
  const std::function<void()> causes[] = {
      [&] { ASSERT_TRUE(rig.apply(SendOnErrand{"npc_ada", "loc_well", "Water"})); },
      [&] { rig.apply(Jump{rig.moment("10:00")}); },
      [&] { ASSERT_TRUE(rig.apply(SetNpcPresence{"npc_ada", false})); },
  };
  for (const auto& cause : causes) {
    open("u", "npc_ada");
    open("v", "npc_ada");
    cause();
    EXPECT_EQ(last().closing, Closing::interrupted);
    for (const char* user : {"u", "v"}) EXPECT_EQ(pick(1, 1, user, "npc_ada"), "conflict");
  }
}

TEST_F(Dialog, AReloadEndsOnlyConversationsOnAnOldBuild) {
  while (rig.doing("npc_ada") != "walk") rig.run_for(kSecond);
  open("u", "npc_ada");
  ASSERT_TRUE(rig.apply(Reload{shops("// A comment.\n" + std::string(kShop))}));
  EXPECT_EQ(pick(2, 1, "u", "npc_ada"), "door");
  std::string edited(kShop);
  ASSERT_TRUE(rig.apply(Reload{shops(edited.replace(edited.find("greets"), 6, "hails"))}));
  EXPECT_EQ(std::tuple(last().closing, rig.doing("npc_ada")), std::tuple(Closing::reload, "walk"));
  EXPECT_EQ(open("u", "npc_ada").line, "Ada hails traveller: visit 3, familiar true.");
}

TEST_F(Dialog, BelongingsOutliveARestartAndGoWithAnUndoOrAnErase) {
  open();
  rig.undo.clear();
  pick(1, 1);
  rig.apply(Undo{rig.undo});
  EXPECT_EQ(account().credits, 20);
  pick(1, 2);
  pick(1, 3);
  rig.restart();
  const Holdings held = rig.world->holdings("u");
  EXPECT_EQ(std::tuple(held.account.credits, held.flags.at("visits")), std::tuple(14, 2));
  EXPECT_THAT(held.familiar_npc_ids, ElementsAre("npc_cy"));
  rig.apply(EraseResident{"u"});
  rig.restart();
  EXPECT_EQ(account().credits, 20);
  EXPECT_EQ(open().line, "Cy greets traveller: visit 1, familiar false.");
}

}  // namespace
}  // namespace world_npc::executor
