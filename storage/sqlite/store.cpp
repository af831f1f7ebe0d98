#include "storage/sqlite/store.h"

#include <utility>

#include "storage/queued_store.h"
#include "storage/sqlite/state_file.h"
#include "storage/sqlite/tables.h"

namespace world_npc::storage::sqlite {
namespace {

class SqliteStore final : public QueuedStore {
 public:
  SqliteStore(std::unique_ptr<StateFile> file, Workers& workers) : QueuedStore(workers), file_(std::move(file)) {
    health_.last_error = file_->unwritable();
    failing_ = !health_.last_error.empty();
    publish_health();
  }

  ~SqliteStore() override { finish_queue(); }

  [[nodiscard]] Health health() const override {
    const std::scoped_lock lock(mutex_);
    return health_;
  }

  void patrol() override {
    if (health().damage.empty()) submit([this](Tables& /*tables*/) { file_->patrol(); }, {}, Access::read);
  }

 private:
  bool read(const Task& task) override {
    return !task || attempt([&] { task(tables_); });
  }

  bool commit(std::span<Job> group) override {
    failing_ = !attempt([&] { run_transaction(group); });
    failing_ ? database_.roll_back() : tend_the_log(group.back().access == Access::erase);
    publish_health();
    return !failing_;
  }

  // The writes are durable whether or not this succeeds.
  void tend_the_log(bool has_erased) {
    // Only the first erase waits for a reader, or each would hold up every write for as long again.
    const bool is_first_try = has_erased && !std::exchange(erase_is_unfinished_, true);
    if (erase_is_unfinished_) erase_is_unfinished_ = !attempt([&] { file_->empty_log(is_first_try); });
    attempt([&] { file_->after_commit(); });
  }

  void publish_health() {
    std::int64_t stored_turns = 0;
    attempt([&] { stored_turns = tables_.stored_turns(); });
    const std::scoped_lock lock(mutex_);
    health_.failing = failing_;
    health_.erase_is_unfinished = erase_is_unfinished_;
    health_.stored_turns = stored_turns;
  }

  void run_transaction(std::span<Job> group) {
    if (!file_->unwritable().empty()) file_->reconnect();
    database_.run("BEGIN IMMEDIATE");
    for (Job& job : group) {
      if (job.access == Access::read) {
        job.ok = read(job.task);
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

  // These belong to whichever worker runs the queue.
  std::unique_ptr<StateFile> file_;
  Database& database_ = file_->database();
  SqliteTables tables_{database_};
  bool erase_is_unfinished_ = false;

  mutable std::mutex mutex_;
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
