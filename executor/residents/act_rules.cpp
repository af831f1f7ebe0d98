#include "executor/residents/act_rules.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

namespace world_npc::executor {
namespace {

auto cannot(std::string why) { return refuse(refused::kConflict, std::move(why)); }

bool is_an_escort(const Errand& errand) {
  return errand.purpose == Errand::Purpose::follow || errand.purpose == Errand::Purpose::lead;
}

}  // namespace

CalendarTime ActRules::time_of(const ActCall& meet) const {
  return CalendarTime::at(context_.today() + (meet.minute > context_.minute() ? 0 : 1), meet.minute);
}

std::int64_t ActRules::calendar_ms(WorldTime ms) const {
  return std::llround(static_cast<double>(ms) * kMinutesPerDay /
                      context_.calendar().game_clock().value_or(GameClock{}).day_length_minutes);
}

std::vector<ActRules::Span> ActRules::fixed_entries(NpcId npc) const {
  std::vector<Span> spans;
  const Npc& who = context_.town().npc(npc);
  for (Date date = context_.today(); date <= context_.today() + 2; date = date + 1) {
    const auto tags = schedules_.disruptions(npc, date).tags;
    for (const RoutineEntry& entry : who.routine) {
      const auto is_switched_on = [&](const auto& tag) { return tag.tag == entry.when.view() && !tag.time.empty(); };
      if (!entry.fixed || (!entry.when.empty() && std::ranges::none_of(tags, is_switched_on))) continue;
      for (const Stretch time : entry.stretches_on(weekday(date))) {
        if (!time.empty())
          spans.push_back(
              {CalendarTime::at(date, time.start), CalendarTime::at(date, time.end), entry.activity.location});
      }
    }
  }
  return spans;
}

std::vector<ActRules::Span> ActRules::promised(NpcId npc) const {
  std::vector<Span> spans;
  for (const Promise& promise : promises_.by(npc)) {
    const auto place = context_.town().location_ids.find(promise.location_id);
    if (place) spans.push_back({promise.at, {promise.at.ms + Promises::kWaitMs}, *place});
  }
  return spans;
}

std::optional<CalendarTime> ActRules::next_fixed(NpcId npc) const {
  std::optional<CalendarTime> next;
  for (const Span& entry : fixed_entries(npc)) {
    if (entry.end > context_.time() && (!next || entry.start < *next)) next = entry.start;
  }
  return next;
}

// With the walk from one to the other.
bool ActRules::clashes(NpcId npc, const Span& wanted, const Span& other) const {
  if (other.end <= context_.time()) return false;
  const Motion::Footing there =
      other.place == kNo<LocationId> ? motion_.body(npc).footing : motion_.spot_at(npc, other.place);
  const WorldTime walk = motion_.travel_ms(npc, motion_.spot_at(npc, wanted.place), there);
  const std::int64_t between = walk == kNever ? 0 : calendar_ms(walk);
  return wanted.start.ms < other.end.ms + between && other.start.ms < wanted.end.ms + between;
}

bool ActRules::is_open(NpcId npc, const Span& visit) const {
  const Npc& who = context_.town().npc(npc);
  for (Date date = visit.start.date(); CalendarTime::at(date, 0) < visit.end; date = date + 1) {
    const Stretch time{date == visit.start.date() ? visit.start.minute() : 0,
                       date == visit.end.date() ? visit.end.minute() : kMinutesPerDay};
    if (visit.place != who.home && !context_.town().location(visit.place).hours.covers(time)) return false;
    if (schedules_.disruptions(npc, date).closes(visit.place, time)) return false;
  }
  return true;
}

Answer<> ActRules::can_visit(NpcId npc, const Span& visit) const {
  if (!is_open(npc, visit)) return cannot(fmt::format("{} is closed then", context_.town().location(visit.place).name));
  for (const Span& entry : fixed_entries(npc)) {
    if (entry.place != visit.place && clashes(npc, visit, entry))
      return cannot(fmt::format("you must be at {} from {}", context_.town().location(entry.place).name,
                                format_minute(entry.start.minute())));
  }
  const auto gets_in_the_way = [&](const Span& other) { return clashes(npc, visit, other); };
  if (std::ranges::any_of(promised(npc), gets_in_the_way))
    return cannot("you have already promised to meet someone then");
  return {};
}

Answer<> ActRules::could(NpcId npc, const std::string& user_id, ActKind kind) const {
  const Npc& who = context_.town().npc(npc);
  const Errand* errand = errands_.find(npc);
  const bool goes_with_them = errand != nullptr && is_an_escort(*errand) && errand->user_id == user_id;
  if (kind == ActKind::stop) return goes_with_them ? Answer<>() : cannot("you are not going with them");
  if (who.is_placed() || (who.stationary && kind != ActKind::meet)) return cannot("you cannot leave your place");
  if (kind == ActKind::meet) {
    const std::vector<Promise> made = promises_.by(npc);
    const bool has_room = made.size() < kMaxPromisesOfAnNpc &&
                          std::cmp_less(std::ranges::count(made, user_id, &Promise::user_id), kMaxPromisesToAResident);
    return has_room ? Answer<>() : cannot("you have made too many promises");
  }
  if (goes_with_them && kind == ActKind::follow && errand->follows()) return cannot("you are already following them");
  const bool has_met_them = errand != nullptr && errand->purpose == Errand::Purpose::promise &&
                            errand->user_id == user_id &&
                            std::ranges::count(promised(npc), errand->arrive_by, &Span::start) == 0;
  if ((errand != nullptr && !goes_with_them && !has_met_them) || game_holds_.is_held(npc))
    return cannot("you are needed elsewhere");
  if (const auto fixed = next_fixed(npc); fixed && *fixed <= context_.time())
    return cannot("you cannot leave what you are doing");
  return {};
}

Answer<> ActRules::can(NpcId npc, const std::string& user_id, const ActCall& call) const {
  const ActKind kind = act_kind_named(call.name);
  if (auto possible = could(npc, user_id, kind); !possible || kind == ActKind::follow || kind == ActKind::stop)
    return possible;
  const Town& town = context_.town();
  const auto place = town.location_ids.find(call.location_id);
  if (!place || !may_visit(town, town.npc(npc), *place)) return cannot("you cannot go there");
  if (motion_.could_arrive_at(npc, motion_.spot_at(npc, *place)) == kNever) return cannot("the way there is blocked");
  const CalendarTime arrives = context_.calendar().progress(motion_.could_arrive_at(npc, motion_.spot_at(npc, *place)));
  if (kind == ActKind::lead) return can_visit(npc, {arrives, {arrives.ms + kMsPerMinute}, *place});

  const Span meeting{time_of(call), {time_of(call).ms + Promises::kWaitMs}, *place};
  if (arrives > meeting.start) return cannot("you cannot get there in time");
  for (const Errand* errand : {errands_.find(npc), errands_.find_later(npc)}) {
    if (errand == nullptr || errand->purpose != Errand::Purpose::game) continue;
    if (clashes(npc, meeting,
                {errand->arrive_by.value_or(errand->sent), errand->ends().value_or(meeting.end), errand->location}))
      return cannot("you are needed elsewhere then");
  }
  return can_visit(npc, meeting);
}

}  // namespace world_npc::executor
