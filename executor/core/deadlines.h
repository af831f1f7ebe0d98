#pragma once

#include <map>
#include <set>
#include <utility>

#include "executor/core/timers.h"

namespace world_npc::executor {

// A moment for each of some keys, behind one of the town's alarms, which is kept set for the earliest.
template <class Key>
class Deadlines {
 public:
  Deadlines(Timers& timers, Alarm alarm) : timers_(timers), alarm_(alarm) {}

  // kNever, or later, removes the key.
  void set(const Key& key, WorldTime at) {
    if (const auto old = by_key_.extract(key)) by_time_.erase({old.mapped(), key});
    if (at < kNever) by_time_.emplace(by_key_[key] = at, key);
    timers_.set(alarm_, by_time_.empty() ? kNever : by_time_.begin()->first);
  }

  [[nodiscard]] WorldTime at(const Key& key) const { return by_key_.contains(key) ? by_key_.at(key) : kNever; }
  // There is one, when the alarm fires.
  [[nodiscard]] Key earliest() const { return by_time_.begin()->second; }
  [[nodiscard]] const std::map<Key, WorldTime>& all() const { return by_key_; }

 private:
  Timers& timers_;
  Alarm alarm_;
  std::map<Key, WorldTime> by_key_;
  std::set<std::pair<WorldTime, Key>> by_time_;
};

}  // namespace world_npc::executor
