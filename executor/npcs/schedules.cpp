#include "executor/npcs/schedules.h"

#include <algorithm>
#include <cassert>

#include "dream/scene.h"
#include "planner/day_edit.h"
#include "planner/fallback.h"
#include "planner/goals.h"

namespace world_npc::executor {
namespace {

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
  return {.date = date,
          .source = Source::program,
          .goal = title,
          .activities = {{{}, kNo<LocationId>, ActivityKind::work, title}}};
}

}  // namespace

Schedules::Schedules(WorldContext& context, Table& table, const society::Society& society, const Notices& notices,
                     const Gatherings& gatherings, const Blocks& blocks, StoredPlans& stored)
    : context_(context),
      society_(society),
      notices_(notices),
      gatherings_(gatherings),
      blocks_(blocks),
      stored_(stored),
      schedules_(table.schedules),
      counts_(table.counts),
      reused_(table.reused) {}

const Activity& Schedules::activity(NpcId npc) const {
  const Schedule& schedule = schedules_[index(npc)];
  const int minute = context_.minute();
  if (minute < schedule.last_read->time.start) schedule.last_read = schedule.in_force->activities.data();
  while (minute >= schedule.last_read->time.end) ++schedule.last_read;
  return *schedule.last_read;
}

Plan Schedules::fallback(NpcId npc, Date date) const {
  planner::Company company;
  for (const society::Tie& tie : society_.person(npc).ties) {
    if (!context_.town().removed_npcs.empty() && context_.town().npc(tie.to).is_removed) continue;
    if (tie.liking_at_dawn(date) >= kFriendLiking) company.friends.push_back(tie.to);
    if (tie.liking_at_dawn(date) <= kEnemyLiking) company.enemies.push_back(tie.to);
  }
  return planner::fallback_plan(context_.town(), context_.town().npc(npc), date, context_.options.seed, company);
}

Plan Schedules::planned(NpcId npc, Date date) const {
  const Npc& who = context_.town().npc(npc);
  if (who.is_placed()) return placement_plan(context_.town(), who, date);
  const auto stored = stored_.find(who, date);
  if (!stored) return fallback(npc, date);
  return {date, Source::model, stored->is_reused, Label(stored->draft.goal),
          planner::lawful_day(context_.town(), who, date, stored->draft)};
}

planner::Disruptions Schedules::disruptions(NpcId npc, Date date) const {
  planner::Disruptions found = notices_.disruptions(context_.town().npc(npc), date);
  found.cut_off = blocks_.cut_off(npc);
  // First, so that a notice's entries win.
  if (const Season* season = gatherings_.year().at(date).season)
    found.tags.insert(found.tags.begin(), {season->id, {}});
  return found;
}

Plan Schedules::disrupted(NpcId npc, Plan plan) const {
  const Npc& who = context_.town().npc(npc);
  if (who.is_placed()) return plan;
  std::vector<planner::Attendance> gatherings = gatherings_.known_to(npc, plan.date);
  planner::disrupt(plan.activities, context_.town(), who, plan.date, disruptions(npc, plan.date), gatherings);
  const auto attended = std::ranges::find(gatherings, Absence::none, &planner::Attendance::absence);
  // What began last night heads no day.
  if (attended != gatherings.end() && attended->activity.time.start > 0 && plan.source == Source::fallback)
    plan.goal = planner::goal_to_attend(context_.town(), who, attended->activity);
  return plan;
}

std::vector<planner::Attendance> Schedules::attendance(NpcId npc, Date date) const {
  const Npc& who = context_.town().npc(npc);
  std::vector<planner::Attendance> gatherings = gatherings_.known_to(npc, date);
  if (who.is_placed()) {
    for (planner::Attendance& gathering : gatherings) gathering.absence = Absence::cannot_reach;
  } else if (!gatherings.empty()) {
    Day day = planned(npc, date).activities;
    planner::disrupt(day, context_.town(), who, date, disruptions(npc, date), gatherings);
  }
  return gatherings;
}

void Schedules::install(NpcId npc, Schedule schedule) {
  if (plan(npc)) --counts_[index(plan(npc)->source)];
  if (plan(npc) && plan(npc)->is_reused) --reused_;
  if (schedule.in_force) ++counts_[index(schedule.in_force->source)];
  if (schedule.in_force && schedule.in_force->is_reused) ++reused_;
  assert(!schedule.in_force || schedule.in_force->activities.back().time.end == kMinutesPerDay);
  schedule.last_read = schedule.in_force ? schedule.in_force->activities.data() : nullptr;
  schedules_[index(npc)] = std::move(schedule);
}

void Schedules::clear(NpcId npc) { install(npc, {}); }

void Schedules::start_day(NpcId npc) {
  const Date today = context_.today();
  stored_.drop_the_day_before_yesterday(context_.town().npc(npc));
  auto base = std::make_shared<Plan>(planned(npc, today));
  if (notices_.empty() && blocks_.empty() && !gatherings_.concerns(npc)) return install(npc, {today, std::move(base)});
  install(npc, {today, std::make_shared<Plan>(disrupted(npc, *base)), base});
}

