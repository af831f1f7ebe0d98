#include "executor/npcs/stored_plans.h"

#include <algorithm>

#include "base/json_writer.h"
#include "planner/rules.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

std::string key_of(Date date, std::string_view npc_id) { return format_date(date) + "/" + std::string(npc_id); }

// Leaves the object open.
JsonWriter begin_record(const PlanDraft& draft) {
  JsonWriter out;
  out.begin_object().field("goal", draft.goal).key("activities").begin_array();
  for (const PlanDraft::Entry& entry : draft.entries) {
    out.begin_object().field("start", entry.time.start).field("end", entry.time.end);
    out.field("locationId", entry.location_id)
        .field("kind", name_of(entry.kind))
        .field("title", entry.title)
        .end_object();
  }
  out.end_array();
  return out;
}

bool is_weekend(Date date) { return weekday(date) >= 5; }
Date date_of(const Json& past) { return date_in(past["day"]); }

}  // namespace

std::string draft_json(const PlanDraft& draft) { return begin_record(draft).end_object().take(); }

PlanDraft draft_in(const Json& json) {
  PlanDraft draft{json["goal"].string()};
  for (const Json& entry : json["activities"]) {
    draft.entries.push_back({{int_in(entry["start"], 0, kMinutesPerDay), int_in(entry["end"], 0, kMinutesPerDay)},
                             entry["locationId"].string(),
                             activity_kind_named(entry["kind"].text()).value_or(ActivityKind::rest),
                             entry["title"].string()});
  }
  return draft;
}

StoredPlans::StoredPlans(WorldContext& context) : context_(context) {
  const RecordCache::Records& plans = context.records.all(kind::kPlan);
  const std::string first = key_of(context.today() - 1, "");
  const std::string after = key_of(context.today() + 1, "");
  while (!plans.empty() && plans.begin()->first < first) context.records.erase(kind::kPlan, plans.begin()->first);
  for (auto later = plans.lower_bound(after); later != plans.end();)
    context.records.erase(kind::kPlan, (later++)->first);
}

std::optional<StoredPlans::Stored> StoredPlans::find(const Npc& npc, Date date) const {
  if (npc.planning != Planning::model || context_.records.all(kind::kPlan).empty()) return std::nullopt;
  const Json json = context_.records.read(kind::kPlan, key_of(date, npc.id));
  return json.exists() ? std::optional(Stored{draft_in(json), json["reused"].boolean()}) : std::nullopt;
}

void StoredPlans::save(const Npc& npc, const Plan& plan) {
  JsonWriter out = begin_record(planner::to_draft(context_.town(), plan));
  if (plan.is_reused) out.field("reused", true);
  context_.records.save({std::string(kind::kPlan), key_of(plan.date, npc.id), out.end_object().take()});
}

void StoredPlans::drop_the_day_before_yesterday(const Npc& npc) {
  if (!context_.records.all(kind::kPlan).empty())
    context_.records.erase(kind::kPlan, key_of(context_.today() - 2, npc.id));
}

void StoredPlans::keep_for_later(const Npc& npc, const PlanDraft& draft, bool is_ordinary) {
  std::vector<Json> kept;
  for (const Json& past : context_.records.read(kind::kPastPlans, npc.id)["days"]) {
    if (past["ordinary"].boolean()) kept.push_back(past);
  }
  if (is_ordinary && kept.size() >= kMostPast) kept.erase(kept.begin());
  JsonWriter out;
  out.begin_object().field("at", context_.now()).key("days").begin_array();
  for (const Json& past : kept) out.raw(past.dump());
  if (is_ordinary || kept.empty())
    out.raw(begin_record(draft)
                .field("day", static_cast<int>(context_.today()))
                .field("ordinary", is_ordinary)
                .end_object()
                .take());
  context_.records.save({std::string(kind::kPastPlans), npc.id, out.end_array().end_object().take()});
}

std::optional<StoredPlans::Past> StoredPlans::past_for_today(const Npc& npc) const {
  std::vector<Json> days;
  for (const Json& past : context_.records.read(kind::kPastPlans, npc.id)["days"]) days.push_back(past);
  const auto is_unlike = [&](const Json& past) { return is_weekend(date_of(past)) != is_weekend(context_.today()); };
  if (!std::ranges::all_of(days, is_unlike)) std::erase_if(days, is_unlike);
  if (days.empty()) return std::nullopt;
  const Json& past = days[index(context_.today()) % days.size()];
  return Past{draft_in(past), date_of(past)};
}

std::optional<WorldTime> StoredPlans::last_kept_at(const Npc& npc) const {
  const Json json = context_.records.read(kind::kPastPlans, npc.id);
  return json.exists() ? std::optional(time_in(json["at"])) : std::nullopt;
}

}  // namespace world_npc::executor
