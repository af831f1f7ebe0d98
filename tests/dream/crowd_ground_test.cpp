#include <gmock/gmock.h>

#include "dream/collider.h"
#include "dream/crowds/roamer.h"
#include "dream/crowds/walker.h"
#include "tests/dream/high_street.h"

namespace world_npc::dream {
namespace {

// The high street's objects and world, and then only these statements.
std::shared_ptr<const Scene> scene_of(const std::string& statements) {
  return compiled(std::string(kHighStreet.substr(0, kHighStreet.find("street high"))) + statements);
}

std::string walker_at(Point at) {
  return fmt::format("place one(object=pal,at=[{},{}],role=ambient,motion=walk(speed=10));", at.x, at.y);
}

// Where the first member goes in that many walks, every two units.
std::vector<Point> trail(const Scene& scene, int walks = 400) {
  const Member& member = scene.crowd.members[0];
  const Point home = scene.placements[member.placement].at;
  std::vector<Point> points{home};
  std::optional<Course> course;
  Random random{1};
  for (double heading = 0; walks-- > 0;) {
    std::vector<Point> path;
    if (const auto* roamer = std::get_if<Roaming>(&member.motion)) {
      const Stroll stroll = roam(*roamer, home, points.back(), heading, random);
      std::tie(path, heading) = std::pair(stroll.path, stroll.heading);
    } else {
      path = next_leg(scene.crowd.footpaths, member, points.back(), course, random);
      EXPECT_TRUE(path.size() == 32 || (path.size() < 32 && path_length(path) >= 100));
      EXPECT_LE(path_length(path), 400);
    }
    const double steps = std::ceil(path_length(path) / 2);
    for (int step = 1; step <= steps; ++step) points.push_back(along_path(path, step / steps).point);
  }
  return points;
}

bool passes(const std::vector<Point>& points, Point spot, double within = 3) {
  return std::ranges::any_of(points, [&](Point at) { return distance(at, spot) <= within; });
}

double nearest_solid(const Scene& scene, const std::vector<Point>& points) {
  double nearest = 1e9;
  for (const Collider& solid : scene.colliders) {
    for (const Point at : points) nearest = std::min(nearest, gap_to(solid, at).distance);
  }
  return nearest;
}

constexpr std::string_view kCrossroads = R"(
    street high(width=80,sidewalk=24,points=[[300,300],[900,300]]);
    street low(width=60,sidewalk=24,points=[[600,50],[600,550]]);)";

TEST(Walkers, KeepToTheirBlockWithoutACrossing) {
  const auto points = trail(*scene_of(std::string(kCrossroads) + walker_at({400, 248})));
  EXPECT_TRUE(passes(points, {300, 248}) && passes(points, {558, 50}));
  for (const Point at : points) ASSERT_TRUE(at.x <= 558.001 && at.y <= 248.001) << at.x << "," << at.y;
}

TEST(Walkers, CrossEachArmOfAJunctionButNeverItsMiddle) {
  const auto points = trail(*scene_of(std::string(kCrossroads) + walker_at({400, 248}) +
                                      "crossing all(street=high,at=[600,300],width=20,junction=true);"));
  for (const Point arm : {Point{558, 300}, {642, 300}, {600, 248}, {600, 352}, {900, 352}, {642, 550}})
    EXPECT_TRUE(passes(points, arm)) << arm.x << "," << arm.y;
  EXPECT_FALSE(passes(points, {600, 300}, 40));
}

TEST(Walkers, GoRoundBothSidesOfABendAndOfTwoStreetsThatMeetEndToEnd) {
  for (const std::string streets : {"street a(width=40,sidewalk=20,points=[[100,300],[500,300],[500,700]]);",
                                    "street a(width=40,sidewalk=20,points=[[100,300],[500,300]]);"
                                    "street b(width=40,sidewalk=20,points=[[500,700],[500,300]]);"}) {
    for (const double side : {-30, 30}) {
      const auto points = trail(*scene_of(streets + walker_at({200, 300 + side})), 20);
      EXPECT_TRUE(passes(points, {500 - side, 700}));
      for (const Point at : points) {
        ASSERT_NEAR(
            std::min(distance_to_segment(at, {100, 300}, {500, 300}), distance_to_segment(at, {500, 300}, {500, 700})),
            30, 0.5);
      }
    }
  }
}

TEST(Walkers, TurnBackOnlyAtADeadEnd) {
  const auto points =
      trail(*scene_of("street a(width=40,sidewalk=20,points=[[100,300],[900,300]]);" + walker_at({400, 270})));
  int turns = 0;
  for (std::size_t i = 2; i < points.size(); ++i) {
    if (dot(points[i] - points[i - 1], points[i - 1] - points[i - 2]) >= 0) continue;
    ++turns;
    ASSERT_GT(std::abs(points[i].x - 500), 394);
  }
  EXPECT_GT(turns, 50);
}

TEST(Walkers, ChooseEvenlyAtAFork) {
  const auto points = trail(*scene_of("street a(width=40,sidewalk=20,points=[[400,300],[600,300]]);"
                                      "crossing z(street=a,at=[500,300],width=20);" +
                                      walker_at({450, 270})),
                            4000);
  std::vector<double> visits;
  for (const Point arm : {Point{450, 270}, {550, 270}, {450, 330}, {550, 330}, {500, 300}})
    visits.push_back(
        static_cast<double>(std::ranges::count_if(points, [&](Point at) { return distance(at, arm) < 20; })));
  EXPECT_THAT(visits, testing::Each(testing::DoubleNear(visits[0], visits[0] / 8)));
}

TEST(Walkers, StepRoundASolidOrTurnBackWhereItFillsTheSidewalk) {
  for (const double scale : {1, 2}) {
    const auto scene = scene_of(fmt::format("street a(width=40,sidewalk=24,points=[[100,300],[900,300]]);"
                                            "place rock(object=post,at=[500,268],scale={});",
                                            scale) +
                                walker_at({400, 268}));
    const auto points = trail(*scene, 50);
    EXPECT_GE(nearest_solid(*scene, points), 5 - 1e-3);
    EXPECT_TRUE(passes(points, {485, 268}));
    EXPECT_EQ(passes(points, {900, 268}), scale == 1);
    for (const Point at : points) ASSERT_TRUE(at.y >= 256 && at.y <= 280) << at.y;
  }
}

TEST(Walkers, UseSitesPathsAndWalkableSurfacesOnly) {
  const auto scene = scene_of(R"(street a(width=40,sidewalk=20,points=[[100,300],[900,300]]);
      place inn(object=post,at=[300,500]);
      site door(object=inn,entry=[0,-6],street=a,width=16,points=[[300,330]]);
      surface square(points=[[500,340],[644,340],[644,484],[500,484]],walkable=true);
      surface lawn(points=[[700,340],[844,340],[844,484],[700,484]]);)" +
                              walker_at({510, 470}));
  const auto points = trail(*scene);
  EXPECT_TRUE(passes(points, {300, 485}) && passes(points, {572, 412}) && passes(points, {900, 330}));
  EXPECT_GE(nearest_solid(*scene, points), 5 - 1e-3);
  for (const Point at : points) {
    ASSERT_TRUE(at.y >= 320 &&
                (at.y <= 340 || std::abs(at.x - 300) <= 8 || (std::abs(at.x - 572) <= 72 && at.y <= 484)))
        << at.x << "," << at.y;
  }
}

