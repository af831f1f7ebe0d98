#include "config/world_reader.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"

namespace world_npc::config {

template <class Id>
std::optional<Id> WorldReader::resolve(const Json& id, const IdIndex<Id>& known, std::string_view what) {
  if (!id.exists()) return std::nullopt;
  const std::string_view text = trim(id.text());
  if (const auto found = known.find(text)) return found;
  if (!id.is_string()) {
    problems.error(id, "wrong_type", fmt::format("a {}'s id must be text", what), "write it in double quotes");
    return std::nullopt;
  }
  // Each suggestion reads every id, which a file full of mistakes could not afford.
  constexpr std::size_t kMaxSuggestions = 50;
  const auto candidates = problems.error_count() < kMaxSuggestions ? known.texts() : std::vector<std::string_view>();
  problems.error(id, "unknown_id", fmt::format("no {} has the id {}", what, in_quotes(text)),
                 did_you_mean(text, candidates, fmt::format("add this {}, or name another", what)));
  return std::nullopt;
}

std::optional<MapId> WorldReader::map(const Json& id) { return resolve(id, town.graph.map_ids(), "map"); }
std::optional<NodeId> WorldReader::node(const Json& id) { return resolve(id, town.graph.node_ids(), "node"); }

std::optional<LocationId> WorldReader::location(const Json& id) {
  if (!excused_locations_.empty() && excused_locations_.contains(trim(id.text()))) return std::nullopt;
  return resolve(id, town.location_ids, "location");
}

std::string WorldReader::id(JsonFields& fields) {
  fields.require({"id"});
  std::string text = fields.text("id", kMaxNameCharacters).value_or("");
  if (std::ranges::none_of(text, [](char c) { return static_cast<unsigned char>(c) < ' '; })) return text;
  problems.error(fields.get("id"), "bad_id", "an id may not hold a line break or another control character",
                 "remove it");
  return {};
}

std::string WorldReader::name(JsonFields& fields) {
  return one_line(fields.text("name", kMaxNameCharacters).value_or(""));
}

std::optional<int> WorldReader::minute(const Json& value, std::string_view key) {
  const auto parsed = parse_minute(value.text());
  if (!parsed && value.exists()) {
    problems.error(value, "bad_time",
                   fmt::format("\"{}\" is {}, which is not a time of day", key,
                               value.is_string() ? in_quotes(value.text()) : "not text"),
                   R"(write one from "00:00" to "24:00")");
  }
  return parsed;
}

std::string WorldReader::meta(JsonFields& fields) {
  const Json value = fields.get("meta");
  std::string json = value.dump();
  if (json.size() > kMaxMetaBytes) {
    problems.error(value, "too_large", fmt::format("\"meta\" is over {} bytes", kMaxMetaBytes),
                   "keep large data in the game, and refer to it here");
  }
  return json;
}

std::optional<NpcId> WorldReader::npc(const Json& id) {
  const auto removed = town.removed_npcs.find(trim(id.text()));
  return removed != town.removed_npcs.end() ? removed->second : resolve(id, town.npc_ids, "NPC");
}

void WorldReader::read_character(JsonFields& fields, Npc& npc) {
  npc.role = one_line(fields.text("role", kMaxLineCharacters).value_or(""));
  npc.personality = Label(fields.text("personality", kMaxProseCharacters).value_or(""));
  npc.lines = read_stock_lines(*this, fields.get("lines"));
  npc.meta = Label(meta(fields));
  read_mind(*this, fields, npc);
}

Label WorldReader::label(std::string_view text) {
  if (text.empty()) return {};
  const auto found = labels_.find(text);
  return found != labels_.end() ? found->second : labels_.emplace(text, Label(text)).first->second;
}

void WorldReader::report_repeated(const Json& at, std::string_view what) {
  problems.error(at, "repeated_id",
                 fmt::format("another {} already has the {} {}", what, at.key(), in_quotes(at.text())),
                 "change one of them: each must be unique across the world");
}

}  // namespace world_npc::config
