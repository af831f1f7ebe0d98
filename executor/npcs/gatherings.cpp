#include "executor/npcs/gatherings.h"

#include <algorithm>
#include <utility>

#include "base/random.h"
#include "base/text.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

constexpr double kChanceOfComingToAnEvent = 0.9;

Date first_day(WorldContext& context) {
  const Town& town = context.town();
  if (town.seasons.empty()) return {};
  if (town.clock && town.clock->start) return town.clock->start->date();
  if (context.records.find(kind::kFirstDay, kWorldKey) == nullptr)
    context.records.save(
        {std::string(kind::kFirstDay), std::string(kWorldKey), std::to_string(static_cast<int>(context.today()))});
  return date_in(context.records.read(kind::kFirstDay, kWorldKey));
}

}  // namespace

Gatherings::Gatherings(WorldContext& context, const society::Society& society)
    : context_(context), society_(society), year_(context.town().unedited().seasons, first_day(context)) {}

bool Gatherings::concerns(NpcId npc) const {
  bool is_invited = false;
  society_.for_each_known(npc, context_.time(), [&](const society::Belief&, const society::Story& story) {
    is_invited |= story.venue != kNo<LocationId>;
  });
  return is_invited || !context_.town().seasons.empty() || !context_.town().events.empty();
}

const std::vector<Gatherings::Held>& Gatherings::events_on(Date date) const {
  if (std::exchange(held_on_, date) == date) return held_;
  held_.clear();
  for (const Date begun : {date - 1, date}) {
    for (const CalendarEvent& event : context_.town().unedited().events) {
      const Stretch time = part_of_day(CalendarTime::at(begun, event.time.start), event.ends(begun), date);
      if (time.empty() || !year_.begins_on(event, begun)) continue;
      const bool is_short = count_characters(event.text) <= kMaxTitleCharacters;
      held_.push_back({&event,
                       begun,
                       {time, event.location, ActivityKind::social,
                        is_short ? Label(event.text) : context_.town().strings[language::Text::title_gathering]}});
    }
  }
  return held_;
}

std::vector<planner::Attendance> Gatherings::known_to(NpcId npc, Date date) const {
  std::vector<planner::Attendance> found;
  for (const auto& [event, begun, activity] : events_on(date)) {
    const bool is_named = std::ranges::binary_search(event->who, npc);
    Random whim{mix(context_.options.seed, context_.town().npc(npc).id_hash),
                mix(stable_hash(event->id), index(begun))};
    Absence absence = Absence::none;
    if (!is_named && !event->who.empty()) absence = Absence::not_invited;
    if (event->who.empty() && !whim.chance(kChanceOfComingToAnEvent)) absence = Absence::unwilling;
    found.push_back({event->id, activity, true, is_named, absence});
  }
  society_.for_each_known(npc, context_.time(), [&](const society::Belief& belief, const society::Story& story) {
    if (story.venue == kNo<LocationId>) return;
    const Happening& happening = *story.happening;
    // Its text may name a resident, which no title does.
    const Activity activity{part_of_day(happening.invites->start, happening.invites->end, date), story.venue,
                            ActivityKind::social, context_.town().strings[language::Text::title_gathering]};
    if (!activity.time.empty())
      found.push_back({happening.id, activity, npc == story.host, npc == story.host, belief.excuse});
  });
  return found;
}

}  // namespace world_npc::executor
