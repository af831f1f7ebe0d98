#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/random.h"
#include "model/breaker.h"
#include "model/budget.h"
#include "model/call_times.h"
#include "model/capacity.h"
#include "model/endpoint.h"
#include "model/fair_turns.h"
#include "model/forecast.h"
#include "model/job.h"
#include "model/message_slots.h"
#include "model/options.h"
#include "model/stats.h"
#include "model/transport.h"
#include "model/verdict.h"

namespace world_npc::model {

// The queue, and each request's way through it. It lives on the client's thread.
class Dispatcher {
 public:
  // Makes the function that a Persist hook is given. That must lead to a later call of `stored`.
  using Receipts = std::function<std::function<void(bool)>(Ticket)>;

  Dispatcher(const Options& options, Endpoint endpoint, Transport& transport, Receipts receipts);

  void admit(Ticket ticket, Request request, OnDone on_done, std::int64_t submitted_at);
  void stored(Ticket ticket, bool durable);
  void cancel(Ticket ticket);
  void cancel_if(const std::function<bool(const Request&)>& chosen);

  // Does all that is due, and returns the requests that have ended.
  [[nodiscard]] std::vector<std::pair<OnDone, Outcome>> turn();

  [[nodiscard]] std::int64_t next_due() const;
  // From when a request would be let through as the probe; kNever while one is out.
  [[nodiscard]] std::int64_t probe_at() const;
  [[nodiscard]] Stats stats() const;
  [[nodiscard]] const Forecast& forecast() const { return forecast_; }

 private:
  struct Slots {
    int in_flight = 0;
    int messages_in_flight = 0;
    int background_in_flight = 0;
    int background_begun = 0;  // In flight or between attempts.
    int dialogue = 0;          // In flight or waiting.
    bool background_has_its_turn = false;
  };

  [[nodiscard]] Job* find(Ticket ticket);
  [[nodiscard]] const std::string& model_for(const Job& job) const;
  [[nodiscard]] bool is_shut() const { return breaker_.paused() && now_ < probe_at(); }
  [[nodiscard]] Slots slots() const;
  [[nodiscard]] bool has_slot(const Job& job, Slots taken) const;
  [[nodiscard]] std::int64_t timeout_ms(const Prompt& prompt) const;
  // How long a message may be kept waiting by background work.
  [[nodiscard]] std::int64_t patience_ms() const { return options_.dialogue_timeout_ms / 3; }
  [[nodiscard]] std::int64_t preempts_at(const Job& job, Slots taken) const;

  // In dispatcher_admission.cpp.
  [[nodiscard]] std::int64_t time_to_finish_ms() const;
  [[nodiscard]] std::int64_t longest_wait_ms() const;
  [[nodiscard]] std::int64_t reply_ms() const;
  [[nodiscard]] std::vector<std::int64_t> slots_free_at() const;
  [[nodiscard]] std::int64_t background_call_ms() const;
  [[nodiscard]] std::int64_t background_turn_at() const;
  [[nodiscard]] std::vector<Job*> waiting_in_order();
  [[nodiscard]] bool keeps_a_place(Job& job, std::int64_t starts_at);
  void refuse_late_messages();
  void note_call_time(const Job& job, bool timed_out);

  void watch(Job& job);
  void conclude(Job& job);
  void extend_timeouts();
  void note_answer(const Job& job);
  bool preempt_background();
  void back_off(Job& job, Failure failure, Remedy remedy, std::optional<std::int64_t> retry_after_ms);
  void start_waiting_jobs();
  [[nodiscard]] Claim claim_for(const Job& job, const Prompt& prompt) const;
  [[nodiscard]] std::optional<Prompt> prompt_for(const Job& job);
  Budget::Fit start(Job& job);
  void refuse_over_budget(Job& job, const Claim& claim, Budget::Fit fit);
  void reserve(Job& job, Prompt prompt, const Claim& claim);
  void send(Job& job);
  void shed_excess();
  void settle(Job& job);
  void end(Job& job, Failure failure);
  void note(const Failure& failure);

  const Options& options_;
  Endpoint endpoint_;
  Transport& transport_;
  Receipts receipts_;
  Budget budget_;
  Breaker breaker_;
  Capacity capacity_;
  MessageSlots message_slots_;
  CallTimes reply_times_;
  CallTimes background_times_;
  FairTurns fair_turns_;
  FairTurns fair_turns_of_worlds_;
  Forecast forecast_;
  Random jitter_;
  std::map<std::string, Dialect> dialects_;     // By model.
  std::map<std::pair<int, Ticket>, Job> jobs_;  // Most urgent first.
  std::int64_t now_ = 0;
  std::int64_t held_until_ = INT64_MIN;  // A rate limit holds every call.
  std::int64_t refusing_until_ = INT64_MIN;
  std::int64_t kept_for_messages_until_ = INT64_MIN;
  std::int64_t message_ended_at_ = 0;
  std::int64_t background_ended_at_ = INT64_MIN;
  std::string pause_cause_;
  Stats counts_;
};

}  // namespace world_npc::model
