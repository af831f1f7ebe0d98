#include "base/json.h"

#include <gmock/gmock.h>

#include "base/json_fields.h"
#include "base/json_writer.h"

namespace world_npc {
namespace {

using testing::HasSubstr;

TEST(Json, KnowsWhereEachValueStands) {
  const Json json = Json::parse("{\n  \"a\": [1, {\"b\": 2.5}],\n  \"c\":\"x\"\n}").value();
  EXPECT_EQ(json["a"].line(), 2);
  EXPECT_EQ(json["a"].column(), 8);
  EXPECT_EQ(json["a"].at(1)["b"].column(), 18);
  EXPECT_EQ(json["a"].at(1)["b"].number(), 2.5);
  EXPECT_EQ(json["c"].line(), 3);
  EXPECT_FALSE(json["d"]["e"].at(3).exists());
}

TEST(Json, DumpsWhatItRead) {
  const std::string text = R"({"a":[null,true,-3,18446744073709551615,0.1,100000],"b":"\"\\\n\u0001鲸","c":{}})";
  EXPECT_EQ(Json::parse(text)->dump(), text);
}

TEST(Json, RelaxedSyntaxTakesCommentsAndTrailingCommas) {
  const std::string text = "{ // one\n \"url\": \"a//b,]\\\"\", /* two\n */ \"list\": [1, 2, /**/ ], }";
  EXPECT_FALSE(Json::parse(text));
  const Json json = Json::parse(text, JsonSyntax::relaxed).value();
  EXPECT_EQ(json.dump(), R"({"url":"a//b,]\"","list":[1,2]})");
  EXPECT_EQ(json["list"].line(), 3);
  EXPECT_FALSE(Json::parse("[,]", JsonSyntax::relaxed));
}

TEST(Json, ErrorsGiveThePlaceAndNeverQuoteTheInput) {
  const Diagnostic error = Json::parse("{\n \"a\": \"secret").error();
  EXPECT_EQ(error.line, 2);
  EXPECT_THAT(error.message, testing::Not(HasSubstr("secret")));
  EXPECT_THAT(Json::parse(std::string(100'000, '[')).error().message, HasSubstr("64 levels"));
}

TEST(JsonWriter, ReplacesBytesThatAreNotText) { EXPECT_EQ(JsonWriter().value("a\xE9").take(), "\"a\uFFFD\""); }

TEST(JsonFields, ReadsValuesAsPeopleWriteThem) {
  JsonProblems problems;
  JsonFields fields(*Json::parse(R"({"Name": " Ines ", "age": 12.0, "x": "3.5", "on": "Yes", "gone": null})"), "a row",
                    problems);
  EXPECT_EQ(fields.text("name", 10), "Ines");
  EXPECT_EQ(fields.integer("age", 0, 99), 12);
  EXPECT_EQ(fields.number("x", 0, 9), 3.5);
  EXPECT_EQ(fields.boolean("on"), true);
  EXPECT_EQ(fields.text("gone", 10), std::nullopt);
  fields.check_keys();
  EXPECT_EQ(to_string(problems.all()), "");
}

TEST(JsonFields, ReportsEveryProblem) {
  JsonProblems problems("a.json");
  JsonFields fields(*Json::parse("{\"age\": 1.5,\n\"nmae\": 1,\n\"age\": 2}"), "a row", problems);
  fields.require({"name"});
  EXPECT_EQ(fields.integer("age", 0, 99), std::nullopt);
  fields.check_keys();
  const std::string report = to_string(problems.all());
  EXPECT_THAT(report, HasSubstr("a.json:1:1: error: a row needs \"name\""));
  EXPECT_THAT(report, HasSubstr("a.json:1:9: error: \"age\" must be a whole number from 0 to 99"));
  EXPECT_THAT(report, HasSubstr("a.json:2:9: warning: a row has no key \"nmae\"\n  hint: did you mean \"name\"?"));
  EXPECT_THAT(report, HasSubstr("a.json:3:8: error: a row has \"age\" twice"));
}

}  // namespace
}  // namespace world_npc
