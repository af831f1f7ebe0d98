#pragma once

#include <map>
#include <set>

#include "dream/program.h"
#include "executor/belongings.h"
#include "executor/motion.h"
#include "executor/neighbors.h"
#include "executor/residents.h"

namespace world_npc::executor {

// Runs Dream. It drives placements, and turns and speaks for planned NPCs that have a behavior. Each program sleeps
// until its next wake, or until a resident whom it can notice moves.
class Programs {
 public:
  // Takes up the stored states and Dream's clock, which stood still since they were saved.
  Programs(Stage& stage, Motion& motion, const Residents& residents, Belongings& belongings);

  // For placements.
  void put(NpcId npc, Motion::Debut debut);
  // Starts the next action, when it has none.
  void act(NpcId npc);
  // A held placement stands, and its program's time with it.
  void hold(NpcId npc, const std::string& user_id);
  void release(NpcId npc);
  // Takes over a placement from before an edit, if its program still has it where clients do.
  bool carry(NpcId npc, const Programs& before, NpcId was, const Edit& edit);

  // A planned NPC has begun another action, or has left. Its behavior sees residents only while it performs.
  void follow(NpcId npc);

  void wake(NpcId npc);
  // The resident has been placed or removed.
  void resident_moved(const std::string& user_id);
  // The press has passed the gate. Gives a copy of its npc_spoke, if it draws a line.
  std::optional<Event> press(NpcId npc, const Press& command);

  // Stores the clock, and the states that need it.
  void save();
  [[nodiscard]] bool empty() const { return actors_.empty(); }

 private:
  static constexpr double kNoticePx = 240;  // The largest radius that Dream allows.

  struct Actor {
    NpcId npc{};
    dream::Program program;
    dream::ProgramState state;
    WorldTime epoch = 0;  // When its tick 0 was. Holds push it later.
    std::optional<WorldTime> held_since;
    bool is_placed = false;
    bool is_observant = false;  // Residents can change its state or turn its head.
    Neighbors::Area area;
    Point stands_at;                // For a planned NPC.
    std::optional<dream::Leg> leg;  // What its action draws. The leg's state is not kept.
    std::string focus;              // The resident that it faces in preference to the nearest.
    Speech reply;                   // The last line that it said.
  };

  void add_actor(NpcId npc, const Authored& script);
  void store(const Actor& actor);
  void store_clock();

  [[nodiscard]] std::int64_t own_ms(const Actor& actor) const {
    return actor.held_since.value_or(stage_.now()) - actor.epoch;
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

  void catch_up(Actor& actor);
  void disturb(Actor& actor);
  void restart_action(NpcId npc);
  void show(Actor& actor, dream::Leg leg, const dream::Surroundings& around);
  void sleep(Actor& actor, const dream::State& acting, const dream::Surroundings& around);
  void say(Actor& actor, std::string_view line);

  Stage& stage_;
  Motion& motion_;
  const Residents& residents_;
  Belongings& belongings_;
  WorldTime epoch_;  // When Dream's clock read 0.
  std::map<NpcId, Actor> actors_;
  std::set<NpcId> unsaved_;
  bool anyone_observes_ = false;
  Neighbors neighbors_;
  std::vector<Point> nearby_;
};

}  // namespace world_npc::executor
