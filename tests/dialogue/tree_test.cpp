#include "dialogue/tree.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace world_npc::dialogue {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// `node` is the start node's members.
ReadTree tree_with(std::string_view node, std::string_view values = R"("price": 6)") {
  return read_tree(
      fmt::format(R"({{"format": 1, "start": "a", "goods": ["rope"], "flags": {{"met": false, "visits": 2}},
    "values": {{{}}},
    "nodes": {{"a": {{{}}}}}}})",
                  values, node),
      "shop.json");
}

std::string when(std::string_view condition) {
  return fmt::format(R"("line": "x", "choices": [{{"text": "t", "to": "a", "when": "{}"}}])", condition);
}
std::string doing(std::string_view statements) {
  return fmt::format(R"("line": "{{ok}}", "end": true, "do": {})", statements);
}

// A wet Thursday evening.
Facts facts() {
  return {.account = {.credits = 10, .capacity = 3, .goods = {{"rope", 2}}},
          .npc_name = "Ada",
          .player_name = "{npc}",
          .time = CalendarTime::at(Date{0}, 18 * 60 + 30),
          .activity = ActivityKind::eat,
          .notice_tags = {"rain"}};
}

Shown enter_start(const ReadTree& read, Facts& with) {
  if (!read.tree) throw std::runtime_error(to_string(read.problems));
  return enter(*read.tree, read.tree->nodes[0], with);
}

TEST(DialogFile, ReadsValuesInAnyOrderAndNamesInAnyCase) {
  Facts with = facts();
  const Shown shown = enter_start(
      tree_with(R"("line": "{Due} {OR}", "choices": [{"text": "t", "to": "A", "when": "NOT Met And Goods.Rope > 1"}])",
                R"("due": {"compute": "each * 2"}, "each": {"compute": "Price + 1"}, "price": "6", "OR": 1)"),
      with);
  EXPECT_EQ(shown.line, "14 1");
  EXPECT_EQ(shown.choices.size(), 1U);
}

