#include "dream/program.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <compare>
#include <limits>

namespace world_npc::dream {
namespace {

constexpr Tick kSpeechTicks = 8 * kTicksPerSecond;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Covers the rounding in distances, so that a search never passes the tick that it is looking for.
constexpr double kSlack = 1e-6;
constexpr int kMaxProbes = 128;

std::span<const State> implied_behavior(bool has_route) {
  static const State patrol{.id = "patrol", .action = StateAction::patrol};
  static const State idle{.id = "idle"};
  return {has_route ? &patrol : &idle, 1};
}

Tick ticks_to_wait(const Edge& edge) { return static_cast<Tick>(std::ceil((edge.seconds - 1e-9) * kTicksPerSecond)); }

bool guards_pass(const Edge& edge, const Presser& presser) {
  return edge.familiar.value_or(presser.is_familiar) == presser.is_familiar &&
         presser.shared_meals >= edge.shared_meals &&
         (edge.milestone.empty() || std::ranges::count(presser.milestones, edge.milestone) > 0);
}

std::optional<Tick> earlier(std::optional<Tick> a, std::optional<Tick> b) {
  return a && b ? std::min(a, b) : a ? a : b;
}

}  // namespace

Program::Program(const Scene& scene, const Placement& placement)
    : states_(implied_behavior(placement.route.has_value())),
      placed_(Pose{placement.at, placement.heading}),
      follows_clock_(!placement.behavior) {
  if (placement.behavior) {
    states_ = scene.behaviors[*placement.behavior].states;
    start_ = scene.behaviors[*placement.behavior].start;
  }
  if (placement.route) {
    track_.emplace(scene.routes[*placement.route], placement.offset, placement.phase_s);
    altitude_ = scene.routes[*placement.route].altitude;
  }
  learn_radii();
}

Program::Program(const Behavior& behavior) : states_(behavior.states), start_(behavior.start) { learn_radii(); }

void Program::learn_radii() {
  for (const State& state : states_) {
    std::vector<double>& radii = radii_.emplace_back();
    for (const Edge& edge : state.edges) {
      if (edge.trigger == Trigger::near_player || edge.trigger == Trigger::far_player) radii.push_back(edge.radius);
    }
    all_radii_.insert(all_radii_.end(), radii.begin(), radii.end());
  }
}

ProgramState Program::start(Tick tick) const {
  const Tick route_ticks = follows_clock_ && track_ ? tick : 0;
  const double heading = track_ ? track_->heading(route_ticks) : placed_.value_or(Pose()).heading;
  return {.state = states_[start_].id, .tick = tick, .entered = tick, .route_ticks = route_ticks, .heading = heading};
}

ProgramState Program::restore(const ProgramState& saved) const {
  const auto has_passed = [&saved](Tick tick) { return tick >= 0 && tick <= saved.tick; };
  const bool fits = !follows_clock_ && std::ranges::count(states_, saved.state, &State::id) > 0 &&
                    has_passed(saved.entered) && has_passed(saved.route_ticks) &&
                    has_passed(saved.replied.value_or(0)) && std::isfinite(saved.heading);
  return fits ? saved : start(std::max<Tick>(saved.tick, 0));
}

std::size_t Program::index(const ProgramState& state) const {
  const auto found = std::ranges::find(states_, state.state, &State::id);
  assert(found != states_.end() && "a state from elsewhere must go through restore()");
  return static_cast<std::size_t>(found - states_.begin());
}

Point Program::position(Tick route_ticks, const Surroundings& around) const {
  if (track_) return track_->position(route_ticks);
  return placed_ ? around.moved_to.value_or(placed_->at) : around.npc;
}

double Program::distance_to(Point npc, Point resident) const {
  return std::sqrt(dot(npc - resident, npc - resident) + altitude_ * altitude_);
}

double Program::nearest(Tick route_ticks, const Surroundings& around) const {
  if (around.residents.empty() || all_radii_.empty()) return kInfinity;
  const Point npc = position(route_ticks, around);
  double least = kInfinity;
  for (const Point resident : around.residents) least = std::min(least, distance_to(npc, resident));
  return least;
}

const Edge* Program::match(std::size_t state, Tick elapsed, double nearest, const Edge* pressed) const {
  for (const Edge& edge : states_[state].edges) {
    if (&edge == pressed || (edge.trigger == Trigger::after && elapsed >= ticks_to_wait(edge)) ||
        (edge.trigger == Trigger::near_player && nearest <= edge.radius) ||
        (edge.trigger == Trigger::far_player && nearest >= edge.radius)) {
      return &edge;
    }
  }
  return nullptr;
}

const Edge* Program::pressed_edge(const ProgramState& state, const Presser& presser, const Surroundings& around) const {
  const double gap = distance_to(position(state.route_ticks, around), presser.at);
  for (const Edge& edge : current(state).edges) {
    if (edge.trigger == Trigger::interact && gap <= edge.radius && guards_pass(edge, presser)) return &edge;
  }
  return nullptr;
}

std::string_view Program::speech(const ProgramState& state) const {
  if (!state.replied || state.tick - *state.replied > kSpeechTicks) return {};
  return current(state).say;
}

Pose Program::pose(const ProgramState& state, const Surroundings& around) const {
  return {position(state.route_ticks, around), state.heading};
}

bool Program::can_notice(Point point, const Surroundings& around) const {
  if (all_radii_.empty()) return false;
  const double reach = std::ranges::max(all_radii_) + kSlack;
  return track_ ? track_->passes(point, reach) : distance(position(0, around), point) <= reach;
}

std::optional<Tick> Program::timer(std::size_t state, Tick entered) const {
  std::optional<Tick> due;
  for (const Edge& edge : states_[state].edges) {
    if (edge.trigger == Trigger::after) due = earlier(due, entered + ticks_to_wait(edge));
  }
  return due;
}

// The distance to the nearest resident changes no faster than the NPC moves, so each probe can leap over all the ticks
// that it would take to close the gap to a radius.
std::optional<Tick> Program::next_crossing(Tick from, std::span<const double> radii, const Surroundings& around) const {
  if (radii.empty()) return std::nullopt;
  const double reach = std::ranges::max(radii) + kSlack;
  if (std::ranges::none_of(around.residents, [&](Point resident) { return track_->passes(resident, reach); }))
    return std::nullopt;
  const double first = nearest(from, around);
  Tick tick = from;
  for (int probe = 0; probe < kMaxProbes && tick - from <= track_->period(); ++probe) {
    const double now = nearest(tick, around);
    double gap = kInfinity;
    for (const double radius : radii) {
      if ((now <=> radius) != (first <=> radius)) return tick;
      gap = std::min(gap, std::abs(now - radius));
    }
    tick += 1 + track_->ticks_within(tick, gap - kSlack);
  }
  return tick;
}

std::optional<Tick> Program::next_firing(const ProgramState& state, const Surroundings& around) const {
  const std::size_t now = index(state);
  if (match(now, state.tick + 1 - state.entered, nearest(state.route_ticks, around)) != nullptr) return state.tick + 1;
  const auto crossing = patrols(now) ? next_crossing(state.route_ticks, radii_[now], around) : std::nullopt;
  // A tick sees the position that the tick before it reached.
  return earlier(timer(now, state.entered),
                 crossing ? std::optional(state.tick + *crossing - state.route_ticks + 1) : std::nullopt);
}

Program::Flutter Program::find_flutter(const ProgramState& state, const Surroundings& around) const {
  Flutter flutter;
  if (state.entered != state.tick) return flutter;
  const double gap = nearest(state.route_ticks, around);
  const std::size_t first = index(state);
  for (const Edge* edge = match(first, 1, gap); edge != nullptr && flutter.size() < states_.size();
       edge = match(edge->to, 1, gap)) {
    flutter.push_back(edge->to);
    if (edge->to == first) return flutter;
  }
  return {};
}

std::optional<Tick> Program::flutter_gains(std::span<const std::size_t> flutter, Tick from, Tick route_ticks) const {
  const Tick each_round = std::ranges::count_if(flutter, [this](std::size_t state) { return patrols(state); });
  if (each_round == 0) return std::nullopt;
  const Tick rounds = (route_ticks - 1) / each_round;
  std::size_t steps = 0;
  for (Tick left = route_ticks - rounds * each_round; left > 0; ++steps) left -= patrols(flutter[steps]) ? 1 : 0;
  return from + rounds * std::ssize(flutter) + static_cast<Tick>(steps);
}

std::optional<Tick> Program::next_wake(const ProgramState& state, const Surroundings& around) const {
  const Flutter flutter = find_flutter(state, around);
  if (flutter.empty()) return next_firing(state, around);
  const auto crossing = track_ ? next_crossing(state.route_ticks, all_radii_, around) : std::nullopt;
  const auto reached = crossing ? flutter_gains(flutter, state.tick, *crossing - state.route_ticks) : std::nullopt;
  return reached ? std::optional(*reached + 1) : std::nullopt;
}

Leg Program::leg(const ProgramState& state, const Surroundings& around) const {
  // A state acts in the tick that enters it, so a leg is shaped by the state after the next tick, and a timer ends the
  // leg one tick before it fires.
  const std::size_t now = index(state);
  const Edge* edge = match(now, state.tick + 1 - state.entered, nearest(state.route_ticks, around));
  const std::size_t acting = edge != nullptr ? edge->to : now;
  Leg leg{.from = state.tick, .path = {position(state.route_ticks, around)}, .state = &states_[acting]};
  const Flutter flutter = find_flutter(state, around);
  std::span<const std::size_t> pace = flutter;
  std::optional<Tick> timeout;
  if (pace.empty()) {
    pace = {&acting, 1};
    if (const auto due = timer(acting, edge != nullptr ? state.tick + 1 : state.entered)) timeout = *due - 1;
  }
  leg.until = timeout;
  if (std::ranges::none_of(pace, [this](std::size_t step) { return patrols(step); })) return leg;

  Track::Span span = track_->span_from(state.route_ticks);
  if (timeout) span.until = std::min(span.until, state.route_ticks + *timeout - state.tick);
  leg.until = flutter_gains(pace, state.tick, span.until - state.route_ticks);
  if (span.moves) leg.path = track_->trace(state.route_ticks, span.until);
  return leg;
}

}  // namespace world_npc::dream
