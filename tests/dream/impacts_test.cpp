#include <numbers>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/dream/bazaar.h"

namespace world_npc::dream {
namespace {

constexpr double kClose = 1e-3;

constexpr std::string_view kYard = R"(dream 2; material tin();
object crate(label="Crate"){body(interaction=solid,radius=10,height=12);
  impact(mode=break(speed=100,scatter=40,lift=80,spin=2,lifetime=4));
  repeat row(index=i,count=3){part slab(shape=box,material=tin,at=[0,2+i*4,0],size=[16,4,16]);}}
object ball(label="Ball"){body(interaction=knockable,radius=5,height=10);
  impact(mode=bounce(restitution=.5,lift=.4)); part all(shape=sphere,material=tin,at=[0,5,0],size=[10,10,10]);}
object pole(label="Pole"){body(interaction=solid,radius=4,height=60);
  impact(mode=topple(speed=90,duration=1,lifetime=4)); part all(shape=box,material=tin,at=[0,30,0],size=[6,60,6]);}
object shop(label="Shop"){measure(kind=custom,axis=y,meters=4); body(interaction=solid,radius=20,height=40);
  part core(shape=box,material=tin,at=[0,20,0],size=[30,40,30]);
  zone porch(at=[-30,0,0],radius=8,height=20,mode=break(speed=50,scatter=10,lift=10,spin=1,lifetime=3)){
    part post(shape=box,material=tin,at=[0,10,0],size=[4,20,4]);}
  zone sign(at=[-30,25,0],radius=8,height=10,mode=break(speed=50,scatter=10,lift=10,spin=1,lifetime=3)){
    part board(shape=box,material=tin,at=[0,5,0],size=[2,10,12]);}}
place box(object=crate,at=[300,300]);
place orb(object=ball,at=[300,500]);
place mast(object=pole,at=[300,700]);
place store(object=shop,at=[300,900]);
)";

struct Yard {
  explicit Yard(const Rewrites& rewrites = {}, const std::string& more = "")
      : scene(must_compile(rewritten(kYard, rewrites) + more)) {}

  Driven drive(Point from, Point to, Point velocity, Millis now = 0, double height = 14) {
    wreckage.roll(now);
    return wreckage.drive({from, to, velocity, 11, height}, now);
  }
  Blow hit_the_box() { return std::get<Blow>(drive({280, 300}, {280, 300}, {200, 0}).hits.at(0)); }

