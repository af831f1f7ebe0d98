#include <gmock/gmock.h>

#include "tests/dream/fixtures.h"

namespace world_npc::dream {
namespace {

using testing::ElementsAre;
using testing::Pair;
using testing::StartsWith;

struct Edit {
  const char* from;
  std::string to;
  const char* verdict;
};

void expect_verdicts(std::string_view source, const std::vector<Edit>& edits) {
  for (const Edit& edit : edits) {
    EXPECT_THAT(verdict(edited(source, edit.from, edit.to)), StartsWith(edit.verdict))
        << edit.from << " -> " << edit.to;
  }
}

TEST(Compile, CountsWhatASceneHolds) {
  const Counts counts = count(*compiled(kQuay));
  EXPECT_EQ(counts.behaviors, 1U);
  EXPECT_EQ(counts.states, 2U);
  EXPECT_EQ(counts.routes, 1U);
  EXPECT_EQ(counts.npcs, 1U);
  EXPECT_THAT(counts.pieces, ElementsAre(Pair("stack", 3U)));
}

TEST(Compile, AConstantMayBeDeclaredAfterItsUse) {
  const auto scene = compiled(edited(kQuay, "count=3", "count=boards") + "let boards(value=.4e1);");
  EXPECT_THAT(count(*scene).pieces, ElementsAre(Pair("stack", 4U)));
}

TEST(Compile, ARoutedPlacementIsAnNpcByDefault) {
  EXPECT_EQ(compiled(edited(kQuay, "role=npc,", ""))->placements[0].role, Role::npc);
}

TEST(Compile, RefusesBadSyntaxAndNames) {
  expect_verdicts(kQuay,
                  {
                      {"dream 2;", "dream 3;", "E_VERSION"},
                      {"dream 2;", "", "E_SYNTAX"},
                      {"#8a6a44", "#8a6", "E_LEX"},
                      {"#8a6a44", "#8a6a44f", "E_LEX"},
                      {"\"Porter\"", "\"Porter", "E_LEX"},
                      {"\"Porter\"", "\"\\q\"", "E_LEX"},
                      {"", "@", "E_LEX"},
                      {"", "// \xff", "E_LEX"},
                      {"", "behavior b(start=s){state s(action=idle){}};", "E_SYNTAX"},
                      {"", "behavior b(start=s);", "E_SYNTAX"},
                      {"radius=5,", "radius=5 ", "E_SYNTAX"},
                      {"place timber", "place Timber", "E_ID"},
                      {"place timber", "place sin", "E_ID"},
                      {"place timber", "place " + std::string(33, 'a'), "E_ID"},
                      {"place timber", "place", "E_ID"},
                      {"body(", "body b(", "E_ID"},
                      {"place timber", "place quay", "E_DUPLICATE_ID"},
                      {"part coat", "body(interaction=decor,radius=5,height=18);part coat", "E_DUPLICATE_ID"},
                      {"", "tower t();", "E_CONTEXT"},
                      {"", "repeat r(index=i,count=1){}", "E_CONTEXT"},
                      {"part board", "seat s(at=[0,0,0],approach=[0,0],heading_deg=0);part board", "E_CONTEXT"},
                      {"mode=shuttle", "mode=pingpong", "E_TYPE"},
                      {"at=[300,300]", "at=[300,300,0]", "E_TYPE"},
                      {"radius=5", "radius=\"5\"", "E_TYPE"},
                      {"mode=break", "mode=spin", "E_TYPE"},
                      {"radius=5", "radius=5,weight=1", "E_FIELD_UNKNOWN"},
                      {"radius=5", "radius=5,radius=5", "E_FIELD_DUPLICATE"},
                      {"radius=5,", "", "E_FIELD_REQUIRED"},
                      {"spin=2,", "", "E_FIELD_REQUIRED"},
                      {"material=oak", "material=ash", "E_REFERENCE"},
                      {"object=stack", "object=quay", "E_REFERENCE"},
                      {"", "include x(module=absent);", "E_MODULE"},
                      {"body(interaction=decor,radius=5,height=18);", "", "E_COMPILE"},
                      {"", "daylight(cycle_s=120,start_hour=0);", "E_WORLD"},
                      {"", "hill h(at=[0,0]);", "E_WORLD"},
                      {"", "world(size=[9,9],spawn=gate,heading_deg=0);", "E_REFERENCE"},
                      {"", "world(size=[9,9],spawn=gate,heading_deg=0,player=anything);junction gate(at=[1,2]);", "ok"},
                  });
}

TEST(Compile, EvaluatesConstantsRepeatsAndComponents) {
  expect_verdicts(kQuay,
                  {
                      {"count=3", "count=sqrt(9)", "E_CONSTRUCTOR"},
                      {"count=3", "count=3/0", "E_NUMBER"},
                      {"count=3", "count=2000*2000/1000000", "E_NUMBER"},
                      {"count=3", "count=1e999", "E_NUMBER"},
                      {"count=3", "count=2.5", "E_COMPILE"},
                      {"count=3", "count=33", "E_COMPILE"},
                      {"count=3", "count=3+", "E_COMPILE"},
                      {"count=3", "count=pi", "E_REFERENCE"},
                      {"", "let n(value=n+1);", "E_CYCLE"},
                      {"part board", "let a(value=b);let b(value=1);part board", "E_REFERENCE"},
                      {"", "component c(){part p(shape=box,material=ash,at=[0,0,0],size=[1,1,1]);}", "E_REFERENCE"},
                      {"", "component c(){group g(at=[n,0,0]){}}", "E_REFERENCE"},
                      {"", "component c(){use u(component=d);}component d(){use u(component=c);}", "E_CYCLE"},
                      {"", "component c(params=[a]){}component d(){use u(component=c);}", "E_ARITY"},
                      {"", "component c(params=[a],materials=[a]){}", "E_PARAMETERS"},
                      {"", "component c(params=[a,b,c,d,e],materials=[f,g,h,i]){}", "E_PARAMETERS"},
                      {"", "effect e(kind=unheard_of,size=unknown*2,motion=spin(axis=q));", "ok"},
                      {"", "effect e(size=1/0);", "E_NUMBER"},
                  });
  const auto scene = compiled(R"(dream 2;
    let base(value=half*2); let half(value=-(1-3)*cos(60)+8/4/2); material m();
    component slab(params=[h],materials=[finish]){ part p(shape=box,material=finish,at=[0,h,0],size=[2,2,base],); }
    object o(label="O"){
      body(interaction=solid,radius=5,height=5);
      impact(mode=break(speed=40,scatter=0,lift=0,spin=0,lifetime=2));
      let base(value=base+6);
      use u(component=slab,args=[base],materials=[m],at=[5,0,0],rot_deg=[0,0,90],scale=2);
    })");
  const Box bounds = scene->objects[0].pieces.at(0).bounds;
  EXPECT_NEAR(length(bounds.center() - Vec3{-15, 0, 0}), 0, 1e-9);
  EXPECT_NEAR(length(bounds.size() - Vec3{4, 4, 8}), 0, 1e-9);
}

TEST(Compile, ChecksBehaviorsRoutesAndPlacements) {
  expect_verdicts(
      kQuay,
      {
          {"radius=40", "radius=81", "E_SCHEMA"},
          {"radius=40", "radius=80", "ok"},
          {"radius=40", "radius=40,familiar=true", "E_SCHEMA: the state \"answering\" is unreachable"},
          {"radius=40", "seconds=4", "E_SCHEMA"},
          {"seconds=10", "seconds=10,familiar=false", "E_SCHEMA"},
          {"seconds=10", "seconds=10,radius=20", "E_SCHEMA"},
          {"to=walking", "to=running", "E_SCHEMA"},
          {"start=walking", "start=running", "E_SCHEMA"},
          {"action=patrol", "action=patrol,face=player", "E_SCHEMA"},
          {"Mind the ropes.", " ", "E_SCHEMA"},
          {"Mind the ropes.", repeated(240, "é"), "ok"},
          {"Mind the ropes.", repeated(241, "é"), "E_SCHEMA"},
          {"mode=shuttle", "mode=loop", "E_SCHEMA"},
          {"[200,100]", "[107,100]", "E_SCHEMA"},
          {"[200,100]", "[12101,100]", "E_SCHEMA"},
          {"point(at=[200,100])", "stop end(at=[200,100],wait_s=1)", "E_SCHEMA"},
          {"kind=ambient", "kind=path", "E_SCHEMA"},
          {"kind=ambient", "kind=walk,altitude=80", "E_SCHEMA"},
          {"interaction=decor", "interaction=solid", "E_SCHEMA"},
          {"route=quay", "at=[9,9]", "E_AGENT"},
          {"role=npc", "role=prop", "E_AGENT"},
          {"interaction=decor", "interaction=knockable", "E_AGENT"},
          {"part coat", "foundation();part coat", "E_AGENT"},
          {"at=[300,300]", "at=[300,300],role=npc", "E_AGENT"},
          {"at=[300,300]", "at=[300,300],role=controllable", "E_AGENT"},
          {"", "behavior b(start=s){state s(action=idle){}}place p(object=porter,at=[0,0],behavior=b);", "E_AGENT"},
          {"role=npc", "role=npc,heading_deg=0", "E_PLACEMENT"},
          {"role=npc", "role=npc,at=[0,0]", "E_PLACEMENT"},
          {"at=[300,300]", "at=[300,300],offset=1", "E_PLACEMENT"},
          {"at=[300,300]", "at=[300,300],parked=true", "E_PLACEMENT"},
          {"at=[300,300]", "at=[300,300],role=ambient,motion=roam(anything=goes)", "E_FIELD_UNKNOWN"},
      });
}

TEST(Compile, ChecksObjectsAndImpacts) {
  const char* impact = "impact(mode=break(speed=100,scatter=40,lift=80,spin=2,lifetime=4));";
  const char* mode = "break(speed=100,scatter=40,lift=80,spin=2,lifetime=4)";
  const std::string part = "part p(shape=box,material=oak,at=[0,0,0],size=[1,1,1]);";
  const std::string zone = fmt::format("zone z(at=[9,0,0],radius=4,height=9,mode={}){{{}}}", mode, part);
  const std::string voxels = "voxels v(material=oak,at=[0,0,0],size=[4,4,4],grid=[4,4,4],chunks=";
  expect_verdicts(kQuay,
                  {
                      {"count=3", "count=8", "ok"},
                      {"count=3", "count=9", "E_SCHEMA"},
                      {"interaction=solid", "interaction=knockable", "E_SCHEMA"},
                      {mode, "topple(speed=90,duration=2,lifetime=2.5)", "E_SCHEMA"},
                      {mode, "topple(speed=90,duration=2,lifetime=2.8)", "ok"},
                      {mode, "bounce(restitution=.5,lift=.4)", "E_SCHEMA"},
                      {"size=[16,4,16]", "size=[16,4,16],motion=spin(axis=y)", "E_SCHEMA"},
                      {"size=[16,4,16]", "size=[16,4,16],deform=deform(seed=1)", "ok"},
                      {"size=[16,4,16]", "size=[129,4,16]", "E_SCHEMA"},
                      {"at=[0,9,0]", "at=[65,9,0]", "E_SCHEMA"},
                      {"part coat", "group g(scale=4){group h(scale=5){}}part coat", "E_SCHEMA"},
                      {"part coat", "fragment f(){" + part + "}part coat", "E_SCHEMA"},
                      {"part board", "fragment f(){group g(){fragment h(){}}}part board", "E_CONTEXT"},
                      {"part coat", "mount m(bone=hand){}part coat", "E_REFERENCE"},
                      {"part coat", "joint j(bone=hand){}mount m(bone=hand){" + part + "}part coat", "ok"},
                      {"part coat", "measure(kind=person,axis=x,meters=1.5);part coat", "E_SCHEMA"},
                      {"part coat", "measure(kind=person,axis=y,meters=2.5);part coat", "E_SCHEMA"},
                      {"part coat", "measure(kind=custom,axis=y,meters=8);part coat", "E_SCHEMA"},
                      {"part coat", "contact c(at=[0,0,0],radius=2,height=2);part coat", "E_SCHEMA"},
                      {"repeat layers", "contact c(at=[1,0,0],radius=2,height=2);repeat layers", "E_SCHEMA"},
                      {"repeat layers", "emit();repeat layers", "E_SCHEMA"},
                      {"repeat layers", zone + "repeat layers", "E_SCHEMA"},
                      {impact, zone + "foundation();", "ok"},
                      {"repeat layers", voxels + "[2,2,1]){fill f(from=[0,0,0],to=[4,4,4]);}repeat layers", "ok"},
                      {"repeat layers", voxels + "[2,3,1]){fill f(from=[0,0,0],to=[4,4,4]);}repeat layers", "E_SCHEMA"},
                      {"repeat layers", voxels + "[1,1,1]){fill f(from=[0,0,0],to=[5,4,4]);}repeat layers", "E_SCHEMA"},
                      {"", fmt::format("rule a(kind=tree,mode={0});rule b(kind=tree,mode={0});", mode), "E_RULE"},
                  });
}

TEST(Compile, HoldsAWorldToItsBudgets) {
  const std::string world = edited(kQuay, "", kWorld);
  const char* stack = "place s{0}(object=stack,at=[{0},0]);";
  EXPECT_EQ(verdict(world + repeated(23, stack)), "ok");
  EXPECT_THAT(verdict(world + repeated(24, stack)), StartsWith("E_SCHEMA"));
  EXPECT_EQ(verdict(edited(world, "heading_deg=0", "heading_deg=0,damage_pool=true") + repeated(24, stack)), "ok");
  EXPECT_THAT(verdict(edited(world, "count=3", "count=8") + repeated(16, stack)), StartsWith("E_SCHEMA"));
  EXPECT_EQ(verdict(world + repeated(23, "place w{0}(object=porter,route=quay);")), "ok");
  EXPECT_THAT(verdict(world + repeated(24, "place w{0}(object=porter,route=quay);")), StartsWith("E_SCHEMA"));

  const std::string idle = world + "behavior b(start=s){state s(action=idle){}}";
  const char* npc = "place n{0}(object=porter,at=[0,0],role=npc,behavior=b);";
  EXPECT_EQ(verdict(idle + repeated(31, npc)), "ok");
  EXPECT_THAT(verdict(idle + repeated(32, npc)), StartsWith("E_SCHEMA"));
  EXPECT_THAT(verdict(edited(idle, "part coat", "joint j(motion=swing()){}part coat") + repeated(23, npc)),
              StartsWith("E_SCHEMA"));
}

TEST(Compile, ABehaviorAloneIsNotAnEmptyFile) {
  EXPECT_EQ(verdict("dream 2; behavior b(start=s){state s(action=idle){}}"), "ok");
  EXPECT_THAT(verdict("dream 2; material m(); let k(value=1); component c(){}"), StartsWith("E_EMPTY"));
  EXPECT_THAT(verdict("dream 2;"), StartsWith("E_EMPTY"));
}

TEST(Compile, ReadsAFileAsEditorsSaveIt) {
  std::string saved = "\xef\xbb\xbf";
  for (const char c : kQuay) saved += c == '\n' ? std::string(" // é\r\n") : std::string(1, c);
  EXPECT_EQ(verdict(saved), "ok");
}

TEST(Compile, AnErrorPointsAtItsPlace) {
  const CompileError error = compile(edited(kQuay, "size=[16,4,16]", "size=[16,4]")).error();
  EXPECT_EQ(error.path, "dream/object:stack/part:board/size");
  EXPECT_EQ(error.expected, "an array of 3 numbers");
  EXPECT_EQ(to_string(to_diagnostic(compile("dream 2;\nbehavior b(strat=s){}").error(), "town/a.dream")),
            "town/a.dream:2:12: error: behavior has no field \"strat\"\n"
            "  behavior b(strat=s){}\n"
            "             ^\n"
            "  hint: did you mean \"start\"?");
}

TEST(Compile, ListsWhatIsCarriedButNotRun) {
  const auto scene = compiled(edited(kQuay, "size=[4,18,4]", "size=[4,18,4],taper=.5") + "road a();\nroad b();");
  std::vector<std::string> listed;
  for (const Carried& carried : scene->carried)
    listed.push_back(fmt::format("{} {} {}", carried.feature, carried.count, carried.line));
  EXPECT_THAT(listed, ElementsAre("material 1 2", "part.taper 1 5", "road 2 24"));
}

TEST(Compile, PlacesCollidersByHeadingScaleAndMeasure) {
  const auto scene = compiled(R"(dream 2; material m();
    rule masonry(kind=custom,mode=break(speed=77,scatter=0,lift=0,spin=0,lifetime=2,pattern=crumble));
    object hut(label="Hut"){
      body(interaction=solid,radius=20,height=20); measure(kind=custom,axis=y,meters=4);
      beam post(shape=box,material=m,from=[0,0,0],to=[0,20,0],width=2,depth=2);
      contact wall(at=[10,0,0],size=[2,8],height=20);
      zone porch(at=[0,0,5],radius=3,height=4,mode=break(speed=40,scatter=0,lift=0,spin=0,lifetime=2)){
        part step(shape=box,material=m,at=[0,1,0],size=[2,2,2]);
      }
    }
    place home(object=hut,at=[100,100],heading_deg=90,scale=1.5);)");
  ASSERT_EQ(scene->colliders.size(), 2U);
  EXPECT_NEAR(distance(scene->colliders[0].center, {100, 130}), 0, 1e-9);
  EXPECT_EQ(scene->colliders[0].size, (Point{6, 24}));
  EXPECT_NEAR(distance(scene->colliders[1].center, {85, 100}), 0, 1e-9);
  EXPECT_EQ(scene->colliders[1].zone, 0U);
  EXPECT_EQ(scene->colliders[1].top, 12);
  EXPECT_EQ(scene->objects[0].zones[0].mode.speed, 77);
  EXPECT_EQ(scene->objects[0].pieces.at(0).bounds.center(), (Vec3{0, 1, 5}));
}

constexpr std::string_view kPositional = R"(dream 1;
let Gap = 6;
material Pine = grain #8a6a44 #5c4428;
material ink = toon #101010;
component Rung(y) { fragment rung { beam bar cylinder Pine from [-4,y,0] to [4,y,0] width 1 depth 1; } }
object "Step ladder" {
  body solid radius 6 height 30 friction 1;
  impact break speed 60 scatter 10 lift 10 spin 1 lifetime 3;
  repeat i 4 { let y = (i+1)*Gap; use Rung(y) at [0,0,1] rotate [0,0,0] scale 1; }
  group at [0,15,0] { part rail box Pine at [-4,0,0] size [1,30,1]; part rail box Pine at [4,0,0] size [1,30,1] deform (1,2); }
}
object "Cart" {
  body solid radius 9 height 9; ground surface; rideable at [0,9,0]; emit dust at [0,0,0] rate 2;
  joint flap at [0,5,0] scale 2 swing z (10,1,0) { part wheel sphere ink at [0,0,0] size [4,4,4] roll z 2; }
  joint lid open x (40,20) { part fan box ink at [0,9,0] size [4,1,4] rotate [0,45,0] spin y 90; }
}
object "Shed" { body solid radius 9 height 9; foundation [9,9] #333333; contact at [0,0,0] radius 5 height 9;
  part flag box ink at [0,9,0] size [1,1,1] sway (2,1); part orb sphere ink at [0,1,0] size [2,2,2] roll 1; }
route Lane path loop speed 20 wait 1 { repeat k 4 { point [100*cos(k*90),100*sin(k*90)]; } }
watercourse brook level 0 depth 4 bank 4 color #335577 flow [1,0] { point [0,0,9]; point [90,0,9]; }
place Ladder "Step ladder" at [10,20] scale 1.5 heading -90;
place cart "Cart" on Lane offset 12;
)";

TEST(Compile, ReadsPositionalDream1) {
  const auto scene = compiled(kPositional);
  EXPECT_THAT(count(*scene).pieces, ElementsAre(Pair("Step ladder", 6U)));
  EXPECT_NEAR(length(scene->objects[0].pieces[3].bounds.center() - Vec3{0, 24, 1}), 0, 1e-9);
  EXPECT_NEAR(length(scene->objects[0].pieces[3].bounds.size() - Vec3{8, 1, 1}), 0, 1e-9);
  EXPECT_EQ(scene->routes[0].points.size(), 4U);
  EXPECT_EQ(scene->placements[0].heading, radians(-90));
  EXPECT_EQ(scene->placements[1].role, Role::npc);
  EXPECT_EQ(scene->placements[1].offset, 12);
  expect_verdicts(kPositional, {
                                   {"let Gap = 6;", "let Gap = Later; let Later = 6;", "E_REFERENCE"},
                                   {"cart \"Cart\"", "cart \"Kart\"", "E_REFERENCE"},
                                   {"place cart", "place Ladder", "E_DUPLICATE_ID"},
                                   {"Rung(y) at", "Rung(y,1) at", "E_ARITY"},
                                   {"impact break", "impact topple", "E_SYNTAX"},
                                   {"(10,1,0)", "(10,1)", "E_SYNTAX"},
                                   {"", "behavior b {}", "E_CONTEXT"},
                                   {"radius 6", "radius 60", "E_SCHEMA"},
                               });
}

TEST(Compile, MergesModulesOnceAndKeepsTheirNamesPrivate) {
  const Modules modules = {{"quay", std::string(kQuay)},
                           {"left", "dream 2; include q(module=quay);"},
                           {"old", std::string(kPositional)},
                           {"ruled", "dream 2; rule r(kind=tree,mode=topple(speed=90,duration=1,lifetime=4));"},
                           {"broken", "dream 2;\n\nplace p(object=none,at=[0,0]);"}};
  const auto diamond = compiled(
      "dream 2; include a(module=left); include b(module=quay); asset stack(module=quay,object=stack);", modules);
  EXPECT_EQ(diamond->placements.size(), 2U);
  EXPECT_THAT(count(*diamond).pieces, ElementsAre(Pair("stack", 3U), Pair("quay/stack", 3U)));

  const auto imported =
      compiled("dream 2; asset cart(module=quay,object=porter,control=car); place p(object=cart,at=[0,0]);", modules);
  ASSERT_EQ(imported->placements.size(), 1U);
  EXPECT_EQ(imported->placements[0].role, Role::controllable);
  EXPECT_TRUE(imported->behaviors.empty());

  for (const auto& [source, expected] : {
           std::pair{"include q(module=quay); place p(object=stack,at=[0,0]);", "E_REFERENCE"},
           {"asset a(module=quay,object=none);", "E_REFERENCE"},
           {"include q(module=quay); asset a(module=quay,object=stack); place timber(object=a,at=[0,0]);",
            "E_DUPLICATE_ID"},
           {"asset a(module=quay,object=stack,control=car);", "E_SCHEMA"},
           {"include q(module=old);", "E_MODULE"},
           {"include q(module=\"../quay\");", "E_TYPE"},
           {"include q(module=ruled);", "E_RULE"},
       }) {
    EXPECT_THAT(verdict(std::string("dream 2;") + source, modules), StartsWith(expected)) << source;
  }
  const Diagnostic fault =
      to_diagnostic(compile_with("dream 2; include b(module=broken);", modules).error(), "town/a.dream");
  EXPECT_EQ(fault.file, "town/broken.dream");
  EXPECT_EQ(fault.line, 3);
}

constexpr std::string_view kFishMarket = R"(dream 2; material m();
world(size=[2000,2000],spawn=[10,10],heading_deg=0); daylight(cycle_s=240,start_hour=6);
object folk(label="Folk"){body(interaction=decor,radius=4,height=18);part p(shape=box,material=m,at=[0,9,0],size=[4,18,4]);}
object stool(label="Stool"){body(interaction=solid,radius=4,height=5);seat top(at=[0,5,0],approach=[0,9],heading_deg=0);
  part p(shape=box,material=m,at=[0,2,0],size=[4,4,4]);}
behavior plain(start=s){state s(action=idle){}}
behavior thanks(start=s){state s(action=idle){on t(event=interact,to=s,radius=40,requires=smoker);}}
place monger(object=folk,at=[100,100],role=npc,behavior=thanks);
place netter(object=folk,at=[400,100],role=npc,behavior=plain);
place runner(object=folk,at=[200,100],role=npc,behavior=plain);
place diner(object=folk,at=[250,100],role=npc,behavior=plain);
place perch(object=stool,at=[260,120]);
surface wharf(points=[[0,0],[500,0],[500,200],[0,200]]);
crossing zebra(street=front,at=[50,250],width=20); street front(width=40,sidewalk=10,points=[[0,250],[500,250]]);
economy(){
  good fish(label="Fish"); good salt(label="Salt"); good kipper(label="Kipper",food=40);
  account purse(actor=player,credits=9,capacity=4,satiety=50,drain_s=.1);
  account a(actor=monger,credits=0,capacity=4,satiety=50,drain_s=0,work=smoke,shift=days);
  account b(actor=runner,credits=0,capacity=4,satiety=50,drain_s=0,deliveries=[haul],repair=mend);
  account c(actor=diner,credits=9,capacity=4,satiety=50,drain_s=0,meal=lunch,social=supper);
  market stall(label="Stall",actor=monger,credits=50,radius=60,hours=[6,18]){
    lot f(good=fish,quantity=2,limit=8); lot s(good=salt,quantity=2,limit=8); lot k(good=kipper,quantity=0,limit=6,price=3);}
  market boat(label="Boat",actor=netter,credits=0,radius=60){lot f(good=fish,quantity=9,limit=9);}
  work smoke(label="Smoke",market=stall,output=kipper,make=2,seconds=5,pay=2,effort=4,capacity=1,target=6){
    ingredient(good=fish,take=2); ingredient(good=salt,take=1);}
  work sweep(label="Sweep",market=stall,kind=service,seconds=5,pay=1,effort=1,capacity=1,requires=smoker);
  delivery haul(label="Haul",from=boat,to=stall,good=fish,quantity=3,pay=2,capacity=1,on=wharf);
  repair mend(label="Mend",market=stall,on=wharf,kinds=[bench,table],input=salt,take=1,seconds=3,pay=1,effort=2);
  meal lunch(good=kipper,markets=[stall],on=wharf,eat_s=3);
  shift days(market=stall,rest=[100,150],on=wharf);
  social supper(good=kipper,seats=[perch],on=wharf,eat_s=4);
  milestone smoker(label="Smoker",kind=work,task=smoke,count=1e9);
})";

