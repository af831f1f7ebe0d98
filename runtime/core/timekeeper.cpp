#include "runtime/core/timekeeper.h"

#include <fmt/format.h>

#include "base/log.h"

namespace world_npc::runtime {
namespace {

// In timers, each of which takes a few microseconds. They bound how long anyone waits for the lock.
constexpr std::size_t kStepsToCatchUp = 32;
constexpr std::size_t kStepsInASlice = 256;
constexpr std::size_t kStepsAfterACommand = 4096;

}  // namespace

Timekeeper::Timekeeper(const Setup& setup, RecordedWorld& world)
    : setup_(setup),
      world_(world),
      pacer_(world->now(), world->pace().time_scale, steady_ms(), utc_ms()),
      first_offset_ms_(utc_ms() - steady_ms()) {}

std::int64_t Timekeeper::lag_ms() const {
  return std::max<std::int64_t>(0, pacer_.target(steady_ms()) - world_->now());
}

std::int64_t Timekeeper::wait_ms(std::int64_t limit_ms) const {
  return pacer_.wait_ms(world_.next_due(), steady_ms(), limit_ms);
}

bool Timekeeper::catch_up() {
  const WorldTime target = pacer_.target(steady_ms());
  // One at a time, since the world stops early at each new job, which matters only to a simulation.
  for (std::size_t step = 0; step < kStepsToCatchUp; ++step) {
    if (world_.advance(target, 1)) return true;
  }
  return false;
}

void Timekeeper::follow_through() { world_.advance(world_->now(), kStepsAfterACommand); }
bool Timekeeper::step_towards(WorldTime time) { return world_.advance(time, kStepsInASlice); }

void Timekeeper::follow_wall_clock() {
  const std::int64_t steady = steady_ms();
  const std::int64_t leap = pacer_.take_leap(steady, utc_ms());
  if (leap == 0 || pacer_.scale() != 1) return;
  log::info(fmt::format("the wall clock leapt {} s {}; the town jumps with it", std::abs(leap) / 1000,
                        leap > 0 ? "ahead" : "back"));
  // A game clock stands still, as it does while the service is down.
  const Moment to{pacer_.target(steady) + leap, world_->calendar().reading(world_->now())};
  if (leap < 0) return jump({to, true, std::exchange(ended_by_leap_, {})});
  ended_by_leap_.clear();
  for (const std::string_view kind :
       {executor::kind::kNotice, executor::kind::kErrand, executor::kind::kLaterErrand, executor::kind::kHappening})
    std::ranges::move(world_->records(kind), std::back_inserter(ended_by_leap_));
  // A resident's may be erased before the clock comes back.
  std::erase_if(ended_by_leap_, [](const Record& record) { return !record.owner.empty(); });
  jump({to, true});
  std::erase_if(ended_by_leap_, [&](const Record& was) { return world_->record(was.kind, was.key) != nullptr; });
}

void Timekeeper::jump(const executor::Jump& command) {
  world_.apply(command);
  pacer_.set(command.to.instant, pacer_.scale(), steady_ms());
}

void Timekeeper::set_scale(double scale) {
  world_.apply(executor::SetTimeScale{scale});
  // What a slow machine had not yet run through is forgiven, so that scale 0 holds time at once.
  go_on_from_here();
}

void Timekeeper::follow_pace() {
  if (!is_stopped_ && world_->pace().time_scale != pacer_.scale()) go_on_from_here();
}

WorldTime Timekeeper::skip_ahead(std::int64_t ms) {
  const std::int64_t steady = steady_ms();
  pacer_.set(pacer_.target(steady) + ms, pacer_.scale(), steady);
  return pacer_.target(steady);
}

}  // namespace world_npc::runtime