  std::shared_ptr<const Scene> scene;
  Wreckage wreckage{*scene};
};

double lowest_corner(const Shard& shard) {
  Frame whole = shard.frame;
  whole.scale = 1;
  return std::ranges::min(whole.corners({}, shard.size), {}, &Vec3::y).y;
}

TEST(Impacts, ASlowOrGlancingVehicleBreaksNothing) {
  Yard yard;
  for (const Point velocity : {Point{99, 0}, Point{0, 300}}) {
    const Driven driven = yard.drive({280, 300}, Point{280, 300} + velocity * kTickSeconds, velocity);
    EXPECT_TRUE(driven.hits.empty() && driven.velocity == velocity);
  }
  EXPECT_TRUE(yard.drive({200, 321}, {400, 321}, {400, 0}).hits.empty());
  EXPECT_TRUE(yard.wreckage.damage().empty());
  EXPECT_EQ(yard.drive({280, 300}, {281, 300}, {100, 0}).hits.size(), 1U);
}

TEST(Impacts, EachPatternLaunchesByItsRule) {
  const struct {
    const char* pattern;
    Point velocity;
    double up;
    double spin;
  } cases[] = {
      {"scatter", {64.260, 3.669}, 60, 2}, {"splinter", {136, 1.284}, 60, 2}, {"crumble", {6.991, 1.284}, 12, 0.9}};
  for (const auto& c : cases) {
    SCOPED_TRACE(c.pattern);
    Yard yard(Rewrites{{"lifetime=4", fmt::format("lifetime=4,pattern={}", c.pattern)}});
    const Driven driven = yard.drive({280, 300}, {281, 300}, {200, 0});
    EXPECT_NEAR(driven.velocity.x, 164, kClose);
    const std::vector<Shard> pieces = debris_at(*yard.scene, std::get<Blow>(driven.hits.at(0)), 0);
    ASSERT_EQ(pieces.size(), 3U);
    EXPECT_LT(distance(pieces[0].velocity, c.velocity), kClose);
    EXPECT_NEAR(pieces[0].up, c.up, kClose);
    EXPECT_NEAR(pieces[2].up, c.up / 0.75, kClose);
    EXPECT_NEAR(pieces[0].spin.y, c.spin * std::cos(3), kClose);
    EXPECT_EQ(pieces[1].frame.origin, (Vec3{300, 6, 300}));
  }
}

TEST(Impacts, ALongMoveMissesNothingAndSlowsWithEachHit) {
  Yard yard({}, "place second(object=crate,at=[900,300]); place third(object=crate,at=[600,300]);");
  const Driven driven = yard.drive({-5000, 300}, {5000, 300}, {140, 0});
  ASSERT_EQ(driven.hits.size(), 2U);
  EXPECT_EQ(yard.scene->colliders[std::get<Blow>(driven.hits[1]).collider].center.x, 600);
  EXPECT_NEAR(driven.velocity.x, 140 * 0.82 * 0.82, kClose);
  EXPECT_TRUE(yard.drive({0, 300}, {700, 300}, {400, 0}).hits.empty());
}

TEST(Impacts, DebrisFliesSettlesAndFadesWhileTheDamageStays) {
  Yard yard({}, "world(size=[320,1000],spawn=[1,1],heading_deg=0);");
  EXPECT_FALSE(yard.wreckage.sees({250, 300}, {350, 300}));
  const Blow blow = yard.hit_the_box();
  const Shard top = debris_at(*yard.scene, blow, 100)[2];
  EXPECT_NEAR(top.frame.origin.y, 10 + 80 * 0.1 - 150 * 0.01, kClose);
  for (Millis now = 0; now < 4000; now += 50) {
    for (const Shard& shard : debris_at(*yard.scene, blow, now)) {
      EXPECT_GT(lowest_corner(shard), -1e-9);
      EXPECT_LE(shard.frame.origin.x, 319);
      EXPECT_TRUE(now < 3000 || shard.is_settled);
    }
  }
  EXPECT_NEAR(debris_at(*yard.scene, blow, 3600)[0].frame.scale, 0.5, kClose);
  EXPECT_EQ(yard.wreckage.fresh_blows(3999).size(), 1U);
  EXPECT_TRUE(yard.wreckage.fresh_blows(5000).empty() && debris_at(*yard.scene, blow, 4000).empty());
  EXPECT_TRUE(yard.wreckage.sees({250, 300}, {350, 300}) && yard.wreckage.is_at_rest());
}

TEST(Impacts, AToppleHingesAwayAndStopsWhereItMeetsTheGround) {
  Yard bare;
  const Blow blow = std::get<Blow>(bare.drive({300, 650}, {300, 700}, {0, 100}).hits.at(0));
  EXPECT_EQ(fall_of(*bare.scene, blow).hinge, (Point{300, 704}));
  EXPECT_NEAR(debris_at(*bare.scene, blow, 500)[0].frame.axes[1].z, std::sin(std::numbers::pi / 8), kClose);
  EXPECT_LT(length(debris_at(*bare.scene, blow, 2000)[0].frame.origin - Vec3{300, 4, 734}), kClose);

  Yard crowned(
      Rewrites{{"size=[6,60,6]);", "size=[6,60,6]); part crown(shape=box,material=tin,at=[0,50,0],size=[28,20,28]);"}});
  const Blow other = std::get<Blow>(crowned.drive({300, 650}, {300, 700}, {0, 100}).hits.at(0));
  EXPECT_NEAR(fall_of(*crowned.scene, other).angle, std::atan2(40, 10), kClose);
}

TEST(Impacts, AZoneBreaksAloneAndOnlyWithinTheVehiclesHeight) {
  Yard yard;
  const Driven low = yard.drive({200, 900}, {300, 900}, {300, 0});
  ASSERT_EQ(low.hits.size(), 1U);
  const Blow porch = std::get<Blow>(low.hits[0]);
  EXPECT_EQ(zone_id(*yard.scene, yard.scene->colliders[porch.collider]), "porch");
  EXPECT_EQ(debris_at(*yard.scene, porch, 0).at(0).frame.origin, (Vec3{270, 10, 900}));
  EXPECT_TRUE(yard.wreckage.sees({270, 800}, {270, 1000}));
  EXPECT_FALSE(yard.wreckage.sees({300, 800}, {300, 1000}));
  EXPECT_TRUE(yard.drive({200, 900}, {300, 900}, {300, 0}, 0, 25.04).hits.empty());
  EXPECT_EQ(yard.drive({200, 900}, {300, 900}, {300, 0}, 0, 30).hits.size(), 1U);
}

TEST(Impacts, ARuleReplacesTheModesOfItsKind) {
  Yard yard({}, "rule firm(kind=custom,mode=break(speed=350,scatter=0,lift=0,spin=0,lifetime=2));");
  EXPECT_TRUE(yard.drive({200, 900}, {300, 900}, {300, 0}).hits.empty());
  EXPECT_EQ(yard.drive({200, 900}, {300, 900}, {350, 0}).hits.size(), 1U);
}

TEST(Impacts, ThePoolDropsTheOldestDebrisAndKeepsItsDamage) {
  for (const auto& [slabs, kept] : {std::pair{3, 24U}, {8, 16U}}) {
    std::string more = "world(size=[4000,4000],spawn=[1,1],heading_deg=0,damage_pool=true);";
    for (int i = 0; i < 30; ++i) more += fmt::format("place c{}(object=crate,at=[{},2000]);", i, 100 + 100 * i);
    Yard yard(Rewrites{{"count=3", fmt::format("count={}", slabs)}}, more);
    for (int i = 0; i < 30; ++i) yard.drive({100.0 + 100 * i, 1900}, {100.0 + 100 * i, 2000}, {0, 200}, i);
    EXPECT_EQ(yard.wreckage.damage().size(), 30U);
    ASSERT_EQ(yard.wreckage.fresh_blows(30).size(), kept);
    EXPECT_EQ(yard.wreckage.fresh_blows(30)[0].at, 30 - kept);
  }
}

TEST(Balls, AKickSendsItOffAndItRollsToRest) {
  Yard yard;
  EXPECT_TRUE(yard.drive({280, 500}, {290, 500}, {8, 0}).hits.empty());
  const Driven driven = yard.drive({280, 500}, {400, 500}, {100, 0});
  ASSERT_EQ(driven.hits.size(), 1U);
  const Ball kicked = std::get<Ball>(driven.hits[0]);
  EXPECT_EQ(std::tuple(kicked.velocity, kicked.up, driven.velocity), std::tuple(Point{150, 0}, 40, Point{100, 0}));
  EXPECT_NEAR(yard.wreckage.ball_at(0, 100).height, 40 * 0.1 - 150 * 0.01, kClose);
  EXPECT_NEAR(yard.wreckage.ball_at(0, 1000).velocity.x, 150 * std::exp(-0.7), kClose);

  const Ball in_one_go = yard.wreckage.ball_at(0, 60'000);
  std::size_t rests = 0;
  for (Millis now = 0; now < 60'000; now += 77) rests += yard.wreckage.roll(now).size();
  EXPECT_TRUE(rests == 1 && yard.wreckage.is_at_rest());
  EXPECT_EQ(yard.wreckage.balls()[0], in_one_go);
  EXPECT_NEAR(in_one_go.at.x - kicked.at.x, 150 / 0.7, 1);
}

TEST(Balls, EvenTheLiveliestComesToRest) {
  for (int speed = 20; speed < 400; speed += 7) {
    Yard yard(Rewrites{{"restitution=.5,lift=.4", "restitution=.9,lift=.8"}});
    yard.drive({280, 500}, {290, 500}, {static_cast<double>(speed), 0});
    EXPECT_FALSE(yard.wreckage.ball_at(0, 60'000).is_moving()) << speed;
  }
}

TEST(Balls, ReboundFromSolidsAndEdgesAndBreakNothing) {
  Yard yard(Rewrites{{"lift=.4", "lift=.05"}}, "world(size=[350,1000],spawn=[1,1],heading_deg=0);");
  yard.drive({300, 520}, {300, 510}, {0, -300});
  EXPECT_GT(yard.wreckage.ball_at(0, 1000).velocity.y, 0);
  yard.wreckage.roll(60'000);
  EXPECT_TRUE(yard.wreckage.damage().empty());
  const Point at = yard.wreckage.balls()[0].at;
  yard.drive(at - Point{30, 0}, at, {5000, 0}, 60'000);
  for (Millis now = 60'010; now < 70'000; now += 10) {
    yard.wreckage.roll(now);
    const Ball& ball = yard.wreckage.balls()[0];
    ASSERT_TRUE(ball.at.x >= 5 - kClose && ball.at.x <= 345 + kClose && ball.height >= 0);
    ASSERT_LE(distance({}, ball.velocity), Ball::kMaxSpeed + kClose);
  }
}

}  // namespace
}  // namespace world_npc::dream
