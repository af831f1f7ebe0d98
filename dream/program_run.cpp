#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "dream/program.h"

namespace world_npc::dream {
namespace {

constexpr double kTurnPerTick = 2.5 / kTicksPerSecond;
constexpr double kTooCloseToFace = 0.1;

std::optional<Point> whom_to_face(Point npc, const Surroundings& around) {
  if (around.focus || around.residents.empty()) return around.focus;
  return std::ranges::min(around.residents, {}, [npc](Point resident) { return distance(npc, resident); });
}

double turn_towards(double heading, Point way, Tick ticks) {
  const double goal = std::atan2(way.y, way.x);
  const double left = std::remainder(goal - heading, 2 * std::numbers::pi);
  const double most = kTurnPerTick * static_cast<double>(ticks);
  return std::abs(left) <= most ? goal : std::remainder(heading + std::copysign(most, left), 2 * std::numbers::pi);
}

}  // namespace

// Everything that changes a ProgramState.
class Program::Run {
 public:
  Run(const Program& program, ProgramState& state, const Surroundings& around)
      : program_(program), state_(state), around_(around), current_(program.index(state)) {}

  Advance advance(Tick until) {
    Advance result;
    while (state_.tick < until) {
      const std::optional<Tick> firing = program_.next_firing(state_, around_);
      if (!firing || *firing > until) {
        act(until - state_.tick);
        break;
      }
      act(*firing - 1 - state_.tick);
      const std::optional<Transition> transition = step(nullptr);
      if (!transition) continue;
      ++result.fired;
      if (result.transitions.size() < Advance::kMaxListed) {
        result.transitions.push_back(*transition);
      } else {
        skip_rounds(until, result.fired);
      }
    }
    return result;
  }

  // Runs one tick.
  std::optional<Transition> step(const Edge* pressed) {
    const Tick tick = state_.tick + 1;
    const Edge* edge =
        program_.match(current_, tick - state_.entered, program_.nearest(state_.route_ticks, around_), pressed);
    std::optional<Transition> transition;
    if (edge != nullptr) {
      transition = {tick, &program_.states_[current_], edge, &program_.states_[edge->to]};
      current_ = edge->to;
      state_.state = transition->to->id;
      state_.entered = tick;
      if (edge == pressed) state_.replied = tick;
    }
    act(1);
    return transition;
  }

 private:
  struct Entry {
    Tick tick = 0;
    Tick route_ticks = 0;
    Tick facing_ticks = 0;
    std::int64_t fired = 0;
  };

  void act(Tick ticks) {
    if (ticks == 0) return;
    state_.tick += ticks;
    if (program_.patrols(current_)) {
      state_.route_ticks += ticks;
      state_.heading = program_.track_->heading(state_.route_ticks);
    } else if (program_.states_[current_].faces_resident) {
      face(ticks);
    }
  }

  void face(Tick ticks) {
    facing_ticks_ += ticks;
    const Point npc = program_.position(state_.route_ticks, around_);
    const std::optional<Point> resident = whom_to_face(npc, around_);
    if (resident && distance(npc, *resident) > kTooCloseToFace)
      state_.heading = turn_towards(state_.heading, *resident - npc, ticks);
  }

  // On entering a state for the second time: the round between repeats for as long as no radius is crossed.
  void skip_rounds(Tick until, std::int64_t& fired) {
    entries_.resize(program_.states_.size());
    const auto last = std::exchange(entries_[current_], Entry{state_.tick, state_.route_ticks, facing_ticks_, fired});
    if (!last) return;
    const Tick period = state_.tick - last->tick;
    const Tick gain = state_.route_ticks - last->route_ticks;
    Tick rounds = (until - state_.tick) / period;
    const auto crossing =
        gain > 0 ? program_.next_crossing(last->route_ticks, program_.all_radii_, around_) : std::nullopt;
    if (crossing) rounds = std::min(rounds, (*crossing - 1 - state_.route_ticks) / gain);
    // One round is left to run, in which a patrol takes the route's heading afresh.
    if (--rounds <= 0) return;
    face(rounds * (facing_ticks_ - last->facing_ticks));
    state_.tick += rounds * period;
    state_.entered = state_.tick;
    state_.route_ticks += rounds * gain;
    fired += rounds * (fired - last->fired);
    entries_.clear();
  }

  const Program& program_;
  ProgramState& state_;
  const Surroundings& around_;
  std::size_t current_;
  Tick facing_ticks_ = 0;
  std::vector<std::optional<Entry>> entries_;  // The last into each state.
};

Advance Program::advance(ProgramState& state, Tick until, const Surroundings& around) const {
  return Run(*this, state, around).advance(until);
}

Press Program::press(ProgramState& state, const Presser& presser, const Surroundings& around) const {
  const Edge* edge = pressed_edge(state, presser, around);
  if (edge == nullptr) return {};
  const std::optional<Transition> transition = Run(*this, state, around).step(edge);
  if (transition->edge != edge) return {Press::Outcome::swallowed, transition};
  return {Press::Outcome::answered, transition, transition->to->say};
}

}  // namespace world_npc::dream
