#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace world_npc::http {

// A connection keeps its thread, so the pool grows with them. Its end waits for every task.
class GrowingPool {
 public:
  explicit GrowingPool(std::size_t most_threads) : most_threads_(most_threads) {}

  ~GrowingPool() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  // False if the task needs a new thread and the system has none to give.
  [[nodiscard]] bool try_to_run(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    try {
      if (tasks_.size() >= idle_ && threads_.size() < most_threads_) threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      return false;
    }
    tasks_.push_back(std::move(task));
    wake_.notify_one();
    return true;
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      ++idle_;
      wake_.wait(lock, [&] { return stopping_ || !tasks_.empty(); });
      --idle_;
      if (tasks_.empty()) return;
      const auto task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
      lock.lock();
    }
  }

  std::size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::thread> threads_;
  std::size_t idle_ = 0;
  bool stopping_ = false;
};

}  // namespace world_npc::http
