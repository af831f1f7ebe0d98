#include <algorithm>
#include <cstdlib>
#include <functional>

#include "model/dispatcher.h"

// Sharing too few slots: which messages can be answered in time, and when background work gets a turn all the same.
namespace world_npc::model {
namespace {

// Background work that messages crowd out still gets one part in this many of the slots' time.
constexpr int kBackgroundTimeParts = 20;

}  // namespace

// Never the whole timeout, or after a slow spell no call would be made that could show the spell to be over.
std::int64_t Dispatcher::time_to_finish_ms() const {
  const std::int64_t timeout = options_.dialogue_timeout_ms;
  const std::int64_t slow = reply_times_.slow_ms();
  return std::min(slow + std::max(slow / 4, timeout / 20), timeout * 9 / 10);
}

// A tenth of the timeout is kept in hand, so that a wait a little longer than predicted costs no one their place.
std::int64_t Dispatcher::longest_wait_ms() const { return options_.dialogue_timeout_ms * 9 / 10 - time_to_finish_ms(); }

// Until a message has been answered, all that is known is how long the first ones have taken so far.
std::int64_t Dispatcher::reply_ms() const {
  if (reply_times_.usual_ms() > 0) return reply_times_.usual_ms();
  std::int64_t longest = 0;
  for (const auto& [place, job] : jobs_) {
    if (job.is_dialogue() && job.attempt) longest = std::max(longest, now_ - job.attempt->started_at);
  }
  return longest;
}

// When each slot that messages may use is expected to be free, soonest first.
std::vector<std::int64_t> Dispatcher::slots_free_at() const {
  std::vector<std::int64_t> after_messages;
  std::vector<std::int64_t> others(std::max(options_.concurrency - slots().in_flight, 0), now_);
  std::int64_t earliest = std::max(now_, held_until_);
  for (const auto& [place, job] : jobs_) {
    if (!job.attempt) continue;
    // A call that is overdue is expected to overrun by as much again.
    const std::int64_t usual_ms = (job.is_dialogue() ? reply_times_ : background_times_).usual_ms();
    std::int64_t at = now_ + std::abs(job.attempt->started_at + usual_ms - now_);
    if (job.is_dialogue()) {
      after_messages.push_back(std::min(at, job.deadline));
      continue;
    }
    if (capacity_.slots() == 1 && job.has_its_turn) earliest = std::max(earliest, at);
    if (capacity_.slots() == 1) at = now_;
    if (options_.concurrency == 1 && !job.has_its_turn) at = std::min(at, now_ + patience_ms());
    others.push_back(at);
  }
  // Messages in flight keep their slots. If there are too many, the first to end free none.
  std::ranges::sort(after_messages, std::greater{});
  std::ranges::sort(others);
  std::vector<std::int64_t> free_at = std::move(after_messages);
  free_at.insert(free_at.end(), others.begin(), others.end());
  free_at.resize(message_slots_.count());
  for (std::int64_t& at : free_at) at = std::max(at, earliest);
  std::ranges::sort(free_at);
  return free_at;
}

bool Dispatcher::keeps_a_place(Job& job, std::int64_t starts_at) {
  const bool in_time = starts_at + time_to_finish_ms() <= job.deadline;
  if (std::exchange(job.has_a_place, true)) return in_time;
  // A slow model has no time for a queue, so a slot is left free a little for someone whose turn it is.
  const FairTurns::Wait wait{.predicted = starts_at > now_ ? starts_at - now_ : message_ended_at_ - now_,
                             .open_to_all = now_ < refusing_until_ ? -reply_times_.usual_ms() / 8 : 0,
                             .longest = std::max<std::int64_t>(longest_wait_ms() - job.request.waited_ms, 0)};
  const std::string& world = job.request.payer.world;
  return (world.empty() || fair_turns_of_worlds_.admit(world, wait, now_)) &&
         fair_turns_.admit(job.request.resident, wait, now_) && in_time;
}

// Plays the queue forward, and ends each message whose turn would come too late.
void Dispatcher::refuse_late_messages() {
  std::vector<std::int64_t> free_at = slots_free_at();  // Being sorted, it is also a heap.
  std::int64_t background_at = background_turn_at();
  const auto take_slot_until = [&](std::int64_t until) {
    std::ranges::pop_heap(free_at, std::greater{});
    free_at.back() = until;
    std::ranges::push_heap(free_at, std::greater{});
  };
  const auto next_free_at = [&] {
    if (free_at.front() >= background_at) {
      background_at = kNever;
      const std::size_t stopped = capacity_.slots() == 1 ? free_at.size() : 1;
      const std::int64_t ends_at = free_at.front() + background_call_ms();
      for (std::size_t slot = 0; slot < stopped; ++slot) take_slot_until(std::max(free_at.front(), ends_at));
    }
    return free_at.front();
  };
  const std::int64_t each_ms = reply_ms();
  for (auto& [place, job] : jobs_) {
    if (!job.is_dialogue()) break;
    if (!job.is_waiting() || now_ >= job.deadline || held_until_ >= job.deadline) continue;
    const std::int64_t starts_at = std::max(next_free_at(), job.not_before);
    if (keeps_a_place(job, starts_at)) {
      take_slot_until(starts_at + each_ms);
    } else {
      if (!job.last_failure) refusing_until_ = now_ + patience_ms();
      end(job, job.last_failure.value_or(Failure{FailureKind::overloaded, "the model is too busy to answer in time"}));
    }
  }
  forecast_ = {next_free_at() - now_, each_ms, longest_wait_ms(), now_ < refusing_until_};
}

void Dispatcher::note_call_time(const Job& job, bool timed_out) {
  const Attempt& attempt = *job.attempt;
  const std::int64_t took_ms = now_ - attempt.started_at;
  if (!job.is_dialogue()) return background_times_.note(now_, took_ms);
  // How much longer it needed is unknown, and each guess that is too low wastes another call.
  reply_times_.note(now_, timed_out ? std::min(2 * took_ms, options_.dialogue_timeout_ms) : took_ms);
  timed_out ? message_slots_.timed_out(took_ms, attempt.messages_ahead)
            : message_slots_.answered(took_ms, attempt.messages_ahead);
}

std::int64_t Dispatcher::background_call_ms() const {
  return background_times_.usual_ms() > 0 ? background_times_.usual_ms() : options_.timeout_ms / 4;
}

// From when background work goes before messages, because none has been done for so long.
std::int64_t Dispatcher::background_turn_at() const {
  std::int64_t waiting_since = kNever;
  for (const auto& [place, job] : jobs_) {
    if (job.is_dialogue() || job.result) continue;
    if (job.attempt) return kNever;
    waiting_since = std::min(waiting_since, std::max(job.submitted_at, background_ended_at_));
  }
  if (waiting_since == kNever) return kNever;
  const int slots = std::min(capacity_.slots().value_or(options_.concurrency), message_slots_.count());
  const std::int64_t rest_ms = background_call_ms() * (kBackgroundTimeParts - slots) / slots;
  return waiting_since + std::max(rest_ms, options_.dialogue_timeout_ms);
}

// The waiting requests, in the order in which they are offered a slot. It goes by urgency, except for the background
// request that has waited longest: in time it passes other background work, and if none is being done, messages too.
std::vector<Job*> Dispatcher::waiting_in_order() {
  std::vector<Job*> order;
  for (auto& [place, job] : jobs_) {
    if (!job.is_waiting()) continue;
    job.has_its_turn = false;
    order.push_back(&job);
  }
  const auto background = std::ranges::find_if_not(order, &Job::is_dialogue);
  const auto oldest = std::ranges::min_element(background, order.end(), {}, &Job::ticket);
  if (oldest == order.end()) return order;
  Job& job = **oldest;
  job.has_its_turn = now_ >= background_turn_at();
  if (job.has_its_turn || now_ - job.submitted_at >= options_.timeout_ms) {
    std::rotate(job.has_its_turn ? order.begin() : background, oldest, oldest + 1);
  }
  return order;
}

}  // namespace world_npc::model
