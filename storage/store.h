#pragma once

#include <functional>
#include <string>

#include "base/refusal.h"
#include "storage/tables.h"

namespace world_npc::storage {

enum class Access {
  read,   // Works even while writes fail.
  write,  // Fails without running, from a failed write until a probe succeeds.
  erase,  // A write, after which the log is emptied: see Health::erase_is_unfinished.
  probe,  // A write that is tried even after a failure, along with one of the store's own.
};

struct Health {
  bool failing = false;              // Writes are being refused.
  bool erase_is_unfinished = false;  // Erased rows are still in the log. Each later write tries again.
  bool is_lost = false;              // For good: another node may own the world, or a commit's outcome is unknown.
  std::string damage;                // A sentence on the first sign of it. What is sound is still served.
  std::string last_error;            // Even if it has passed.
  std::int64_t stored_turns = 0;
};

// For the caller of a write that failed.
[[nodiscard]] Refusal refusal_for(const Health& health);

// Runs tasks on one world's tables. Safe from any thread. Destroying it finishes what is queued, and what that submits.
class Store {
 public:
  using Task = std::function<void(Tables&)>;
  using Done = std::function<void(bool ok)>;

  virtual ~Store() = default;

  // Never blocks. Tasks run in order, many to a commit; then their `done`s are called in order, on a worker with no
  // lock held. Either may be empty. A read that saw writes which were then rolled back is run again, so it should
  // assign its results rather than add to them.
  virtual void submit(Task task, Done done, Access access) = 0;
  // Waits for the task. Not from one of the store's workers.
  [[nodiscard]] virtual Result<void> run(Task task, Access access);

  [[nodiscard]] virtual Health health() const = 0;
  // Checks a little more of what is stored, so that damage is found even where nothing is read. Never blocks.
  virtual void patrol() {}
};

}  // namespace world_npc::storage
