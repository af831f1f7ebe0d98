#pragma once

#include <deque>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "executor/world.h"
#include "memory/store.h"

namespace world_npc::runtime {

// Stands between the world and everything outside it. Events and answers leave in the order that they were made, and
// an answer waits until its writes are durable. If they fail, the world is put back as the disk has it.
// Every call, and every callback given to it, runs under the engine's lock.
class Outbox {
 public:
  using Task = memory::Store::Task;
  using Done = memory::Store::Done;
  using Submit = std::function<void(Task, Done, memory::Access)>;
  // It may move the events away.
  using Publish = std::function<void(std::vector<executor::Event>&)>;

  struct Ways {
    Submit submit;
    std::function<void(const executor::Undo&)> undo;
    Publish publish;
    std::function<std::int64_t()> utc_ms;
    std::function<void()> kept;  // Told when kept events have been stored.
  };

  Outbox(executor::World& world, Ways ways) : world_(world), ways_(std::move(ways)) {}

  // Sends on what the world has produced. No event waits for these writes.
  void flush();
  // Stores what the world has produced together with `also`, which may be empty. Then its events go, then `done`.
  void commit(Task also, Done done, memory::Access access = memory::Access::write);
  // Runs `then` once every event so far has gone.
  void after_events(std::function<void()> then);
  // A write that has nothing to do with the world.
  void write(Task task, Done done);

  [[nodiscard]] bool failing() const { return failing_; }
  // Tries storage again, with every record and kept event that it has missed.
  void probe();

  [[nodiscard]] std::vector<executor::EncounterJob> take_encounter_jobs() { return std::exchange(encounter_jobs_, {}); }

 private:
  enum class State { waiting, stored, failed };

  // Shared by a batch and its write. Emptied if the batch is taken back.
  using Kept = std::shared_ptr<std::vector<memory::KeptEvent>>;
  struct Batch {
    std::vector<executor::Event> events;
    std::vector<std::shared_ptr<const Town>> towns;  // Keeps Event::town valid.
    Kept kept;
    std::vector<Record> undo;
    Done done;
    State state = State::stored;
  };

  void collect();
  [[nodiscard]] Kept kept_events() const;  // Null if there are none.
  Batch& hold(Kept kept);
  void tie_to_waiting_writes();
  void store(std::vector<Record> records, const Kept& kept, Task also, Done done, memory::Access access);
  void take_back_waiting();
  void release();

  executor::World& world_;
  Ways ways_;
  executor::Output output_;
  std::vector<executor::EncounterJob> encounter_jobs_;
  std::deque<Batch> held_;
  std::uint64_t released_ = 0;  // Batches so far, which gives each held one a lasting number.
  bool releasing_ = false;
  bool failing_ = false;
  std::size_t writes_under_way_ = 0;
  std::set<std::pair<std::string, std::string>> missed_;  // By kind and key.
  std::vector<memory::KeptEvent> missed_events_;
};

}  // namespace world_npc::runtime
