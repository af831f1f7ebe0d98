#include "memory/store.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <span>
#include <thread>

#include "memory/state_file.h"

namespace world_npc::memory {
namespace {

constexpr std::size_t kMostTasksInAGroup = 512;
constexpr std::chrono::seconds kPatrolEvery{1};

struct Job {
  Store::Task task;
  Store::Done done;
  Access access = Access::read;
  bool ok = false;
};

}  // namespace

class Store::Worker {
 public:
  Worker(std::unique_ptr<StateFile> file, Limits limits)
      : file_(std::move(file)),
        database_(file_->database()),
        tables_(database_, limits),
        last_error_(file_->unwritable()) {
    failing = !last_error_.empty();
    count_turns();
    thread_ = std::thread([this] { work(); });
  }

  void finish() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
  }

  void submit(Job job) {
    ++queued;
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(job));
    wake_.notify_one();
  }

  std::string last_error() const {
    const std::lock_guard lock(mutex_);
    return last_error_;
  }

  std::string damage() const {
    const std::lock_guard lock(mutex_);
    return damage_;
  }

  std::atomic<std::int64_t> stored_turns = 0;
  std::atomic<std::size_t> queued = 0;
  std::atomic<bool> failing = false;
  std::atomic<bool> erase_is_unfinished = false;

 private:
  void work() {
    for (std::vector<Job> group = next_group(); !group.empty(); group = next_group()) {
      run_group(group);
      for (Job& job : group) {
        --queued;
        if (job.done) job.done(job.ok);
      }
      // What the tasks captured should not live on while the thread waits.
      group.clear();
    }
  }

  // Empty once the store is closing and nothing is left. A probe ends a group, as it decides whether the writes after
  // it may run, and so does an erase, so that the log is emptied at once.
  std::vector<Job> next_group() {
    std::unique_lock lock(mutex_);
    while (!wake_.wait_until(lock, next_patrol_, [&] { return stopping_ || !queue_.empty(); }) ||
           std::chrono::steady_clock::now() >= next_patrol_) {
      next_patrol_ = std::chrono::steady_clock::now() + kPatrolEvery;
      if (!damage_.empty()) continue;
      lock.unlock();
      attempt([&] { tables_.patrol(); });
      lock.lock();
    }
    std::vector<Job> group;
    while (!queue_.empty() && group.size() < kMostTasksInAGroup) {
      const Access access = group.emplace_back(std::move(queue_.front())).access;
      queue_.pop_front();
      if (access == Access::erase || access == Access::probe) break;
    }
    return group;
  }

  void run_group(std::span<Job> group) {
    // Until the first write that may run, there is nothing to commit or take back.
    while (!group.empty() && !may_write(group.front())) {
      if (group.front().access == Access::read) read(group.front());
      group = group.subspan(1);
    }
    if (group.empty()) return;

    const bool committed = attempt([&] { commit(group); });
    if (!committed) {
      database_.roll_back();
      failing = true;
    }
    for (Job& job : group) {
      if (job.access != Access::read) job.ok = committed;
      if (job.access == Access::read && !committed) read(job);
    }
    if (!committed) return;

    failing = false;
    count_turns();
    // Only the first erase waits for a reader, or each would hold up every write for as long again.
    const bool is_first_try = group.back().access == Access::erase && !erase_is_unfinished.exchange(true);
    if (erase_is_unfinished) erase_is_unfinished = !attempt([&] { file_->empty_log(is_first_try); });
    // The writes are durable whether or not this succeeds.
    attempt([&] { file_->after_commit(); });
  }

  void count_turns() {
    attempt([&] { stored_turns = tables_.stored_turns(); });
  }

  bool may_write(const Job& job) const {
    return job.access == Access::probe || (job.access != Access::read && !failing);
  }

  void commit(std::span<Job> group) {
    if (!file_->unwritable().empty()) file_->reconnect();
    database_.run("BEGIN IMMEDIATE");
    for (Job& job : group) {
      if (job.access == Access::read) {
        read(job);
        // After some errors SQLite rolls back by itself.
        if (!database_.in_transaction()) throw DatabaseError(last_error());
        continue;
      }
      if (job.access == Access::probe) {
        database_.run("UPDATE world SET probe = randomblob(65536)");
        database_.run("UPDATE world SET probe = NULL");
      }
      if (job.task) job.task(tables_);
    }
    database_.run("COMMIT");
  }

  void read(Job& job) {
    job.ok = !job.task || attempt([&] { job.task(tables_); });
  }

  template <class Step>
  bool attempt(const Step& step) {
    try {
      step();
      return true;
    } catch (const std::exception& error) {
      tables_.forget_indexes();
      const std::lock_guard lock(mutex_);
      last_error_ = error.what();
      if (damage_.empty() && dynamic_cast<const DatabaseDamaged*>(&error) != nullptr) damage_ = last_error_;
      return false;
    }
  }

  std::unique_ptr<StateFile> file_;
  Database& database_;
  Tables tables_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> queue_;
  std::string last_error_;
  std::string damage_;
  std::chrono::steady_clock::time_point next_patrol_ = std::chrono::steady_clock::now() + kPatrolEvery;
  bool stopping_ = false;

  std::thread thread_;
};

Result<std::unique_ptr<Store>> Store::open(const std::filesystem::path& path, std::string_view world_id,
                                           Limits limits) {
  auto file = StateFile::open(path, world_id);
  if (!file) return fail(file.error());
  return std::unique_ptr<Store>(new Store(std::make_unique<Worker>(std::move(*file), limits)));
}

Store::Store(std::unique_ptr<Worker> worker) : worker_(std::move(worker)) {}

Store::~Store() { worker_->finish(); }

void Store::submit(Task task, Done done, Access access) { worker_->submit({std::move(task), std::move(done), access}); }

Result<void> Store::run(Task task, Access access) {
  const auto outcome = std::make_shared<std::promise<bool>>();
  std::future<bool> ok = outcome->get_future();
  submit(std::move(task), [outcome](bool succeeded) { outcome->set_value(succeeded); }, access);
  if (!ok.get()) return fail(last_error());
  return {};
}

std::size_t Store::queued() const { return worker_->queued; }
bool Store::failing() const { return worker_->failing; }
bool Store::erase_is_unfinished() const { return worker_->erase_is_unfinished; }
std::string Store::damage() const { return worker_->damage(); }
std::int64_t Store::stored_turns() const { return worker_->stored_turns; }
std::string Store::last_error() const { return worker_->last_error(); }

}  // namespace world_npc::memory
