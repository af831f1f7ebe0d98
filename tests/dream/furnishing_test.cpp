#include <numbers>
#include <set>

#include <gmock/gmock.h>

#include "tests/dream/high_street.h"

namespace world_npc::dream {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

using Spots = std::map<std::string, std::pair<double, double>>;

// Of one furnish, to a thousandth.
Spots instances(const Changes& changes, std::string_view rule = "row") {
  const auto scene = compiled(high_street(changes));
  const Furnishing& made = scene->crowd.furnishings[*index_of(scene->crowd.furnishings, rule)];
  Spots spots;
  for (const Placement& placed : std::span(scene->placements).subspan(made.first, made.count))
    spots[placed.id] = {std::round(placed.at.x * 1000) / 1000, std::round(placed.at.y * 1000) / 1000};
  return spots;
}

std::vector<std::string> lost(const Changes& changes) {
  std::vector<std::string> ids;
  const Spots left = instances(changes);
  for (const auto& [id, at] : instances({})) {
    if (!left.contains(id)) ids.push_back(id);
  }
  return ids;
}

std::pair<double, double> at(double x, double y) { return {x, y}; }

TEST(Furnishing, LinesAStreetOnBothSides) {
  EXPECT_EQ(instances({}).size(), 10U);
  EXPECT_EQ(instances({}).at("row_0_0_l"), at(200, 225));
  EXPECT_EQ(instances({}, "folk").at("folk_0_3_r"), at(975, 358));
  const auto scene = compiled(kHighStreet);
  EXPECT_EQ(scene->crowd.members.size(), 9U);
  EXPECT_EQ(scene->colliders.size(), 10U);
  EXPECT_EQ(count(*scene).npcs, 0U);
  EXPECT_THAT(scene->carried, testing::Not(testing::Contains(testing::Field(&Carried::feature, "furnish"))));
}

TEST(Furnishing, ACycleLanePushesItOutAndANarrowSidewalkHasNoWalkers) {
  EXPECT_EQ(instances({{"sidewalk=24", "sidewalk=24,cycle_width=20"}}).at("row_0_0_l"), at(200, 199));
  EXPECT_THAT(instances({{"sidewalk=24", "sidewalk=18"}}, "folk"), IsEmpty());
  EXPECT_EQ(instances({{"sidewalk=24", "sidewalk=19"}}, "folk").size(), 8U);
}

TEST(Furnishing, NoWalkerStartsAtACrossing) {
  const Spots walkers = instances({{"spacing=250", "spacing=200"}}, "folk");
  EXPECT_EQ(walkers.size(), 8U);
  for (const auto& [id, spot] : walkers) EXPECT_NE(spot.first, 600) << id;
}

TEST(Furnishing, OmittingASlotMovesNoOther) {
  for (const std::string more : {"", ",jitter=.3"}) {
    Spots all = instances({{"seed=1", "seed=1" + more}});
    ASSERT_EQ(all.erase("row_0_1_l"), 1U);
    EXPECT_EQ(instances({{"seed=1", "seed=1,omit=[row_0_1_l]" + more}}), all);
  }
  EXPECT_THAT(verdict(high_street({{"seed=1", "seed=1,omit=[row_0_5_l]"}})),
              StartsWith(R"(E_POPULATION: there is no slot "row_0_5_l")"));
}

TEST(Furnishing, JitterFollowsTheSeedAndStaysInBounds) {
  const Spots plain = instances({});
  const Spots jittered = instances({{"seed=1", "seed=1,jitter=.3"}});
  EXPECT_NE(jittered, plain);
  EXPECT_NE(jittered, instances({{"seed=1", "seed=2,jitter=.3"}}));
  for (const auto& [id, spot] : jittered) EXPECT_LE(std::abs(spot.first - plain.at(id).first), 30) << id;
}

TEST(Furnishing, SkipsASlotThatHasNoRoom) {
  const std::string lawn = "surface lawn(points=[[150,100],[250,100],[250,217],[150,217]]);";
  const std::string cart = thing("solid", "rideable(control=car);");
  const struct {
    Changes changes;
    std::vector<std::string> lost;
  } cases[] = {
      {{{"size=[1200,900]", "size=[1012,900]"}}, {"row_0_4_l", "row_0_4_r"}},
      {{{"size=[1200,900]", "size=[1013,900]"}}, {}},
      {{{"", "street side(width=20,points=[[414,100],[414,300]]);"}}, {"row_0_1_l"}},
      {{{"", "street side(width=20,points=[[415,100],[415,300]]);"}}, {}},
      {{{"", "street side(width=20,sidewalk=10,points=[[424,100],[424,300]]);"}}, {"row_0_1_l"}},
      {{{"", "water pond(points=[[150,100],[250,100],[250,221],[150,221]]);"}}, {"row_0_0_l"}},
      {{{"", lawn}}, {"row_0_0_l"}},
      {{{"", lawn}, {"seed=1", "seed=1,grounds=[lawn]"}}, {}},
      {{{"", "site hut(street=high,width=16,points=[[816,100],[816,248]]);"}}, {"row_0_3_l"}},
      {{{"", "place rock(object=post,at=[200,212]);"}}, {"row_0_0_l"}},
      {{{"", "place rock(object=post,at=[200,211]);"}}, {}},
      {{{"", cart + "place van(object=thing,at=[200,196]);"}}, {"row_0_0_l"}},
      {{{"", cart + "place van(object=thing,at=[200,195]);"}}, {}},
      {{{"setback=6", "setback=0"}}, {"row_0_2_l", "row_0_2_r"}},  // The crossing.
      {{{"seed=1", "seed=1,side=left"}}, {"row_0_0_r", "row_0_1_r", "row_0_2_r", "row_0_3_r", "row_0_4_r"}},
  };
  for (const auto& c : cases) EXPECT_EQ(lost(c.changes), c.lost) << c.changes[0].second;
  EXPECT_THAT(instances({{"", "furnish again(objects=[post],streets=[high],spacing=200,setback=6,seed=1);"}}, "again"),
              IsEmpty());
}

TEST(Furnishing, ClearanceWidensTheDisc) {
  EXPECT_EQ(instances({{"solid,radius=4", "solid,clearance=12,radius=4"}}).at("row_0_0_l"), at(200, 218));
}

TEST(Furnishing, GoesEitherWayFromASiteOnItsOwnSide) {
  const Spots spots = instances({{"", R"(place inn(object=post,at=[160,480]);
      site door(object=inn,entry=[0,-10],street=high,width=16,points=[[160,352]]);
      furnish seats(objects=[post],sites=[door],count=4,spacing=40,setback=40,seed=1,paving=#aabbcc);)"}},
                                "seats");
  // The fourth would be before the street begins.
  EXPECT_EQ(spots, (Spots{{"seats_0_0_r", {196, 409}}, {"seats_0_1_r", {124, 409}}, {"seats_0_2_r", {236, 409}}}));
}

TEST(Furnishing, FacesAsAskedAndDrawsFromEveryObject) {
  const auto headings = [](const std::string& facing) {
    const auto scene = compiled(high_street({{"objects=[post]", "objects=[post,pal],facing=" + facing}}));
    std::vector<double> found;
    std::set<std::size_t> objects;
    for (const Placement& placed : std::span(scene->placements).subspan(1, 10)) {
      found.push_back(placed.heading);
      objects.insert(placed.object);
    }
    EXPECT_EQ(objects.size(), 2U);
    return found;
  };
  EXPECT_THAT(headings("along"), testing::Each(0));
  const std::vector<double> inward = headings("street");
  EXPECT_THAT(std::vector(inward.begin(), inward.begin() + 2),
              ElementsAre(std::numbers::pi / 2, -std::numbers::pi / 2));
  const std::vector<double> varied = headings("varied");
  EXPECT_EQ(std::set(varied.begin(), varied.end()).size(), 10U);
}

TEST(Furnishing, AParkedVehicleBlocksNothing) {
  const auto scene = compiled(high_street(
      {{"objects=[post]", "objects=[thing],role=controllable"},
       {"", thing("solid", "rideable(control=car);") + "place van(object=thing,at=[50,50],parked=true);"}}));
  EXPECT_EQ(scene->crowd.parked.size(), 11U);
  EXPECT_THAT(scene->colliders, IsEmpty());
}

TEST(Furnishing, ARoamerOffItsGroundIsSkipped) {
  const auto roamers = [](const std::string& setback) {
    return instances({{"objects=[post]", "objects=[pal],motion=roam(radius=20,speed=2,alert=20,flee_speed=8)"},
                      {"setback=6", setback}});
  };
  EXPECT_THAT(roamers("setback=1"), IsEmpty());
  EXPECT_EQ(roamers("setback=6").size(), 10U);
}

TEST(CrowdRules, RefuseWhatCannotRun) {
  const std::string roam = ",motion=roam(radius=150,speed=4,alert=60,flee_speed=30)";
  const std::string breaks = thing("solid", "impact(mode=break(speed=50,scatter=1,lift=1,spin=1,lifetime=2));");
  const std::string gulls(kGulls);
  const std::string van = "place van(object=thing,at=[50,50],parked=true);";
  const std::string loop = "route loop(kind=walk,mode=shuttle,speed=9){point(at=[0,0]);point(at=[9,9]);}";
  const std::pair<Changes, std::string_view> cases[] = {
      {{{"flee_speed=30", "flee_speed=7"}}, "E_POPULATION: flee_speed cannot be 7"},
      {{{"at=[600,700]", "at=[600,300]"}}, "E_POPULATION: this member would start off its ground"},
      {{{roam, ""}}, "E_SCHEMA: an ambient placement needs a motion"},
      {{{"", gulls}}, "ok"},
      {{{"", gulls}, {"113", "112"}}, "E_SCHEMA: this flock would leave the world"},
      {{{"speed=4,alert=60,flee_speed=30", "speed=9,alert=60,flee_speed=8"}},
       "E_POPULATION: it would flee more slowly"},
      {{{roam, ",motion=walk(speed=4)"}}, "E_POPULATION: this member would start off"},
      {{{roam, ",motion=walk(speed=4)"}, {"600,700", "600,300"}}, "ok"},
      {{{roam, ",motion=spin(speed=4)"}}, "E_TYPE"},
      {{{"600,700", "600,371"}}, "ok"},
      {{{"600,700", "600,370"}}, "E_POPULATION: this member would start off"},
      {{{"600,700", "600,896"}}, "E_POPULATION: this member would start off"},
      {{{"role=ambient", "role=ambient,scale=3"}}, "E_SCHEMA"},
      {{{"at=[600,700]", "route=loop"}, {"", loop}}, "E_PLACEMENT: motion goes only with at"},
      {{{"doe(object=pal", "doe(object=post"}}, R"(E_POPULATION: "post" cannot be a member)"},
      {{{"doe(object=pal", "doe(object=thing"}, {"", thing("decor", "lamp(glow=1);")}}, "E_POPULATION"},
      {{{"", gulls}, {"gulls(object=pal", "gulls(object=post"}}, R"(E_POPULATION: "post" cannot be a bird)"},
      {{{"", gulls}, {"size=[6,20,8]", "size=[6,20,40]"}}, "E_POPULATION: \"pal\" reaches 20.2"},
      {{{"", gulls}, {"count=8", "count=33"}}, "E_POPULATION: count cannot be 33"},
      {{{"spacing=200", "spacing=79"}}, "E_POPULATION: this is too close"},
      {{{"spacing=200", "spaceing=200"}}, "E_FIELD_UNKNOWN"},
      {{{"objects=[post]", "objects=[]"}}, "E_POPULATION: objects has 0 ids"},
      {{{"objects=[post]", "objects=[pots]"}}, "E_REFERENCE"},
      {{{"streets=[high]", "streets=[hihg]"}}, R"(E_POPULATION: there is no street "hihg")"},
      {{{"streets=[high]", "streets=[high,high]"}}, "E_POPULATION: streets has \"high\" twice"},
      {{{"streets=[high]", "sites=[inn],count=1"}}, R"(E_POPULATION: there is no site "inn")"},
      {{{"streets=[high]", "sites=[inn]"}}, "E_POPULATION: count goes with sites"},
      {{{"streets=[high],", ""}}, "E_POPULATION: furnish goes either"},
      {{{"seed=1", "seed=1,grounds=[lawn]"}}, R"(E_POPULATION: there is no surface "lawn")"},
      {{{"seed=1", "seed=1,paving=#112233"}}, "E_POPULATION: paving goes only with sites"},
      {{{"seed=1", "seed=1,paving=grey"}}, "E_TYPE"},
      {{{"seed=2", "seed=2,pose=rest"}}, "E_POPULATION: what moves cannot rest"},
      {{{",on=sidewalk", ""}}, "E_POPULATION: walkers start on the sidewalk"},
      {{{"setback=0", "setback=1"}}, "E_POPULATION: nothing on a sidewalk is set back"},
      {{{"setback=6", "setback=0,on=sidewalk"}}, "E_POPULATION: \"post\" would block"},
      {{{"seed=1", "seed=1,role=controllable"}}, "E_POPULATION: \"post\" cannot be controlled"},
      {{{"seed=2", "seed=2,role=controllable"}}, "E_POPULATION: parked vehicles take no"},
      {{{"[post]", "[thing]"}, {"", thing("knockable")}}, "E_POPULATION: \"thing\" cannot furnish: it is knockable"},
      {{{"[post]", "[thing]"}, {"", thing("decor", "emit(rate=1);")}},
       "E_POPULATION: \"thing\" cannot furnish: it emits"},
      {{{"[post]", "[thing]"}, {"", breaks}}, "E_POPULATION: \"thing\" cannot furnish: it breaks"},
      {{{"[post]", "[thing]"}, {"", breaks}, {"heading_deg=0", "heading_deg=0,damage_pool=true"}}, "ok"},
      {{{"", breaks + "place urn(object=thing,at=[9,9],pose=rest);"}}, "E_POPULATION: \"thing\" cannot rest"},
      {{{"", thing("solid", "rideable(control=boat);") + van}}, "E_AGENT: \"thing\" cannot be parked: it is a boat"},
      {{{"", thing("decor", "rideable(control=car);") + van}}, "E_AGENT"},
      {{{"", thing("solid", "rideable(control=car); lamp(glow=1);") + van}}, "E_AGENT"},
      {{{"", "place row_0_0_l(object=post,at=[9,9]);"}}, "E_DUPLICATE_ID"},
  };
  for (const auto& [changes, wanted] : cases)
    EXPECT_THAT(verdict(high_street(changes)), StartsWith(std::string(wanted))) << high_street(changes);
}

TEST(CrowdRules, KeepToTheirBudgets) {
  // Streets of 16,000 units, each with 400 slots at the closest spacing.
  const auto city = [](const std::string& more) {
    return verdict(high_street(
        {{"size=[1200,900]", "size=[16384,16384]"},
         {"", thing("solid", "rideable(control=car);") +
                  repeated(12, "street s{0}(width=20,sidewalk=24,points=[[100,1000+{0}*400],[16100,1000+{0}*400]]);") +
                  more}}));
  };
  const auto rules = [](int count, const std::string& fields) {
    return repeated(count, "furnish f{0}(streets=[s{0}],setback=0,seed=0," + fields + ");");
  };
  const std::string walkers = "objects=[pal],on=sidewalk,motion=walk(speed=4),spacing=250";
  const auto flocks = [](int count, int birds) {
    return repeated(
        count,
        fmt::format("flock b{{0}}(object=pal,at=[99,99],radius=[40,40],count={},altitude=60,speed=5,seed=0);", birds));
  };
  EXPECT_EQ(city(rules(1, walkers) + flocks(16, 16)), "ok");
  EXPECT_THAT(city(rules(2, walkers)), StartsWith("E_SCHEMA: a world holds at most 192 members"));
  EXPECT_EQ(city(rules(2, "objects=[thing],role=controllable,spacing=250")), "ok");
  EXPECT_THAT(city(rules(3, "objects=[thing],role=controllable,spacing=250")), HasSubstr("at most 256 parked"));
  EXPECT_THAT(city(rules(1, "objects=[post],spacing=245")), StartsWith("E_POPULATION: one furnish makes at most 128"));
  EXPECT_THAT(city(rules(8, "objects=[post],spacing=250")), StartsWith("E_POPULATION: a project has at most 1024"));
  EXPECT_THAT(city("furnish f(objects=[post],streets=[s0,s1,s2,s3,s4,s5],spacing=80,setback=0,seed=0);"),
              HasSubstr("at most 1024 stations"));
  EXPECT_THAT(city(repeated(31, "furnish f{0}(objects=[post],streets=[high],spacing=800,setback=0,seed=0);")),
              StartsWith("E_BUDGET"));
  EXPECT_THAT(city(flocks(17, 1)), testing::AllOf(StartsWith("E_BUDGET"), HasSubstr("16 flocks")));
  EXPECT_THAT(city(flocks(9, 32)), testing::AllOf(StartsWith("E_BUDGET"), HasSubstr("256 birds")));
  EXPECT_THAT(city(repeated(46,
                            "street a{0}(width=2,sidewalk=4,points=[[2000+{0}*50,7000],[2000+{0}*50,9999]]);"
                            "street b{0}(width=2,sidewalk=4,points=[[1900,7100+{0}*50],[4900,7100+{0}*50]]);")),
              testing::AllOf(StartsWith("E_BUDGET"), HasSubstr("8192 nodes")));
}

TEST(CrowdRules, WithoutAWorldTheFieldsAreCheckedAndNothingRuns) {
  const Changes no_world{{"world(size=[1200,900],spawn=[150,300],heading_deg=0);", std::string(kGulls)},
                         {"streets=[high]", "streets=[elsewhere]"}};
  const auto scene = compiled(high_street(no_world));
  EXPECT_EQ(scene->placements.size(), 1U);
  EXPECT_TRUE(scene->crowd.members.empty() && scene->crowd.flocks.empty());
  const Carried& noted = *std::ranges::find(scene->carried, "furnish", &Carried::feature);
  EXPECT_EQ(std::pair(noted.count, noted.reason), std::pair(2, std::string("a crowd needs a world")));
  EXPECT_THAT(verdict(edited(high_street(no_world), "spacing=200", "spacing=20")), StartsWith("E_POPULATION"));

  const auto whole =
      compiled("dream 2; include all(module=part); street elsewhere(width=20,points=[[100,100],[500,100]]);" +
                   std::string(kWorld),
               {{"part", high_street(no_world)}});
  EXPECT_EQ(whole->crowd.members.size(), 9U);
  EXPECT_EQ(whole->crowd.furnishings[0].count, 4U);
}

}  // namespace
}  // namespace world_npc::dream
