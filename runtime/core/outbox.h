#pragma once

#include <deque>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "runtime/core/callbacks.h"
#include "runtime/core/feed.h"
#include "runtime/core/surroundings.h"
#include "runtime/core/timekeeper.h"

namespace world_npc::runtime {

// Stands between the world and everything outside it. Events and answers leave in the order that they were made, and
// an answer waits until its writes are durable. If they fail, the world is put back as the disk has it.
class Outbox {
 public:
  using Task = storage::Store::Task;
  using Done = storage::Store::Done;

  Outbox(const Setup& setup, Callbacks& callbacks, RecordedWorld& world, const Timekeeper& time, Feed& feed,
         Surroundings& surroundings)
      : setup_(setup), callbacks_(callbacks), world_(world), time_(time), feed_(feed), surroundings_(surroundings) {}

  // Sends on what the world has produced. No event waits for these writes.
  void flush();
  // Stores what the world has produced together with `also`, which may be empty. Then its events go, then `done`.
  // The receipt is kept for a month if that paid or raised a kept event.
  void commit(Task also, Done done, std::optional<storage::Receipt> receipt = {},
              storage::Access access = storage::Access::write);
  // The next commit runs `task` before it stores what the world has produced.
  void begin_commit_with(Task task) { first_ = std::move(task); }

  // Runs `then` once every event so far has gone.
  void after_events(std::function<void()> then);
  // The same once a city's update is done too.
  void after_update(std::function<void()> then);
  // A write that has nothing to do with the world.
  void write(Task task, Done done);
  void read(Task task, Done done) const;

  // Refuses while storage is failing or far behind. Ask before a command whose answer must be stored.
  [[nodiscard]] Answer<> may_write() const;
  [[nodiscard]] Refusal storage_failed() const;
  [[nodiscard]] bool failing() const { return failing_; }
  // Tries storage again, with every record and kept event that it has missed.
  void probe();

  [[nodiscard]] std::vector<executor::EncounterJob> take_encounter_jobs() { return std::exchange(encounter_jobs_, {}); }

  // Also hears every event, in order.
  std::function<void(const PublishedEvents&)> listener;

 private:
  enum class State { waiting, stored, failed };

  // Shared by a batch and its write. Emptied if the batch is taken back.
  using Kept = std::shared_ptr<std::vector<storage::KeptEvent>>;
  struct Batch {
    std::vector<executor::Event> events;
    std::vector<std::shared_ptr<const Town>> towns;  // Keeps Event::town valid.
    Kept kept;
    std::vector<Record> undo;
    Done done;
    State state = State::stored;
  };

  void collect();
  void discard(std::vector<std::shared_ptr<const void>> litter) const;
  void publish(std::vector<executor::Event>& events);
  [[nodiscard]] Kept kept_events() const;  // Null if there are none.
  Batch& hold(Kept kept);
  void tie_to_waiting_writes();
  void store(std::vector<Record> records, const Kept& kept, Task also, Done done, storage::Access access);
  void take_back_waiting();
  void release();

  const Setup& setup_;
  Callbacks& callbacks_;
  RecordedWorld& world_;
  const Timekeeper& time_;
  Feed& feed_;
  Surroundings& surroundings_;
  Task first_;
  executor::Output output_;
  std::vector<executor::EncounterJob> encounter_jobs_;
  std::deque<Batch> held_;
  std::vector<std::function<void()>> after_update_;
  std::uint64_t released_ = 0;  // Batches so far, which gives each held one a lasting number.
  std::uint64_t published_seq_ = 0;
  bool releasing_ = false;
  bool failing_ = false;
  std::size_t writes_under_way_ = 0;
  std::set<std::pair<std::string, std::string>> missed_;  // By kind and key.
  std::vector<storage::KeptEvent> missed_events_;
};

}  // namespace world_npc::runtime
