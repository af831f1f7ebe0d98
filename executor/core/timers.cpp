#include "executor/core/timers.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/prefetch.h"
#include "base/quad_heap.h"

namespace world_npc::executor {
namespace {

constexpr std::size_t kFewestNpcsForBuckets = 20'000;
constexpr WorldTime kBucketMs = 1 << 12;
constexpr WorldTime kBuckets = 1 << 15;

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
  if (room >= kFewestNpcsForBuckets) buckets_.resize(kBuckets);
}

bool Timers::is_live(Entry entry) const {
  const Due timer = unpack(entry);
  return due_[slot(timer.alarm, timer.npc)] == timer.at;
}

void Timers::note_time(WorldTime now) {
  if (in_buckets_ == 0) last_opened_ = now / kBucketMs;
}

void Timers::put_later(Entry entry) {
  const WorldTime bucket = unpack(entry).at / kBucketMs;
  if (buckets_.empty() || bucket <= last_opened_ || bucket - last_opened_ >= kBuckets)
    return quad_heap::push(later_, entry);
  buckets_[static_cast<std::size_t>(bucket % kBuckets)].push_back(entry);
  ++in_buckets_;
}

void Timers::open_next_bucket() {
  for (const Entry entry : std::exchange(buckets_[static_cast<std::size_t>(++last_opened_ % kBuckets)], {})) {
    quad_heap::push(later_, entry);
    --in_buckets_;
  }
}

// With time held still, replaced timers would never surface. A sorted array is a valid heap.
void Timers::drop_replaced() {
  const WorldTime opened = last_opened_;
  while (in_buckets_ > 0) open_next_bucket();
  last_opened_ = opened;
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
  put_later(entry);
  if (later_.size() + in_buckets_ > 2 * due_.size()) drop_replaced();
}

WorldTime Timers::next_at() {
  for (;; soon_.pop_back()) {
    while (soon_.size() < kLookahead && later_.size() + in_buckets_ > 0) {
      while (in_buckets_ > 0 && (later_.empty() || unpack(later_.front()).at / kBucketMs > last_opened_))
        open_next_bucket();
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
  note_time(timer.at);
  return timer;
}

}  // namespace world_npc::executor
