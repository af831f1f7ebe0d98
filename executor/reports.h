#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "executor/events.h"
#include "town/ledger.h"
#include "town/plan.h"

// What the world tells of itself when asked.
namespace world_npc::executor {

struct Resident {
  MapId map{};
  Point at;
  std::string name;
  std::string language;  // A tag. If empty, the town's.
  std::string public_id;
  double view_radius = 0;  // If 0, they see the whole map.
};

// A resident's or an NPC's task in an economy, with what it holds in escrow.
struct TaskView {
  struct Target {
    std::string placement_id;
    std::string zone;
    Point at;
    double radius = 0;
  };

  std::string map_id;
  std::string kind;
  std::string id;
  std::string market_id;  // The one that pays.
  std::int64_t credits = 0;
  Goods goods;
  std::optional<WorldTime> ends_at;  // Once the work itself has begun.
  std::optional<Target> target;      // A repair's.
  std::string npc_id;                // A shared meal's guest.
};

// What a resident has done in one map's economy.
struct Achievements {
  std::string map_id;
  Goods completed;     // By task.
  Goods shared_meals;  // By NPC.
  std::vector<std::string> milestones;
};

// All that the world keeps for one resident.
struct Holdings {
  using Flags = std::map<std::string, std::int64_t, std::less<>>;

  Account account;
  Flags flags;
  std::vector<std::string> familiar_npc_ids;
  std::optional<TaskView> task;
  std::vector<Achievements> record;
};

// What NPCs hold of one resident, other than their talk.
struct Standing {
  std::string npc_id;
  int liking = 0;
  std::vector<Note> notes;
};

struct ErrandSent {
  std::uint64_t id = 0;
  WorldTime arrives_at = 0;
};

struct PastEncounter {
  std::array<NpcId, 2> npcs{};
  LocationId location{};
  WorldTime at = 0;
  Source source = Source::fallback;
};

struct Knowing {
  Learned how;
  WorldTime at = 0;
};

// Whether one NPC goes to a gathering, as things stand.
struct Guest {
  NpcId npc{};
  std::string gathering_id;
  Absence absence = Absence::none;
};

struct HappeningView {
  std::shared_ptr<const Happening> happening;
  std::vector<Knowing> knowers;  // In the order of learning.
  std::vector<Guest> guests;     // Of the first knowers, if it invites.
};

struct TieView {
  NpcId to{};
  int liking = 0;
  int meetings = 0;
};

// One NPC's place in the society.
struct MindView {
  std::vector<TieView> ties;  // The author's relations first, in their order.
  std::vector<Knowing> knows;
  std::vector<Guest> gatherings;
};

struct Census {
  std::size_t residents = 0;
  std::size_t model_plans = 0;
  std::size_t fallback_plans = 0;
  std::size_t plans_queued = 0;
  std::size_t plans_asked = 0;
  std::size_t plans_deferred = 0;  // Until the model is back.
  std::size_t encounters_pending = 0;
  std::size_t placements = 0;
  std::size_t first_plans_wanted = 0;  // Of those queued, asked or put by, the ones that are no revisions.
  std::size_t reused_plans = 0;        // Of the model's.
};

}  // namespace world_npc::executor
