#include "storage/queued_store.h"

#include <utility>

namespace world_npc::storage {
namespace {

constexpr std::size_t kMostTasksInAGroup = 512;

}  // namespace

void QueuedStore::submit(Task task, Done done, Access access) {
  const std::scoped_lock lock(mutex_);
  queue_.push_back({std::move(task), std::move(done), access});
  if (!std::exchange(is_working_, true)) workers_.post([this] { work(); });
}

void QueuedStore::finish_queue() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return !is_working_; });
}

// One group at a time, so that other stores get their turn.
void QueuedStore::work() {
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
std::vector<QueuedStore::Job> QueuedStore::next_group() {
  const std::scoped_lock lock(mutex_);
  std::vector<Job> group;
  while (!queue_.empty() && group.size() < kMostTasksInAGroup) {
    const Access access = group.emplace_back(std::move(queue_.front())).access;
    queue_.pop_front();
    if (access == Access::erase || access == Access::probe) break;
  }
  return group;
}

void QueuedStore::run_group(std::span<Job> group) {
  const auto may_write = [&](const Job& job) {
    return job.access == Access::probe || (job.access != Access::read && !failing_);
  };
  // Until the first write that may run, there is nothing to commit or take back.
  for (; !group.empty() && !may_write(group.front()); group = group.subspan(1)) {
    if (group.front().access == Access::read) group.front().ok = read(group.front().task);
  }
  if (group.empty()) return;
  const bool committed = commit(group);
  for (Job& job : group) {
    if (job.access != Access::read) job.ok = committed;
    if (job.access == Access::read && !committed) job.ok = read(job.task);
  }
}

}  // namespace world_npc::storage
