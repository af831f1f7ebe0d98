#pragma once

#include "executor/crowds/crowds.h"
#include "executor/npcs/sweep.h"
#include "executor/residents/interactions.h"
#include "executor/scenes/witnesses.h"
#include "executor/state/tables.h"
#include "executor/state/town_update.h"

namespace world_npc::executor {

// The running town. Each system owns its state, and may use those above it. A jump or a reload builds them anew: a
// system takes up its records in its constructor, and what is not stored in carry_over(before, diff).
struct Systems {
  // One of the next four is called before anything else.
  Systems(std::shared_ptr<const Town> town, std::shared_ptr<Tables> its_tables, LastingState& lasting,
          const Calendar& calendar, WorldTime now, Rebuild how)
      : tables(std::move(its_tables)), context(std::move(town), lasting, tables->timers, calendar, now, how) {}

  // For a start, where `before` is null, or a save. NPCs carry on as the checkpoint has them, if it exists.
  void take_up(Systems* before, const Json& checkpoint, const Pace& pace);
  // Stands every NPC where its plan puts it.
  void jump_from(Systems& before, const TownDiff& diff, const Pace& pace);
  // The same at one moment of world time, and one NPC at a time. The two share their tables.
  void skip_from(Systems& before, const TownDiff& diff, const Pace& pace);
  // Takes over from the same moment of an edited town.
  void carry_over(Systems& before, const TownDiff& diff, const Pace& pace);

  // `edited` differs from the town in that NPC alone. Nothing else is rebuilt.
  void edit_npc(std::shared_ptr<const Town> edited, NpcId npc);

  // Whether a change of the whole town has yet to reach some NPCs.
  [[nodiscard]] bool is_sweeping() const { return sweep.under_way() || update.under_way(); }
  [[nodiscard]] Snapshot snapshot(MapId map, const Pace& pace) const;
  void announce_afresh(const Pace& pace);
  void carry_over_society(Systems& before, const TownDiff& diff);
  void clear_away(Systems& before, const TownDiff& diff);

  std::shared_ptr<Tables> tables;
  WorldContext context;
  Residents residents{context};
  ResidentGrid grid;
  Holds holds{context.town().npcs.size()};
  DreamClock clock{context};
  ResidentRecords resident_records{context, clock};
  society::Society society{context.town(), context.options.seed, tables->people};
  SocietyStore society_store{context, tables->society_store, society};
  Standings standings{context, society};

  Notices notices{context};
  Errands errands{context};
  Gatherings gatherings{context, society};
  StoredPlans stored_plans{context};
  Blocks blocks{context, tables->router};
  Schedules schedules{context, tables->schedules, society, notices, gatherings, blocks, stored_plans};
  Motion motion{context, tables->motion, schedules, blocks};
  Recollections recollections{context};
  Happenings happenings{context, society, society_store, motion};
  Outlooks outlooks{context, society, notices, gatherings, errands, schedules, motion};
  SmallTalks small_talks{context, society, schedules, motion, outlooks};
  PlanRequests requests{context, tables->requests, schedules,    motion,  residents,
                        notices, recollections,    stored_plans, outlooks};
  Encounters encounters{context, tables->encounters, society,    society_store, schedules,  motion, residents, holds,
                        notices, gatherings,         happenings, recollections, small_talks};
  Programs programs{context, clock, motion, residents, grid, resident_records};
  NpcController controller{context, schedules, motion, errands, holds, requests, encounters, programs};
  ErrandSteering steering{context, residents, holds, motion, errands, controller};
  Sweep sweep{context, schedules, motion, notices, requests, controller};

  Scenes scenes{MapScene::Shared{context, clock, motion, residents, grid, resident_records, programs}};
  Witnesses witnesses{context, motion, scenes};
  Crowds crowds{context, residents};

  TalkHolds talk_holds{context, motion, holds, controller, programs, scenes};
  GameHolds game_holds{context, motion, residents, holds, talk_holds};
  Promises promises{context, residents, motion, errands, standings, controller, steering, game_holds};
  SharedFacts facts{context, residents, motion, outlooks, resident_records, standings, controller};
  ActRules act_rules{context, schedules, errands, motion, promises, game_holds};
  Acts acts{context, residents, motion, standings, controller, promises, facts, act_rules};
  Minds minds{context,    residents, motion, notices, resident_records, standings, outlooks,
              controller, promises,  facts,  acts};
  Dialogs dialogs{context, motion, residents, holds, resident_records, standings, controller, talk_holds, facts, acts};
  Interactions interactions{context,    motion,   residents, grid,    holds,    recollections, requests, controller,
                            talk_holds, programs, scenes,    dialogs, steering, game_holds,    promises, minds};
  TownUpdate update{*this};
};

}  // namespace world_npc::executor
