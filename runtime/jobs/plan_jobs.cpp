#include "runtime/jobs/plan_jobs.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/log.h"
#include "planner/prompt.h"
#include "planner/reply.h"

namespace world_npc::runtime {
namespace {

constexpr int kJobsForEachTurn = 32;
constexpr std::int64_t kProbeEveryMs = 2000;

model::Purpose purpose_of(const PlanBrief& brief) {
  return brief.revision ? model::Purpose::replan : model::Purpose::plan;
}

}  // namespace

model::Request plan_request(const std::shared_ptr<const PlanBrief>& brief) {
  return {
      .purpose = purpose_of(*brief),
      .build_messages = [brief](int limit) { return planner::plan_messages(*brief, limit); },
      .schema = planner::plan_schema(*brief),
      .plain_schema = planner::plain_plan_schema(),
      .max_output_tokens = planner::plan_output_tokens(*brief),
      .temperature = 0.7,
      .check =
          [brief](const model::Completion& reply) { return model::fault_of(planner::read_plan(*brief, reply.json)); }};
}

void PlanJobs::pump() {
  has_more_ = false;
  if (!core_.model.is_available()) return;
  share_.turn_to_today(usual_tokens_);
  probe_if_due();
  // A simulation asks one at a time, so that its answers come in the same order on every run.
  const std::int64_t room = core_.setup.is_offline
                                ? 1
                                : std::max<std::int64_t>(core_.setup.model_concurrency / core_.setup.awake_worlds(), 1);
  for (int taken = 0; in_flight_ < room && core_.world->census().plans_queued > 0; ++taken) {
    const bool covers_first_plan = share_.covers_first_plan();
    if (!covers_first_plan && in_flight_ > 0) return;  // Those may cost less than was set aside.
    has_more_ = taken == kJobsForEachTurn;
    auto job = has_more_ ? std::nullopt : core_.world.apply(executor::TakePlanJob{});
    if (!job) return;
    const PlanBrief& brief = job->brief;
    if (brief.revision ? share_.covers_extra(usual_tokens_) : covers_first_plan) {
      ask(std::move(*job));
    } else {
      share_.note_refusal();
      core_.model.count_fallback(purpose_of(brief), "budget");
      // A new UTC day may bring this day more of its share.
      core_.world.apply(executor::PlanFailed{brief.town->npc(brief.npc).id, job->ticket, "budget", !brief.revision});
    }
  }
}

// One plan that was deferred tries the server. The rest follow once it has answered.
void PlanJobs::probe_if_due() {
  if (in_flight_ > 0 || core_.world->census().plans_deferred == 0 || core_.time.steady_ms() < next_probe_ms_) return;
  next_probe_ms_ = core_.time.steady_ms() + kProbeEveryMs;
  if (left_when_over_budget_ && core_.model->background_left() <= left_when_over_budget_) return;
  if (share_.covers_first_plan() && core_.model->accepts_work() && core_.outbox.may_write())
    core_.world.apply(executor::RetryPlans{1});
}

void PlanJobs::ask(executor::PlanJob job) {
  const auto shared = std::make_shared<const executor::PlanJob>(std::move(job));
  ++in_flight_;
  core_.model.ask(plan_request({shared, &shared->brief}),
                  [this, shared, set_aside = share_.set_aside(usual_tokens_)](const model::Outcome& outcome) {
                    const std::int64_t tokens = outcome.cost.input_tokens + outcome.cost.output_tokens;
                    --in_flight_;
                    share_.settle(set_aside, tokens);
                    if (!outcome.reply) return give_up(*shared, outcome.reply.error());
                    usual_tokens_ = next_estimate(usual_tokens_, tokens);
                    left_when_over_budget_.reset();
                    if (!std::exchange(last_cause_, "").empty()) log::info("the model is planning again");
                    const PlanBrief& brief = shared->brief;
                    core_.world.apply(executor::PlanAnswered{brief.town->npc(brief.npc).id, shared->ticket,
                                                             *planner::read_plan(brief, outcome.reply->json)});
                    core_.world.apply(executor::RetryPlans{SIZE_MAX});
                  });
}

void PlanJobs::give_up(const executor::PlanJob& job, const model::Failure& failure) {
  using Kind = model::FailureKind;
  if (!core_.model.is_available()) return;
  const std::string& npc_id = job.brief.town->npc(job.brief.npc).id;
  // "Paused" would hide from the plan's reader what is really wrong.
  const std::string cause =
      failure.kind == Kind::paused && !last_cause_.empty() ? last_cause_ : std::string(name(failure.kind));
  // A spent budget has a line of its own.
  const auto write =
      failure.kind == Kind::budget || std::exchange(last_cause_, cause) == cause ? log::debug : log::warn;
  write(fmt::format("{} keeps the plan that it has ({}): {}", npc_id, cause, failure.message));

  if (failure.kind == Kind::budget) left_when_over_budget_ = core_.model->background_left();
  next_probe_ms_ = core_.time.steady_ms() + kProbeEveryMs;
  const bool may_pass = failure.server_away() || failure.kind == Kind::budget || failure.kind == Kind::storage_failed ||
                        failure.kind == Kind::overloaded;
  core_.model.count_fallback(purpose_of(job.brief), cause);
  core_.world.apply(executor::PlanFailed{npc_id, job.ticket, cause, may_pass});
}

}  // namespace world_npc::runtime
