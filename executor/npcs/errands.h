#pragma once

#include <optional>
#include <set>
#include <unordered_map>

#include "executor/core/context.h"
#include "executor/core/town_diff.h"
#include "worldgraph/lane_finder.h"

namespace world_npc::executor {

struct MapPoint {
  MapId map{};
  Point at;
};

// Somewhere to be in place of the plan: a location, a point, or wherever a resident is. Its times are on the calendar.
struct Errand {
  // The game's, or for one of the NPC's own acts. The numbers are stored.
  enum class Purpose : std::uint8_t { game, follow, lead, promise };

  // While it follows or leads. Not stored.
  struct Escort {
    std::optional<LanePoint> goal;     // A follower with none stays where it is.
    std::optional<MapPoint> resident;  // Where they were when it last looked.
    WorldTime looked_at = 0;
    WorldTime alone_since = kNever;
  };

  std::uint64_t id = 0;
  LocationId location = kNo<LocationId>;
  ActivityKind kind = ActivityKind::work;
  Label title;
  CalendarTime sent;
  std::optional<std::int64_t> stay_ms;  // Without this or `until`, the NPC stays until it is called off.
  CalendarTime arrives;
  bool has_arrived = false;
  std::optional<MapPoint> point;
  Purpose purpose = Purpose::game;
  std::string user_id;  // Whom it follows, leads or meets.
  std::optional<CalendarTime> arrive_by;
  std::optional<CalendarTime> until;
  Escort escort;

  [[nodiscard]] std::optional<CalendarTime> ends() const {
    if (!stay_ms) return until;
    const CalendarTime stayed{std::max(arrives, arrive_by.value_or(arrives)).ms + *stay_ms};
    return std::min(stayed, until.value_or(stayed));
  }
  [[nodiscard]] bool is_over_at(CalendarTime time) const {
    return (until && *until <= time) || (has_arrived && ends() && *ends() <= time);
  }
  [[nodiscard]] bool follows() const { return location == kNo<LocationId> && !point; }
  [[nodiscard]] bool waits_for_resident() const { return purpose == Purpose::lead && escort.alone_since != kNever; }
};

// Each NPC's errand, and the one that it is to set out on later.
class Errands {
 public:
  // Takes up the stored errands, and drops those that are over, lie in the future or can no longer be run.
  explicit Errands(WorldContext& context);

  [[nodiscard]] const Errand* find(NpcId npc) const;
  [[nodiscard]] Errand::Escort& escort(NpcId npc) { return by_npc_.at(npc).escort; }
  void set(NpcId npc, Errand errand);
  void end(NpcId npc);

  [[nodiscard]] const Errand* find_later(NpcId npc) const;
  void set_later(NpcId npc, Errand errand);
  void end_later(NpcId npc);

  // The NPCs whose errands are for this resident.
  [[nodiscard]] std::vector<NpcId> for_resident(const std::string& user_id) const;
  // For when the calendar's pace has changed.
  void wake_all();
  void carry_over(const Errands& before, const TownDiff& diff);

 private:
  void take_up(std::string_view kind);
  void store(std::string_view kind, NpcId npc, const Errand& errand);

  WorldContext& context_;
  std::unordered_map<NpcId, Errand> by_npc_;
  std::unordered_map<NpcId, Errand> later_;
  std::set<std::pair<std::string, NpcId>> by_resident_;
};

}  // namespace world_npc::executor
