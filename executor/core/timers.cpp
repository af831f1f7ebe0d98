#include "executor/core/timers.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/prefetch.h"
#include "base/quad_heap.h"

namespace world_npc::executor {
namespace {

Timers::Due unpack(unsigned __int128 entry) {
  const auto low = static_cast<std::uint64_t>(entry);
  return {static_cast<WorldTime>(entry >> 64), id_at<Alarm>(low >> 32), id_at<NpcId>(low & UINT32_MAX)};
}

}  // namespace

void Timers::make_room(std::size_t npc_count) {
  if (npc_count <= room_ && !due_.empty()) return;
  const std::size_t room = npc_count + npc_count / 64;  // Some to spare, for NPCs that are added one by one.
  std::vector<WorldTime> due(kTownAlarms + room * (kAlarmKinds - kTownAlarms), kNever);
  std::copy_n(due_.data(), std::min(kTownAlarms, due_.size()), due.data());
  for (std::size_t alarm = 0; room_ > 0 && alarm < kAlarmKinds - kTownAlarms; ++alarm)
    std::copy_n(&due_[kTownAlarms + alarm * room_], room_, &due[kTownAlarms + alarm * room]);
  due_ = std::move(due);
  room_ = room;
  later_.reserve(2 * room);
}

bool Timers::is_live(Entry entry) const {
  const Due timer = unpack(entry);
  return due_[slot(timer.alarm, timer.npc)] == timer.at;
}

// With time held still, replaced timers would never surface. A sorted array is a valid heap.
void Timers::drop_replaced() {
  std::erase_if(later_, [&](Entry entry) { return !is_live(entry); });
  std::sort(later_.begin(), later_.end());
  later_.erase(std::unique(later_.begin(), later_.end()), later_.end());
}

void Timers::set(Alarm alarm, NpcId npc, WorldTime at) {
  WorldTime& due = due_[slot(alarm, npc)];
  if (std::exchange(due, at) == at || at == kNever) return;
  Entry entry = static_cast<Entry>(at) << 64 | index(alarm) << 32 | index(npc);
  if (!soon_.empty() && entry < soon_.front()) {
    soon_.insert(std::upper_bound(soon_.begin(), soon_.end(), entry, std::greater()), entry);
    if (soon_.size() <= kLookahead + 1) return;
    entry = soon_.front();
    soon_.erase(soon_.begin());
  }
  quad_heap::push(later_, entry);
  if (later_.size() > 2 * due_.size()) drop_replaced();
}

WorldTime Timers::next_at() {
  for (;; soon_.pop_back()) {
    while (soon_.size() < kLookahead && !later_.empty()) {
      const Due timer = unpack(*soon_.insert(soon_.begin(), quad_heap::pop(later_)));
      prefetch(&due_[slot(timer.alarm, timer.npc)]);
    }
    if (soon_.empty()) return kNever;
    if (is_live(soon_.back())) return unpack(soon_.back()).at;
  }
}

Timers::Due Timers::pop() {
  const Due timer = unpack(soon_.back());
  set(timer.alarm, timer.npc, kNever);
  soon_.pop_back();
  return timer;
}

}  // namespace world_npc::executor
