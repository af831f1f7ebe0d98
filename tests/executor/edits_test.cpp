#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/random.h"
#include "config/npc_edits.h"
#include "tests/executor/rig.h"

namespace world_npc::executor {
namespace {

using testing::HasSubstr;
using testing::Not;

Polygon square(Point at, double half) {
  return {at + Point{-half, -half}, at + Point{half, -half}, at + Point{half, half}, at + Point{-half, half}};
}

bool edit(Rig& rig, const std::string& id, std::string_view fields) {
  const NpcEdit change{id, fields.empty() ? "" : fmt::format(R"({{"id": "{}", {}}})", id, fields)};
  const auto town = config::with_edit(rig.world->town(), change).town;
  return town && rig.apply(EditNpc{town, change});
}

std::vector<Point> path_of(const Rig& rig, std::string_view npc_id) { return rig.view(npc_id).action.as<Walk>()->path; }

TEST(Blocks, AWalkerTurnsRoundWhereItIsAndTakesTheOtherWay) {
  Rig rig("09:00");
  ASSERT_TRUE(rig.apply(SendOnErrand{"npc_ada", "loc_hut"}));
  rig.run_for(3 * kSecond);
  const Point here = rig.view("npc_ada").at;
  ASSERT_EQ(here.y, 0);
  ASSERT_TRUE(rig.apply(SetBlock{"map_green", "cart", square({1000, 0}, 10)}));
  const std::vector<Point> path = path_of(rig, "npc_ada");
  EXPECT_EQ(std::vector(path.begin(), path.begin() + 4), (std::vector<Point>{here, {1800, 0}, {1800, 50}, {950, 900}}));
  rig.run_for(kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_hut");
}

TEST(Blocks, OneWhoIsPastABlockWalksOn) {
  Rig rig("09:00");
  ASSERT_TRUE(rig.apply(SendOnErrand{"npc_ada", "loc_hut"}));
  rig.run_for(3 * kSecond);
  const std::uint64_t version = rig.view("npc_ada").version;
  ASSERT_TRUE(rig.apply(SetBlock{"map_green", "cart", square({1750, 0}, 10)}));
  EXPECT_EQ(rig.view("npc_ada").version, version);
}

TEST(Blocks, OneWhoIsCutOffFromHomeWaitsElsewhereUntilTheWayOpens) {
  Rig rig("18:00");
  ASSERT_TRUE(rig.apply(SetBlock{"map_green", "flood", square({400, 0}, 10)}));
  rig.run_to("23:30");
  EXPECT_EQ(rig.doing("npc_ada"), "loc_well");
  ASSERT_TRUE(rig.apply(SetBlock{"map_green", "flood"}));
  rig.run_for(kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_hut");
  ASSERT_TRUE(rig.apply(SetBlock{"map_green", "flood", square({400, 0}, 10)}));
  rig.run_to("2026-03-06T10:00");
  EXPECT_THAT(rig.day("npc_ada"), Not(HasSubstr("loc_mill")));
}

TEST(Blocks, AnErrandThatIsCutOffWaitsAndDoesNotCountAsArrived) {
  Rig rig("09:00");
  ASSERT_TRUE(rig.apply(SendOnErrand{.npc_id = "npc_ada", .location_id = "loc_inn", .minutes = 5}));
  rig.run_for(kSecond);
  ASSERT_TRUE(rig.apply(SetBlock{"map_green", "tree", square({900, -200}, 10)}));
  rig.run_for(30 * kMinute);
  ASSERT_TRUE(rig.apply(SetBlock{"map_green", "tree"}));
  rig.run_for(kMinute);
  EXPECT_EQ(rig.doing("npc_ada"), "loc_inn");
}

TEST(NpcEdits, AChangedNpcWalksOnFromWhereItIsAndNoOtherIsTouched) {
  Rig rig("09:00");
  const View before = rig.view("npc_ada");
  const std::uint64_t others_version = rig.view("npc_bo").version;
  ASSERT_TRUE(edit(rig, "npc_ada", R"("name": "Ada", "home": "loc_inn", "stationary": true)"));
  EXPECT_EQ(path_of(rig, "npc_ada").front(), before.at);
  EXPECT_EQ(rig.view("npc_bo").version, others_version);
  rig.run_for(kMinute);
  const std::uint64_t settled = rig.view("npc_ada").version;
  ASSERT_TRUE(edit(rig, "npc_ada", R"("name": "Ada", "home": "loc_inn", "stationary": true, "personality": "Shy.")"));
  EXPECT_EQ(std::pair(rig.doing("npc_ada"), rig.view("npc_ada").version), std::pair(std::string("loc_inn"), settled));
}

// The rig fails the test on any gap or jump in what a client sees.
TEST(NpcEdits, NoOneJumpsOrWalksIntoABlockWhateverTheGameDoes) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    Rig rig("07:00", {.seed = seed, .has_model = seed % 2 == 0}, seed % 3 == 0 ? hamlet(kGameClock) : harbor());
    for (int step = 0; step < 60; ++step) {
      const auto town = rig.world->town();
      const View someone = rig.world->view(id_at<NpcId>(random.below(town->npcs.size())));
      const std::string npc_id = random.chance(0.3) ? fmt::format("new{}", random.below(5)) : town->npc(someone.npc).id;
      const std::string place = random.pick(town->locations).id;
      const MapId map = someone.present ? someone.map : MapId{};
      const std::string map_id = town->graph.map(map).id;
      const std::string block = std::to_string(random.below(4));
      const Point near = someone.at + Point{1.0 * random.between(-80, 80), 1.0 * random.between(-80, 80)};
      const std::size_t seen = rig.events.size();
      switch (random.below(9)) {
        case 0: edit(rig, npc_id, ""); break;
        case 1:
          edit(rig, npc_id,
               fmt::format(R"("name": "N", "home": "{}", "speed": {}, "stationary": {}, "acts": ["meet"])", place,
                           random.between(40, 200), random.chance(0.2)));
          break;
        case 2:
        case 3: (void)rig.apply(SetBlock{map_id, block, square(near, random.between(5, 60))}); break;
        case 4: (void)rig.apply(SetBlock{map_id, block}); break;
        case 5: (void)rig.apply(SendOnErrand{.npc_id = npc_id, .location_id = place, .minutes = 30}); break;
        case 6:
          (void)rig.apply(PlaceResident{"kim", map_id, near});
          (void)rig.apply(SendOnErrand{.npc_id = npc_id, .minutes = 30, .follow = "kim"});
          break;
        case 7: (void)rig.apply(SendOnErrand{.npc_id = npc_id, .minutes = 30, .map_id = map_id, .point = near}); break;
        default:
          (void)rig.apply(PlaceResident{"kim", map_id, someone.at});
          (void)rig.apply(HoldNpc{npc_id, "kim", 5 * kSecond});
      }
      rig.run_for(random.chance(0.5) ? random.between(0, 3000) : random.between(0, 200) * kSecond);
      for (const Event& event : std::span(rig.events).subspan(seen)) {
        const auto* start = std::get_if<ActionStarted>(&event.what);
        const Walk* walk = start != nullptr && !is_member(start->npc) && !event.town->npc(start->npc).is_placed()
                               ? start->action.as<Walk>()
                               : nullptr;
        // One who is caught inside a block may leave it by its first leg.
        for (std::size_t leg = 0; walk != nullptr && leg + 1 < walk->path.size(); ++leg) {
          for (const auto& [id, polygon] : rig.world->blocks(event.map)) {
            const bool is_leaving = leg == 0 && polygon_contains(polygon, walk->path[0]);
            EXPECT_TRUE(is_leaving || segment_to_polygon_distance(walk->path[leg], walk->path[leg + 1], polygon) > 0)
                << "step " << step << ", " << event.town->npc(start->npc).id << ", leg " << leg;
          }
        }
      }
      if (HasFailure()) return;
    }
  }
}

}  // namespace
}  // namespace world_npc::executor
