#include "storage/sqlite/store.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>

#include "storage/sqlite/state_file.h"
#include "storage/sqlite/tables.h"

namespace world_npc::storage::sqlite {
namespace {

constexpr std::size_t kMostTasksInAGroup = 512;

struct Job {
  Store::Task task;
  Store::Done done;
  Access access = Access::read;
  bool ok = false;
};

class SqliteStore final : public Store {
 public:
  SqliteStore(std::unique_ptr<StateFile> file, Workers& workers) : file_(std::move(file)), workers_(workers) {
    health_.last_error = file_->unwritable();
    failing_ = !health_.last_error.empty();
    publish_health();
  }

  ~SqliteStore() override {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [&] { return !is_working_; });
  }

  void submit(Task task, Done done, Access access) override {
    const std::scoped_lock lock(mutex_);
    queue_.push_back({std::move(task), std::move(done), access});
    if (!std::exchange(is_working_, true)) workers_.post([this] { work(); });
  }

  [[nodiscard]] Health health() const override {
    const std::scoped_lock lock(mutex_);
    return health_;
  }

  void patrol() override {
    if (health().damage.empty()) submit([this](Tables& /*tables*/) { file_->patrol(); }, {}, Access::read);
  }

 private:
  // One group at a time, so that other stores get their turn.
  void work() {
    std::vector<Job> group = next_group();
    run_group(group);
    for (Job& job : group) {
      if (job.done) job.done(job.ok);
    }
    group.clear();
    const std::scoped_lock lock(mutex_);
    is_working_ = !queue_.empty();
    is_working_ ? workers_.post([this] { work(); }) : idle_.notify_all();
  }

  // A probe ends a group, as it decides whether the writes after it may run, and so does an erase, so that the log is
  // emptied at once.
  std::vector<Job> next_group() {
    const std::scoped_lock lock(mutex_);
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
      failing_ = true;
    }
    for (Job& job : group) {
      if (job.access != Access::read) job.ok = committed;
      if (job.access == Access::read && !committed) read(job);
    }
    if (!committed) return publish_health();

    failing_ = false;
    // Only the first erase waits for a reader, or each would hold up every write for as long again.
    const bool is_first_try = group.back().access == Access::erase && !std::exchange(erase_is_unfinished_, true);
    if (erase_is_unfinished_) erase_is_unfinished_ = !attempt([&] { file_->empty_log(is_first_try); });
    // The writes are durable whether or not this succeeds.
    attempt([&] { file_->after_commit(); });
    publish_health();
  }

  void publish_health() {
    std::int64_t stored_turns = 0;
    attempt([&] { stored_turns = tables_.stored_turns(); });
    const std::scoped_lock lock(mutex_);
    health_.failing = failing_;
    health_.erase_is_unfinished = erase_is_unfinished_;
    health_.stored_turns = stored_turns;
  }

  [[nodiscard]] bool may_write(const Job& job) const {
    return job.access == Access::probe || (job.access != Access::read && !failing_);
  }

  void commit(std::span<Job> group) {
    if (!file_->unwritable().empty()) file_->reconnect();
    database_.run("BEGIN IMMEDIATE");
    for (Job& job : group) {
      if (job.access == Access::read) {
        read(job);
        // After some errors SQLite rolls back by itself.
        if (!database_.in_transaction()) throw DatabaseError(health().last_error);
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
      const std::scoped_lock lock(mutex_);
      health_.last_error = error.what();
      if (health_.damage.empty() && dynamic_cast<const DatabaseDamaged*>(&error) != nullptr)
        health_.damage = "the state file " + file_->path().string() + " " + describe_damage(error.what());
      return false;
    }
  }

  // These belong to whichever worker is in work().
  std::unique_ptr<StateFile> file_;
  Database& database_ = file_->database();
  SqliteTables tables_{database_};
  bool failing_ = false;
  bool erase_is_unfinished_ = false;

  Workers& workers_;
  mutable std::mutex mutex_;
  std::condition_variable idle_;
  std::deque<Job> queue_;
  bool is_working_ = false;
  Health health_;
};

}  // namespace

Result<std::unique_ptr<Store>> open_store(const std::filesystem::path& path, std::string_view world_id,
                                          Workers& workers) {
  auto file = StateFile::open(path, world_id);
  if (!file) return fail(file.error());
  return std::make_unique<SqliteStore>(std::move(*file), workers);
}

}  // namespace world_npc::storage::sqlite
