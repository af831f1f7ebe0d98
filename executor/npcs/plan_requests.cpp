#include "executor/npcs/plan_requests.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace world_npc::executor {
namespace {

// A plan that fails while others succeed is given up, so that it cannot keep the client paused.
constexpr int kMaxFailures = 5;

}  // namespace

PlanRequests::PlanRequests(WorldContext& context, Table& table, const Schedules& schedules, const Motion& motion,
                           const Residents& residents, const Notices& notices, const Recollections& recollections,
                           const StoredPlans& stored, const Outlooks& outlooks)
    : context_(context),
      schedules_(schedules),
      motion_(motion),
      residents_(residents),
      notices_(notices),
      recollections_(recollections),
      stored_(stored),
      outlooks_(outlooks),
      requests_(table.requests),
      counts_(table.counts),
      first_plans_wanted_(table.first_plans_wanted),
      lanes_(table.lanes),
      deferred_(table.deferred),
      order_{mix(context.options.seed, static_cast<std::uint64_t>(context.today()))} {}

void PlanRequests::make_room() {
  if (!context_.options.has_model) return;
  counts_[index(Step::idle)] += context_.town().npcs.size() - requests_.size();
  requests_.resize(context_.town().npcs.size());
}

bool PlanRequests::uses_model(NpcId npc) const {
  return context_.options.has_model && context_.town().npc(npc).planning == Planning::model;
}

PlanRequests::Lane PlanRequests::lane_for(NpcId npc) const {
  const bool near = residents_.count_on(motion_.body(npc).map) > 0;
  if (requests_[index(npc)].revision) return near ? Lane::near_changed : Lane::revisions;
  const auto planned_at = stored_.last_kept_at(context_.town().npc(npc));
  if (!planned_at) return near ? Lane::near_without : Lane::without;
  if (outlooks_.has_news(npc, *planned_at) || !recollections_.topics(npc).empty())
    return near ? Lane::near_changed : Lane::changed;
  return near ? Lane::near : Lane::unchanged;
}

void PlanRequests::move(NpcId npc, Step step) {
  Request& request = requests_[index(npc)];
  assert(counts_[index(request.step)] > 0);
  first_plans_wanted_ -= request.wants_first_plan() ? 1 : 0;
  --counts_[index(request.step)];
  ++counts_[index(request.step = step)];
  first_plans_wanted_ += request.wants_first_plan() ? 1 : 0;
  if (step == Step::deferred) deferred_.push_back(npc);
  if (step == Step::queued) lanes_[index(lane_for(npc))].push_back(npc);
  // A queue that is never drained would otherwise gain a day's stale entries each day.
  if (deferred() == 0) deferred_.clear();
  if (queued() == 0) lanes_ = {};
}

void PlanRequests::cancel(NpcId npc) {
  if (!uses_model(npc)) return;
  move(npc, Step::idle);
  requests_[index(npc)] = {.cooldown_ends = requests_[index(npc)].cooldown_ends};
  context_.timers.set(Alarm::revision, npc, kNever);
}

void PlanRequests::start_day(NpcId npc) {
  if (!uses_model(npc)) return;
  Request& request = requests_[index(npc)];
  const bool needs_plan = schedules_.plan(npc)->source != Source::model || schedules_.plan(npc)->is_reused;
  const bool keeps_its_place = needs_plan && request.step == Step::queued;
  if (!keeps_its_place) cancel(npc);
  if (keeps_its_place && request.revision) ++first_plans_wanted_;
  request = {.date = context_.today(), .step = request.step, .cooldown_ends = request.cooldown_ends};
  if (needs_plan && !keeps_its_place) move(npc, Step::queued);
}

void PlanRequests::keep_up_to_date(NpcId npc) {
  if (uses_model(npc) && requests_[index(npc)].date != context_.today()) start_day(npc);
}

void PlanRequests::want_revision(NpcId npc) {
  if (!uses_model(npc)) return;
  Request& request = requests_[index(npc)];
  request.has_news = true;
  if (request.step != Step::idle) return;
  if (context_.now() < request.cooldown_ends) return context_.timers.set(Alarm::revision, npc, request.cooldown_ends);
  request.revision = true;
  move(npc, Step::queued);
}

void PlanRequests::hurry(MapId map) {
  std::size_t entries = 0;
  for (const auto& lane : lanes_) entries += lane.size();
  if (queued() == 0 || entries > 2 * requests_.size()) return;
  for (const NpcId npc : motion_.on_map(map)) {
    if (requests_[index(npc)].step == Step::queued) lanes_[index(lane_for(npc))].push_back(npc);
  }
}

// Within a lane the order is random, so that a budget too small for all does not always go to the same few.
std::optional<NpcId> PlanRequests::next_in_line() {
  for (auto& lane : lanes_) {
    while (!lane.empty()) {
      std::swap(lane[order_.below(lane.size())], lane.back());
      const NpcId npc = lane.back();
      lane.pop_back();
      if (requests_[index(npc)].step == Step::queued) return npc;
    }
  }
  return std::nullopt;
}

int PlanRequests::first_open_minute(NpcId npc, bool revision) const {
  return revision ? schedules_.activity(npc).time.end : context_.minute() + 1;
}

