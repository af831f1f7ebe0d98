#pragma once

#include <map>
#include <optional>
#include <set>

#include "dream/program.h"
#include "executor/core/resident_grid.h"
#include "executor/core/resident_records.h"
#include "executor/core/residents.h"
#include "executor/npcs/motion.h"

namespace world_npc::executor {

// Runs Dream. It drives placements, and turns and speaks for planned NPCs that have a behavior. Each program sleeps
// until its next wake, or until a resident whom it can notice moves.
class Programs {
 public:
  // What a resident has done in the economy of an NPC's map.
  struct Standing {
    std::vector<std::string> milestones;
    std::int64_t shared_meals = 0;
  };

  // A placement's errand for its economy: a walk, and then a stand until it is told otherwise.
  struct Outing {
    std::vector<Point> path;
    WorldTime sets_out = 0;
    WorldTime arrives = 0;
    ActivityKind kind = ActivityKind::rest;
    std::string title;  // If empty, its state's id.
    std::optional<double> heading;

    friend bool operator==(const Outing&, const Outing&) = default;
  };

  // Takes up the stored states.
  Programs(WorldContext& context, DreamClock& clock, Motion& motion, const Residents& residents, ResidentGrid& grid,
           ResidentRecords& resident_records);

  // For placements.
  void put(NpcId npc, Motion::Entrance entrance);
  // Starts the next action, when it has none.
  void act(NpcId npc);
  // A held placement stands, and its program's time with it.
  void hold(NpcId npc, const std::string& user_id);
  void release(NpcId npc);
  // Its program's time stops for an outing, and it takes no press. Without one, it runs at `moved_to` if that is given.
  void direct(NpcId npc, std::optional<Outing> outing, std::optional<Point> moved_to);
  // Takes over a placement from before an edit, if its program still has it where clients do.
  bool carry_over(NpcId npc, const Programs& before, NpcId was, const TownDiff& diff);

  // The same for a body from a checkpoint.
  bool resume(NpcId npc, Motion::Body body);
  // An edit may have given a planned NPC another behavior, or none.
  void edit(NpcId npc);

  // A planned NPC has begun another action, or has left. Its behavior sees residents only while it performs.
  void follow(NpcId npc);

  void wake(NpcId npc);
  // The resident has been placed or removed, and the grid is about to be told.
  void resident_moves(const std::string& user_id);
  // The press has passed the gate, and nothing blocks the view. Gives a copy of its npc_spoke, if it draws a line.
  std::optional<Event> press(NpcId npc, const Press& command, const Standing& standing);

  [[nodiscard]] std::vector<NpcId> actors() const;

  // Stores the clock, and the states that need it.
  void save();
  // Erases the stored states of the map's placements.
  void forget(MapId map);
  [[nodiscard]] bool empty() const { return actors_.empty() && context_.town().scenes.empty(); }

 private:
  static constexpr double kNoticePx = 240;  // The largest radius that Dream allows.

  struct Actor {
    NpcId npc{};
    dream::Program program;
    dream::ProgramState state;
    WorldTime epoch = 0;  // When its tick 0 was. Pauses push it later.
    std::optional<WorldTime> paused_since;
    bool is_held = false;
    std::optional<Outing> outing;
    std::optional<Point> moved_to;
    bool is_placed = false;
    bool is_observant = false;  // Residents can change its state or turn its head.
    ResidentGrid::Area area;
    Point stands_at;                // For a planned NPC.
    std::optional<dream::Leg> leg;  // What its action draws. The leg's state is not kept.
    std::string focus;              // The resident that it faces in preference to the nearest.
    Speech reply;                   // The last line that it said.
  };

  void add_actor(NpcId npc, const Authored& authored);
  void store(const Actor& actor);

  [[nodiscard]] std::int64_t own_ms(const Actor& actor) const {
    return actor.paused_since.value_or(context_.now()) - actor.epoch;
  }
  [[nodiscard]] WorldTime next_tick_at(const Actor& actor) const {
    return actor.epoch + dream::ms_at(dream::tick_at(own_ms(actor)) + 1);
  }
  // Valid until the next call.
  [[nodiscard]] dream::Surroundings surroundings(const Actor& actor);
  // Where it would look, if anyone is there to be looked at.
  [[nodiscard]] static std::optional<double> gaze(const Actor& actor, const dream::Surroundings& around);
  [[nodiscard]] static double heading_in(const Actor& actor, const dream::State& state,
                                         const dream::Surroundings& around);
  [[nodiscard]] bool is_shown(const Actor& actor, const dream::Leg& leg) const;
  [[nodiscard]] bool is_shown(NpcId npc, const Outing& outing) const;
  [[nodiscard]] Perform stand_of(const Actor& actor) const;
  [[nodiscard]] Point position(const Actor& actor) const;

  void update_pause(Actor& actor);
  void show_outing(Actor& actor);
  void catch_up(Actor& actor);
  void disturb(Actor& actor);
  void restart_action(NpcId npc);
  void show(Actor& actor, dream::Leg leg, const dream::Surroundings& around);
  void sleep(Actor& actor, const dream::State& acting, const dream::Surroundings& around);
  void say(Actor& actor, std::string_view line);

  WorldContext& context_;
  DreamClock& clock_;
  Motion& motion_;
  const Residents& residents_;
  ResidentGrid& grid_;
  ResidentRecords& resident_records_;
  std::map<NpcId, Actor> actors_;
  std::set<NpcId> unsaved_;
  std::vector<Point> nearby_;
};

}  // namespace world_npc::executor
