#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "executor/command.h"
#include "executor/event.h"
#include "town/record.h"

namespace world_npc::executor {

// What the world has produced since it was last asked.
struct Output {
  std::vector<Event> events;
  std::vector<Record> writes;
  std::vector<Record> undo;  // What the writes replaced, in the same order.
  std::vector<EncounterJob> encounter_jobs;
  std::vector<std::shared_ptr<const Town>> retired_towns;  // Keeps Event::town valid across a reload.

  void clear() {
    events.clear();
    writes.clear();
    undo.clear();
    encounter_jobs.clear();
    retired_towns.clear();
  }
};

// The world's way out, and its copy of what is stored, less the records of residents who are not about. A start, a jump
// and a reload all rebuild the town from these records, so the three cannot drift apart.
class Journal {
 public:
  using Records = std::map<std::string, Record, std::less<>>;

  Journal(std::vector<Record> stored, std::uint64_t last_seq);

  // Events, versions, tickets and generated ids all draw on this one sequence.
  std::uint64_t next_seq() { return ++seq_; }
  [[nodiscard]] std::uint64_t seq() const { return seq_; }

  // An empty value removes the record. Nothing is written if nothing changes.
  void save(Record record, bool can_undo = true);
  void erase(std::string_view kind, std::string_view key) { save({std::string(kind), std::string(key)}); }

  // These write nothing: the record is stored as it is. One that is here already stays.
  void load(Record record);
  void unload(std::string_view kind, const std::string& key);

  [[nodiscard]] const Records& all(std::string_view kind) const;
  [[nodiscard]] const Record* find(std::string_view kind, std::string_view key) const;
  // A missing value if there is no such record.
  [[nodiscard]] Json read(std::string_view kind, std::string_view key) const;
  // A copy, so that the caller may erase while it loops.
  [[nodiscard]] std::vector<std::string> keys(std::string_view kind) const;

  Output output;

 private:
  std::map<std::string, Records, std::less<>> kinds_;
  Records none_;
  std::uint64_t seq_;
};

}  // namespace world_npc::executor
