#include "runtime/runtime.h"

#include <fmt/format.h>
#include <thread>

#include "base/log.h"
#include "base/text.h"

namespace world_npc::runtime {
namespace {

constexpr std::int64_t kChoresEveryMs = 1000;
constexpr std::int64_t kLongestWaitMs = 200;
constexpr std::int64_t kHeartbeatEveryMs = 5000;
// Thousands of worlds share one disk, so each writes its clock and checks its file less often.
constexpr std::int64_t kRareChoresEveryMs = 30'000;
constexpr int kRoundsInATick = 64;

}  // namespace

Runtime::Lock::Lock(Runtime& runtime) : runtime_(runtime) {
  ++runtime.waiting_for_lock_;
  runtime.mutex_.lock();
  --runtime.waiting_for_lock_;
  runtime.catch_up();
}

Runtime::Lock::~Lock() {
  const bool has_more = runtime_.send_on();
  if (runtime_.wake_in_) runtime_.ask_for_tick(has_more ? 0 : runtime_.locked_->time.wait_ms(kLongestWaitMs));
  runtime_.mutex_.unlock();
}

Runtime::~Runtime() {
  if (locked_ && !is_closed_) close();
}

bool Runtime::catch_up() {
  LockedWorld& locked = *locked_;
  if (!setup_.is_offline && locked.time.steady_ms() >= next_chores_ms_) do_chores();
  const bool caught_up = setup_.is_offline || locked.time.catch_up();
  locked.presences.expire();
  locked.chats.expire();
  locked.residents.expire();
  locked.snapshots.expire();
  locked.outbox.flush();
  return caught_up;
}

void Runtime::do_chores() {
  LockedWorld& locked = *locked_;
  const std::int64_t steady = locked.time.steady_ms();
  next_chores_ms_ = steady + kChoresEveryMs;
  locked.time.follow_wall_clock();
  const storage::Health health = setup_.store->health();
  if (!health.damage.empty() && !std::exchange(logged_damage_, true)) log::error(health.damage);
  // A wall clock needs no record, unless it runs ahead of the machine's.
  const bool keeps_own_time = locked.world->town()->clock || locked.world->runs_programs() || !setup_.is_production;
  const bool is_heartbeat = steady >= next_heartbeat_ms_;
  if (is_heartbeat) next_heartbeat_ms_ = steady + (setup_.is_one_of_many() ? kRareChoresEveryMs : kHeartbeatEveryMs);
  if (is_heartbeat && keeps_own_time && !locked.outbox.failing()) locked.world.apply(executor::SaveClock{});
  if (locked.is_stopping || health.is_lost) return;
  if (is_heartbeat || !setup_.is_one_of_many()) setup_.store->patrol();
  locked.outbox.probe();
  // A quiet town may make no write, which is what finishes an erase, and how the outbox learns that another's failed.
  if ((health.erase_is_unfinished || health.failing) && !locked.outbox.failing()) locked.outbox.write({}, {});
}

// True if there is more to do at once.
bool Runtime::send_on() {
  LockedWorld& locked = *locked_;
  // No tick will come, and the call that began the update waits for its end.
  while (locked.is_stopping && locked.world->is_updating()) locked.time.follow_through();
  locked.time.follow_pace();
  locked.outbox.flush();
  locked.plans.pump();
  locked.encounters.pump();
  locked.outbox.flush();
  if (std::exchange(logged_failing_, locked.outbox.failing()) != locked.outbox.failing()) {
    const std::string whose = setup_.is_one_of_many() ? fmt::format("the world {}: ", in_quotes(setup_.world_id)) : "";
    logged_failing_
        ? log::error(whose + "storage has failed, and writes are refused: " + setup_.store->health().last_error)
        : log::info(whose + "storage works again");
  }
  if (locked.callbacks.pending() == 0) idle_.notify_all();
  return locked.plans.has_more();
}

void Runtime::ask_for_tick(std::int64_t wait_ms) {
  const std::int64_t due_ms = locked_->time.steady_ms() + wait_ms;
  if (due_ms >= next_tick_ms_) return;
  next_tick_ms_ = due_ms;
  wake_in_(wait_ms);
}

Answer<Diagnostics> Runtime::reload(const std::shared_ptr<const Town>& town) {
  const auto prepare = lock()->edits.preparer(town);
  Edits::Prepared prepared = prepare();
  return lock()->edits.reload(town, std::move(prepared));
}

void Runtime::start(std::function<void(std::int64_t)> wake_in) {
  const Lock lock(*this);
  wake_in_ = std::move(wake_in);
  locked_->prepare_directory();
}

void Runtime::tick() {
  // A mutex is not fair, so those who wait must be let in. Each of their Locks moves the world on too.
  for (int spin = 0; spin < 1000 && waiting_for_lock_ > 0; ++spin) std::this_thread::yield();
  const std::scoped_lock lock(mutex_);
  if (!wake_in_) return;
  bool is_busy = true;
  for (int round = 0; is_busy && round < kRoundsInATick && (round == 0 || waiting_for_lock_ == 0); ++round) {
    is_busy = !catch_up();
    is_busy |= send_on();
  }
  next_tick_ms_ = kNever;
  ask_for_tick(is_busy ? 0 : locked_->time.wait_ms(kLongestWaitMs));
}

void Runtime::wait_until_idle() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return locked_->callbacks.pending() == 0; });
}

void Runtime::stop() {
  feed_.close();
  const Lock locked(*this);
  wake_in_ = nullptr;
  locked->is_stopping = true;
  locked->model.stop();
}

void Runtime::close() {
  stop();
  {
    const Lock locked(*this);
    // Or the last answers would keep making more to store.
    locked->time.stop();
    if (setup_.is_one_of_many() || locked->world->pace().frozen) {
      locked->time.follow_through();
      const Record checkpoint = locked->world.apply(executor::TakeCheckpoint{});
      locked->outbox.commit([checkpoint](storage::Tables& tables) { tables.put_record(checkpoint); }, {});
    } else {
      locked->world.apply(executor::SaveClock{.is_last = true});
    }
  }
  wait_until_idle();
  lock()->outbox.probe();
  wait_until_idle();
  is_closed_ = true;
}

}  // namespace world_npc::runtime
