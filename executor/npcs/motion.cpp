#include "executor/npcs/motion.h"
#include "base/random.h"
#include "executor/core/by_npc.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>
#include <utility>

namespace world_npc::executor {
namespace {

// A resident who walks round an NPC causes 16 actions, however often they report.
constexpr double kSmallestTurn = std::numbers::pi / 8;

// Not every path and route is taken from the spares, so they could pile up past what `npcs` would ever use.
template <class Buffer>
void keep_spare(std::vector<Buffer>& spares, Buffer buffer, std::size_t npcs) {
  if (spares.size() <= npcs / 4) spares.push_back(std::move(buffer));
}

template <class Buffer>
Buffer take_spare(std::vector<Buffer>& spares) {
  if (spares.empty()) return {};
  Buffer spare = std::move(spares.back());
  spares.pop_back();
  return spare;
}

WorldTime walking_ms(double length_px, double speed) {
  return length_px == 0 ? 0 : std::max<WorldTime>(1, std::llround(length_px / speed * 1000));
}

// A straight run over many nodes becomes one leg, which keeps events small on tiled maps.
void extend(std::vector<Point>& path, Point to) {
  const Point onward = to - path.back();
  if (onward == Point{}) return;
  const Point so_far = path.size() < 2 ? Point{} : path.back() - path[path.size() - 2];
  if (cross(so_far, onward) == 0 && dot(so_far, onward) > 0) path.pop_back();
  path.push_back(to);
}

WorldTime duration_ms(const Graph& graph, Point from, std::span<const RouteStep> steps, double speed, double short_px) {
  WorldTime total = 0;
  double walked = 0;
  for (const RouteStep& step : steps) {
    const Point to = graph.node(step.node).at;
    if (step.is_portal()) {
      total += walking_ms(std::exchange(walked, 0), speed) + step.portal_ms;
    } else {
      walked += distance(from, to);
    }
    from = to;
  }
  return total + walking_ms(steps.empty() ? 0 : walked - short_px, speed);
}

}  // namespace

Motion::Table::Table(const Town& town)
    : spots(town), bodies(one_for_each_npc<Body>(town)), rosters(town.graph.maps().size()) {}

Motion::Motion(WorldContext& context, Table& table, const Schedules& schedules, Blocks& blocks)
    : context_(context),
      graph_(context.town().unedited().graph),
      schedules_(schedules),
      blocks_(blocks),
      spots_(table.spots),
      bodies_(table.bodies),
      rosters_(table.rosters),
      era_(table.era) {}

void Motion::leave_all_behind() {
  ++era_;
  spots_.release_all();
}

void Motion::bring_along(NpcId npc) {
  Body& b = bodies_[index(npc)];
  if (std::exchange(b.era, era_) != era_ && b.spot != kNo<NodeId>) spots_.take(b.spot, npc);
}

void Motion::show(MapId map) {
  for (const NpcId npc : on_map(map)) {
    if (body(npc).entrance == Entrance::hidden) bodies_[index(npc)].entrance = Entrance::ordinary;
  }
}

View Motion::view(NpcId npc) const {
  const Body& b = body(npc);
  if (!b.present) return {npc};
  const int minute = minute_in(schedules_.plan(npc).get(), context_.time());
  return {npc, true, b.map, b.action.position_at(context_.now()), b.version, schedules_.plan(npc), minute, b.action};
}

void Motion::enter_roster(NpcId npc, MapId map) {
  Body& b = bodies_[index(npc)];
  b.map = map;
  b.place_in_roster = static_cast<std::uint32_t>(rosters_[index(map)].size());
  rosters_[index(map)].push_back(npc);
}

void Motion::leave_roster(NpcId npc) {
  const Body& b = body(npc);
  auto& roster = rosters_[index(b.map)];
  assert(roster[b.place_in_roster] == npc);
  bodies_[index(roster.back())].place_in_roster = b.place_in_roster;
  roster[b.place_in_roster] = roster.back();
  roster.pop_back();
}

void Motion::put(NpcId npc, LocationId place, Entrance entrance) {
  assert(!body(npc).present);
  const NodeId spot = spots_.choose(context_.town().npc(npc), place);
  bodies_[index(npc)] = {.present = true,
                         .entrance = entrance,
                         .era = era_,
                         .destination = place,
                         .spot = spot,
                         .footing = footing_at(spot)};
  spots_.take(spot, npc);
  enter_roster(npc, graph_.node(spot).map);
}

void Motion::put(NpcId npc, MapId map, Point at, Entrance entrance) {
  bodies_[index(npc)] = {.present = true, .entrance = entrance, .era = era_, .footing = {at}};
  enter_roster(npc, map);
}

void Motion::remove(NpcId npc, std::optional<Passage> reason) {
  Body& b = bodies_[index(npc)];
  if (b.action.as<Transition>() == nullptr) finish(npc);
  context_.timers.set(Alarm::action, npc, kNever);
  if (reason && b.is_shown()) context_.emit(b.map, Left{npc, *reason});
  leave_roster(npc);
  if (b.spot != kNo<NodeId> && b.era == era_) spots_.release(b.spot);
  blocks_.forget_side(npc);
  b = {};
}

void Motion::head_for(NpcId npc, LocationId place) {
  bring_along(npc);
  const Npc& who = context_.town().npc(npc);
  Body& b = bodies_[index(npc)];
  if (b.destination != place) {
    if (b.spot != kNo<NodeId>) spots_.release(b.spot);
    b.spot = spots_.choose(who, b.destination = place);
    spots_.take(b.spot, npc);
  }
  if (b.footing.behind != b.footing.ahead || !blocks_.empty()) return head_for_an_open_spot(npc);
  b.is_cut_off = false;
  b.leg_begin = b.leg_end = 0;
  b.leg_from = b.footing;
  b.short_px = 0;
  if (b.route.capacity() == 0) b.route = take_spare(spare_routes_);
  [[maybe_unused]] const bool found =
      router_.find(b.footing.ahead, b.spot, context_.town().range_of(who).maps, who.speed, b.route);
  assert(found);
}

void Motion::head_for_an_open_spot(NpcId npc) {
  Body& b = bodies_[index(npc)];
  if (take_way(npc, footing_at(b.spot))) return;
  spots_.release(std::exchange(b.spot, kNo<NodeId>));
  for (const NodeId spot : spots_.of(b.destination)) {
    if (take_way(npc, footing_at(spot))) return spots_.take(b.spot = spot, npc);
  }
  b.destination = kNo<LocationId>;
}

void Motion::head_for(NpcId npc, const Footing& goal) {
  bring_along(npc);
  Body& b = bodies_[index(npc)];
  if (b.spot != kNo<NodeId>) spots_.release(std::exchange(b.spot, kNo<NodeId>));
  b.destination = kNo<LocationId>;
  take_way(npc, goal);
}

bool Motion::take_way(NpcId npc, const Footing& goal) {
  Body& b = bodies_[index(npc)];
  Way way = find_way(context_.town().npc(npc), b.footing, goal);
  assert(way.ms != kNever || !blocks_.empty());
  b.is_cut_off = way.ms == kNever;
  b.leg_begin = b.leg_end = 0;
  b.leg_from = b.footing;
  b.route = std::move(way.route);
  b.short_px = way.short_px;
  return !b.is_cut_off;
}

Motion::Way Motion::find_way(const Npc& who, const Footing& from, const Footing& to) {
  const auto px_to = [&](NodeId node, Point at) { return distance(graph_.node(node).at, at); };
  const bool starts_mid_lane = from.behind != from.ahead;
  const bool ends_mid_lane = to.behind != to.ahead;
  const auto is_clear = [&](const Footing& on, Point at) {
    return blocks_.empty() || !router_.closed().is_blocked(graph_.node(on.ahead).map, on.at, at);
  };
  // One who is caught inside a block walks out of it.
  const bool is_caught = !is_clear(from, graph_.node(from.ahead).at) && !is_clear(from, graph_.node(from.behind).at);
  if (starts_mid_lane && std::minmax(from.behind, from.ahead) == std::minmax(to.behind, to.ahead) &&
      is_clear(from, to.at)) {
    if (distance(from.at, to.at) < 1) return {.ms = 0};
    const NodeId end = px_to(from.ahead, to.at) < px_to(from.ahead, from.at) ? from.ahead : from.behind;
    return {{{end}}, px_to(end, to.at), walking_ms(distance(from.at, to.at), who.speed)};
  }
  Way quickest;
  const std::array firsts{from.ahead, from.behind};
  const std::array lasts{to.ahead, to.behind};
  for (const NodeId first : std::span(firsts).first(starts_mid_lane ? 2 : 1)) {
    for (const NodeId last : std::span(lasts).first(ends_mid_lane ? 2 : 1)) {
      if (starts_mid_lane && (is_caught ? first != from.behind : !is_clear(from, graph_.node(first).at))) continue;
      if (ends_mid_lane && !is_clear(to, graph_.node(last).at)) continue;
      Way way;
      if (!router_.find(first, last, context_.town().range_of(who).maps, who.speed, way.route)) continue;
      if (starts_mid_lane) way.route.insert(way.route.begin(), {first});
      if (ends_mid_lane) {
        way.route.push_back({last == to.ahead ? to.behind : to.ahead});
        way.short_px = px_to(way.route.back().node, to.at);
      }
      way.ms = duration_ms(graph_, from.at, way.route, who.speed, way.short_px);
      if (way.ms < quickest.ms) quickest = std::move(way);
    }
  }
  return quickest;
}

std::optional<Motion::Footing> Motion::nearest(NpcId npc, MapId map, Point to) {
  const Npc& who = context_.town().npc(npc);
  if (who.stationary || who.is_placed()) return std::nullopt;
  return lanes_.nearest(map, to, context_.town().range_of(who).islands);
}

WorldTime Motion::travel_ms(NpcId npc, const Footing& from, const Footing& to) {
  return find_way(context_.town().npc(npc), from, to).ms;
}

WorldTime Motion::could_arrive_at(NpcId npc, const Footing& goal) {
  const Body& b = body(npc);
  const WorldTime sets_out = b.action.as<Perform>() != nullptr ? context_.now() : b.action.ends_at;
  return std::min(kNever, sets_out + travel_ms(npc, b.footing, goal));
}

void Motion::spread_out(NpcId npc) {
  bring_along(npc);
  Body& b = bodies_[index(npc)];
  if (spots_.could_spread_out(context_.town().npc(npc), b.destination, b.spot)) {
    head_for(npc, std::exchange(b.destination, kNo<LocationId>));
  }
}

void Motion::wander(NpcId npc) {
  bring_along(npc);
  Body& b = bodies_[index(npc)];
  const std::uint64_t draw = mix(context_.town().npc(npc).id_hash, static_cast<std::uint64_t>(context_.now()));
  const auto free = spots_.any_free(b.destination, draw);
  if (!free) return;
  spots_.release(std::exchange(b.spot, *free));
  spots_.take(b.spot, npc);
  head_for(npc, b.destination);
}

WorldTime Motion::travel_ms(NpcId npc) const {
  const Body& b = body(npc);
  return duration_ms(graph_, b.footing.at, std::span(b.route).subspan(b.leg_end), context_.town().npc(npc).speed,
                     b.short_px);
}

bool Motion::travel(NpcId npc, std::uint64_t errand) {
  Body& b = bodies_[index(npc)];
  if (!b.en_route()) return false;
  b.facing.reset();
  b.leg_begin = b.leg_end;
  b.leg_from = b.footing;
  if (const RouteStep step = b.route[b.leg_end]; step.is_portal()) {
    ++b.leg_end;
    b.footing = footing_at(step.node);
    replace_action(b, Transition{b.map, graph_.node(step.node).map, b.leg_from.at, b.footing.at});
    begin(npc, context_.now() + step.portal_ms, errand);
    return true;
  }
  std::vector<Point> path = take_spare(spare_paths_);
  path.assign(1, b.footing.at);
  while (b.en_route() && !b.route[b.leg_end].is_portal()) {
    const Footing from = std::exchange(b.footing, footing_at(b.route[b.leg_end++].node));
    if (b.short_px > 0 && !b.en_route()) {
      const double share = std::min(1.0, b.short_px / distance(from.at, b.footing.at));
      b.footing.at = b.footing.at + (from.at - b.footing.at) * share;
      b.footing.behind = from.ahead == b.footing.ahead ? from.behind : from.ahead;
    }
    extend(path, b.footing.at);
  }
  if (path.size() < 2) return travel(npc, errand);  // The nodes lie on one point.
  const WorldTime ends_at = context_.now() + walking_ms(path_length(path), context_.town().npc(npc).speed);
  replace_action(b, Walk{std::move(path)});
  begin(npc, ends_at, errand);
  return true;
}

void Motion::perform(NpcId npc, Perform what, WorldTime ends_at, std::uint64_t errand) {
  Body& b = bodies_[index(npc)];
  b.leg_begin = b.leg_end;
  b.leg_from = b.footing;
  what.at = b.footing.at;
  if (!what.heading) what.heading = b.facing;
  replace_action(b, std::move(what));
  if (!b.en_route() && b.route.capacity() > 0) {
    keep_spare(spare_routes_, std::exchange(b.route, {}), bodies_.size());
    b.leg_begin = b.leg_end = 0;
  }
  begin(npc, ends_at, errand);
}

void Motion::walk(NpcId npc, std::vector<Point> path, WorldTime ends_at) {
  Body& b = bodies_[index(npc)];
  assert(path.size() >= 2 && path.front() == b.footing.at);
  b.footing.at = path.back();
  b.action.what = Walk{std::move(path)};
  begin(npc, ends_at, 0);
}

void Motion::face(NpcId npc, std::optional<double> heading) {
  Body& b = bodies_[index(npc)];
  b.facing = heading;
  auto* perform = std::get_if<Perform>(&b.action.what);
  if (!heading || perform == nullptr || b.action.ends_at <= context_.now()) return;
  if (perform->heading && std::abs(std::remainder(*heading - *perform->heading, 2 * std::numbers::pi)) < kSmallestTurn)
    return;
  finish(npc);
  perform->heading = b.facing;
  begin(npc, b.action.ends_at, b.action.errand);
}

void Motion::replace_action(Body& body, decltype(Action::what) what) {
  if (auto* walk = std::get_if<Walk>(&body.action.what))
    keep_spare(spare_paths_, std::move(walk->path), bodies_.size());
  body.action.what = std::move(what);
}

void Motion::begin(NpcId npc, WorldTime ends_at, std::uint64_t errand) {
  Body& b = bodies_[index(npc)];
  assert(b.present && ends_at >= context_.now());
  b.action.started_at = context_.now();
  b.action.ends_at = ends_at;
  b.action.errand = errand;
  context_.timers.set(Alarm::action, npc, ends_at);
  // The version is the next number of the sequence, which is how it never repeats.
  const bool is_shown = b.is_shown();
  const Entrance entrance = b.entrance;
  if (entrance != Entrance::hidden) b.entrance = Entrance::ordinary;
  b.version = is_shown ? context_.seq() + 1 : context_.next_seq();
  if (!is_shown) return;
  if (entrance != Entrance::ordinary) {
    const Passage reason = entrance == Entrance::transition ? Passage::transition
                           : entrance == Entrance::presence ? Passage::presence
                                                            : Passage::reload;
    context_.emit(b.map, Entered{reason, std::make_shared<const View>(view(npc))});
  }
  context_.emit(b.map, ActionStarted{npc, b.version, b.action});
}

void Motion::stop_on_the_way(Body& body) const {
  if (body.route.empty()) body.footing.at = body.action.position_at(context_.now());  // A placement.
  double left = path_length(body.action.as<Walk>()->path) * body.action.fraction_at(context_.now());
  Footing from = body.leg_from;
  for (std::uint32_t step = body.leg_begin; step < body.leg_end; ++step) {
    const Footing to = footing_at(body.route[step].node);
    const double length = distance(from.at, to.at);
    if (left < length) {
      if (left > 0 && from.behind == from.ahead) from.ahead = to.ahead;
      from.at = body.action.position_at(context_.now());
      body.footing = from;
      body.leg_end = step;
      return;
    }
    left -= length;
    from = to;
  }
}

void Motion::finish(NpcId npc) {
  Body& b = bodies_[index(npc)];
  assert(b.present && b.action.started_at <= context_.now());
  const bool interrupted = context_.now() < b.action.ends_at;
  const auto* transition = b.action.as<Transition>();
  assert(!interrupted || transition == nullptr);
  if (interrupted && b.action.as<Walk>() != nullptr) stop_on_the_way(b);
  if (b.is_shown()) context_.emit(b.map, ActionCompleted{npc, b.version, interrupted, b.footing.at});
  if (transition == nullptr) return;
  context_.emit(b.map, Left{npc, Passage::transition});
  leave_roster(npc);
  enter_roster(npc, transition->to_map);
  b.entrance = Entrance::transition;
}

void Motion::show_anew(NpcId npc) {
  if (!body(npc).is_shown()) return;
  context_.emit(body(npc).map, Left{npc, Passage::reload});
  bodies_[index(npc)].entrance = Entrance::reload;
}

void Motion::install(NpcId npc, Body body) {
  Body& b = bodies_[index(npc)] = std::move(body);
  b.era = era_;
  if (b.spot != kNo<NodeId>) spots_.take(b.spot, npc);
  enter_roster(npc, b.map);
  context_.timers.set(Alarm::action, npc, b.action.ends_at);
}

}  // namespace world_npc::executor
