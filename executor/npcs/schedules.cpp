#include "executor/npcs/schedules.h"

#include <algorithm>
#include <cassert>

#include "base/json_writer.h"
#include "dream/scene.h"
#include "planner/day_edit.h"
#include "planner/fallback.h"

namespace world_npc::executor {
namespace {

std::string key_of(Date date, std::string_view npc_id) { return format_date(date) + "/" + std::string(npc_id); }

std::string encode(const PlanDraft& draft) {
  JsonWriter out;
  out.begin_object().field("goal", draft.goal).key("activities").begin_array();
  for (const PlanDraft::Entry& entry : draft.entries) {
    out.begin_object().field("start", entry.time.start).field("end", entry.time.end);
    out.field("locationId", entry.location_id)
        .field("kind", name_of(entry.kind))
        .field("title", entry.title)
        .end_object();
  }
  return out.end_array().end_object().take();
}

PlanDraft decode(const Json& json) {
  PlanDraft draft{json["goal"].string()};
  for (const Json& entry : json["activities"]) {
    draft.entries.push_back({{static_cast<int>(entry["start"].integer()), static_cast<int>(entry["end"].integer())},
                             entry["locationId"].string(),
                             activity_kind_named(entry["kind"].text()).value_or(ActivityKind::rest),
                             entry["title"].string()});
  }
  return draft;
}

// `past` up to `minute`, and `future` from there.
Day splice(Day past, const Day& future, int minute) {
  planner::paint_from(past, future, {minute, kMinutesPerDay});
  return past;
}

bool same_from(const Day& a, const Day& b, int minute) {
  Day joined_a = a;
  Day joined_b = splice(a, b, minute);
  planner::join_repeats(joined_a);
  planner::join_repeats(joined_b);
  return joined_a == joined_b;
}

// A placement has no day of its own, but clients and prompts are given one.
Plan placement_plan(const Town& town, const Npc& npc, Date date) {
  const Label& title =
      town.strings[npc.authored->placement->route ? language::Text::title_patrol : language::Text::title_post];
  return {date, Source::program, title, {{{}, kNo<LocationId>, ActivityKind::work, title}}};
}

}  // namespace

Schedules::Schedules(WorldContext& context, const Notices& notices)
    : context_(context), notices_(notices), schedules_(context.town.npcs.size()) {
  const std::string today = key_of(context.today(), "");
  const std::string yesterday = key_of(context.today() - 1, "");
  for (const std::string& key : context.records.keys(kind::kPlan)) {
    if (!key.starts_with(today) && !key.starts_with(yesterday)) context.records.erase(kind::kPlan, key);
  }
}

const Activity& Schedules::activity(NpcId npc) const {
  const Schedule& schedule = schedules_[index(npc)];
  const int minute = context_.minute();
  assert(schedule.in_force && schedule.in_force->activities.back().time.end == kMinutesPerDay);
  if (minute < schedule.last_read->time.start) schedule.last_read = schedule.in_force->activities.data();
  while (minute >= schedule.last_read->time.end) ++schedule.last_read;
  return *schedule.last_read;
}

Plan Schedules::planned(NpcId npc, Date date) const {
  const Npc& who = context_.town.npc(npc);
  if (who.is_placed()) return placement_plan(context_.town, who, date);
  if (who.planning == Planning::model && !context_.records.all(kind::kPlan).empty()) {
    if (const Json stored = context_.records.read(kind::kPlan, key_of(date, who.id)); stored.exists()) {
      const PlanDraft draft = decode(stored);
      return {date, Source::model, Label(draft.goal), planner::lawful_day(context_.town, who, date, draft)};
    }
  }
  return planner::fallback_plan(context_.town, who, date, context_.options.seed);
}

Plan Schedules::disrupted(NpcId npc, Plan plan) const {
  const Npc& who = context_.town.npc(npc);
  if (who.is_placed()) return plan;
  planner::disrupt(plan.activities, context_.town, who, plan.date, notices_.disruptions(who, plan.date));
  return plan;
}

void Schedules::install(NpcId npc, Schedule schedule) {
  if (plan(npc)) --counts_[index(plan(npc)->source)];
  if (schedule.in_force) ++counts_[index(schedule.in_force->source)];
  schedule.last_read = schedule.in_force ? schedule.in_force->activities.data() : nullptr;
  schedules_[index(npc)] = std::move(schedule);
}

void Schedules::clear(NpcId npc) { install(npc, {}); }

void Schedules::start_day(NpcId npc) {
  const Date today = context_.today();
  if (!context_.records.all(kind::kPlan).empty())
    context_.records.erase(kind::kPlan, key_of(today - 2, context_.town.npc(npc).id));
  auto base = std::make_shared<const Plan>(planned(npc, today));
  if (notices_.empty()) return install(npc, {today, std::move(base)});
  install(npc, {today, std::make_shared<const Plan>(disrupted(npc, *base)), base});
}

bool Schedules::apply_notices(NpcId npc) {
  const Schedule schedule = schedules_[index(npc)];
  const auto& base = schedule.planned ? schedule.planned : schedule.in_force;
  Plan wanted = disrupted(npc, *base);
  if (same_from(schedule.in_force->activities, wanted.activities, context_.minute())) return false;
  wanted.activities = splice(schedule.in_force->activities, wanted.activities, context_.minute());
  planner::join_repeats(wanted.activities);
  install(npc, {schedule.date, std::make_shared<const Plan>(std::move(wanted)), base});
  return true;
}

void Schedules::take_over(NpcId npc, const PlanDraft& draft, int minute, bool revision) {
  const Npc& who = context_.town.npc(npc);
  const Schedule schedule = schedules_[index(npc)];
  const Plan& old_base = schedule.planned ? *schedule.planned : *schedule.in_force;
  Plan base{schedule.date, Source::model, draft.goal.empty() ? old_base.goal : Label(draft.goal),
            splice(old_base.activities, planner::lawful_day(context_.town, who, schedule.date, draft), minute)};
  Plan in_force = disrupted(npc, base);
  in_force.activities = splice(schedule.in_force->activities, in_force.activities, minute);
  // Joining could lengthen the current activity, which a revision must leave as it is.
  if (!revision) planner::join_repeats(in_force.activities);
  context_.records.save(
      {std::string(kind::kPlan), key_of(schedule.date, who.id), encode(planner::to_draft(context_.town, base))});
  auto kept_base = base == in_force ? nullptr : std::make_shared<const Plan>(std::move(base));
  install(npc, {schedule.date, std::make_shared<const Plan>(std::move(in_force)), std::move(kept_base)});
}

std::optional<Schedules::Schedule> Schedules::translate(NpcId npc, const TownDiff& diff, const Npc& becomes) const {
  Schedule schedule = schedules_[index(npc)];
  for (auto* held : {&schedule.in_force, &schedule.planned}) {
    if (!*held) continue;
    auto kept = diff.plan(**held, becomes);
    if (!kept) return std::nullopt;
    *held = std::make_shared<const Plan>(std::move(*kept));
  }
  return schedule;
}

}  // namespace world_npc::executor
