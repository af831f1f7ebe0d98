#include <gmock/gmock.h>

#include "config/world_file.h"
#include "dialogue/tree.h"
#include "planner/fallback.h"
#include "tests/support/towns.h"

namespace world_npc::config {
namespace {

std::pair<std::string, std::string> of_world(const std::string& members) {
  return {R"("interactRadius")", members + R"(, "interactRadius")"};
}
std::pair<std::string, std::string> of_cy(const std::string& members) {
  return {R"("name": "Cy")", members + R"(, "name": "Cy")"};
}

TEST(Minds, EachMistakeIsNamedOnItsLine) {
  const std::pair<std::pair<std::string, std::string>, const char*> cases[] = {
      {of_cy(R"("relations": [{"npcId": "npc_bob"}])"), "no NPC has the id"},
      {of_cy(R"("relations": [{"npcId": "npc_cy"}])"), "none to itself"},
      {of_cy(R"("relations": [{"npcId": "npc_bo", "liking": 101}])"), "liking"},
      {of_cy(R"("secrets": [{"text": "x", "when": "likeing > 1"}])"), "is not declared"},
      {of_cy(R"("secrets": [{"text": "x", "when": "world.war"}])"), "worldFlags"},
      {of_cy(R"("acts": ["folow"])"), "no act has the id"},
      {of_cy(R"("acts": ["follow"])"), "could never run"},
      {of_world(R"("lore": [{"id": "a", "text": "x", "knownBy": ["nobody"]}])"), "no NPC has the id"},
      {of_world(R"("acts": [{"id": "a"}])"), "description"},
      {of_world(R"("acts": [{"id": "a", "description": "x", "do": "goods.pear += 1"}])"), "is not declared"},
      {of_world(R"("acts": [{"id": "a", "description": "x", "when": "1 > 2"}])"), "could never run"},
      {of_world(R"("acts": [{"id": "a", "description": "x", "args": {"size": []}}])"), "could never run"},
      {of_world(R"("acts": [{"id": "a", "description": "x", "do": "act lead loc_moon"}])"), "no location has the id"},
      {of_world(R"("acts": [{"id": "lead", "do": "credits += 1"}])"), "would never run"},
      {of_world(R"("flags": {"credits": 1})"), "built in"}};
  for (const auto& [edit, says] : cases) {
    const std::string text = hamlet_text({edit});
    const LoadedWorld loaded = parse_world(text);
    ASSERT_FALSE(loaded.town) << edit.second;
    EXPECT_THAT(to_string(loaded.problems), testing::HasSubstr(says));
    EXPECT_EQ(loaded.problems[0].line, 1 + std::ranges::count(text.substr(0, text.find(edit.second)), '\n'))
        << edit.second;
  }
}

TEST(Minds, ASecretInAPersonalityIsPointedOut) {
  EXPECT_THAT(to_string(parse_world(hamlet_text({{"Stern.", "Secretly a spy."}})).problems),
              testing::HasSubstr(R"(move that to "secrets")"));
  EXPECT_EQ(to_string(parse_world(hamlet_text({{"Stern.", "Once a secretary."}})).problems), "");
}

TEST(Minds, OneWithNoJobIsGivenNoWork) {
  const auto town = hamlet({{R"("present": false)", R"("work": false)"}});
  for (int day = 0; day < 14; ++day) {
    const Plan plan = planner::fallback_plan(*town, town->npcs[3], Date{20'000 + day}, 1);
    EXPECT_EQ(std::ranges::count(plan.activities, ActivityKind::work, &Activity::kind), 0);
  }
}

TEST(Minds, ADialogKeepsItsOwnFlagsNamedLikingAndAct) {
  const auto read = dialogue::read_tree(R"({"format": 1, "start": "a", "flags": {"liking": 500, "act": 1},
      "nodes": {"a": {"do": ["liking += 1", "act += 1"], "line": "{liking} {act}", "end": true}}})",
                                        "d.json");
  ASSERT_TRUE(read.tree);
  dialogue::Facts facts;
  EXPECT_EQ(enter(*read.tree, read.tree->nodes[0], facts).line, "501 2");
}

}  // namespace
}  // namespace world_npc::config
