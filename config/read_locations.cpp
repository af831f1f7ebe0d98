#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.h"
#include "config/world_reader.h"
#include "language/words.h"

namespace world_npc::config {
namespace {

OpeningHours read_hours(WorldReader& reader, const Json& open) {
  if (!open.exists()) return {};
  if (!open.is_array() || open.size() != 2) {
    reader.problems.error(open, "wrong_type", "\"open\" must hold two times", R"(write it as ["07:00", "22:00"])");
    return {};
  }
  const auto opens = reader.minute(open.at(0), "open");
  const auto closes = reader.minute(open.at(1), "open");
  if (!opens || !closes) return {};
  return {*opens % kMinutesPerDay, *closes == 0 ? kMinutesPerDay : *closes};
}

void read_spots(WorldReader& reader, const Json& nodes, Location& place) {
  const Graph& graph = reader.town.graph;
  if (nodes.exists() && nodes.size() == 0) {
    reader.problems.error(nodes, "missing", "a location needs a node to stand on", "add a node's id to \"nodes\"");
  }
  for (const Json& id : nodes) {
    const auto spot = reader.node(id);
    if (!spot || std::ranges::find(place.spots, *spot) != place.spots.end()) continue;
    if (place.spots.empty()) place.map = graph.node(*spot).map;
    if (graph.node(*spot).map == place.map) {
      place.spots.push_back(*spot);
    } else {
      reader.problems.error(
          id, "wrong_map",
          fmt::format("the node {} is on another map than this location's first", in_quotes(id.text())),
          "make a location for each map");
    }
  }
}

// "The Rose: back room" is asked for as "the Rose: back room", "Rose" or "back room".
std::vector<std::string> keywords_from_name(std::string_view name, const Language& language) {
  std::vector<std::string> keywords;
  while (!name.empty()) {
    const std::size_t end = std::min(name.find(':'), name.size());
    keywords.emplace_back(language::without_article(trim(name.substr(0, end)), language));
    name.remove_prefix(std::min(end + 1, name.size()));
  }
  return keywords;
}

void read_topic(WorldReader& reader, const Json& json) {
  JsonFields fields(json, "a topic", reader.problems);
  Topic topic;
  topic.id = reader.id(fields);
  topic.keywords = fields.texts("keywords", kMaxListItems, kMaxNameCharacters);
  topic.label = one_line(fields.text("label", kMaxNameCharacters).value_or(topic.id));
  if (topic.keywords.empty()) topic.keywords.push_back(topic.label);
  for (const Json& id : fields.array("locations", kMaxListItems)) {
    if (const auto place = reader.location(id)) topic.locations.push_back(*place);
  }
  fields.check_keys();
  if (!topic.id.empty() && !reader.town.topics.add(std::move(topic))) reader.report_repeated(fields.get("id"), "topic");
}

}  // namespace

void read_locations(WorldReader& reader, const Json& locations) {
  Town& town = reader.town;
  IdIndex<bool> ids;
  IdIndex<bool> names;
  for (const Json& json : locations) {
    JsonFields fields(json, "a location", reader.problems);
    fields.require({"name", "nodes"});
    Location place{
        .id = reader.id(fields),
        .name = reader.name(fields),
        .description = one_line(fields.text("description", kMaxLineCharacters).value_or("")),
        .tags = fields.texts("tags", kMaxListItems, kMaxNameCharacters),
        .hours = read_hours(reader, fields.get("open")),
        .wander_ms = std::llround(fields.number("wanderMinutes", 1, kMinutesPerDay).value_or(0) * kMsPerMinute),
        .meta = reader.meta(fields)};
    town.has_wandering |= place.wander_ms > 0;
    for (std::string& tag : place.tags) tag = ascii_lower(tag);
    place.is_private = std::ranges::find(place.tags, "private") != place.tags.end();
    read_spots(reader, fields.array("nodes", kMaxSpots), place);
    fields.check_keys();

    if (!place.name.empty() && !names.add(place.name, true)) reader.report_repeated(fields.get("name"), "location");
    if (place.id.empty()) continue;
    if (!ids.add(place.id, true)) {
      reader.report_repeated(fields.get("id"), "location");
    } else if (place.spots.empty()) {
      reader.excuse_location(place.id);
    } else {
      town.location_ids.add(place.id, id_at<LocationId>(town.locations.size()));
      town.locations.push_back(std::move(place));
    }
  }
}

void read_topics(WorldReader& reader, const Json& topics) {
  Town& town = reader.town;
  for (std::size_t i = 0; !topics.exists() && i < town.locations.size(); ++i) {
    const Location& place = town.locations[i];
    if (!place.is_private)
      town.topics.add({place.id, place.name, keywords_from_name(place.name, town.language), {id_at<LocationId>(i)}});
  }
  for (const Json& json : topics) read_topic(reader, json);
}

}  // namespace world_npc::config
