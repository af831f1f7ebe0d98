#include "service/runtime/engine.h"

#include <thread>
#include <utility>

#include <fmt/format.h>

#include "service/log.h"

namespace world_npc::runtime {
namespace {

// In timers, each of which takes a few microseconds. They bound how long anyone waits for a Turn.
constexpr std::size_t kStepsForEachTurn = 32;
constexpr std::size_t kStepsForEachSlice = 256;
constexpr std::size_t kStepsAfterACommand = 4096;

constexpr std::int64_t kLongestSleepMs = 200;
constexpr std::int64_t kChoresEveryMs = 1000;
constexpr std::int64_t kHeartbeatEveryMs = 5000;
constexpr std::size_t kMaxQueuedWrites = 10'000;

}  // namespace

Engine::Turn::Turn(Engine& engine) : engine_(engine) {
  ++engine.waiting_for_turn_;
  engine.mutex_.lock();
  --engine.waiting_for_turn_;
  engine.catch_up(kStepsForEachTurn);
}

Engine::Turn::~Turn() {
  engine_.end_turn();
  engine_.mutex_.unlock();
}

Engine::Engine(Setup setup, std::unique_ptr<memory::Store> store, std::unique_ptr<executor::World> world,
               std::unique_ptr<recording::Recorder> recorder, Outbox::Publish publish)
    : setup_(std::move(setup)),
      store_(std::move(store)),
      world_(std::move(world)),
      recorder_(std::move(recorder)),
      outbox_(*world_, {.submit = std::bind_front(&Engine::submit, this),
                        .undo = [this](const executor::Undo& undo) { apply(undo); },
                        .publish =
                            [this, publish = std::move(publish)](std::vector<executor::Event>& events) {
                              if (recorder_) recorder_->note(events);
                              publish(events);
                            },
                        .utc_ms = setup_.clock.utc_ms,
                        .kept =
                            [this] {
                              if (on_kept) on_kept();
                            }}),
      pacer_(world_->now(), settings().time_scale, steady_ms(), utc_ms()) {}

Engine::~Engine() {
  if (store_) close();
}

bool Engine::catch_up(std::size_t steps) {
  bool caught_up = true;
  if (!is_offline()) {
    const std::int64_t steady = steady_ms();
    if (steady >= next_chores_ms_) do_chores();
    const WorldTime target = pacer_.target(steady);
    // The world stops early at each new job, which matters only to a simulation.
    for (std::size_t round = 0; round < kStepsForEachTurn; ++round) {
      caught_up = world_->advance(target, steps / kStepsForEachTurn);
      if (caught_up) break;
    }
  }
  if (before_each_turn) before_each_turn();
  outbox_.flush();
  return caught_up;
}

void Engine::do_chores() {
  const std::int64_t steady = steady_ms();
  next_chores_ms_ = steady + kChoresEveryMs;
  if (const std::int64_t leap = pacer_.take_leap(steady, utc_ms()); leap != 0 && pacer_.scale() == 1) {
    log::info(fmt::format("the wall clock leapt {} s {}; the town jumps with it", std::abs(leap) / 1000,
                          leap > 0 ? "ahead" : "back"));
    // A game clock stands still, as it does while the service is down.
    jump({{pacer_.target(steady) + leap, world_->calendar().reading(world_->now())}, true});
  }
  if (const std::string damage = storage_damage(); !damage.empty() && !std::exchange(logged_damage_, true))
    log::error(fmt::format("the state file {} {}", setup_.state_file, memory::describe_damage(damage)));
  // A wall clock needs no record, unless it runs ahead of the machine's.
  const bool keeps_own_time = world_->town()->clock || world_->runs_programs() || !settings().is_production();
  if (keeps_own_time && steady >= next_heartbeat_ms_) {
    next_heartbeat_ms_ = steady + kHeartbeatEveryMs;
    if (!outbox_.failing()) apply(executor::SaveClock{});
  }
  if (stopping_) return;
  outbox_.probe();
  // A quiet town may make no write, which is what finishes an erase, and how the outbox learns that a match's failed.
  if ((erase_is_unfinished() || store_->failing()) && !outbox_.failing()) outbox_.write({}, {});
}

bool Engine::end_turn() {
  outbox_.flush();
  const bool has_more = after_each_turn && after_each_turn();
  outbox_.flush();
  if (std::exchange(logged_failing_, outbox_.failing()) != outbox_.failing()) {
    logged_failing_ ? log::error("storage has failed, and writes are refused: " + storage_error())
                    : log::info("storage works again");
  }
  if (world_->next_due() < sleeping_until_ || (unanswered_ == 0 && awaits_idle_)) changed_.notify_all();
  return has_more;
}

void Engine::keep_time() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    sleeping_until_ = 0;
    const bool caught_up = catch_up(kStepsForEachTurn);
    if (!end_turn() && caught_up) {
      sleeping_until_ = world_->next_due();
      changed_.wait_for(lock, std::chrono::milliseconds(pacer_.wait_ms(sleeping_until_, steady_ms(), kLongestSleepMs)));
      continue;
    }
    // A mutex is not fair, so those who wait must be let in. Each of their Turns moves the world on too.
    lock.unlock();
    for (int spin = 0; spin < 1000 && waiting_for_turn_ > 0; ++spin) std::this_thread::yield();
    lock.lock();
  }
}

