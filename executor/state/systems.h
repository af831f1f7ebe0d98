#pragma once

#include "executor/npcs/sweep.h"
#include "executor/residents/interactions.h"

namespace world_npc::executor {

// The running town. Each system owns its state, and may use those above it. A jump or a reload builds them anew: a
// system takes up its records in its constructor, and what is not stored in carry_over(before, diff).
struct Systems {
  // No NPC is in it until populate() or carry_over().
  Systems(std::shared_ptr<const Town> town, LastingState& lasting, const Calendar& calendar, WorldTime now,
          bool is_correction)
      : context(std::move(town), lasting, calendar, now, is_correction) {}

  // Stands every NPC where its plan puts it, and announces the town afresh. `before` is null at a start.
  void populate(Systems* before, double time_scale);
  // Takes over from the same moment of an edited town.
  void carry_over(Systems& before);

  [[nodiscard]] Snapshot snapshot(MapId map, double time_scale) const;
  [[nodiscard]] Pace pace(double time_scale) const;
  void announce_maps(double time_scale);

  WorldContext context;
  Residents residents{context};
  ResidentGrid grid;
  Holds holds{context.town.npcs.size()};
  DreamClock clock{context};
  ResidentRecords resident_records{context, clock};

  Notices notices{context};
  Errands errands{context};
  Schedules schedules{context, notices};
  Motion motion{context, schedules};
  Recollections recollections{context};
  PlanRequests requests{context, schedules, motion, residents, notices, recollections};
  Encounters encounters{context, schedules, motion, residents, holds, notices, recollections};
  Programs programs{context, clock, motion, residents, grid, resident_records};
  NpcController controller{context, schedules, motion, errands, holds, requests, encounters, programs};
  Sweep sweep{context, schedules, motion, notices, requests, controller};

  Scenes scenes{MapScene::Shared{context, clock, motion, residents, grid, resident_records, programs}};

  TalkHolds talk_holds{context, motion, holds, controller, programs, scenes};
  Dialogs dialogs{context, motion, residents, holds, notices, resident_records, controller, talk_holds};
  Interactions interactions{context,       motion,   residents,  grid,       holds,    notices, resident_records,
                            recollections, requests, controller, talk_holds, programs, scenes,  dialogs};
};

}  // namespace world_npc::executor
