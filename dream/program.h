#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/geometry.h"
#include "dream/scene.h"
#include "dream/tick.h"
#include "dream/track.h"

namespace world_npc::dream {

// All that changes about one NPC, as of `tick`. It can be copied and stored field by field.
struct ProgramState {
  std::string state;  // A State's id.
  Tick tick = 0;      // The last that has run.
  Tick entered = 0;
  Tick route_ticks = 0;
  double heading = 0;
  std::optional<Tick> replied;  // When a press last fired.

  friend bool operator==(const ProgramState&, const ProgramState&) = default;
};

// What an NPC can see. It is taken to hold for the whole of a call: advance to the present before changing it.
struct Surroundings {
  std::span<const Point> residents;  // Near means any of them; far means all, and so holds with none.
  std::optional<Point> focus;        // Whom face=player turns to, if not the nearest resident.
  Point npc;                         // Where a planned NPC stands. A placement knows its own position.
  std::optional<Point> moved_to;     // Where a fixed placement stands while it is away from its own point.
};

struct Pose {
  Point at;
  double heading = 0;
};

struct Transition {
  Tick tick = 0;
  const State* from = nullptr;
  const Edge* edge = nullptr;
  const State* to = nullptr;

  friend bool operator==(const Transition&, const Transition&) = default;
};

struct Advance {
  static constexpr std::size_t kMaxListed = 256;
  std::vector<Transition> transitions;  // The first kMaxListed.
  std::int64_t fired = 0;               // How many there were in all.
};

// The resident who presses, and what the guards ask about them and this NPC.
struct Presser {
  Point at;
  bool is_familiar = false;
  std::span<const std::string> milestones;  // The ids of those reached.
  std::int64_t shared_meals = 0;
};

struct Press {
  enum class Outcome {
    ignored,    // No interact edge passes.
    swallowed,  // One does, but an earlier edge fired.
    answered,   // It fired, and the pair is now familiar.
  };
  Outcome outcome = Outcome::ignored;
  std::optional<Transition> transition;
  std::string_view line;  // What the NPC says, if it answers with words.
};

// What a client draws: a walk along `path` at constant speed, or a stand at its only point.
struct Leg {
  Tick from = 0;
  std::optional<Tick> until;  // After `from`. A walk always has one.
  std::vector<Point> path;
  const State* state = nullptr;  // The state that acts first in it.

  [[nodiscard]] bool is_walk() const { return path.size() > 1; }
  // Whether this is what remains of an earlier leg, so that clients need not be told.
  [[nodiscard]] bool continues(const Leg& earlier) const {
    return until == earlier.until && is_walk() == earlier.is_walk() && path.back() == earlier.path.back();
  }
};

// Runs one NPC by the rules of a 120 Hz loop, without visiting the ticks on which nothing changes.
// It is immutable; it and its results point into the scene or behavior, which must outlive them.
//
// Near and far edges can hand over to each other on every tick for as long as no one moves. Such a flutter counts as
// one steady motion: next_wake() sleeps through it, leg() gives its average, and advance() skips its rounds.
class Program {
 public:
  // A placement with no behavior patrols its route, or else stands.
  Program(const Scene& scene, const Placement& placement);
  // For a planned NPC. It never moves the NPC: a patrol state idles.
  explicit Program(const Behavior& behavior);

  // A route with no behavior follows Dream's clock, whenever it is started.
  [[nodiscard]] ProgramState start(Tick tick = 0) const;
  // `saved` if this program could be in it, and a fresh start at its tick if not, as after an edit.
  [[nodiscard]] ProgramState restore(const ProgramState& saved) const;

  // Runs every tick up to `until`; does nothing if that has run. The cost follows transitions, not ticks.
  Advance advance(ProgramState& state, Tick until, const Surroundings& around) const;
  // No transition, flutter aside, fires before this tick unless someone moves or presses. None if none ever will.
  // With a resident by the route, it may be a tick at which there is only need to look again.
  [[nodiscard]] std::optional<Tick> next_wake(const ProgramState& state, const Surroundings& around) const;
  // False if a resident at `point` can never set off a near or far edge. Moves between such points change no wake.
  [[nodiscard]] bool can_notice(Point point, const Surroundings& around) const;

  // Runs the next tick with the press in it. A press that is ignored runs no tick. Sight is the caller's to check
  // (sight.h).
  Press press(ProgramState& state, const Presser& presser, const Surroundings& around) const;

  [[nodiscard]] const State& current(const ProgramState& state) const { return states_[index(state)]; }
  // The current state's line while the last reply is at most 8 s old.
  [[nodiscard]] std::string_view speech(const ProgramState& state) const;
  [[nodiscard]] Pose pose(const ProgramState& state, const Surroundings& around) const;

  // From the state's tick until the route or a timer changes the motion; the leg asked for then starts where and when
  // this one ends. Residents can cut it short: ask again after a wake, a move or a press, and see if that continues it.
  [[nodiscard]] Leg leg(const ProgramState& state, const Surroundings& around) const;

 private:
  class Run;
  // The states of a flutter, in the order in which they will act.
  using Flutter = std::vector<std::size_t>;

  void learn_radii();
  [[nodiscard]] std::size_t index(const ProgramState& state) const;
  [[nodiscard]] bool patrols(std::size_t state) const { return track_ && states_[state].action == StateAction::patrol; }
  [[nodiscard]] Point position(Tick route_ticks, const Surroundings& around) const;
  [[nodiscard]] double distance_to(Point npc, Point resident) const;
  [[nodiscard]] double nearest(Tick route_ticks, const Surroundings& around) const;
  // The first edge of `state` that matches, with `nearest` the distance to the nearest resident.
  [[nodiscard]] const Edge* match(std::size_t state, Tick elapsed, double nearest, const Edge* pressed = nullptr) const;
  [[nodiscard]] const Edge* pressed_edge(const ProgramState& state, const Presser& presser,
                                         const Surroundings& around) const;
  [[nodiscard]] std::optional<Tick> timer(std::size_t state, Tick entered) const;
  // The first route tick after `from` at which the nearest resident may be on another side of one of `radii`.
  [[nodiscard]] std::optional<Tick> next_crossing(Tick from, std::span<const double> radii,
                                                  const Surroundings& around) const;
  [[nodiscard]] std::optional<Tick> next_firing(const ProgramState& state, const Surroundings& around) const;
  [[nodiscard]] Flutter find_flutter(const ProgramState& state, const Surroundings& around) const;
  // The tick by which the flutter has patrolled for `route_ticks` more; none if it never patrols.
  [[nodiscard]] std::optional<Tick> flutter_gains(std::span<const std::size_t> flutter, Tick from,
                                                  Tick route_ticks) const;

  std::span<const State> states_;
  std::size_t start_ = 0;
  std::optional<Track> track_;
  std::optional<Pose> placed_;  // None for a planned NPC.
  double altitude_ = 0;
  bool follows_clock_ = false;
  std::vector<std::vector<double>> radii_;  // Of each state's near and far edges.
  std::vector<double> all_radii_;
};

}  // namespace world_npc::dream