bool Schedules::apply_news(NpcId npc) {
  const Schedule schedule = schedules_[index(npc)];
  const auto& base = schedule.planned ? schedule.planned : schedule.in_force;
  Plan wanted = disrupted(npc, *base);
  if (same_from(schedule.in_force->activities, wanted.activities, context_.minute())) return false;
  wanted.activities = splice(schedule.in_force->activities, wanted.activities, context_.minute());
  planner::join_repeats(wanted.activities);
  install(npc, {schedule.date, std::make_shared<Plan>(std::move(wanted)), base});
  return true;
}

void Schedules::take_over(NpcId npc, const PlanDraft& draft, int minute, bool revision) {
  if (!revision) {
    const bool is_ordinary =
        notices_.texts(context_.town().npc(npc)).empty() && gatherings_.known_to(npc, context_.today()).empty();
    stored_.keep_for_later(context_.town().npc(npc), draft, is_ordinary);
  }
  put_in(npc, draft, minute, revision, revision && plan(npc)->is_reused);
}

bool Schedules::reuse(NpcId npc, int minute) {
  const Npc& who = context_.town().npc(npc);
  const auto past = stored_.past_for_today(who);
  if (!past) return false;
  put_in(npc, planner::adapt_to_today(context_.town(), who, past->draft, past->date, fallback(npc, context_.today())),
         minute, false, true);
  return true;
}

void Schedules::put_in(NpcId npc, const PlanDraft& draft, int minute, bool revision, bool is_reused) {
  const Npc& who = context_.town().npc(npc);
  const Schedule schedule = schedules_[index(npc)];
  const Plan& old_base = schedule.planned ? *schedule.planned : *schedule.in_force;
  Plan base{schedule.date, Source::model, is_reused, draft.goal.empty() ? old_base.goal : Label(draft.goal),
            splice(old_base.activities, planner::lawful_day(context_.town(), who, schedule.date, draft), minute)};
  Plan in_force = disrupted(npc, base);
  in_force.activities = splice(schedule.in_force->activities, in_force.activities, minute);
  // Joining could lengthen the current activity, which a revision must leave as it is.
  if (!revision) planner::join_repeats(in_force.activities);
  stored_.save(who, base);
  auto kept_base = base == in_force ? nullptr : std::make_shared<Plan>(std::move(base));
  install(npc, {schedule.date, std::make_shared<Plan>(std::move(in_force)), std::move(kept_base)});
}

void Schedules::write_checkpoint(JsonWriter& out, NpcId npc) const {
  const Schedule& schedule = schedules_[index(npc)];
  if (!is_current(npc) || !schedule.planned || context_.town().npc(npc).is_placed()) {
    out.null();
    return;
  }
  out.raw(draft_json(planner::to_draft(context_.town(), *schedule.in_force)));
}

void Schedules::resume(NpcId npc, const Json& checkpoint) {
  start_day(npc);
  const Schedule today = schedules_[index(npc)];
  const PlanDraft lived = draft_in(checkpoint);
  if (lived.entries.empty() || context_.town().npc(npc).is_placed()) return;
  Plan in_force = *today.in_force;
  in_force.goal = Label(lived.goal);
  for (const PlanDraft::Entry& entry : lived.entries) {
    const auto place = context_.town().location_ids.find(entry.location_id);
    if (!place || !can_reach(context_.town(), context_.town().npc(npc), *place)) return;
    planner::paint(in_force.activities, {entry.time, *place, entry.kind, Label(entry.title)});
  }
  // The files may have changed meanwhile.
  if (!same_from(in_force.activities, today.in_force->activities, context_.minute())) return;
  install(npc,
          {today.date, std::make_shared<Plan>(std::move(in_force)), today.planned ? today.planned : today.in_force});
}

std::optional<Schedules::Schedule> Schedules::translate(NpcId npc, const TownDiff& diff) {
  Schedule schedule = std::move(schedules_[index(npc)]);
  for (auto* held : {&schedule.in_force, &schedule.planned}) {
    if (!*held) continue;
    if (!diff.leaves_alone(npc)) {
      auto kept = diff.plan(**held, diff.before().npc(npc), diff.after().npc(*diff.npc(npc)));
      if (!kept) return std::nullopt;
      *held = std::make_shared<Plan>(std::move(*kept));
    } else if (diff.renumbers_locations()) {
      // One that nothing else holds is changed where it is. The copy of the pointer orders this after its last reader.
      const auto plan = held->use_count() == 1 ? std::const_pointer_cast<Plan>(*held) : std::make_shared<Plan>(**held);
      for (Activity& activity : plan->activities) activity.location = *diff.location(activity.location);
      *held = plan;
    }
  }
  return schedule;
}

}  // namespace world_npc::executor