TEST(Walkers, StayInsideTheWorld) {
  const auto points =
      trail(*scene_of("street a(width=40,sidewalk=20,points=[[-500,300],[300,300]]);" + walker_at({100, 270})), 20);
  EXPECT_NEAR(std::ranges::min(points, {}, &Point::x).x, 0, 2);
}

TEST(Roamers, KeepOffSolidsWaterStreetsSurfacesAndTheEdge) {
  const auto scene = scene_of(R"(street a(width=40,sidewalk=20,points=[[0,100],[900,100]]);
      water pond(points=[[160,0],[900,0],[900,900],[160,900]]);
      surface yard(points=[[0,300],[900,300],[900,900],[0,900]]);
      place rock(object=post,at=[60,200],scale=2);
      place hare(object=pal,at=[90,220],role=ambient,motion=roam(radius=180,speed=16,alert=20,flee_speed=16));)");
  const auto points = trail(*scene);
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
  for (const double room : {left.x - 5, 155 - right.x, top.y - 147, 293 - bottom.y, nearest_solid(*scene, points) - 5})
    EXPECT_TRUE(room > -1e-3 && room < 0.5) << room;
}

TEST(Roamers, SwerveInTheStatedOrderAndNeverFleeBackwards) {
  const Roaming roamer{50, 4, 60, 30, 2, false, {5, 5}, {995, 995}};
  // At the edge of its ground, 4 units fit only at 1.6 radians from straight out, and more.
  const Stroll along_the_edge = flee(roamer, {500, 500}, {549.9, 500}, 0, {520, 500});
  EXPECT_DOUBLE_EQ(along_the_edge.heading, 1.6);
  EXPECT_TRUE(along_the_edge.is_cut_short);
  EXPECT_THAT(flee(roamer, {500, 500}, {550, 500}, 0, {520, 500}).path, testing::IsEmpty());
  EXPECT_DOUBLE_EQ(flee(roamer, {500, 500}, {500, 500}, 2, {500, 500}).heading, 2);
}

}  // namespace
}  // namespace world_npc::dream
