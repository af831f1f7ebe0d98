#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace world_npc {

// Made before a lock is taken, it runs at its end what this thread has put off meanwhile. A system call under a lock
// that many want makes them all wait, and may wake a thread that takes this one's core.
class AfterLock {
 public:
  AfterLock() : outer_(std::exchange(current(), this)) {}
  AfterLock(const AfterLock&) = delete;
  AfterLock& operator=(const AfterLock&) = delete;
  ~AfterLock() {
    current() = outer_;
    for (const auto& work : put_off_) work();
  }

  // At once, if this thread has none. `work` must not throw.
  static void run(std::function<void()> work) {
    current() != nullptr ? current()->put_off_.push_back(std::move(work)) : work();
  }

 private:
  static AfterLock*& current() {
    thread_local AfterLock* innermost = nullptr;
    return innermost;
  }

  AfterLock* outer_;
  std::vector<std::function<void()>> put_off_;
};

}  // namespace world_npc
