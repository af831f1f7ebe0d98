#include "executor/npcs/body_record.h"

#include <algorithm>

#include "base/json_fields.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

using Body = Motion::Body;

constexpr double kOffTheLanePx = 1;

void write_footing(JsonWriter& out, const Graph& graph, const Motion::Footing& footing) {
  out.begin_array().value(footing.at).value(graph.node_name(footing.behind)).value(graph.node_name(footing.ahead));
  out.end_array();
}

void write_action(JsonWriter& out, const Town& town, const Action& action) {
  out.field("startedAt", action.started_at).field("endsAt", action.ends_at);
  if (action.errand != 0) out.field("errand", action.errand);
  if (const auto* walk = action.as<Walk>()) out.array_field("path", walk->path);
  if (const auto* perform = action.as<Perform>()) {
    out.field("kind", name_of(perform->kind)).field("title", perform->title.view());
    if (perform->location != kNo<LocationId>) out.field("locationId", town.location(perform->location).id);
    if (perform->heading) out.field("heading", *perform->heading);
  }
}

// Each part that does not fit the town clears `fits`, and reads as something harmless.
class BodyReader {
 public:
  BodyReader(const Town& town, const Npc& npc) : town_(town), graph_(town.graph), npc_(npc) {}

  Body read(const Json& json) {
    Body body{.present = true, .map = find(graph_.map_ids(), json["mapId"])};
    if (json["facing"].exists()) body.facing = static_cast<float>(json["facing"].number());
    if (npc_.is_placed()) {
      body.footing.at = point(json["at"]);
      require(body.map == npc_.authored->map);
    } else {
      read_way(json, body);
    }
    if (fits) body.action = action(json, body);
    return body;
  }

  bool fits = true;

 private:
  void require(bool condition) { fits = fits && condition; }

  template <class Id>
  Id find(const IdIndex<Id>& ids, const Json& id) {
    const auto found = ids.find(id.text());
    require(found.has_value());
    return found.value_or(Id{});
  }

  Point point(const Json& json) {
    const Point at{json.at(0).number(), json.at(1).number()};
    require(std::abs(at.x) <= kMaxCoordinate && std::abs(at.y) <= kMaxCoordinate);
    return at;
  }

  Motion::Footing footing(const Json& json) {
    const Motion::Footing found{point(json.at(0)), find(graph_.node_ids(), json.at(1)),
                                find(graph_.node_ids(), json.at(2))};
    require(is_joined(graph_, found.behind, {found.ahead}) &&
            distance_to_segment(found.at, graph_.node(found.behind).at, graph_.node(found.ahead).at) < kOffTheLanePx);
    return found;
  }

  [[nodiscard]] bool is_in_range(NodeId node) const {
    return std::ranges::binary_search(town_.range_of(npc_).islands, graph_.node(node).island);
  }

  void read_way(const Json& json, Body& body) {
    body.leg_from = footing(json["from"]);
    body.footing = footing(json["to"]);
    require(graph_.node(body.leg_from.ahead).map == body.map && is_in_range(body.footing.ahead));
    NodeId last = body.leg_from.ahead;
    for (const Json& item : json["route"]) {
      const RouteStep step{find(graph_.node_ids(), item.at(0)),
                           item.size() > 1 ? static_cast<std::int32_t>(item.at(1).integer()) : RouteStep::kLane};
      // A walker that has turned round goes first to the node behind it.
      require(is_in_range(step.node) &&
              (is_joined(graph_, last, step) || (body.route.empty() && is_joined(graph_, body.leg_from.behind, step))));
      last = body.route.emplace_back(step).node;
    }
    body.leg_end = static_cast<std::uint32_t>(json["steps"].integer());
    body.short_px = coordinate_in(json["shortPx"]);
    body.is_cut_off = json["cutOff"].boolean();
    require(body.leg_end <= body.route.size() && body.short_px >= 0);
    if (!json["spot"].exists()) return;
    body.spot = find(graph_.node_ids(), json["spot"]);
    body.destination = find(town_.location_ids, json["destination"]);
    require(fits && std::ranges::count(town_.location(body.destination).spots, body.spot) > 0 &&
            is_in_range(body.spot));
  }

  Action action(const Json& json, const Body& body) {
    Action action{time_in(json["startedAt"]), time_in(json["endsAt"]),
                  static_cast<std::uint64_t>(json["errand"].integer())};
    if (json["path"].exists()) {
      Walk walk;
      for (const Json& corner : json["path"]) walk.path.push_back(point(corner));
      require(walk.path.size() >= 2 && walk.path.back() == body.footing.at);
      action.what = std::move(walk);
    } else if (json["kind"].exists()) {
      action.what = Perform{
          body.footing.at, json["locationId"].exists() ? find(town_.location_ids, json["locationId"]) : kNo<LocationId>,
          activity_kind_named(json["kind"].text()).value_or(ActivityKind::talk), Label(json["title"].text()),
          json["heading"].exists() ? std::optional(static_cast<float>(json["heading"].number())) : std::nullopt};
    } else {
      require(body.leg_end == 1 && body.route[0].is_portal());
      action.what = Transition{body.map, graph_.node(body.footing.ahead).map, body.leg_from.at, body.footing.at};
    }
    return action;
  }

  const Town& town_;
  const Graph& graph_;
  const Npc& npc_;
};

}  // namespace

void write_body(JsonWriter& out, const Town& town, NpcId npc, const Body& body) {
  write_action(out.begin_object().field("mapId", town.graph.map(body.map).id), town, body.action);
  if (body.facing) out.field("facing", *body.facing);
  if (town.npc(npc).is_placed()) {
    out.field("at", body.footing.at).end_object();
    return;
  }
  write_footing(out.key("from"), town.graph, body.leg_from);
  write_footing(out.key("to"), town.graph, body.footing);
  out.field("steps", body.leg_end - body.leg_begin).key("route").begin_array();
  for (const RouteStep& step : std::span(body.route).subspan(body.leg_begin)) {
    out.begin_array().value(town.graph.node_name(step.node));
    if (step.is_portal()) out.value(step.portal_ms);
    out.end_array();
  }
  out.end_array();
  if (body.short_px > 0) out.field("shortPx", body.short_px);
  if (body.is_cut_off) out.field("cutOff", true);
  if (body.spot != kNo<NodeId>)
    out.field("spot", town.graph.node_name(body.spot)).field("destination", town.location(body.destination).id);
  out.end_object();
}

std::optional<Body> read_body(const Json& json, const WorldContext& context, NpcId npc) {
  BodyReader reader(context.town(), context.town().npc(npc));
  Body body = reader.read(json);
  const Action& action = body.action;
  const bool is_under_way = action.started_at >= 0 && action.started_at <= context.now() &&
                            context.now() <= action.ends_at && action.ends_at <= kNever;
  return reader.fits && is_under_way ? std::optional(std::move(body)) : std::nullopt;
}

}  // namespace world_npc::executor
