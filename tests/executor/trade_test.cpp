#include "tests/executor/bazaar_rig.h"

// What residents do in an economy.
namespace world_npc::executor {
namespace {

using testing::ElementsAre;

// No NPC buys, works or carries.
dream::Rewrites quiet(dream::Rewrites more = {}) {
  more.insert(more.begin(),
              {{",work=bake", ""}, {",meal=lunch", ""}, {",deliveries=[haul]", ""}, {",repair=joinery", ""}});
  return more;
}

TEST(Trade, BuyingSellingAndEatingMoveWhatTheySay) {
  Bazaar bazaar(quiet());
  bazaar.stand("u", Bazaar::kBakery);
  EXPECT_EQ(bazaar.order("u", Deal::buy, "bread"), "ok");
  EXPECT_EQ(bazaar.order("u", Deal::buy, "bread"), "ok");
  EXPECT_EQ(bazaar.order("u", Deal::sell, "bread"), "ok");
  EXPECT_EQ(std::tuple(bazaar.held("u").account.credits, bazaar.stock("bread"), bazaar.treasury()),
            std::tuple(15, 5, 305));
  bazaar.run_for(100 * kSecond);
  EXPECT_EQ(std::tuple(bazaar.held("u").account.satiety, bazaar.held("newcomer").account.satiety), std::tuple(45, 50));
  bazaar.apply(RemoveResident{"u"});
  EXPECT_EQ(bazaar.order("u", Deal::eat), "ok");
  EXPECT_EQ(bazaar.held("u").account, (Account{15, 4, 90}));
  bazaar.crash(nullptr, kMinute);
  EXPECT_EQ(bazaar.held("u").account, (Account{15, 4, 90}));
}

TEST(Trade, TwoResidentsCannotBothBuyTheLastLoaf) {
  Bazaar bazaar(quiet({{"good=bread,quantity=6", "good=bread,quantity=1"}}));
  bazaar.stand("u", Bazaar::kBakery);
  bazaar.stand("v", Bazaar::kBakery);
  EXPECT_EQ(bazaar.order("u", Deal::buy, "bread"), "ok");
  EXPECT_EQ(bazaar.order("v", Deal::buy, "bread"), "stock");
  EXPECT_EQ(std::get<Stall>(bazaar.seen<SceneChanged>().back().news->what).goods.at("bread"), 0);
}

// Each case has all the faults of those after it too, as far as they go together, so it is the order that is tested.
TEST(Trade, RefusalsComeInTheLanguagesOrderAndMoveNothing) {
  const std::pair<std::string, std::string> poor{"credits=300", "credits=0"}, broke{"credits=20,", "credits=0,"},
      no_bread{"good=bread,quantity=6", "good=bread,quantity=0"},
      all_bread{"good=bread,quantity=6", "good=bread,quantity=10"},
      no_flour{"good=flour,quantity=6", "good=flour,quantity=0"}, weak{"satiety=50", "satiety=0"},
      no_store{"good=flour,quantity=40", "good=flour,quantity=2"},
      no_kits{"good=kit,quantity=3", "good=kit,quantity=0"}, fed{"satiety=50", "satiety=100"};
  const Goods bread{{"bread", 4}};
  const Goods salt{{"salt", 4}};
  const struct {
    const char* code;
    Deal deal;
    const char* what;
    Goods bag;
    dream::Rewrites faults;
  } cases[] = {
      {"stock", Deal::buy, "flour", {}, {}},
      {"stock", Deal::buy, "bread", salt, {no_bread, broke}},
      {"funds", Deal::buy, "bread", salt, {broke}},
      {"full", Deal::buy, "bread", salt, {}},
      {"treasury", Deal::buy, "bread", {}, {{"credits=300", "credits=999996"}}},
      {"stock", Deal::sell, "bread", salt, {poor, all_bread}},
      {"treasury", Deal::sell, "bread", bread, {poor, all_bread}},
      {"capacity", Deal::sell, "bread", bread, {all_bread}},
      {"not_food", Deal::eat, "flour", {}, {fed}},
      {"not_food", Deal::eat, "rope", {{"rope", 1}}, {}},
      {"stock", Deal::eat, "bread", {}, {fed}},
      {"sated", Deal::eat, "bread", bread, {fed}},
      {"qualification", Deal::work, "sweep", {}, {weak, poor}},
      {"satiety", Deal::work, "bake", {}, {weak, no_flour, poor, all_bread}},
      {"input", Deal::work, "bake", {}, {no_flour, poor, all_bread}},
      {"treasury", Deal::work, "bake", {}, {poor, all_bread}},
      {"capacity", Deal::work, "bake", {}, {all_bread}},
      {"stock", Deal::collect, "haul", salt, {no_store, poor}},
      {"full", Deal::collect, "haul", salt, {poor}},
      {"treasury", Deal::collect, "haul", {}, {poor}},
      {"capacity", Deal::collect, "haul", {}, {}},
      {"satiety", Deal::repair, "joinery", salt, {weak, no_kits, poor}},
      {"full", Deal::repair, "joinery", salt, {no_kits, poor}},
      {"input", Deal::repair, "joinery", {}, {no_kits, poor}},
      {"treasury", Deal::repair, "joinery", {}, {poor}},
      {"damage", Deal::repair, "joinery", {}, {}},
      {"conflict", Deal::deliver, "", {}, {}},
      {"conflict", Deal::cancel, "", {}, {}},
      {"not_found", Deal::work, "haul", {}, {}},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(std::string(dream::kDealNames[index(c.deal)]) + " " + c.code);
    Bazaar bazaar(quiet(c.faults));
    bazaar.stand("u", c.deal == Deal::collect ? Bazaar::kDepot : Bazaar::kBakery);
    ASSERT_TRUE(bazaar.apply(AdjustAccount{"u", 0, c.bag}));
    const std::size_t writes = bazaar.undo.size();
    EXPECT_EQ(bazaar.order("u", c.deal, c.what), c.code);
    EXPECT_EQ(bazaar.undo.size(), writes);
  }
}

TEST(Trade, ACounterRefusesForBusyThenRangeThenClosedThenUnstaffed) {
  Bazaar bazaar(quiet({{"lead_s=20", "lead_s=0"},
                       {"place seat", "place wall(object=table,at=[150,180]); place seat"},
                       {"good=flour,quantity=6", "good=flour,quantity=1"}}));
  EXPECT_EQ(bazaar.order("u", Deal::buy, "bread"), "range");
  for (const auto& [at, code] : {std::pair{Point{210.1, 150}, "range"}, {{210, 150}, "ok"}, {{150, 200}, "range"}}) {
    bazaar.stand("u", at);
    EXPECT_EQ(bazaar.order("u", Deal::buy, "salt"), code);
  }
  bazaar.smash("wall");
  EXPECT_EQ(bazaar.order("u", Deal::buy, "salt"), "ok");
  bazaar.stand("v", Bazaar::kDepot);
  EXPECT_EQ(bazaar.order("v", Deal::collect), "ok");
  bazaar.run_for(120 * kSecond);
  EXPECT_EQ(bazaar.order("v", Deal::buy, "bread"), "busy");
  EXPECT_EQ(bazaar.order("w", Deal::buy, "bread"), "range");
  EXPECT_EQ(bazaar.order("u", Deal::buy, "bread"), "closed");
  EXPECT_EQ(bazaar.order("u", Deal::repair), "ok");
  EXPECT_EQ(bazaar.order("u", Deal::cancel), "ok");
  bazaar.run_for(101 * kSecond);
  EXPECT_EQ(bazaar.order("u", Deal::buy, "bread"), "unstaffed");
  bazaar.run_for(25 * kSecond);
  EXPECT_EQ(bazaar.order("u", Deal::buy, "bread"), "ok");
}

TEST(Trade, WorkIsPaidWhenDueAndOpensWhatRequiresIt) {
  Bazaar bazaar(quiet());
  bazaar.stand("u", Bazaar::kBakery);
  bazaar.stand("v", Bazaar::kBakery);
  EXPECT_EQ(bazaar.order("u", Deal::work, "bake"), "ok");
  EXPECT_EQ(bazaar.order("v", Deal::work, "bake"), "busy");
  EXPECT_EQ(std::tuple(bazaar.stock("flour"), bazaar.stock("salt"), bazaar.treasury()), std::tuple(5, 39, 297));
  ASSERT_TRUE(bazaar.apply(AdjustAccount{"v", 0, {{"salt", 1}}}));
  EXPECT_EQ(bazaar.order("v", Deal::sell, "salt"), "capacity");
  bazaar.run_for(3999);
  EXPECT_EQ(bazaar.held("u").account.credits, 20);
  bazaar.run_for(1);
  EXPECT_EQ(bazaar.held("u").account, (Account{23, 4, 39.8}));
  EXPECT_EQ(bazaar.stock("bread"), 8);
  EXPECT_TRUE(bazaar.seen<TaskEnded>().at(0).ending->is_done);
  EXPECT_THAT(bazaar.held("u").record.at(0).milestones, ElementsAre("hand"));
  EXPECT_EQ(bazaar.press("u", "pia"), "Thanks.");
  bazaar.run_for(2 * kSecond);
  EXPECT_EQ(bazaar.press("v", "pia"), "Hello.");
  EXPECT_EQ(bazaar.order("u", Deal::work, "sweep"), "ok");
}

TEST(Trade, WalkingOutOfRangeRefundsAndCountsForNothing) {
  Bazaar bazaar(quiet());
  bazaar.stand("u", Bazaar::kBakery);
  const EconomyView before = bazaar.economy();
  EXPECT_EQ(bazaar.order("u", Deal::work, "bake"), "ok");
  bazaar.run_for(3 * kSecond);
  bazaar.stand("u", {211, 150});
  bazaar.stand("u", Bazaar::kBakery);
  bazaar.run_for(10 * kSecond);
  EXPECT_TRUE(bazaar.economy().stalls == before.stalls && bazaar.economy().treasuries == before.treasuries);
  EXPECT_TRUE(bazaar.held("u").account.credits == 20 && bazaar.held("u").record.empty() && !bazaar.held("u").task);
  EXPECT_FALSE(bazaar.seen<TaskEnded>().at(0).ending->is_done);
}

TEST(Trade, AnNpcsWorkReachesNoMilestoneForAResident) {
  Bazaar bazaar(dream::Rewrites{{"good=bread,quantity=6", "good=bread,quantity=0"}});
  bazaar.stand("u", Bazaar::kBakery);
  bazaar.run_for(10 * kSecond);
  EXPECT_GE(bazaar.earner("baker").completed.at("bake"), 1);
  EXPECT_EQ(bazaar.press("u", "pia"), "Hello.");
}

TEST(Trade, ADeliveryPaysTheSenderAndTheCarrierAcrossACrash) {
  Bazaar bazaar(quiet({{"good=flour,quantity=6", "good=flour,quantity=5"}}));
  bazaar.stand("u", Bazaar::kDepot);
  EXPECT_EQ(bazaar.order("u", Deal::collect, "haul"), "ok");
  EXPECT_EQ(bazaar.order("u", Deal::deliver), "range");
  EXPECT_EQ(std::tuple(bazaar.stock("flour", 1), bazaar.treasury(), bazaar.held("u").account.goods.size()),
            std::tuple(37, 290, 0U));
  bazaar.crash();
  bazaar.stand("u", Bazaar::kBakery);
  EXPECT_EQ(bazaar.order("u", Deal::deliver), "ok");
  EXPECT_EQ(std::tuple(bazaar.stock("flour"), bazaar.treasury(), bazaar.treasury(1), bazaar.held("u").account.credits),
            std::tuple(8, 290, 6, 24));
}

TEST(Trade, ATaskIsRefundedWhenItsResidentStaysAwayOrIsErasedOrAnEditChangesIt) {
  const dream::Rewrites room = quiet({{"good=flour,quantity=6", "good=flour,quantity=5"}});
  dream::Rewrites dearer = room;
  dearer.emplace_back("pay=4,price=2", "pay=9,price=2");
  const std::function<void(Bazaar&)> endings[] = {
      [](Bazaar& bazaar) {
        bazaar.apply(RemoveResident{"u"});
        bazaar.run_for(299 * kSecond);
        EXPECT_TRUE(bazaar.held("u").task);
        bazaar.run_for(kSecond);
      },
      [](Bazaar& bazaar) {
        bazaar.crash();
        bazaar.run_for(300 * kSecond);
      },
      [](Bazaar& bazaar) { bazaar.apply(EraseResident{"u"}); },
      [&](Bazaar& bazaar) { ASSERT_TRUE(bazaar.apply(Reload{bazaar_town(dearer)})); },
  };
  for (const auto& end : endings) {
    Bazaar bazaar(room);
    bazaar.stand("u", Bazaar::kDepot);
    EXPECT_EQ(bazaar.order("u", Deal::collect), "ok");
    ASSERT_TRUE(bazaar.apply(Reload{bazaar_town(room)}));
    EXPECT_TRUE(bazaar.held("u").task);
    end(bazaar);
    bazaar.crash();
    EXPECT_FALSE(bazaar.held("u").task);
    EXPECT_EQ(std::tuple(bazaar.stock("flour", 1), bazaar.treasury()), std::tuple(40, 300));
  }
}

TEST(Trade, WorkWhoseOutputAnEditLeavesNoShelfForIsRefunded) {
  Bazaar bazaar(quiet());
  bazaar.stand("u", Bazaar::kBakery);
  EXPECT_EQ(bazaar.order("u", Deal::work, "bake"), "ok");
  ASSERT_TRUE(bazaar.apply(Reload{bazaar_town(quiet({{"make=2", "make=8"}}))}));
  bazaar.run_for(5 * kSecond);
  EXPECT_EQ(std::tuple(bazaar.stock("bread"), bazaar.stock("flour"), bazaar.treasury()), std::tuple(6, 6, 300));
}

TEST(Trade, ARepairClaimsTheNearestDamageAndMendsItOnceClear) {
  Bazaar bazaar(quiet());
  bazaar.smash("stray_table");
  bazaar.smash("near_table");
  for (const auto& [user, target] : {std::pair{"u", "near_table"}, {"v", "stray_table"}}) {
    bazaar.stand(user, Bazaar::kBakery);
    EXPECT_EQ(bazaar.order(user, Deal::repair), "ok");
    EXPECT_EQ(bazaar.held(user).task->target->placement_id, target);
  }
  bazaar.stand("u", {324.1, 170});
  bazaar.run_for(10 * kSecond);
  bazaar.stand("u", {324, 170});
  bazaar.stand("w", {300, 170});
  EXPECT_EQ(bazaar.held("u").task->ends_at, bazaar.world->now() + 3000);
  bazaar.run_for(10 * kSecond);
  EXPECT_EQ(bazaar.scene().damage.size(), 2U);
  bazaar.stand("w", {0, 0});
  bazaar.run_for(kSecond);
  bazaar.crash();
  EXPECT_EQ(std::tuple(bazaar.scene().damage.size(), bazaar.held("u").account.credits), std::tuple(1U, 24));
}

TEST(Trade, TwoMapsEconomiesShareAResidentsAccountAndTheirOneTask) {
  dream::Rewrites renamed = quiet();
  for (const std::string npc : {"pia", "otto", "dino", "cora", "remy", "sol"}) {
    renamed.insert(renamed.end(), {{"place " + npc, "place x" + npc}, {"actor=" + npc, "actor=x" + npc}});
  }
  renamed.insert(renamed.end(), {{"actor=pia", "actor=xpia"}, {"price=5", "price=7"}});
  const dream::Rewrites room = quiet({{"good=flour,quantity=6", "good=flour,quantity=5"}});
  Rig rig("09:00", {},
          hamlet_with({{"a.dream", dream::rewritten(dream::kBazaar, room)},
                       {"b.dream", dream::rewritten(dream::kBazaar, renamed)}},
                      {{R"("id": "map_green",)", R"("id": "map_green", "scene": "a.dream",)"},
                       {R"("id": "map_inn",)", R"("id": "map_inn", "scene": "b.dream",)"}}));
  const Trade buy{.user_id = "u", .action = Deal::buy, .market = "bakery", .good = "bread"};
  ASSERT_TRUE(rig.apply(PlaceResident{"u", "map_green", Bazaar::kDepot}));
  ASSERT_TRUE(rig.apply(Trade{"u", Deal::collect}));
  ASSERT_TRUE(rig.apply(PlaceResident{"u", "map_inn", Bazaar::kBakery}));
  EXPECT_EQ(rig.apply(buy).error().code.name, "busy");
  EXPECT_EQ(rig.apply(Trade{"u", Deal::deliver}).error().code.name, "range");
  ASSERT_TRUE(rig.apply(Trade{"u", Deal::cancel}) && rig.apply(buy));
  ASSERT_TRUE(rig.apply(PlaceResident{"u", "map_green", Bazaar::kBakery}) && rig.apply(buy));
  rig.crash();
  EXPECT_EQ(rig.world->holdings("u").account.credits, 20 - 7 - 5);
  EXPECT_EQ(rig.world->economy(*rig.world->find_map("map_inn")).treasuries[0], 307);
}

class Picnic : public Bazaar {
 public:
  explicit Picnic(const dream::Rewrites& more = {}) : Bazaar(quiet(more)) {
    stand("u", kBench);
    EXPECT_TRUE(apply(AdjustAccount{"u", 0, {{"bread", 4}}}));
    press("u", "sol");
  }
};

TEST(SharedMeals, FeedBothAndAreRememberedByThatNpcForThatResident) {
  Picnic picnic;
  picnic.stand("v", Bazaar::kBench);
  EXPECT_EQ(picnic.order("v", Deal::invite), "stranger");
  picnic.stand("v", {250, 200});
  EXPECT_EQ(picnic.order("v", Deal::invite), "seat");
  EXPECT_EQ(picnic.order("u", Deal::invite), "ok");
  EXPECT_EQ(std::tuple(picnic.doing("sol"), picnic.press("u", "sol")), std::tuple("walk", ""));
  picnic.run_until([&] { return picnic.doing("sol") == "Bread"; });
  EXPECT_EQ(picnic.view("sol").at, (Point{255, 256}));
  EXPECT_NEAR(picnic.run_until([&] { return !picnic.held("u").task; }), 8000, 250);
  EXPECT_EQ(std::tuple(picnic.earner("guest").account.satiety, picnic.held("u").account.count("bread")),
            std::tuple(75, 2));
  EXPECT_GT(picnic.held("u").account.satiety, 90);
  picnic.run_for(10 * kSecond);
  EXPECT_EQ(picnic.order("u", Deal::invite), "cooldown");
  EXPECT_EQ(picnic.press("u", "sol"), "Again?");
  picnic.run_for(kMinute);
  EXPECT_EQ(picnic.press("v", "sol"), "Hello.");
  EXPECT_EQ(picnic.order("u", Deal::invite), "ok");
  picnic.run_for(2 * kMinute);
  EXPECT_EQ(picnic.order("u", Deal::invite), "sated");
}

TEST(SharedMeals, StandingABrokenSeatAResetOrTwoMinutesRefundBothPortions) {
  const std::function<void(Picnic&)> endings[] = {
      [](Picnic& picnic) { picnic.stand("u", {250, 200}); },
      [](Picnic& picnic) { picnic.smash("seat"); },
      [](Picnic& picnic) { EXPECT_EQ(picnic.apply(Respawn{"main", "u"}).value(), (Point{120, 250})); },
      [](Picnic& picnic) {
        ASSERT_TRUE(picnic.apply(BeginChat{"sol", "u"}));
        picnic.run_for(118 * kSecond);
        EXPECT_TRUE(picnic.held("u").task);
        picnic.run_for(kSecond);
        picnic.apply(EndChat{"sol", "u"});
      },
  };
  for (const auto& end : endings) {
    Picnic picnic;
    EXPECT_EQ(picnic.order("u", Deal::invite), "ok");
    ASSERT_TRUE(picnic.apply(AdjustAccount{"u", 0, {{"salt", 2}}}));
    picnic.run_for(kSecond);
    end(picnic);
    picnic.run_for(20 * kSecond);
    EXPECT_EQ(std::tuple(picnic.held("u").account.count("bread"), picnic.earner("guest").account.satiety),
              std::tuple(4, 30));
    EXPECT_EQ(std::tuple(picnic.view("sol").at, picnic.doing("sol")), std::tuple(Point{300, 230}, "idle"));
  }
}

TEST(SharedMeals, AreRefundedWhenAnEditRemovesTheEconomy) {
  Picnic picnic;
  const Goods before = picnic.held("u").account.goods;
  EXPECT_EQ(picnic.order("u", Deal::invite), "ok");
  const std::string source = dream::rewritten(dream::kBazaar.substr(0, dream::kBazaar.find("economy()")),
                                              {{",requires=hand", ""}, {",shared_meals=1", ""}});
  ASSERT_TRUE(picnic.apply(Reload{config::load_world(WorldFiles{"bazaar.dream", {{"bazaar.dream", source}}}).town}));
  picnic.crash();
  EXPECT_EQ(picnic.held("u").account.goods, before);
}

TEST(SharedMeals, AreOnlyOffDutyAndEndWhenDutyCalls) {
  Picnic picnic(
      {{"shop=true", "shop=true,social=picnic"}, {"satiety=90", "satiety=50"}, {"rest=[380,250]", "rest=[220,220]"}});
  const auto invite = [&] { return picnic.apply(Trade{.user_id = "u", .action = Deal::invite, .npc_id = "pia"}); };
  picnic.run_for(195 * kSecond);
  EXPECT_EQ(picnic.press("u", "pia"), "Hello.");
  EXPECT_TRUE(invite());
  picnic.run_for(5 * kSecond);
  EXPECT_EQ(std::tuple(picnic.held("u").account.count("bread"), picnic.doing("pia")), std::tuple(4, "walk"));
  EXPECT_EQ(invite().error().code.name, "duty");
}

}  // namespace
}  // namespace world_npc::executor
