#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>

#include "base/workers.h"
#include "storage/store.h"

namespace world_npc::storage {

// A store's queue, which hands tasks to its database in groups. It uses one of `workers` at a time.
class QueuedStore : public Store {
 public:
  explicit QueuedStore(Workers& workers) : workers_(workers) {}

  void submit(Task task, Done done, Access access) final;

 protected:
  struct Job {
    Task task;
    Done done;
    Access access = Access::read;
    bool ok = false;
  };

  // A derived class's destructor calls this first.
  void finish_queue();

  // Runs a read outside any transaction.
  virtual bool read(const Task& task) = 0;
  // Runs them in one transaction, and sets `ok` of each read. False if it is not known to be committed.
  virtual bool commit(std::span<Job> group) = 0;

  bool failing_ = false;  // For commit() to set. Only the worker uses it.

 private:
  void work();
  std::vector<Job> next_group();
  void run_group(std::span<Job> group);

  Workers& workers_;
  std::mutex mutex_;
  std::condition_variable idle_;
  std::deque<Job> queue_;
  bool is_working_ = false;
};

}  // namespace world_npc::storage
