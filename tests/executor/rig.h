#pragma once

#include <map>

#include <gmock/gmock.h>

#include "executor/world.h"
#include "tests/support/event_follower.h"
#include "tests/support/towns.h"

namespace world_npc::executor {

inline constexpr WorldTime kSecond = 1000;
inline constexpr WorldTime kMinute = 60 * kSecond;
inline const Edits kGameClock{{R"("interactRadius")", R"("clock": {"dayLengthMinutes": 20}, "interactRadius")"}};

// A world with a disk, and a client that follows its events and fails the test on any gap, jump or repeat.
class Rig {
 public:
  // The times are on Thursday 2026-03-05 unless they give a date.
  explicit Rig(std::string_view start = "07:59", Options options = {}, std::shared_ptr<const Town> town = hamlet());

  [[nodiscard]] Moment moment(std::string_view time) const;
  void run_to(std::string_view time) { run_for(world->calendar().when(moment(time).reading) - world->now()); }
  void run_for(WorldTime ms);
  void restart(const std::shared_ptr<const Town>& town = nullptr, WorldTime down_ms = 0);
  // The same, without the writes that a stop makes.
  void crash(const std::shared_ptr<const Town>& town = nullptr, WorldTime down_ms = 0);

  template <class Command>
  auto apply(const Command& command) {
    struct Drain {
      Rig& rig;
      ~Drain() { rig.run_for(0); }
    } const drain{*this};
    return world->apply(command);
  }

  [[nodiscard]] View view(std::string_view npc_id) const { return world->view(world->find_npc(npc_id).value()); }
  // "walk", "transition", "talk", "away" where it performs, or a placement's state.
  [[nodiscard]] std::string doing(std::string_view npc_id) const;
  [[nodiscard]] std::string day(std::string_view npc_id) const {
    return outline(*world->town(), view(npc_id).plan->activities);
  }
  // Puts the resident beside the NPC and starts a chat.
  Answer<ChatBrief> chat(const std::string& user_id, const std::string& npc_id, std::vector<std::string> topics = {});
  // Takes every job that is waiting, by NPC.
  std::map<std::string, PlanJob> take_jobs();

  template <class Kind>
  [[nodiscard]] std::vector<Kind> seen() const {
    std::vector<Kind> found;
    for (const Event& event : events) {
      if (const auto* what = std::get_if<Kind>(&event.what)) found.push_back(*what);
    }
    return found;
  }

  std::unique_ptr<World> world;
  std::vector<Event> events;
  std::vector<EncounterJob> encounter_jobs;
  std::vector<Record> undo;
  std::size_t most_update_steps = SIZE_MAX;  // Of a city's, after a command.

 private:
  void drain();

  Options options_;
  std::vector<std::shared_ptr<const Town>> towns_;
  std::map<std::pair<std::string, std::string>, Record> disk_;
  EventFollower follower_;
};

}  // namespace world_npc::executor