TEST(DialogFile, NamesTheCulpritOfEachMistake) {
  const std::string end = R"("line": "x", "end": true)";
  std::string ten_choices = R"("line": "x", "choices": [)";
  for (int i = 0; i < 10; ++i) ten_choices += R"({"text": "t", "to": "a"},)";
  const struct {
    ReadTree read;
    int line;
    const char *code, *says;
  } cases[] = {
      {tree_with(end, R"("the price": 6)"), 2, "bad_name", "the price"},
      {tree_with(end, R"("credits": 6)"), 2, "bad_name", "built in"},
      {tree_with(end, R"("met": 6)"), 2, "bad_name", "already declared"},
      {tree_with(end, R"("a": {"compute": "b"}, "b": {"compute": "a"})"), 2, "unknown_value", "from itself"},
      {tree_with(when("PRICE > 0"), R"("price": 1, "Price": 2)"), 3, "unknown_value", "PRICE"},
      {tree_with(R"("line": "{prise}", "end": true)"), 3, "unknown_value", R"(did you mean "price")"},
      {tree_with(R"("line": "{price", "end": true)"), 3, "syntax", "no }"},
      {tree_with(R"("line": "x", "choices": [{"text": "t", "to": "zebra"}])"), 3, "unknown_node", "zebra"},
      {tree_with(ten_choices + "]"), 3, "too_many_choices", "\"a\" has 10"},
      {tree_with(R"("line": "x")"), 3, "bad_node", "choices or an end"},
      {tree_with(end + R"(}, "a": {)" + end), 3, "repeated_id", "\"a\""},
      {tree_with(end + R"(}, "attic": {)" + end), 3, "unreachable", "attic"},
      {tree_with(when("goods.rop > 0")), 3, "unknown_value", "goods.rope"},
      {tree_with(when("activity.wrok")), 3, "unknown_value", "activity.work"},
      {tree_with(when("credits")), 3, "wrong_type", "not a condition"},
      {tree_with(when("met + 1 > 0")), 3, "wrong_type", "\"+\""},
      {tree_with(when("npc == npc")), 3, "wrong_type", "is text"},
      {tree_with(when("met && met")), 3, "syntax", "and not"},
      {tree_with(when("(met")), 3, "syntax", "the end"},
      {tree_with(when("credits > 99999999999999999999")), 3, "syntax", "whole number"},
      {tree_with(when(std::string(200, '('))), 3, "too_large", "32 deep"},
      {tree_with(doing(R"("price += 1")")), 3, "syntax", "cannot be changed"},
      {tree_with(doing(R"("credits = 1")")), 3, "syntax", "cannot be changed"},
      {tree_with(doing(R"("met = 1")")), 3, "wrong_type", "true or false"},
      {tree_with(doing(R"(["visits += 1", "visits += 1"])")), 3, "repeated_id", "twice"},
      {read_tree(R"({"format": 1, "start": "door", "nodes": {}})", "shop.json"), 1, "unknown_node", "door"},
      {read_tree(R"({"format": 2})", "shop.json"), 1, "newer_format", "newer"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(std::string(c.says) + to_string(c.read.problems));
    ASSERT_FALSE(c.read.problems.empty());
    const Diagnostic& problem = c.read.problems[0];
    EXPECT_EQ(std::tuple(problem.file, problem.line, problem.code), std::tuple("shop.json", c.line, c.code));
    EXPECT_THAT(to_string(problem), HasSubstr(c.says));
    EXPECT_EQ(c.read.tree != nullptr, problem.code == "unreachable");
  }
}

TEST(DialogLanguage, Conditions) {
  const std::pair<const char*, bool> cases[] = {
      {"credits >= price and space == 1 and goods.rope == 2", true},
      {"credits > 10 or credits < 10 or credits != 10 or credits <= 9", false},
      {"2 + 3 * 4 == 14 and (2 + 3) * 4 == 20 and 10 - 3 - 2 == 5 and -2 * -3 == 6", true},
      {"7 / 2 == 3 and 7 % 4 == 3 and 7 / 0 == 0 and 7 % 0 == 0", true},
      {"1000000000000 * 1000000000000 == 1000000000000", true},
      {"true or true and false", true},
      {"not met and met", false},
      {"not credits == 3 and visits == 2", true},
      {"time == 18:30 and hour == 18 and day.thu and not day.fri", true},
      {"activity.eat and not activity.work and notice.Rain and not notice.fog", true},
      {"familiar", false},
  };
  for (const auto& [condition, holds] : cases) {
    Facts with = facts();
    EXPECT_EQ(enter_start(tree_with(when(condition)), with).choices.size(), holds ? 1U : 0U) << condition;
  }
}

TEST(DialogLanguage, ALineIsFilledOnceAndAfterItsDo) {
  Facts with = facts();
  const ReadTree read = tree_with(
      R"("line": "{npc} to {player} at {time}: {ware}, {left} left {{sic}}", "end": true, "do": "credits -= 4")",
      R"("ware": "best {rope}", "left": {"compute": "credits"})");
  EXPECT_EQ(enter_start(read, with).line, "Ada to {npc} at 18:30: best {rope}, 6 left {sic}");
  EXPECT_THAT(enter_start(read, with).line, HasSubstr("2 left"));
}

TEST(DialogLanguage, ValuesThatDoubleEachOtherCostNoMoreThanTheirNumber) {
  std::string values = R"("v0": {"compute": "1"})";
  for (int i = 1; i < 128; ++i) values += fmt::format(R"(, "v{0}": {{"compute": "v{1} + v{1}"}})", i, i - 1);
  Facts with = facts();
  EXPECT_EQ(enter_start(tree_with(R"("line": "{v10} {v127}", "end": true)", values), with).line, "1024 1000000000000");
}

TEST(DialogLanguage, ADoIsAllOrNothing) {
  const auto sale = [](std::string_view trade) {
    return tree_with(doing(fmt::format(R"(["met = true", "visits -= 3", "raise sold", {}])", trade)));
  };
  for (const char* trade : {R"("credits -= 11", "goods.rope += 1")", R"("credits -= 1", "goods.rope += 2")",
                            R"("credits += 1", "goods.rope -= 3")"}) {
    Facts with = facts();
    const Shown shown = enter_start(sale(trade), with);
    EXPECT_EQ(std::tuple(shown.line, shown.signals.raised.size(), with.account, with.flags),
              std::tuple("false", 0U, facts().account, conditions::Flags()))
        << trade;
  }
  Facts with = facts();
  EXPECT_THAT(enter_start(sale(R"("credits -= 10", "goods.rope += 1")"), with).signals.raised, ElementsAre("sold"));
  EXPECT_EQ(with.account, (Account{.credits = 0, .capacity = 3, .goods = {{"rope", 3}}}));
  EXPECT_EQ(with.flags, (conditions::Flags{{"met", 1}, {"visits", -1}}));
}

}  // namespace
}  // namespace world_npc::dialogue