void Engine::follow_through() { world_->advance(world_->now(), kStepsAfterACommand); }
bool Engine::step_towards(WorldTime time) { return world_->advance(time, kStepsForEachSlice); }
std::int64_t Engine::lag_ms() const { return std::max<std::int64_t>(0, pacer_.target(steady_ms()) - world_->now()); }

void Engine::jump(const executor::Jump& command) {
  apply(command);
  pacer_.set(command.to.instant, pacer_.scale(), steady_ms());
}

void Engine::set_time_scale(double scale) {
  // What a slow machine had not yet run through is forgiven, so that scale 0 holds time at once.
  pacer_.set(world_->now(), scale, steady_ms());
  apply(executor::SetTimeScale{scale});
  changed_.notify_all();
}

WorldTime Engine::skip_ahead(std::int64_t ms) {
  const std::int64_t steady = steady_ms();
  pacer_.set(pacer_.target(steady) + ms, pacer_.scale(), steady);
  return pacer_.target(steady);
}

Refusal Engine::storage_failed() const {
  return {refused::kStorageFailed, storage_damage().empty() ? "nothing was changed, because storage is failing"
                                                            : "nothing was changed, because the state file is damaged"};
}

Answer<> Engine::may_write() const {
  if (outbox_.failing()) return fail(storage_failed());
  if (unanswered_ > kMaxQueuedWrites) return refuse(refused::kOverloaded, "storage is too far behind");
  return {};
}

void Engine::submit(Outbox::Task task, Outbox::Done done, memory::Access access) {
  ++unanswered_;
  const auto in_a_turn = [this, done = std::move(done)](bool ok) {
    const Turn turn(*this);
    --unanswered_;
    done(ok);
  };
  if (setup_.to_store) return setup_.to_store(*store_, std::move(task), in_a_turn, access);
  store_->submit(std::move(task), in_a_turn, access);
}

void Engine::ask_model(model::Request request, model::OnDone done) {
  ++unanswered_;
  const auto in_a_turn = [this, done = std::move(done)](model::Outcome outcome) {
    const Turn turn(*this);
    --unanswered_;
    done(std::move(outcome));
  };
  if (setup_.to_model) return setup_.to_model(std::move(request), in_a_turn);
  model_->submit(std::move(request), in_a_turn);
}

void Engine::wait_until_idle() {
  std::unique_lock lock(mutex_);
  awaits_idle_ = true;
  changed_.wait(lock, [&] { return unanswered_ == 0; });
  awaits_idle_ = false;
}

void Engine::stop() {
  std::unique_ptr<model::Client> model;  // Destroyed after the lock is let go, since its last callbacks take Turns.
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  model = std::move(model_);
  changed_.notify_all();
}

void Engine::close() {
  stop();
  {
    const Turn turn(*this);
    // The clock stops here, or the last answers' Turns would keep making more to store.
    pacer_.set(world_->now(), 0, steady_ms());
    apply(executor::SaveClock{});
  }
  wait_until_idle();
  {
    const Turn turn(*this);
    outbox_.probe();
  }
  wait_until_idle();
  store_.reset();
}

}  // namespace world_npc::runtime
