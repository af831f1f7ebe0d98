#pragma once

#include <cassert>
#include <functional>
#include <utility>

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
      run_locked_([&] {
        assert(pending_ > 0);
        --pending_;
        done(std::move(result));
      });
    };
  }

  [[nodiscard]] std::size_t pending() const { return pending_; }

 private:
  RunLocked run_locked_;
  std::size_t pending_ = 0;
};

}  // namespace world_npc::runtime
