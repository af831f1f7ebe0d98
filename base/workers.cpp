#include "base/workers.h"

#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>

namespace world_npc {

struct ThreadPool::Threads : boost::asio::thread_pool {
  using thread_pool::thread_pool;
};

ThreadPool::ThreadPool(std::size_t threads) : threads_(std::make_unique<Threads>(threads)) {}

ThreadPool::~ThreadPool() {
  threads_->stop();
  threads_->join();
}

void ThreadPool::post(std::function<void()> work) { boost::asio::post(*threads_, std::move(work)); }

std::unique_ptr<Workers> ThreadPool::make_strand() {
  struct Strand final : Workers {
    explicit Strand(Threads& threads) : strand(threads.get_executor()) {}
    void post(std::function<void()> work) override { boost::asio::post(strand, std::move(work)); }

    boost::asio::strand<Threads::executor_type> strand;
  };
  return std::make_unique<Strand>(*threads_);
}

void ThreadPool::post_after(std::int64_t wait_ms, std::function<void()> work) {
  if (wait_ms <= 0) return post(std::move(work));
  const auto timer = std::make_shared<boost::asio::steady_timer>(*threads_, std::chrono::milliseconds(wait_ms));
  timer->async_wait([timer, work = std::move(work)](const auto& /*never_cancelled*/) { work(); });
}

}  // namespace world_npc
