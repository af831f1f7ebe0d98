#pragma once

#include "executor/sweep.h"
#include "executor/talks.h"

namespace world_npc::executor {

// The running town: each part owns its state, and may use those above it. A jump or a reload builds a new one.
struct Parts {
  // No NPC is in it until populate() or succeed().
  Parts(std::shared_ptr<const Town> town, const Options& options, Journal& journal, const Calendar& calendar,
        WorldTime now, bool is_correction)
      : stage(std::move(town), options, journal, calendar, now, is_correction) {}

  // Stands every NPC where its plan puts it, and announces the town afresh. `before` is null at a start.
  void populate(Parts* before, double time_scale);
  // Takes over from the same moment of an edited town. NPCs that the edit does not touch carry on.
  void succeed(Parts& before);

  [[nodiscard]] Snapshot snapshot(MapId map, double time_scale) const;
  [[nodiscard]] Pace pace(double time_scale) const;
  void announce_maps(double time_scale);

  template <class Visit>
  void for_each_present(Visit visit) {
    for (std::size_t npc = 0; npc < stage.town.npcs.size(); ++npc) {
      if (motion.body(id_at<NpcId>(npc)).present) visit(id_at<NpcId>(npc));
    }
  }

  Stage stage;
  Notices notices{stage};
  Orders orders{stage};
  Schedules schedules{stage, notices};
  Motion motion{stage, schedules};
  Residents residents{stage};
  Holds holds{stage.town.npcs.size()};
  Recollections recollections{stage};
  PlanRequests requests{stage, schedules, motion, residents, notices, recollections};
  Encounters encounters{stage, schedules, motion, residents, holds, notices, recollections};
  DreamClock clock{stage};
  Belongings belongings{stage, clock};
  Programs programs{stage, clock, motion, residents, belongings};
  Scenes scenes{Site::Shared{stage, clock, motion, residents, belongings, programs}};
  Days days{stage, schedules, motion, orders, holds, requests, encounters, programs};
  Dialogs dialogs{stage, motion, residents, holds, notices, belongings, days};
  Talks talks{stage,         motion,   residents, holds,    notices, belongings,
              recollections, requests, days,      programs, scenes,  dialogs};
  Sweep sweep{stage, schedules, motion, notices, requests, days};

 private:
  bool carry_on(Parts& before, NpcId was, const Edit& edit);
  void adopt_residents(const Parts& before, const Edit& edit);
  void enter_the_rest(Motion::Debut debut);
  void adopt_requests(const Parts& before, const Edit& edit);
};

}  // namespace world_npc::executor
