#include "planner/goals.h"

#include "base/text.h"
#include "language/placeholders.h"

namespace world_npc::planner {
namespace {

using language::mentions;
using language::Text;

// Each of those that pass is as likely. Null if none does.
template <class Items, class Test>
const Items::value_type* any_of_those(const Items& items, Random& whims, const Test& passes) {
  const typename Items::value_type* chosen = nullptr;
  std::uint64_t seen = 0;
  for (const auto& item : items) {
    if (passes(item) && whims.below(++seen) == 0) chosen = &item;
  }
  return chosen;
}

}  // namespace

Label goal_of(const Day& day, const Town& town, const Npc& npc, const std::optional<Visit>& visit, Random& whims) {
  const Activity* work = any_of_those(day, whims, [](const Activity& a) { return a.kind == ActivityKind::work; });
  const Activity* outing = visit ? &visit->activity : any_of_those(day, whims, [&](const Activity& a) {
    return (a.kind == ActivityKind::social || a.kind == ActivityKind::leisure) && a.location != npc.home &&
           a.time.end - a.time.start >= 30;
  });
  const auto can_be_filled = [&](std::string_view goal) {
    return (work != nullptr || !(mentions(goal, "{work}") || mentions(goal, "{task}"))) &&
           (outing != nullptr ||
            !(mentions(goal, "{place}") || mentions(goal, "{activity}") || mentions(goal, "{time}"))) &&
           (visit || !mentions(goal, "{other}"));
  };
  const auto& goals = town.strings.choices(
      npc.has_routine() ? Text::goal_routine : (work != nullptr ? Text::goal_workday : Text::goal_free_day));
  // First one that names whom it will see, then one that names anything of the day.
  const Label* goal = nullptr;
  for (const std::string_view wanted : {visit ? "{other}" : "{", "{", ""}) {
    if (goal == nullptr)
      goal = any_of_those(goals, whims,
                          [&](const Label& g) { return mentions(g.view(), wanted) && can_be_filled(g.view()); });
  }
  if (goal == nullptr) return town.plain_title(work != nullptr ? ActivityKind::work : ActivityKind::leisure);
  if (!mentions(goal->view(), "{")) return *goal;
  const Activity& job = work != nullptr ? *work : day.front();
  const Activity& out = outing != nullptr ? *outing : day.front();
  const std::string filled =
      language::fill(goal->view(), {{"work", town.location(job.location).name},
                                    {"task", job.title.view()},
                                    {"place", town.location(out.location).name},
                                    {"activity", out.title.view()},
                                    {"time", format_minute(out.time.start)},
                                    {"other", visit ? short_name(town, town.npc(visit->to)) : ""}});
  return Label(first_characters(filled, kMaxGoalCharacters));
}

Label goal_to_attend(const Town& town, const Npc& npc, const Activity& gathering) {
  Random whims{npc.id_hash, static_cast<std::uint64_t>(gathering.time.start)};
  return Label(language::fill(
      whims.pick(town.strings.choices(Text::goal_gathering)).view(),
      {{"place", town.location(gathering.location).name}, {"time", format_minute(gathering.time.start)}}));
}

}  // namespace world_npc::planner
