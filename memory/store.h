#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "memory/tables.h"

namespace world_npc::memory {

enum class Access {
  read,   // Works even while writes fail.
  write,  // Fails without running, from a failed write until a probe succeeds.
  erase,  // A write, after which the log is emptied: see Store::erase_is_unfinished.
  probe,  // A write that is tried even after a failure, along with one of the store's own.
};

// What follows a damaged file's name in a sentence.
[[nodiscard]] std::string describe_damage(std::string_view cause);

// A world's state file, and the one thread that uses it. Safe from any thread.
class Store {
 public:
  using Task = std::function<void(Tables&)>;
  using Done = std::function<void(bool ok)>;

  // An empty path keeps everything in memory. The error is a sentence that names the file, which is left untouched.
  [[nodiscard]] static Result<std::unique_ptr<Store>> open(const std::filesystem::path& path, std::string_view world_id,
                                                           Limits limits = {});
  // Finishes what is queued, and what that submits. Not from the store's thread.
  ~Store();

  // Never blocks. Tasks run in order, many to a commit; then their `done`s are called in order, on the store's thread
  // with no lock held. Either may be empty. A read that saw writes which were then rolled back is run again, so it
  // should assign its results rather than add to them.
  void submit(Task task, Done done, Access access);
  // Waits for the task. Not from the store's thread.
  [[nodiscard]] Result<void> run(Task task, Access access);

  // Tasks whose `done` is still to come.
  [[nodiscard]] std::size_t queued() const;
  // Whether writes are being refused.
  [[nodiscard]] bool failing() const;
  // Whether erased rows are still in the log, which could not be emptied. Each later write tries again.
  [[nodiscard]] bool erase_is_unfinished() const;
  // The first sign that the file is damaged; empty if there has been none. What is sound is still served.
  [[nodiscard]] std::string damage() const;
  [[nodiscard]] std::int64_t stored_turns() const;
  // The latest failure, even if it has passed. Empty if there was none.
  [[nodiscard]] std::string last_error() const;

 private:
  class Worker;

  explicit Store(std::unique_ptr<Worker> worker);

  std::unique_ptr<Worker> worker_;
};

}  // namespace world_npc::memory
