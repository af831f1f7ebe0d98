#include <gmock/gmock.h>

#include "config/check.h"
#include "config/world_file.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/towns.h"

namespace world_npc::config {
namespace {

using testing::HasSubstr;

constexpr std::string_view kYard = R"(dream 2;
material wool(style=toon,colors=[#33475b,#22303f]);
object man(label="Guard"){ body(interaction=decor,radius=5,height=18); part coat(shape=box,material=wool,at=[0,9,0],size=[6,18,6]); }
behavior calm(start=a){ state a(action=idle){} }
behavior stern(start=a){ state a(action=idle){} }
place odo(object=man,at=[50,50],role=npc,behavior=calm);
)";

class Folder {
 public:
  Folder() {
    std::filesystem::create_directories(scratch.path() / "town" / "more");
    scratch.write("outside.dream", kYard);
    std::filesystem::create_symlink("../outside.dream", scratch.path() / "town" / "link.dream");
    scratch.write("town/yard.dream", kYard);
    scratch.write("town/more/inner.dream", kYard);
    scratch.write("town/more/outer.dream", "dream 2; include it(module=inner);");
    scratch.write("town/linked.dream", "dream 2; include it(module=link);");
    scratch.write("town/broken.dream", "dream 2;\nbehavior b(start=nowhere){ state a(action=idle){} }");
    scratch.write("town/holder.dream", "dream 2; include it(module=broken);");
    scratch.write("town/broken.json", R"({"format": 1, "start": "a", "nodes": {}})");
  }

  // The keys go on the first map and the first NPC.
  [[nodiscard]] LoadedWorld load(const std::string& on_map, const std::string& on_npc, Edits edits = {}) const {
    edits.emplace_back(R"("name": "The Green",)", R"("name": "The Green",)" + on_map);
    edits.emplace_back(R"("name": "Ada",)", R"("name": "Ada",)" + on_npc);
    return load_world(scratch.write("town/world.json", hamlet_text(edits)).string());
  }

  ScratchFolder scratch;
};

TEST(WorldScripts, AMistakeInAnyFileRefusesTheWorld) {
  const Folder folder;
  const struct {
    std::string on_map, on_npc;
    const char *file, *code, *says;
    Edits edits;
  } cases[] = {
      {R"("scene": "gone.dream",)", "", "world.json", "unreadable", "gone.dream"},
      {R"("scene": "../outside.dream",)", "", "world.json", "bad_path", "outside"},
      {R"("scene": "more\\..\\..\\outside.dream",)", "", "world.json", "bad_path", "outside"},
      {R"("scene": ")" + (folder.scratch.path() / "outside.dream").string() + "\",", "", "world.json", "bad_path",
       "outside"},
      {R"("scene": "link.dream",)", "", "world.json", "bad_path", "outside"},
      {R"("scene": "linked.dream",)", "", "link.dream", "unreadable", "outside"},
      {R"("scene": "broken.dream",)", R"("behavior": "broken.dream",)", "broken.dream", "E_SCHEMA", "broken.dream:2"},
      {R"("scene": "holder.dream",)", "", "broken.dream", "E_SCHEMA", "nowhere"},
      {R"("scene": "yard.dream",)", "", "world.json", "repeated_id", "odo", {{"npc_bo", "odo"}}},
      {R"("scene": "yard.dream", "cast": [{"id": "npc_bo"}],)", "", "world.json", "unknown_id", "places no NPC"},
      {"", R"("behavior": "yard.dream",)", "world.json", "unknown_id", "calm, stern"},
      {"", R"("behavior": "yard.dream#sturn",)", "world.json", "unknown_id", R"(did you mean "stern")"},
      {"", R"("behavior": "stern",)", "world.json", "unknown_id", "no scene"},
      {"", R"("dialog": "broken.json",)", "broken.json", "unknown_node", "\"a\""},
  };
  for (const auto& c : cases) {
    const LoadedWorld loaded = folder.load(c.on_map, c.on_npc, c.edits);
    SCOPED_TRACE(c.on_map + c.on_npc + to_string(loaded.problems));
    EXPECT_EQ(loaded.town, nullptr);
    ASSERT_EQ(loaded.problems.size(), 1U);
    EXPECT_EQ(std::filesystem::path(loaded.problems[0].file).filename(), c.file);
    EXPECT_EQ(loaded.problems[0].code, c.code);
    EXPECT_THAT(to_string(loaded.problems), HasSubstr(c.says));
  }
  EXPECT_EQ(folder.load("", R"("dialog": "broken.json", "behavior": "yard.dream#calm",)").problems.at(0).code,
            "two_scripts");
}

TEST(WorldScripts, ASceneBringsItsModulesPlacementsAndBehaviors) {
  const LoadedWorld loaded = Folder().load(R"("scene": "more/outer.dream", "cast": [{"id": "odo", "role": "Sentry"}],)",
                                           R"("behavior": "stern",)");
  ASSERT_EQ(to_string(loaded.problems), "");
  const Npc& odo = loaded.town->npc(loaded.town->npc_ids.find("odo").value());
  EXPECT_EQ(std::tuple(odo.name, odo.role, odo.is_placed()), std::tuple("Guard", "Sentry", true));
  EXPECT_NE(loaded.town->npcs[0].authored->behavior, nullptr);
}

TEST(WorldScripts, ADreamFileIsAWorldWithAClockAndAnOpeningBalance) {
  const ScratchFolder folder;
  const std::string file = folder
                               .write("Yard.dream", std::string(kYard) + R"(
    world(size=[800,600],spawn=[50,50],heading_deg=0);
    daylight(cycle_s=600,start_hour=7.5);
    economy(){
      good bun(label="Bun");
      account me(actor=player,credits=12,capacity=4,satiety=70,drain_s=0);
      market stall(label="Stall",actor=odo,credits=9,radius=40){ lot buns(good=bun,quantity=1,limit=4,price=2); }
    })")
                               .string();
  const LoadedWorld loaded = load_world(file);
  ASSERT_EQ(to_string(loaded.problems), "");
  const Town& town = *loaded.town;
  EXPECT_EQ(std::tuple(town.id, town.graph.maps()[0].id, town.npcs.size()), std::tuple("Yard", "main", 1U));
  EXPECT_EQ(std::tuple(town.clock->day_length_minutes, town.clock->start->minute()), std::tuple(10.0, 450));
  EXPECT_EQ(town.opening_account, (Account{12, 4, 70}));

  const Checked checked = check_path(file);
  EXPECT_EQ(checked.counts, R"({"behaviors":2,"states":2,"routes":0,"npcs":1,"members":0,"instances":{},"pieces":{}})");
  EXPECT_THAT(checked.carried, testing::ElementsAre(testing::Field(&NotRun::feature, "material")));
}

TEST(Check, TellsWorldsDialogsAndDreamApart) {
  const Folder folder;
  const auto first_code = [&](std::string_view name, const std::string& text) {
    return check_path(folder.scratch.write(name, text).string()).problems.at(0).code;
  };
  EXPECT_EQ(first_code("a.json", R"({"format": 1, "start": "a", "nodes": {}})"), "unknown_node");
  EXPECT_EQ(first_code("a.dream", "dream 3;"), "E_VERSION");
  EXPECT_EQ(first_code("b.dream", "dream 2;" + std::string(300'000, ' ')), "E_BUDGET");
  EXPECT_THAT(check_path("config/towns/harbor/chandlery.json").counts, HasSubstr("\"choices\""));
  EXPECT_THAT(check_path("harbor").counts, HasSubstr(R"("scenes":1,"dialogs":1)"));
}

}  // namespace
}  // namespace world_npc::config