bool PlanRequests::is_worth_asking(NpcId npc, const Request& request) const {
  return request.date == context_.today() &&
         std::ranges::any_of(schedules_.plan(npc)->activities, [&](const Activity& a) {
           return a.time.end > request.from_minute && !(request.revision && a.kind == ActivityKind::sleep);
         });
}

std::optional<PlanJob> PlanRequests::take() {
  while (const auto npc = next_in_line()) {
    Request& request = requests_[index(*npc)];
    request.has_news = false;
    request.from_minute = first_open_minute(*npc, request.revision);
    if (!is_worth_asking(*npc, request)) {
      if (request.failure.empty()) request.failure = Label("day_over");
      move(*npc, Step::idle);
      continue;
    }
    if (request.revision) request.cooldown_ends = context_.now() + context_.options.replan_cooldown_ms;
    request.ticket = context_.next_seq();
    move(*npc, Step::asked);
    return PlanJob{request.ticket, brief(*npc, request)};
  }
  return std::nullopt;
}

PlanBrief PlanRequests::brief(NpcId npc, const Request& request) const {
  const Npc& who = context_.town().npc(npc);
  PlanBrief brief{.town = context_.shared_town,
                  .npc = npc,
                  .revision = request.revision,
                  .from_minute = request.from_minute,
                  .today = *schedules_.plan(npc),
                  .yesterday = schedules_.planned(npc, context_.today() - 1),
                  .notices = notices_.texts(who),
                  .meetings = recollections_.meetings(npc),
                  .asked = recollections_.topics(npc),
                  .outlook = outlooks_.for_everyone(npc)};
  const planner::Disruptions disruptions = schedules_.disruptions(npc, context_.today());
  brief.closed.assign(disruptions.cut_off.begin(), disruptions.cut_off.end());
  for (const auto& closure : disruptions.closures) {
    if (closure.time.end == kMinutesPerDay) brief.closed.push_back(closure.place);
  }
  return brief;
}

void PlanRequests::settle(NpcId npc) {
  move(npc, Step::idle);
  if (requests_[index(npc)].has_news) want_revision(npc);
}

std::optional<PlanRequests::Takeover> PlanRequests::answered(NpcId npc, std::uint64_t ticket) {
  if (!uses_model(npc)) return std::nullopt;
  Request& request = requests_[index(npc)];
  if (request.step != Step::asked || request.ticket != ticket) return std::nullopt;
  const Takeover takeover{std::max(request.from_minute, first_open_minute(npc, request.revision)), request.revision};
  const bool in_time = request.date == context_.today() && takeover.minute < kMinutesPerDay;
  request.failure = Label("day_over");
  request.failures = 0;
  settle(npc);
  return in_time ? std::optional(takeover) : std::nullopt;
}

std::optional<PlanRequests::Takeover> PlanRequests::failed(NpcId npc, const PlanFailed& failure) {
  if (!uses_model(npc)) return std::nullopt;
  Request& request = requests_[index(npc)];
  if (request.step != Step::asked || request.ticket != failure.ticket) return std::nullopt;
  const Takeover takeover{first_open_minute(npc, false)};
  const bool may_reuse = failure.reason == "budget" && !request.revision && request.date == context_.today() &&
                         takeover.minute < kMinutesPerDay && schedules_.plan(npc)->source == Source::fallback;
  request.failure = Label(failure.reason);
  failure.may_retry&& request.failures < kMaxFailures ? move(npc, Step::deferred) : settle(npc);
  return may_reuse ? std::optional(takeover) : std::nullopt;
}

void PlanRequests::retry(std::size_t count) {
  // Only a retry of all follows a success, and so only that can show a plan to be at fault rather than the server.
  const bool server_is_back = count > 1;
  while (count > 0 && !deferred_.empty()) {
    const NpcId npc = deferred_.front();
    deferred_.pop_front();
    Request& request = requests_[index(npc)];
    if (request.step != Step::deferred) continue;
    request.failures += server_is_back ? 1 : 0;
    move(npc, Step::queued);
    --count;
  }
}

std::string_view PlanRequests::fallback_reason(NpcId npc) const {
  const auto& plan = schedules_.plan(npc);
  if (!plan || plan->source != Source::fallback) return "";
  if (context_.town().npc(npc).planning == Planning::routine) return "routine";
  if (!context_.options.has_model) return "no_model";
  const Label& failure = requests_[index(npc)].failure;
  return failure.empty() ? "pending" : failure.view();
}

void PlanRequests::carry_over(const PlanRequests& before, const TownDiff& diff) {
  for (std::size_t was = 0; was < before.requests_.size(); ++was) {
    if (const auto npc = diff.npc(id_at<NpcId>(was))) carry_over(*npc, before, id_at<NpcId>(was));
  }
}

void PlanRequests::carry_over(NpcId npc, const PlanRequests& before, NpcId was) {
  if (!uses_model(npc) || !before.uses_model(was)) return;
  Request old = before.requests_[index(was)];
  if (context_.now() < before.context_.now()) old.cooldown_ends = 0;
  Request& request = requests_[index(npc)];
  request.cooldown_ends = old.cooldown_ends;
  if (old.date != request.date || old.date != context_.today()) return;
  move(npc, Step::idle);
  const Step step = std::exchange(old.step, Step::idle);
  request = std::move(old);
  step == Step::idle ? settle(npc) : move(npc, step);
}

}  // namespace world_npc::executor
