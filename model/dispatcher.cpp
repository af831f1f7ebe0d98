#include "model/dispatcher.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/usage.h"

namespace world_npc::model {
namespace {

constexpr int kMaxRetries = 2;
constexpr int kMaxDowngrades = 8;
constexpr int kRanks = 4;
constexpr std::int64_t kLongestHoldMs = 60'000;  // A longer Retry-After becomes a pause.
constexpr std::int64_t kNoQuotaPauseMs = 60'000;
constexpr std::int64_t kDayMs = 86'400'000;
constexpr int kThinkingTokensForEachTimeout = 2048;
// Calls and answers closer together than this may have changed places on the way.
constexpr std::int64_t kSureOrderMs = 250;
// The time that a message held behind another takes to be submitted, once that one is answered.
constexpr std::int64_t kNextMessageMs = 250;
// A write that has had less time than this says nothing about the disk.
constexpr std::int64_t kStuckWriteMs = 5000;

int rank_of(Purpose purpose) {
  switch (purpose) {
    case Purpose::dialogue: return 0;
    case Purpose::plan:
    case Purpose::replan: return 1;
    case Purpose::summary: return 2;
    case Purpose::encounter: break;
  }
  return kRanks - 1;
}

bool is_background_call(const Job& job) { return !job.is_dialogue() && job.attempt && job.attempt->exchange; }

Failure over_budget(Purpose purpose) {
  return {FailureKind::budget, fmt::format("today's token budget has no room for another {} request; it renews at "
                                           "00:00 UTC",
                                           name(purpose))};
}

}  // namespace

Dispatcher::Dispatcher(const Options& options, Endpoint endpoint, Transport& transport, Receipts receipts)
    : options_(options),
      endpoint_(std::move(endpoint)),
      transport_(transport),
      receipts_(std::move(receipts)),
      budget_(options.budget, options.clock.utc_ms() / kDayMs, options.spent, options.spent_elsewhere),
      breaker_(options.first_pause_ms),
      capacity_(endpoint_.hosted, patience_ms()),
      message_slots_(options.concurrency, options.dialogue_timeout_ms),
      jitter_{.seed = static_cast<std::uint64_t>(options.clock.utc_ms())} {}

void Dispatcher::admit(Ticket ticket, Request request, OnDone on_done, std::int64_t submitted_at) {
  Job& job = jobs_[{rank_of(request.purpose), ticket}];
  job.ticket = ticket;
  job.request = std::move(request);
  job.on_done = std::move(on_done);
  job.submitted_at = submitted_at;
  if (job.is_dialogue()) job.deadline = submitted_at + options_.dialogue_timeout_ms - job.request.waited_ms;
}

void Dispatcher::stored(Ticket ticket, bool durable) {
  Job* job = find(ticket);
  if (job == nullptr || !job->attempt || job->attempt->exchange) return;
  // If another process got there first, it waits for its turn again.
  if (durable) return budget_.still_fits(job->attempt->claim) ? send(*job) : settle(*job);
  end(*job, {FailureKind::storage_failed, "the token reservation could not be stored, so nothing was sent"});
}

void Dispatcher::cancel(Ticket ticket) {
  if (Job* job = find(ticket)) end(*job, {FailureKind::cancelled, "the request was cancelled"});
}

void Dispatcher::cancel_if(const std::function<bool(const Request&)>& chosen) {
  for (const auto& [place, job] : jobs_) {
    if (chosen(job.request)) cancel(job.ticket);
  }
}

std::vector<std::pair<OnDone, Outcome>> Dispatcher::turn() {
  now_ = options_.clock.steady_ms();
  budget_.turn_to(options_.clock.utc_ms() / kDayMs);
  capacity_.turn_to(now_);
  for (auto& [model, dialect] : dialects_) {
    if (dialect.guessed_context && now_ >= dialect.guessed_context->lapses_at) dialect.guessed_context.reset();
  }
  for (auto& [place, job] : jobs_) {
    if (job.attempt) watch(job);
  }
  if (!is_shut()) refuse_late_messages();
  start_waiting_jobs();
  if (preempt_background()) start_waiting_jobs();
  shed_excess();

  std::vector<std::pair<OnDone, Outcome>> ended;
  for (auto& [place, job] : jobs_) {
    if (!job.result) continue;
    job.cost.elapsed_ms = now_ - job.submitted_at;
    ended.emplace_back(std::move(job.on_done), Outcome{std::move(*job.result), job.cost});
  }
  std::erase_if(jobs_, [](const auto& entry) { return entry.second.result.has_value(); });
  return ended;
}

std::int64_t Dispatcher::next_due() const {
  std::int64_t due = held_until_ > now_ ? held_until_ : kNever;
  if (kept_for_messages_until_ > now_) due = std::min(due, kept_for_messages_until_);
  const Slots taken = slots();
  for (const auto& [place, job] : jobs_) {
    due = std::min(due, job.attempt ? job.attempt->times_out_at : job.deadline);
    if (job.not_before > now_) due = std::min(due, job.not_before);
    if (const std::int64_t at = preempts_at(job, taken); at > now_) due = std::min(due, at);
  }
  return due;
}

std::int64_t Dispatcher::probe_at() const {
  const auto is_probe = [](const auto& entry) { return entry.second.attempt && entry.second.attempt->probe; };
  return std::ranges::any_of(jobs_, is_probe) ? kNever : std::max(breaker_.probe_at(), held_until_);
}

Stats Dispatcher::stats() const {
  Stats stats = counts_;
  stats.in_flight = slots().in_flight;
  stats.queued = static_cast<int>(jobs_.size()) - stats.in_flight;
  for (const Purpose purpose : kPurposes) {
    stats.tokens_today += stats.tokens_today_by_purpose[purpose] = budget_.spent(purpose);
  }
  stats.background_left = budget_.background_left();
  stats.paused = breaker_.paused();
  for (const auto& [model, dialect] : dialects_) {
    for (const std::string& line : dialect.describe()) stats.downgrades.push_back(model + ": " + line);
  }
  if (capacity_.slots() == 1) {
    stats.downgrades.emplace_back("the server takes one call at a time, so background calls give way to messages");
  } else if (capacity_.slots()) {
    stats.downgrades.push_back(fmt::format(
        "a message timed out behind other calls, so the server is taken to have {} slots", *capacity_.slots()));
  }
  if (message_slots_.count() < options_.concurrency) {
    stats.downgrades.push_back(
        fmt::format("messages timed out behind each other, so they are sent {} at a time", message_slots_.count()));
  }
  return stats;
}

Job* Dispatcher::find(Ticket ticket) {
  for (int rank = 0; rank < kRanks; ++rank) {
    if (const auto found = jobs_.find({rank, ticket}); found != jobs_.end()) return &found->second;
  }
  return nullptr;
}

const std::string& Dispatcher::model_for(const Job& job) const {
  return job.is_dialogue() && !options_.dialogue_model.empty() ? options_.dialogue_model : options_.model;
}

Dispatcher::Slots Dispatcher::slots() const {
  Slots taken;
  for (const auto& [place, job] : jobs_) {
    if (job.attempt) ++taken.in_flight;
    if (job.attempt && job.is_dialogue()) ++taken.messages_in_flight;
    if (job.attempt && job.has_its_turn) taken.background_has_its_turn = true;
    if (is_background_call(job)) ++taken.background_in_flight;
    if (job.is_dialogue() && !job.result) ++taken.dialogue;
    if (!job.is_dialogue() && !job.result && (job.attempt || job.cost.calls > 0)) ++taken.background_begun;
  }
  return taken;
}

bool Dispatcher::has_slot(const Job& job, Slots taken) const {
  if (taken.in_flight >= options_.concurrency) return false;
  if (capacity_.slots() == 1 && taken.background_has_its_turn) return false;
  if (job.is_dialogue() || job.has_its_turn) return taken.messages_in_flight < message_slots_.count();
  const bool message_waits =
      taken.dialogue > taken.messages_in_flight || now_ < std::max(kept_for_messages_until_, refusing_until_);
  if (message_waits || (capacity_.slots() == 1 && taken.dialogue > 0)) return false;
  // A request keeps its place while it backs off. Otherwise a failing server would get the whole queue at once.
  const int shared = std::max(capacity_.slots().value_or(options_.concurrency) - 1, 1);
  return taken.in_flight < shared && (job.cost.calls > 0 || taken.background_begun < shared);
}

std::int64_t Dispatcher::timeout_ms(const Prompt& prompt) const {
  return options_.timeout_ms + options_.timeout_ms * prompt.thinking_tokens / kThinkingTokensForEachTimeout;
}

// From when this job would have the background calls stopped for its sake.
std::int64_t Dispatcher::preempts_at(const Job& job, Slots taken) const {
  if (!job.is_dialogue() || job.result) return kNever;
  if (taken.background_has_its_turn && (!job.attempt || job.attempt->calls_ahead == 0)) return kNever;
  const bool kept_by_us = !job.attempt && options_.concurrency == 1 && now_ >= held_until_;
  const bool kept_by_server = job.attempt && job.attempt->calls_ahead > 0 && job.attempt->exchange &&
                              job.attempt->exchange->reader().response().silent();
  if (capacity_.slots() == 1) return kept_by_us || job.attempt ? job.submitted_at : kNever;
  if (kept_by_us) return job.submitted_at + patience_ms();
  return kept_by_server && capacity_.may_have_one_slot() ? job.attempt->started_at + patience_ms() : kNever;
}

void Dispatcher::watch(Job& job) {
  Exchange* exchange = job.attempt->exchange.get();
  const bool late = now_ >= job.attempt->times_out_at;
  if (exchange == nullptr) {
    if (!late) return;
    const bool is_stuck = now_ - job.attempt->started_at >= kStuckWriteMs;
    return end(job, {is_stuck ? FailureKind::storage_failed : FailureKind::timeout,
                     "the request's time ran out before its token reservation was stored"});
  }
  const bool ended = exchange->state() != Exchange::State::open || exchange->reader().response().done;
  if (!ended && now_ - kSureOrderMs >= job.attempt->overtaken_at) capacity_.overtaken();
  const bool over = ended || late || thinks_past_limit(*job.attempt);
  if (over) exchange->reader().finish();
  relay_stream(job);
  if (over) conclude(job);
}

void Dispatcher::conclude(Job& job) {
  const bool probe = job.attempt->probe;
  const bool silent = job.attempt->exchange->reader().response().silent();
  // Dialogue that was kept waiting, or that was under way, may run out of time on a healthy server.
  const bool had_no_chance =
      job.is_dialogue() &&
      (slots().background_begun > 0 || now_ - job.attempt->started_at < options_.dialogue_timeout_ms / 2 || !silent);
  const auto retry_after_ms = job.attempt->exchange->retry_after_ms(options_.clock.utc_ms());
  Verdict verdict = judge(job, dialects_[model_for(job)], endpoint_);
  const bool timed_out = !verdict.reply && verdict.reply.error().kind == FailureKind::timeout;
  if (verdict.reply) note_answer(job);
  if (verdict.reply || timed_out) note_call_time(job, timed_out || verdict.reply->incomplete);
  if (timed_out && job.is_dialogue() && silent) capacity_.starved(job.attempt->calls_ahead);
  (job.is_dialogue() ? message_ended_at_ : background_ended_at_) = now_;
  // One that was held behind another is likely to have one behind it.
  if (job.request.waited_ms > kNextMessageMs) kept_for_messages_until_ = now_ + kNextMessageMs;
  const bool shown = job.attempt->shown;
  settle(job);

  if (verdict.reply || !verdict.reply.error().server_away() || verdict.remedy == Remedy::downgraded) {
    breaker_.answered(probe);
    extend_timeouts();
  }
  if (verdict.reply) {
    job.result = std::move(verdict.reply);
    return;
  }
  Failure& failure = verdict.reply.error();
  const Remedy remedy = shown && verdict.remedy != Remedy::widened ? Remedy::none : verdict.remedy;
  if (remedy == Remedy::downgraded && ++job.downgrades <= kMaxDowngrades) return;
  ++counts_.failures;
  note(failure);
  job.last_failure = failure;
  if (remedy == Remedy::amended || (remedy == Remedy::widened && ++job.widenings <= kMaxRetries)) return;
  if (timed_out && had_no_chance) return end(job, std::move(failure));

  const bool away = failure.server_away();
  if (away) pause_cause_ = failure.message;
  if (away && (failure.kind == FailureKind::no_quota || retry_after_ms > kLongestHoldMs)) {
    breaker_.pause(now_, std::max(retry_after_ms.value_or(0), kNoQuotaPauseMs));
    return end(job, std::move(failure));
  }
  back_off(job, std::move(failure), away && breaker_.paused() ? Remedy::none : remedy, retry_after_ms);
  if (away && job.result) breaker_.failed(probe, now_);
}

// A server with one slot queues our calls itself, so each answer shows that the others' time has only now begun.
void Dispatcher::extend_timeouts() {
  for (auto& [place, job] : jobs_) {
    if (job.is_dialogue() || !job.attempt || job.attempt->extensions >= options_.concurrency) continue;
    ++job.attempt->extensions;
    job.attempt->times_out_at = now_ + timeout_ms(job.attempt->prompt);
  }
}

void Dispatcher::note_answer(const Job& job) {
  const Attempt& answered = *job.attempt;
  if (!job.is_dialogue()) {
    capacity_.answered(job.request.purpose, now_ - answered.started_at, answered.answered_meanwhile);
  }
  for (auto& [place, other] : jobs_) {
    if (&other == &job || !is_background_call(other)) continue;
    Attempt& open = *other.attempt;
    if (other.request.purpose == job.request.purpose) ++open.answered_meanwhile;
    if (open.started_at + kSureOrderMs <= answered.started_at) open.overtaken_at = std::min(open.overtaken_at, now_);
  }
}

// Closing a call's connection frees its slot. The job keeps its place in the queue, and has lost none of its tries.
bool Dispatcher::preempt_background() {
  const Slots taken = slots();
  const auto is_due = [&](const auto& entry) { return now_ >= preempts_at(entry.second, taken); };
  if (taken.background_in_flight == 0 || std::ranges::none_of(jobs_, is_due)) return false;
  if (capacity_.slots() != 1) capacity_.believe(1);
  for (auto& [place, job] : jobs_) {
    if (!is_background_call(job)) continue;
    if (job.has_its_turn) background_ended_at_ = now_;  // Or it would start again at once, and be stopped again.
    settle(job);
  }
  return true;
}

void Dispatcher::back_off(Job& job, Failure failure, Remedy remedy, std::optional<std::int64_t> retry_after_ms) {
  const std::int64_t step_ms = options_.first_retry_ms << std::min(job.retries, kMaxRetries);
  const auto jitter_ms = static_cast<std::int64_t>(jitter_.unit() * static_cast<double>(step_ms) / 2);
  const bool told = retry_after_ms && failure.server_away();
  job.not_before = now_ + (told ? *retry_after_ms : step_ms) + jitter_ms;
  if (told || failure.kind == FailureKind::rate_limited)
    held_until_ = std::max(held_until_, job.not_before - jitter_ms);
  if (remedy != Remedy::retry || ++job.retries > kMaxRetries || job.not_before >= job.deadline) {
    end(job, std::move(failure));
  }
}

void Dispatcher::start_waiting_jobs() {
  Slots taken = slots();
  bool shut = is_shut();
  bool budget_awaited = false;  // Less urgent work must not take the room that a request is waiting for.
  for (Job* waiting : waiting_in_order()) {
    Job& job = *waiting;
    if (shut) {
      end(job, {FailureKind::paused, "requests are paused because " + pause_cause_});
    } else if (now_ >= job.deadline) {
      end(job, {FailureKind::timeout, "the request's time ran out while it waited for its turn"});
    } else if (held_until_ >= job.deadline) {
      end(job, {FailureKind::rate_limited, "the model server asked for a wait longer than the request's time"});
    } else if (!budget_awaited && now_ >= std::max(held_until_, job.not_before) && has_slot(job, taken)) {
      budget_awaited = start(job) == Budget::Fit::wait;
      if (job.attempt) shut = job.attempt->probe;
      if (job.attempt || job.cost.calls > 0) taken = slots();
    }
  }
}

Claim Dispatcher::claim_for(const Job& job, const Prompt& prompt) const {
  return budget_.claim(job.request, prompt.message_tokens + prompt.schema_tokens + prompt.output_limit);
}

// The allowance for thinking is generous, so a budget that cannot cover it all may still cover enough.
std::optional<Prompt> Dispatcher::prompt_for(const Job& job) {
  const std::string& model = model_for(job);
  const Dialect& dialect = dialects_[model];
  Amendments amendments = job.amendments;
  const auto write = [&] {
    return write_prompt(job.request, amendments, dialect, options_.context_tokens, model, endpoint_.extra_body);
  };
  auto prompt = write();
  const std::int64_t excess = prompt ? budget_.excess(claim_for(job, *prompt)) : 0;
  if (excess == 0 || prompt->thinking_tokens - excess < dialect.thinking.least_useful(job.request.purpose))
    return prompt;
  amendments.affordable_thinking = static_cast<int>(prompt->thinking_tokens - excess);
  return write();
}

Budget::Fit Dispatcher::start(Job& job) {
  using Fit = Budget::Fit;
  if (job.awaited) {
    if (const Fit fit = budget_.fit(*job.awaited); fit == Fit::wait || fit == Fit::wait_for_own) return fit;
    job.awaited.reset();
  }
  auto prompt = prompt_for(job);
  if (!prompt) {
    end(job, {FailureKind::too_long, "the prompt cannot be made short enough for the model's context"});
    return Fit::over;
  }
  const Claim claim = claim_for(job, *prompt);
  const Fit fit = budget_.fit(claim);
  switch (fit) {
    case Fit::fits: reserve(job, *std::move(prompt), claim); break;
    case Fit::wait:
    case Fit::wait_for_own: job.awaited = claim; break;
    case Fit::over:
    case Fit::over_for_world:
    case Fit::over_for_resident: refuse_over_budget(job, claim, fit); break;
  }
  return fit;
}

void Dispatcher::refuse_over_budget(Job& job, const Claim& claim, Budget::Fit fit) {
  BudgetLimit limit = fit == Budget::Fit::over_for_world ? BudgetLimit::world : BudgetLimit::resident;
  if (fit == Budget::Fit::over) limit = budget_.tighter_limit(claim);
  if (budget_.note_reached(limit) && options_.on_limit_reached) options_.on_limit_reached(limit, claim.purpose);
  // What another node had reserved for them may have come to less. Storing their total reads that again.
  if (limit == BudgetLimit::resident && options_.spent_elsewhere != nullptr)
    options_.persist(budget_.reserve({claim.utc_day, claim.purpose, claim.resident}), [](bool) {});
  if (limit == BudgetLimit::world)
    return end(job, {FailureKind::budget, "this world has used up its cap, or its share of today's tokens"});
  end(job, limit == BudgetLimit::resident
               ? Failure{FailureKind::resident_budget, "a resident has used up their tokens for today"}
               : over_budget(claim.purpose));
}

void Dispatcher::reserve(Job& job, Prompt prompt, const Claim& claim) {
  const std::int64_t times_out_at = job.is_dialogue() ? job.deadline : now_ + timeout_ms(prompt);
  const Slots taken = slots();
  job.attempt = std::make_unique<Attempt>(Attempt{
      .prompt = std::move(prompt),
      .dialect = dialects_[model_for(job)],
      .claim = claim,
      .probe = breaker_.paused(),
      .started_at = now_,
      .times_out_at = times_out_at,
      .calls_ahead = taken.background_in_flight,
      .messages_ahead = taken.messages_in_flight,
  });
  std::vector<SpendRecord> records = budget_.reserve(claim);
  if (!options_.persist) return send(job);
  options_.persist(std::move(records), receipts_(job.ticket));
}

void Dispatcher::send(Job& job) {
  Attempt& attempt = *job.attempt;
  attempt.exchange =
      std::make_unique<Exchange>(transport_, endpoint_, job.request.purpose, std::move(attempt.prompt.body));
  ++job.cost.calls;
  ++counts_.calls;
}

void Dispatcher::shed_excess() {
  std::size_t waiting = 0;
  for (auto& [place, job] : jobs_) {
    if (!job.is_waiting() || job.cost.calls > 0 || ++waiting <= options_.queue_limit) continue;
    end(job, {FailureKind::overloaded, fmt::format("{} model requests are already waiting", options_.queue_limit)});
  }
}

void Dispatcher::settle(Job& job) {
  const std::unique_ptr<Attempt> attempt = std::move(job.attempt);
  if (!attempt) return;
  const Tokens used = tokens_used(*attempt);
  const Prompt& prompt = attempt->prompt;
  budget_.note_underestimate(job.request.purpose,
                             std::max<std::int64_t>(used.input - prompt.message_tokens - prompt.schema_tokens, 0) +
                                 std::max<std::int64_t>(used.output - prompt.output_limit, 0));
  job.cost.input_tokens += used.input;
  job.cost.output_tokens += used.output;
  Tokens& total = counts_.totals[{job.request.purpose, model_for(job)}];
  total.input += used.input;
  total.output += used.output;
  std::vector<SpendRecord> records = budget_.settle(attempt->claim, used.input + used.output);
  // If this write is lost, the stored reservation stands, and the next write of the total mends it.
  if (options_.persist && !records.empty()) options_.persist(std::move(records), [](bool) {});
}

void Dispatcher::end(Job& job, Failure failure) {
  if (job.result) return;
  settle(job);
  if (failure.kind != FailureKind::cancelled && failure.kind != FailureKind::paused) note(failure);
  job.result = fail(std::move(failure));
}

void Dispatcher::note(const Failure& failure) {
  counts_.last_error = fmt::format("{}: {}", name(failure.kind), failure.message);
}

}  // namespace world_npc::model
