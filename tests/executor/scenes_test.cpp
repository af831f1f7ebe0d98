#include "base/random.h"
#include "tests/executor/bazaar_rig.h"

// What NPCs do in an economy, and what lasts of a scene. The rig holds every action to begin where the last ended.
namespace world_npc::executor {
namespace {

const std::pair<std::string, std::string> kBall{"world(", R"(
  object ball(label="Ball"){body(interaction=knockable,radius=5,height=10);
    impact(mode=bounce(restitution=.5,lift=.4)); part all(shape=sphere,material=wood,at=[0,5,0],size=[10,10,10]);}
  place orb(object=ball,at=[500,600]); world()"};

// The diner walks up and down the square.
const dream::Rewrites kStroller{
    {"place dino(object=person,at=[380,180],role=npc,behavior=plain);",
     "route beat(kind=walk,mode=shuttle,speed=10){point(at=[390,110]);point(at=[160,110]);} place "
     "dino(object=person,route=beat);"}};

TEST(Journeys, ADinerWalksBuysEatsAndComesHomeWithItsProgramPaused) {
  Bazaar bazaar;
  EXPECT_EQ(bazaar.run_until([&] { return bazaar.doing("dino") == "walk"; }), 10 * kSecond);
  const Action walk = bazaar.view("dino").action;
  EXPECT_NEAR(path_length(walk.as<Walk>()->path) * 1000 / (walk.ends_at - walk.started_at), 14, 0.01);
  bazaar.stand("u", bazaar.view("dino").at);
  EXPECT_EQ(bazaar.press("u", "dino"), "");
  bazaar.run_until([&] { return bazaar.earner("diner").account.credits == 195; });
  EXPECT_EQ(bazaar.view("dino").action.as<Perform>()->kind, ActivityKind::eat);
  EXPECT_EQ(bazaar.run_until([&] { return bazaar.earner("diner").account.satiety > 80; }), 4 * kSecond);
  bazaar.run_for(20 * kSecond);
  EXPECT_EQ(std::tuple(bazaar.view("dino").at, bazaar.press("u", "dino")), std::tuple(Point{380, 180}, "Hello."));
}

TEST(Journeys, AMealWithSeatsIsEatenAtTheNearest) {
  Bazaar bazaar(dream::Rewrites{{"eat_s=4", "eat_s=4,seats=[seat]"}});
  bazaar.run_until([&] { return bazaar.earner("diner").account.satiety > 70; });
  EXPECT_EQ(bazaar.view("dino").at, Bazaar::kBench);
}

TEST(Journeys, APatrolGoesOnFromWhereItLeftOffEvenAcrossACrash) {
  Bazaar bazaar(kStroller);
  bazaar.run_for(10 * kSecond);
  const Point left_at = bazaar.view("dino").at;
  bazaar.run_until([&] { return bazaar.earner("diner").account.satiety > 80; });
  bazaar.crash();
  bazaar.run_until([&] { return distance(bazaar.view("dino").at, left_at) < 1e-6; });
  bazaar.run_for(5 * kSecond);
  EXPECT_NEAR(bazaar.view("dino").at.x, left_at.x - 50, 3);
}

TEST(Journeys, AShopperOnARouteBuysAsItPasses) {
  dream::Rewrites rewrites = kStroller;
  rewrites.emplace_back("meal=lunch", "shop=true");
  Bazaar bazaar(rewrites);
  EXPECT_EQ(bazaar.run_until([&] { return bazaar.earner("diner").account.credits == 195; }), 20 * kSecond);
  EXPECT_EQ(bazaar.run_until([&] { return bazaar.earner("diner").account.satiety > 80; }), kSecond);
}

TEST(Journeys, AChatHoldsAWalkerThroughAReloadAndItThenGoesOn) {
  Bazaar bazaar;
  bazaar.run_for(13 * kSecond);
  const Point stopped = bazaar.view("dino").at;
  ASSERT_TRUE(bazaar.chat("u", "dino"));
  bazaar.run_for(20 * kSecond);
  ASSERT_TRUE(bazaar.apply(Reload{bazaar_town()}));
  bazaar.run_for(20 * kSecond);
  EXPECT_EQ(std::tuple(bazaar.doing("dino"), bazaar.earner("diner").account.credits), std::tuple("talk", 200));
  EXPECT_LT(distance(bazaar.view("dino").at, stopped), 1e-6);
  bazaar.apply(EndChat{"dino", "u"});
  bazaar.run_for(20 * kSecond);
  EXPECT_EQ(bazaar.earner("diner").account.credits, 195);
  EXPECT_TRUE(bazaar.seen<Left>().empty());
}

TEST(Journeys, AShiftRestsWhereItCanBeSpokenToAndIsBackByOpening) {
  Bazaar bazaar;
  EXPECT_EQ(bazaar.run_until([&] { return bazaar.doing("pia") == "walk"; }), 120 * kSecond);
  bazaar.run_for(30 * kSecond);
  bazaar.restart();
  bazaar.stand("u", {390, 260});
  EXPECT_EQ(std::tuple(bazaar.view("pia").at, bazaar.press("u", "pia")), std::tuple(Point{380, 250}, "Hello."));
  EXPECT_EQ(bazaar.run_until([&] { return bazaar.doing("pia") == "walk"; }), 50 * kSecond);
  bazaar.run_for(20 * kSecond);
  EXPECT_TRUE(bazaar.economy().stalls[0].is_open && bazaar.economy().stalls[0].is_staffed);
  ASSERT_TRUE(bazaar.apply(SetPaused{true}));
  bazaar.run_for(10 * kMinute);
  ASSERT_TRUE(bazaar.apply(SetPaused{false}));
  EXPECT_EQ(bazaar.run_until([&] { return bazaar.doing("pia") == "walk"; }), 140 * kSecond);
}

TEST(Journeys, ACourierWaitsOutTheNightAndDelivers) {
  Bazaar bazaar(dream::Rewrites{{"good=flour,quantity=6", "good=flour,quantity=5"}, {"hours=[6,20]", "hours=[6,12]"}});
  bazaar.run_for(150 * kSecond);
  EXPECT_EQ(std::tuple(bazaar.doing("cora"), bazaar.stock("flour", 1)), std::tuple("Haul flour", 37));
  bazaar.run_for(80 * kSecond);
  EXPECT_EQ(std::tuple(bazaar.earner("courier").account.credits, bazaar.treasury(1), bazaar.view("cora").at),
            std::tuple(4, 6, Point{200, 200}));
}

TEST(Journeys, TwoVendorsWhoFetchFromEachOtherTakeTurns) {
  Bazaar bazaar(
      {{",deliveries=[haul]", ""},
       {"work=bake,shift=day", "deliveries=[haul]"},
       {"good=flour,quantity=6", "good=flour,quantity=0"},
       {"account mender",
        "account storeman(actor=otto,credits=0,capacity=4,satiety=90,drain_s=0,deliveries=[back]); account mender"},
       {"actor=otto,credits=0,radius=60){", "actor=otto,credits=9,radius=60){lot bin(good=salt,quantity=0,limit=1);"},
       {"repair joinery",
        "delivery "
        "back(label=\"Salt\",from=bakery,to=depot,good=salt,quantity=1,pay=1,capacity=1,on=square,grounds=[yard]); "
        "repair joinery"}});
  bazaar.run_until([&] { return bazaar.stock("flour") > 0 && bazaar.stock("salt", 1) > 0; });
}

TEST(Journeys, OneWithNoWayOverItsGroundStillGoesRoundSolids) {
  Bazaar bazaar(dream::Rewrites{{"rest=[380,250]", "rest=[600,200]"}, {"at=[300,170]", "at=[300,167]"}});
  bazaar.run_until([&] { return bazaar.doing("pia") == "walk"; });
  const std::vector<Point> path = bazaar.view("pia").action.as<Walk>()->path;
  EXPECT_EQ(path.back(), (Point{600, 200}));
  for (std::size_t leg = 1; leg < path.size(); ++leg)
    EXPECT_GE(distance_to_segment({300, 167}, path[leg - 1], path[leg]), 12);
}

TEST(Journeys, AMenderSetsOutAfterNoticingAndLeavesWhatIsOffItsGrounds) {
  Bazaar bazaar;
  for (const char* table : {"stray_table", "far_table", "near_table"}) bazaar.smash(table);
  EXPECT_EQ(bazaar.run_until([&] { return bazaar.doing("remy") == "walk"; }), 20 * kSecond);
  bazaar.run_until([&] { return bazaar.scene().damage.size() == 2; });
  EXPECT_LE(distance(bazaar.view("remy").at, {300, 170}), 24);
  bazaar.run_for(5 * kMinute);
  EXPECT_EQ(std::tuple(bazaar.scene().damage.size(), bazaar.stock("kit")), std::tuple(1U, 1));
  EXPECT_EQ(bazaar.earner("mender").account, (Account{8, 4, 80}));
}

TEST(Scenes, DamageDebrisAndBallsOutlastARestartAResetAndAnUnrelatedEdit) {
  Bazaar bazaar(dream::Rewrites{kBall});
  Bazaar untouched(dream::Rewrites{kBall});
  for (Bazaar* each : {&bazaar, &untouched}) {
    each->smash("stray_table");
    each->smash("orb");
    each->run_for(1100);
  }
  bazaar.restart(nullptr, kMinute);
  ASSERT_TRUE(bazaar.apply(Respawn{"main", "u"}));
  const std::size_t told = bazaar.seen<SceneChanged>().size();
  ASSERT_TRUE(bazaar.apply(Reload{bazaar_town({kBall, {"Hello.", "Hi."}})}));
  EXPECT_EQ(bazaar.seen<SceneChanged>().size(), told);
  EXPECT_EQ(std::tuple(bazaar.scene().fresh_blows.size(), bazaar.scene().balls),
            std::tuple(1U, untouched.scene().balls));
  for (Bazaar* each : {&bazaar, &untouched}) each->run_for(20 * kSecond);
  bazaar.crash();
  EXPECT_EQ(std::tuple(bazaar.scene().damage.size(), bazaar.scene().fresh_blows.size()), std::tuple(1U, 0U));
  EXPECT_TRUE(bazaar.scene().balls == untouched.scene().balls && !bazaar.scene().balls[0].is_moving());
}

TEST(Scenes, AnEditDoesNotChangeWhereABallHasAlreadyRolled) {
  Bazaar bazaar(dream::Rewrites{kBall});
  const Point placed = bazaar.scene().balls[0].at;
  bazaar.smash("orb");
  bazaar.run_for(600);
  const Point rolled = bazaar.scene().balls[0].at;
  const std::string wall = "place wall(object=table,at=[" + std::to_string(placed.x + 40) + "," +
                           std::to_string(placed.y) + "]); place seat";
  ASSERT_TRUE(bazaar.apply(Reload{bazaar_town({kBall, {"place seat", wall}})}));
  EXPECT_GT(rolled.x, placed.x + 70);
  EXPECT_EQ(bazaar.scene().balls[0].at, rolled);
}

TEST(Scenes, StartingOverRebuildsTheSceneAndLeavesResidentsTheirAccounts) {
  Bazaar bazaar(dream::Rewrites{kBall});
  const EconomyView fresh = bazaar.economy();
  bazaar.stand("u", Bazaar::kBakery);
  EXPECT_EQ(bazaar.order("u", Deal::work, "bake"), "ok");
  bazaar.press("u", "pia");
  bazaar.smash("near_table");
  bazaar.smash("orb");
  bazaar.run_for(25 * kSecond);
  EXPECT_EQ(bazaar.order("u", Deal::work, "sweep"), "ok");
  ASSERT_TRUE(bazaar.apply(StartOver{"main"}));
  EXPECT_TRUE(std::holds_alternative<SceneNews::Reset>(bazaar.seen<SceneChanged>().back().news->what));
  for (int life = 0; life < 2; ++life, bazaar.crash()) {
    const Holdings held = bazaar.held("u");
    EXPECT_TRUE(held.account.credits == 23 && !held.task && held.record.empty() && held.familiar_npc_ids.empty());
    EXPECT_TRUE(bazaar.economy().stalls == fresh.stalls && bazaar.economy().treasuries == fresh.treasuries);
    EXPECT_TRUE(bazaar.scene().damage.empty() && bazaar.scene().balls[0].at == (Point{500, 600}));
    EXPECT_EQ(bazaar.view("dino").at, (Point{380, 180}));
  }
}

TEST(Scenes, OneAtRestSetsNoTimer) {
  const std::string economy(dream::kBazaar.substr(dream::kBazaar.find("economy()")));
  Bazaar bazaar(dream::Rewrites{
      kBall, {economy, ""}, {",requires=hand", ""}, {",shared_meals=1", ""}, {"cycle_s=240", "cycle_s=3600"}});
  const WorldTime midnight = bazaar.world->next_due();
  bazaar.smash("near_table");
  EXPECT_EQ(bazaar.world->next_due(), midnight);
  bazaar.smash("orb");
  EXPECT_LT(bazaar.world->next_due(), bazaar.world->now() + kSecond);
  bazaar.run_for(20 * kSecond);
  EXPECT_TRUE(bazaar.world->next_due() == midnight && midnight > bazaar.world->now() + kMinute);
  EXPECT_TRUE(std::holds_alternative<SceneNews::Rested>(bazaar.seen<SceneChanged>().back().news->what));
}

// Keeps its own books of what may enter or leave the world, and holds the world's totals to them.
class Auditor {
 public:
  static constexpr int kResidents = 12;

  explicit Auditor(Bazaar& bazaar) : bazaar_(bazaar), expected_(totals()) {}

  void note(const std::string& what, std::int64_t change) { expected_[what] += change; }

  void check() {
    for (const auto& earner : bazaar_.economy().earners) {
      // A guest's portion is counted with the shared meal.
      const double before =
          std::exchange(satiety_.try_emplace(earner.account_id, 100).first->second, earner.account.satiety);
      if (earner.account.satiety > before + 20 && earner.account_id != "guest") note("bread", -1);
    }
    Goods wanted = expected_;
    Goods done = completed();
    wanted["flour"] -= done["bake"];
    wanted["salt"] -= done["bake"];
    wanted["bread"] += 2 * done["bake"] - 2 * done["picnic"];
    wanted["kit"] -= done["joinery"];
    ASSERT_EQ(totals(), wanted);
    for (const Stall& stall : bazaar_.economy().stalls) {
      for (const dream::Lot& lot : bazaar_.economy().scene->economy->markets[stall.market].lots)
        ASSERT_LE(stall.goods.at(bazaar_.economy().scene->economy->goods[lot.good].id), lot.limit);
    }
  }

  [[nodiscard]] Goods completed() const {
    Goods done;
    for (const auto& earner : bazaar_.economy().earners)
      add(done, earner.account_id != "guest" ? earner.completed : Goods{});
    for (int user = 0; user < kResidents; ++user) {
      for (const Achievements& there : bazaar_.held(std::to_string(user)).record) add(done, there.completed);
    }
    return done;
  }

 private:
  static void add(Goods& sums, const Goods& counts, std::int64_t credits = 0) {
    for (const auto& [id, count] : counts) sums[id] += count;
    sums["credits"] += credits;
  }

  [[nodiscard]] Goods totals() const {
    Goods sums;
    const EconomyView economy = bazaar_.economy();
    const auto count = [&](const Account& account, const std::optional<TaskView>& task) {
      add(sums, account.goods, account.credits);
      if (task) add(sums, task->goods, task->credits);
    };
    for (const Stall& stall : economy.stalls) add(sums, stall.goods, economy.treasuries[stall.market]);
    for (const auto& earner : economy.earners) count(earner.account, earner.task);
    for (int user = 0; user < kResidents; ++user) {
      const Holdings held = bazaar_.held(std::to_string(user));
      count(held.account, held.task);
    }
    return sums;
  }

  Bazaar& bazaar_;
  Goods expected_;
  std::map<std::string, double> satiety_;
};

void act_at_random(Bazaar& bazaar, Auditor& auditor, Random& random,
                   std::span<const std::shared_ptr<const Town>> towns) {
  const std::string user = std::to_string(random.below(Auditor::kResidents));
  const std::array<Point, 6> spots{Bazaar::kBakery, Bazaar::kBakery, Bazaar::kDepot,
                                   Bazaar::kBench,  {318, 170},      {788, 420}};
  const std::string npc = random.pick(std::array{"pia", "dino", "cora", "remy", "sol", "sol"});
  const auto roll = random.below(100);
  if (roll < 50) {
    const auto deal = id_at<Deal>(random.below(dream::kDealNames.size()));
    const std::string good = deal <= Deal::eat ? random.pick(std::array{"bread", "bread", "salt"}) : "";
    if (bazaar.order(user, deal, good) == "ok" && deal == Deal::eat) auditor.note("bread", -1);
  } else if (roll < 65) {
    bazaar.stand(user, random.pick(spots));
    (void)bazaar.apply(Press{"sol", user});
  } else if (roll < 69) {
    if (!bazaar.apply(AdjustAccount{user, 7, {{"bread", 2}}})) return;
    auditor.note("credits", 7);
    auditor.note("bread", 2);
  } else if (roll < 71) {
    bazaar.smash(random.pick(std::array{"near_table", "near_table", "far_table", "seat"}));
  } else if (roll < 72) {
    (void)bazaar.chat(user, npc);
  } else if (roll < 73) {
    bazaar.apply(RemoveResident{user});
  } else if (roll == 73 && random.chance(0.6)) {
    switch (random.below(4)) {
      case 0: return bazaar.crash(nullptr, kMinute);
      case 1: return bazaar.restart(random.pick(towns));
      case 2: return void(bazaar.apply(Reload{random.pick(towns)}));
      default: return bazaar.apply(Jump{bazaar.moment(random.pick(std::array{"07:00", "19:50", "05:30"}))});
    }
  } else {
    for (int slice = random.between(1, 5); slice > 0; --slice, auditor.check()) bazaar.run_for(random.between(1, 1000));
  }
}

TEST(Economies, KeepEveryCreditAndChangeGoodsOnlyByTheirRules) {
  const dream::Rewrites busy{{"quantity=3,limit=3", "quantity=30,limit=30"},
                             {"good=flour,quantity=6", "good=flour,quantity=2"}};
  dream::Rewrites edited = busy;
  edited.insert(edited.end(), {{"pay=3", "pay=5"}, {"quantity=3,pay=4", "quantity=2,pay=4"}, kStroller[0]});
  const std::array towns{bazaar_town(busy), bazaar_town(edited)};
  Goods done;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    Bazaar bazaar(busy);
    Auditor auditor(bazaar);
    Random random{seed};
    for (int turn = 0; turn < 1500 && !HasFailure(); ++turn) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", turn " + std::to_string(turn));
      act_at_random(bazaar, auditor, random, towns);
      auditor.check();
    }
    for (const auto& [task, count] : auditor.completed()) done[task] += count;
  }
  for (const char* task : {"bake", "haul", "joinery", "picnic"}) EXPECT_GT(done[task], 0) << task;
}

}  // namespace
}  // namespace world_npc::executor
