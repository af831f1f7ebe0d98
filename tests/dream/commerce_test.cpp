#include <gmock/gmock.h>

#include "base/random.h"
#include "tests/dream/bazaar.h"

namespace world_npc::dream {
namespace {

constexpr Body kWalker{.radius = 4, .height = 18};

TEST(Hours, IncludeOpeningExcludeClosingAndWrapMidnight) {
  const auto open = [](Hours hours, double hour) { return is_open(hours, time_of_day(hour)); };
  EXPECT_EQ(std::tuple(open({21, 5}, 21), open({21, 5}, 4.9), open({21, 5}, 5), open({21, 5}, 12)),
            std::tuple(true, true, false, false));
  EXPECT_EQ(std::tuple(open({6, 22}, 6), open({6, 22}, 22), open({0, 24}, 0), open({0, 24}, 23.99)),
            std::tuple(true, false, true, true));
}

// Every point of it, a pixel apart.
std::vector<Point> traced(const Path& path) {
  std::vector<Point> points;
  const int length = static_cast<int>(path_length(path));
  for (int gone = 0; gone <= length; ++gone) points.push_back(along_path(path, 1.0 * gone / length).point);
  return points;
}

std::optional<Path> way(const Scene& scene, const Grounds& names, Point from, Point to) {
  return Ground(scene, names).route(from, {&to, 1}, kWalker);
}

TEST(Ground, AWayKeepsToSidewalksAndCrossingsAndGoesRoundSolids) {
  const auto scene = must_compile(kBazaar);
  const Path path = way(*scene, {"square", "yard"}, {240, 130}, {790, 440}).value();
  EXPECT_EQ(std::tuple(path.front(), path.back()), std::tuple(Point{240, 130}, Point{790, 440}));
  for (const Point at : traced(path)) {
    const auto within = [at](double left, double top, double right, double bottom) {
      return at.x > left - 0.1 && at.x < right + 0.1 && at.y > top - 0.1 && at.y < bottom + 0.1;
    };
    EXPECT_TRUE(within(100, 100, 400, 276) || within(600, 330, 800, 450) || within(50, 264, 900, 280) ||
                within(50, 320, 900, 336) || within(490, 264, 510, 336))
        << at.x << "," << at.y;
    for (const Collider& solid : scene->colliders) EXPECT_GT(gap_to(solid, at).distance, 3.99);
  }
  EXPECT_LT(path_length(path), 720);
}

TEST(Ground, NoWayCrossesARoadwayWithoutACrossing) {
  const std::pair<std::string, std::string> no_crossing{"crossing zebra(street=high,at=[500,300],width=20);", ""};
  EXPECT_FALSE(way(*must_compile(rewritten(kBazaar, {no_crossing})), {"square", "yard"}, {240, 130}, {700, 400}));
  const auto crossroads = must_compile(
      rewritten(kBazaar, {{no_crossing.first, "street low(width=40,sidewalk=16,points=[[500,100],[500,600]]);"}}));
  EXPECT_FALSE(way(*crossroads, {"square", "yard"}, {240, 130}, {700, 400}));
  EXPECT_EQ(way(*crossroads, {}, {500, 130}, {700, 380}).value().size(), 2U);
}

TEST(Ground, SidewalksJoinRoundABendAndSurfacesAlongAnEdge) {
  const auto scene = must_compile(std::string(kBazaar) + R"(
    street bent(width=40,sidewalk=16,points=[[0,600],[200,600],[200,790]]);
    surface left(points=[[900,0],[1000,0],[1000,100],[900,100]]);
    surface right(points=[[1000,200],[1100,200],[1100,80],[1000,80]]);)");
  for (const auto& [from, to] : {std::pair{Point{10, 572}, Point{228, 780}}, {{10, 628}, {172, 780}}}) {
    for (const Point at : traced(way(*scene, {"square"}, from, to).value()))
      EXPECT_GT(
          std::min(distance_to_segment(at, {0, 600}, {200, 600}), distance_to_segment(at, {200, 600}, {200, 790})),
          19.8);
  }
  EXPECT_TRUE(way(*scene, {"left", "right"}, {910, 90}, {1010, 190}));
}

TEST(Ground, AnInteriorIsWalkedThroughItsDoor) {
  const auto scene = must_compile(std::string(kBazaar) + R"(
    object hut(label="Hut"){body(interaction=solid,radius=30,height=30); interior(){}
      part floor(shape=box,material=wood,at=[0,1,0],size=[60,2,60]);
      contact wall(at=[-29,0,-10],size=[2,40],height=30);}
    place cabin(object=hut,at=[429,130]);)");
  const Path path = way(*scene, {"square", "cabin"}, {350, 110}, {440, 110}).value();
  EXPECT_GT(std::ranges::max(path, {}, &Point::y).y, 143);
  for (const Point at : traced(path)) EXPECT_TRUE(at.x < 400.1 || at.y < 160.1);
}

TEST(Ground, AHeapOfStreetsStillGivesAWay) {
  Scene scene = *must_compile(kBazaar);
  scene.streets.resize(100'000, scene.streets[0]);
  EXPECT_TRUE(way(scene, {"square"}, {110, 110}, {390, 260}));
}

TEST(Ground, OneWhoStartsOffItWalksStraightOntoIt) {
  const Path path = way(*must_compile(kBazaar), {"square"}, {150, 20}, {110, 260}).value();
  EXPECT_THAT(path, testing::ElementsAre(Point{150, 20}, Point{150, 100}, Point{110, 260}));
}

void meddle(LoneEconomy& economy, Random random) {
  const std::string user = "u" + std::to_string(random.below(3));
  const std::array<Point, 5> spots{{{160, 160}, {690, 390}, {245, 256}, {318, 170}, {300, 170}}};
  switch (random.below(8)) {
    case 0: return economy.smash(std::array{"near_table", "far_table", "stray_table", "seat"}[random.below(4)]);
    case 1: return economy.commerce.hold(random.below(6), random.below(3) == 0, economy.now);
    case 2:
    case 3:
      economy.residents[user] = spots[random.below(spots.size())];
      return economy.commerce.resident_moved(user, economy.now);
    default:
      (void)economy.commerce.carry_out(user, {.deal = static_cast<Deal>(random.below(9)), .good = "bread"},
                                       economy.now);
  }
}

TEST(Commerce, SleepingMeansWhatSteppingEveryQuarterSecondDoes) {
  const std::string stocked = rewritten(kBazaar, {{"quantity=3,limit=3", "quantity=30,limit=30"}});
  const std::array scenes{
      must_compile(stocked),
      must_compile(rewritten(stocked, {{"meal=lunch", "meal=lunch,works=[bake,sweep],commute=true,on=square"},
                                       {"work=bake,shift=day", "shift=day"}}))};
  for (std::uint64_t seed = 1; seed <= 18; ++seed) {
    const auto& scene = scenes[seed > 12 ? 1 : 0];
    LoneEconomy asleep(scene);
    LoneEconomy awake(scene);
    Random random{seed};
    while (asleep.now < 1'500'000) {
      const Millis until = asleep.now + static_cast<Millis>(random.below(seed % 2 == 0 ? 3000 : 40'000));
      asleep.sleep_until(until);
      awake.step_until(until);
      ASSERT_EQ(asleep.commerce.save(), awake.commerce.save()) << "seed " << seed << " at " << until;
      ASSERT_EQ(asleep.commerce.resident_tasks().size(), awake.commerce.resident_tasks().size());
      const std::uint64_t choice = random.below(1'000'000'000);
      meddle(asleep, Random{choice});
      meddle(awake, Random{choice});
    }
    EXPECT_LT(asleep.steps * 4, awake.steps);
  }
}

TEST(Commerce, WithNothingAheadItAsksForNoStep) {
  LoneEconomy economy(
      must_compile(rewritten(kBazaar, {{",hours=[6,20]", ""},
                                       {",shift=day", ""},
                                       {"shift day(market=bakery,rest=[380,250],on=square,lead_s=20);", ""},
                                       {"credits=200", "credits=10"}})));
  economy.sleep_until(7'200'000);
  EXPECT_EQ(economy.commerce.next_step(economy.now), kNever);
  EXPECT_LT(economy.steps, 60);
}

}  // namespace
}  // namespace world_npc::dream