TEST(Compile, TurnsAnEconomyIntoTypedData) {
  const auto scene = compiled(kFishMarket);
  const Economy& economy = scene->economy.value();
  EXPECT_EQ(economy.accounts[0].actor, "");
  EXPECT_EQ(economy.accounts[1].shift, 0U);
  EXPECT_EQ(economy.markets[0].lots[2].price, 3);
  EXPECT_EQ(economy.markets[0].lots[0].price, std::nullopt);
  EXPECT_EQ(economy.works[0].inputs.size(), 2U);
  EXPECT_EQ(economy.works[0].output->good, 2U);
  EXPECT_EQ(economy.works[1].milestone, 0U);
  EXPECT_EQ(economy.deliveries[0].from_market, 1U);
  EXPECT_EQ(economy.repairs[0].dispatch_s, 12);
  EXPECT_EQ(economy.socials[0].cooldown_s, 600);
  EXPECT_EQ(economy.milestones[0].count, 1'000'000'000);
  EXPECT_EQ(scene->streets.at(scene->crossings.at(0).street).sidewalk, 10);
}

TEST(Compile, ChecksAnEconomyAndThenItsLinksToTheWorld) {
  expect_verdicts(kFishMarket, {
                                   {"food=40", "food=101", "E_ECONOMY"},
                                   {"food=40", "food=0", "E_ECONOMY"},
                                   {"actor=player", "actor=netter", "E_ECONOMY"},
                                   {"actor=diner", "actor=runner", "E_ECONOMY"},
                                   {"drain_s=.1", "drain_s=.1,shop=true", "E_ECONOMY"},
                                   {"repair=mend", "work=smoke", "E_ECONOMY"},
                                   {"meal=lunch", "meal=lunch,work=smoke", "E_ECONOMY"},
                                   {"meal=lunch", "meal=lunch,work=smoke,commute=yes", "ok"},
                                   {"quantity=9", "quantity=10", "E_ECONOMY"},
                                   {"target=6", "target=7", "E_ECONOMY"},
                                   {"target=6", "target=6,requires=smoker", "E_ECONOMY"},
                                   {"good=fish,quantity=3", "good=salt,quantity=3", "E_ECONOMY"},
                                   {"task=smoke", "task=haul", "E_ECONOMY"},
                                   {"[6,18]", "[6,6]", "E_ECONOMY"},
                                   {",hours=[6,18]", "", "E_ECONOMY"},
                                   {"actor=netter", "actor=perch", "E_SCHEMA"},
                                   {"daylight(cycle_s=240,start_hour=6);", "", "E_SCHEMA"},
                                   {"at=[400,100]", "at=[220,100]", "E_SCHEMA"},
                                   {"rest=[100,150]", "rest=[100,115]", "E_SCHEMA"},
                                   {"rest=[100,150]", "rest=[100,150],lead_s=120", "E_SCHEMA"},
                                   {"[500,200],", "[500,200],[250,50],", "E_SCHEMA"},
                                   {"seats=[perch]", "seats=[diner]", "E_SCHEMA"},
                                   {"behavior=plain", "behavior=thanks", "E_SCHEMA"},
                                   {"requires=smoker", "shared_meals=1", "E_SCHEMA"},
                               });
}

TEST(Compile, AnEconomyThatNeedsTheRestOfItsWorldIsSetAsideWithTheReason) {
  const auto scene = compiled(edited(kFishMarket, "world(", "// world("));
  EXPECT_FALSE(scene->economy);
  EXPECT_THAT(scene->carried, testing::Contains(testing::Field(&Carried::reason, "opening hours need a clock")));
}

}  // namespace
}  // namespace world_npc::dream
