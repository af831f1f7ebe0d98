#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "hosting/matches/records.h"
#include "storage/store.h"

namespace world_npc::matches {

struct Options {
  director::Rules director;  // The defaults.
  director::WaveRules waves;
  std::size_t max_matches = 5000;
  std::size_t max_setup_bytes = 128 << 20;  // Over all matches, as JSON.
  std::int64_t idle_ms = 3'600'000;
  std::function<std::int64_t()> utc_ms;
};

// Every director and wave schedule. Safe from any thread. Each match has its own lock, and none is a world's.
// A PUT or DELETE waits for the disk. A tick never does: save() stores what has changed.
class Matches {
 public:
  // With no store, nothing outlives the object. The error is a sentence for the user.
  [[nodiscard]] static Result<std::unique_ptr<Matches>> open(Options options, storage::Store* store);
  // Stores every match whole. No call may be under way, and the store must still be open.
  ~Matches();

  // These give JSON. A refusal changes nothing.
  [[nodiscard]] Answer<std::string> put(const Name& name, const Json& body);
  [[nodiscard]] Answer<std::string> tick(const Name& name, const Json& body);
  [[nodiscard]] Answer<std::string> state(const Name& name);
  [[nodiscard]] Answer<std::string> history(const Name& name);
  // In order of id, starting after `after`.
  [[nodiscard]] std::string list(Kind kind, const std::string& after, std::size_t limit);
  [[nodiscard]] Answer<> remove(const Name& name);

  // Drops abandoned matches, stores those that have changed, and waits for the disk.
  void save();

 private:
  struct Slot {
    explicit Slot(Name its_name) : name(std::move(its_name)) {}

    Name name;
    std::mutex mutex;              // Taken before Matches::mutex_, never after.
    std::unique_ptr<Match> match;  // Null while its first PUT is under way, and once it has left `slots_`.
    bool dropped = false;
    std::int64_t used_utc_ms = 0;
    std::size_t setup_bytes = 0;
    std::atomic<bool> unsaved = false;  // The store's thread sets it, and may not wait for `mutex`.
  };
  struct Held {
    std::shared_ptr<Slot> slot;
    std::unique_lock<std::mutex> lock;
  };

  Matches(Options options, storage::Store* store) : options_(std::move(options)), store_(store) {}

  [[nodiscard]] Result<void> load();
  [[nodiscard]] Answer<Held> hold(const Name& name);
  [[nodiscard]] Answer<Held> hold_or_add(const Name& name);
  [[nodiscard]] std::vector<std::shared_ptr<Slot>> all_slots();
  [[nodiscard]] Answer<> write_and_wait(std::vector<Record> records);

  // These need the slot's lock.
  [[nodiscard]] bool still_lives(Slot& slot);
  [[nodiscard]] Answer<> replace(Slot& slot, const Json& body);
  void drop(Slot& slot);

  Options options_;
  storage::Store* store_;
  std::atomic<std::size_t> setup_bytes_ = 0;
  std::mutex mutex_;
  std::map<Name, std::shared_ptr<Slot>> slots_;
  bool is_loaded_ = false;
};

}  // namespace world_npc::matches
