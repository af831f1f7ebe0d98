#include <fmt/format.h>

#include "base/text.h"
#include "config/world_reader.h"

#include <algorithm>

namespace world_npc::config {
namespace {

LineRule read_when_and_at(WorldReader& reader, JsonFields& fields) {
  return {reader.statements.when(fields), reader.location(fields.get("at"))};
}

StockLine read_stock_line(WorldReader& reader, const Json& json, Situation situation) {
  if (!json.is_object()) return {situation, language::read_line(json, language::kStockLineValues, reader.problems)};
  JsonFields fields(json, "a stock line", reader.problems);
  fields.require({"text"});
  StockLine line{situation, language::read_line(fields.get("text"), language::kStockLineValues, reader.problems),
                 read_when_and_at(reader, fields)};
  if (const Json between = fields.get("between"); between.exists()) {
    reader.problems.error(between, "bad_line", R"(a stock line is said to a resident, so "between" could never hold)",
                          R"(move it to "smallTalk", or to one NPC's own "lines")");
  }
  fields.check_keys();
  reader.town.has_line_conditions |= line.rule.when.has_value();
  return line;
}

void read_between(WorldReader& reader, const Json& between, LineRule& rule) {
  if (!between.is_array()) {
    rule.kind = one_line(reader.problems.text(between, "between", kMaxNameCharacters).value_or(""));
    const auto has_it = [&](const auto& entry) {
      return std::ranges::any_of(entry.first->relations,
                                 [&](const Relation& each) { return equals_ignoring_case(each.kind, rule.kind); });
    };
    if (!rule.kind.empty() && std::ranges::none_of(reader.unread_relations, has_it)) {
      reader.problems.warning(between, "unknown_kind",
                              fmt::format("no relation is of the kind {}", in_quotes(rule.kind)),
                              R"(use a relation's "kind", or write two NPC ids as ["ines", "tiago"])");
    }
    return;
  }
  if (between.size() != 2 || between.at(0).text() == between.at(1).text()) {
    return reader.problems.error(between, "bad_line", R"("between" needs two different NPC ids)",
                                 R"(write ["ines", "tiago"], or a relation's kind)");
  }
  const auto first = reader.npc(between.at(0));
  const auto second = reader.npc(between.at(1));
  if (first && second) rule.npcs = {*first, *second};
}

}  // namespace

std::vector<StockLine> read_stock_lines(WorldReader& reader, const Json& object) {
  if (!object.exists()) return {};
  JsonFields fields(object, "\"lines\"", reader.problems);
  std::vector<StockLine> lines;
  for (std::size_t situation = 0; situation < kSituationNames.size(); ++situation) {
    for (const Json& json : fields.array(kSituationNames[situation], kMaxListItems))
      lines.push_back(read_stock_line(reader, json, id_at<Situation>(situation)));
  }
  fields.check_keys();
  return lines;
}

void read_small_talk(WorldReader& reader, const Json& array) {
  for (const Json& json : array) {
    SmallTalk& talk = reader.town.small_talk.emplace_back();
    Json lines = json;
    if (json.is_object()) {
      JsonFields fields(json, "small talk", reader.problems);
      fields.require({"lines"});
      lines = fields.get("lines");
      talk.rule = read_when_and_at(reader, fields);
      read_between(reader, fields.get("between"), talk.rule);
      fields.check_keys();
    }
    talk.lines = language::read_exchange(lines, language::kSmallTalkValues, reader.problems);
  }
}

}  // namespace world_npc::config
