#include "executor/schedules.h"

#include <algorithm>

#include "base/json_writer.h"
#include "dream/scene.h"
#include "planner/day_edit.h"
#include "planner/fallback.h"

namespace world_npc::executor {
namespace {

constexpr std::string_view kKind = "plan";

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
      town.strings[npc.script->placement->route ? language::Text::title_patrol : language::Text::title_post];
  return {date, Source::program, title, {{{}, kNo<LocationId>, ActivityKind::work, title}}};
}

}  // namespace

Schedules::Schedules(Stage& stage, const Notices& notices)
    : stage_(stage), notices_(notices), days_(stage.town.npcs.size()) {
  const std::string today = key_of(stage.today(), "");
  const std::string yesterday = key_of(stage.today() - 1, "");
  for (const std::string& key : stage.journal.keys(kKind)) {
    if (!key.starts_with(today) && !key.starts_with(yesterday)) stage.journal.erase(kKind, key);
  }
}

const Activity& Schedules::activity(NpcId npc) const {
  const Days& days = days_[index(npc)];
  const int minute = stage_.minute();
  if (minute < days.last_read->time.start) days.last_read = days.in_force->activities.data();
  while (minute >= days.last_read->time.end) ++days.last_read;
  return *days.last_read;
}

Plan Schedules::planned(NpcId npc, Date date) const {
  const Npc& who = stage_.town.npc(npc);
  if (who.is_placed()) return placement_plan(stage_.town, who, date);
  if (who.planning == Planning::model && !stage_.journal.all(kKind).empty()) {
    if (const Json stored = stage_.journal.read(kKind, key_of(date, who.id)); stored.exists()) {
      const PlanDraft draft = decode(stored);
      return {date, Source::model, Label(draft.goal), planner::lawful_day(stage_.town, who, date, draft)};
    }
  }
  return planner::fallback_plan(stage_.town, who, date, stage_.options.seed);
}

Plan Schedules::disrupted(NpcId npc, Plan plan) const {
  const Npc& who = stage_.town.npc(npc);
  if (who.is_placed()) return plan;
  planner::disrupt(plan.activities, stage_.town, who, plan.date, notices_.disruptions(who, plan.date));
  return plan;
}

void Schedules::adopt(NpcId npc, Days days) {
  if (plan(npc)) --counts_[index(plan(npc)->source)];
  if (days.in_force) ++counts_[index(days.in_force->source)];
  days.last_read = days.in_force ? days.in_force->activities.data() : nullptr;
  days_[index(npc)] = std::move(days);
}

void Schedules::clear(NpcId npc) { adopt(npc, {}); }

void Schedules::start_day(NpcId npc) {
  const Date today = stage_.today();
  if (!stage_.journal.all(kKind).empty()) stage_.journal.erase(kKind, key_of(today - 2, stage_.town.npc(npc).id));
  auto base = std::make_shared<const Plan>(planned(npc, today));
  if (notices_.empty()) return adopt(npc, {today, std::move(base)});
  adopt(npc, {today, std::make_shared<const Plan>(disrupted(npc, *base)), base});
}

bool Schedules::apply_notices(NpcId npc) {
  const Days days = days_[index(npc)];
  const auto& base = days.planned ? days.planned : days.in_force;
  Plan wanted = disrupted(npc, *base);
  if (same_from(days.in_force->activities, wanted.activities, stage_.minute())) return false;
  wanted.activities = splice(days.in_force->activities, wanted.activities, stage_.minute());
  planner::join_repeats(wanted.activities);
  adopt(npc, {days.date, std::make_shared<const Plan>(std::move(wanted)), base});
  return true;
}

void Schedules::take_over(NpcId npc, const PlanDraft& draft, int minute, bool revision) {
  const Npc& who = stage_.town.npc(npc);
  const Days days = days_[index(npc)];
  const Plan& old_base = days.planned ? *days.planned : *days.in_force;
  Plan base{days.date, Source::model, draft.goal.empty() ? old_base.goal : Label(draft.goal),
            splice(old_base.activities, planner::lawful_day(stage_.town, who, days.date, draft), minute)};
  Plan in_force = disrupted(npc, base);
  in_force.activities = splice(days.in_force->activities, in_force.activities, minute);
  // Joining could lengthen the current activity, which a revision must leave as it is.
  if (!revision) planner::join_repeats(in_force.activities);
  stage_.journal.save({std::string(kKind), key_of(days.date, who.id), encode(planner::to_draft(stage_.town, base))});
  auto kept_base = base == in_force ? nullptr : std::make_shared<const Plan>(std::move(base));
  adopt(npc, {days.date, std::make_shared<const Plan>(std::move(in_force)), std::move(kept_base)});
}

std::optional<Schedules::Days> Schedules::carry(NpcId npc, const Edit& edit, const Npc& becomes) const {
  Days days = days_[index(npc)];
  for (auto* held : {&days.in_force, &days.planned}) {
    if (!*held) continue;
    auto kept = edit.plan(**held, becomes);
    if (!kept) return std::nullopt;
    *held = std::make_shared<const Plan>(std::move(*kept));
  }
  return days;
}

}  // namespace world_npc::executor
