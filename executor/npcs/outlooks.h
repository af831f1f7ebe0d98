#pragma once

#include "executor/npcs/errands.h"
#include "executor/npcs/motion.h"
#include "executor/reports.h"
#include "town/conditions/reading.h"

namespace world_npc::executor {

// Copies out what an NPC has of the society: for prompts, for conditions and for the game.
class Outlooks {
 public:
  Outlooks(const WorldContext& context, const society::Society& society, const Notices& notices,
           const Gatherings& gatherings, const Errands& errands, const Schedules& schedules, const Motion& motion)
      : context_(context),
        society_(society),
        notices_(notices),
        gatherings_(gatherings),
        errands_(errands),
        schedules_(schedules),
        motion_(motion) {}

  // For a talk with that resident, who may be no one. It leaves out what does not spread and is about another.
  [[nodiscard]] Outlook for_resident(NpcId npc, std::string_view user_id) const;
  // For a plan, which all can see: only what spreads and is about no resident.
  [[nodiscard]] Outlook for_everyone(NpcId npc) const;
  [[nodiscard]] static Rumor rumor(const society::Belief& belief, const society::Story& story,
                                   std::string_view user_id);
  // Whether it has a notice or a gathering to plan around, or has learned of something since then.
  [[nodiscard]] bool has_news(NpcId npc, WorldTime since) const;

  // All that a condition can read that has nothing to do with a resident.
  [[nodiscard]] conditions::Facts facts(NpcId npc, ActivityKind doing) const;
  [[nodiscard]] conditions::Flags world_flags() const;

  [[nodiscard]] MindView mind(NpcId npc) const;
  [[nodiscard]] HappeningView view(const society::Story& story) const;

 private:
  template <class MayShow>
  [[nodiscard]] Outlook outlook(NpcId npc, std::string_view user_id, const MayShow& may_show) const;
  [[nodiscard]] Absence absence(NpcId npc, std::string_view id, CalendarTime start, CalendarTime end) const;

  const WorldContext& context_;
  const society::Society& society_;
  const Notices& notices_;
  const Gatherings& gatherings_;
  const Errands& errands_;
  const Schedules& schedules_;
  const Motion& motion_;
};

}  // namespace world_npc::executor
