#pragma once

#include <cassert>
#include <functional>
#include <utility>

#include "base/after_lock.h"

namespace world_npc::runtime {

// Brings answers from other threads back under the world's lock, and counts those that are still to come.
class Callbacks {
 public:
  using RunLocked = std::function<void(const std::function<void()>&)>;

  explicit Callbacks(RunLocked run_locked) : run_locked_(std::move(run_locked)) {}

  // The result must be called exactly once, and not under the lock.
  template <class Done>
  [[nodiscard]] auto expect(Done done) {
    ++pending_;
    return [this, done = std::move(done)](auto result) {
      const auto work = [&] {
        assert(pending_ > 0);
        --pending_;
        done(std::move(result));
      };
      const AfterLock after_lock;
      run_locked_(std::cref(work));
    };
  }

  [[nodiscard]] std::size_t pending() const { return pending_; }

 private:
  RunLocked run_locked_;
  std::size_t pending_ = 0;
};

}  // namespace world_npc::runtime
