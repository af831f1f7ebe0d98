#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace world_npc {

// Runs work later, and never inside post(). Safe from any thread.
class Workers {
 public:
  virtual ~Workers() = default;
  virtual void post(std::function<void()> work) = 0;
};

class ThreadPool final : public Workers {
 public:
  explicit ThreadPool(std::size_t threads);
  // Waits for the work that is running, and drops the rest.
  ~ThreadPool() override;

  void post(std::function<void()> work) override;
  void post_after(std::int64_t wait_ms, std::function<void()> work);
  // Runs its work on this pool, one piece at a time and in order. That work may outlive it.
  [[nodiscard]] std::unique_ptr<Workers> make_strand();

 private:
  struct Threads;
  std::unique_ptr<Threads> threads_;
};

}  // namespace world_npc
