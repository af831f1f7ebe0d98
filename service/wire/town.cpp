#include "service/wire/town.h"

#include "service/wire/events.h"

namespace world_npc::wire {
namespace {

void write_map(JsonWriter& out, const Graph& graph, const Map& map) {
  const auto each_node = [&](auto visit) {
    for (std::uint32_t i = 0; i < map.node_count; ++i) visit(NodeId{map.first_node + i});
  };
  out.begin_object().field("id", map.id).field("name", map.name).key("nodes").begin_array();
  each_node([&](NodeId node) {
    const Point at = graph.node(node).at;
    out.begin_object().field("id", graph.node_name(node)).field("x", at.x).field("y", at.y).end_object();
  });
  out.end_array().key("edges").begin_array();
  each_node([&](NodeId from) {
    for (const Lane& lane : graph.lanes(from)) {
      if (from < lane.to) out.begin_array().value(graph.node_name(from)).value(graph.node_name(lane.to)).end_array();
    }
  });
  out.end_array().key("obstacles").begin_array();
  for (const Polygon& polygon : map.obstacles) out.begin_object().array_field("polygon", polygon).end_object();
  out.end_array().end_object();
}

void write_portals(JsonWriter& out, const Graph& graph, const Map& map) {
  for (const NodeId from : map.doors) {
    for (const Portal& portal : graph.portals(from)) {
      if (portal.to < from) continue;
      out.begin_object().field("from", graph.node_name(from)).field("to", graph.node_name(portal.to));
      out.field("seconds", portal.duration_ms / 1000.0).end_object();
    }
  }
}

void write_location(JsonWriter& out, const Graph& graph, const Location& place) {
  out.begin_object().field("id", place.id).field("name", place.name).field("description", place.description);
  out.array_field("tags", place.tags).field("mapId", graph.map(place.map).id).key("nodes").begin_array();
  for (const NodeId spot : place.spots) out.value(graph.node_name(spot));
  out.end_array();
  if (!place.hours.always()) {
    out.array_field("open", std::array{format_minute(place.hours.opens), format_minute(place.hours.closes)});
  }
  write_meta(out, place.meta);
  out.end_object();
}

void write_topic(JsonWriter& out, const Town& town, const Topic& topic) {
  out.begin_object().field("id", topic.id).field("label", topic.label).array_field("keywords", topic.keywords);
  out.key("locations").begin_array();
  for (const LocationId place : topic.locations) out.value(town.location(place).id);
  out.end_array().end_object();
}

}  // namespace

std::string to_json(const Town& town, std::string_view world_id) {
  JsonWriter out;
  out.begin_object()
      .field("worldId", world_id.empty() ? town.id : world_id)
      .field("id", town.id)
      .field("name", town.name);
  out.field("language", town.language.tag()).field("timezone", town.zone.name());
  out.field("interactRadius", town.interact_radius).field("speech", town.private_speech ? "private" : "public");
  if (town.clock)
    out.key("clock").begin_object().field("dayLengthMinutes", town.clock->day_length_minutes).end_object();
  out.key("maps").begin_array();
  for (const Map& map : town.graph.maps()) write_map(out, town.graph, map);
  out.end_array().key("portals").begin_array();
  for (const Map& map : town.graph.maps()) write_portals(out, town.graph, map);
  out.end_array().key("locations").begin_array();
  for (const Location& place : town.locations) write_location(out, town.graph, place);
  out.end_array().key("topics").begin_array();
  for (const Topic& topic : town.topics.all()) write_topic(out, town, topic);
  return out.end_array().end_object().take();
}

void write_problems(JsonWriter& out, const Diagnostics& problems) {
  out.key("problems").begin_array();
  for (const Diagnostic& problem : problems) {
    out.begin_object().field("severity", problem.severity == Severity::error ? "error" : "warning");
    out.field("code", problem.code).field("file", problem.file).field("line", problem.line);
    out.field("column", problem.column).field("message", problem.message).field("hint", problem.hint).end_object();
  }
  out.end_array();
}

}  // namespace world_npc::wire
