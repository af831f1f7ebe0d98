#include "executor/timers.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace world_npc::executor {
namespace {

Timers::Due unpack(unsigned __int128 entry) {
  const auto low = static_cast<std::uint64_t>(entry);
  return {static_cast<WorldTime>(entry >> 64), id_at<Alarm>(low >> 32), id_at<NpcId>(low & UINT32_MAX)};
}

}  // namespace

Timers::Timers(std::size_t npc_count) : due_((npc_count + 1) * kAlarmKinds, kNever), npc_count_(npc_count + 1) {}

bool Timers::is_live(Entry entry) const {
  const Due timer = unpack(entry);
  return due_[index(timer.alarm) * npc_count_ + index(timer.npc)] == timer.at;
}

void Timers::set(Alarm alarm, NpcId npc, WorldTime at) {
  WorldTime& due = due_[index(alarm) * npc_count_ + index(npc)];
  if (std::exchange(due, at) == at || at == kNever) return;
  heap_.push_back(static_cast<Entry>(at) << 64 | index(alarm) << 32 | index(npc));
  std::push_heap(heap_.begin(), heap_.end(), std::greater());
  if (heap_.size() <= 2 * due_.size()) return;
  // With time held still, replaced timers would never surface. A sorted array is a valid heap.
  std::erase_if(heap_, [&](Entry entry) { return !is_live(entry); });
  std::sort(heap_.begin(), heap_.end());
  heap_.erase(std::unique(heap_.begin(), heap_.end()), heap_.end());
}

WorldTime Timers::next_at() {
  while (!heap_.empty() && !is_live(heap_.front())) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater());
    heap_.pop_back();
  }
  return heap_.empty() ? kNever : unpack(heap_.front()).at;
}

Timers::Due Timers::pop() {
  const Due timer = unpack(heap_.front());
  set(timer.alarm, timer.npc, kNever);
  std::pop_heap(heap_.begin(), heap_.end(), std::greater());
  heap_.pop_back();
  return timer;
}

}  // namespace world_npc::executor
