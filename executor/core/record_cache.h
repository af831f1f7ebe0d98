#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "executor/events.h"
#include "executor/records.h"

namespace world_npc::executor {

// The world's copy of its stored records, less those of residents who are not about. A start, a jump and a reload all
// build the systems from these, so the three cannot drift apart.
class RecordCache {
 public:
  using Records = std::map<std::string, Record, std::less<>>;

  // Each change is added to `output`, to be stored.
  RecordCache(std::vector<Record> stored, Output& output);

  // An empty value removes the record. Nothing is written if nothing changes.
  void save(Record record, bool can_undo = true);
  void erase(std::string_view kind, std::string_view key) { save({std::string(kind), std::string(key)}); }

  // Saves these, and erases every other but the clock.
  void replace_all(std::span<const Record> records);

  // These write nothing: the record is stored as it is. One that is here already stays.
  void load(Record record);
  void unload(std::string_view kind, const std::string& key);

  [[nodiscard]] const Records& all(std::string_view kind) const;
  [[nodiscard]] const Record* find(std::string_view kind, std::string_view key) const;
  // A missing value if there is no such record.
  [[nodiscard]] Json read(std::string_view kind, std::string_view key) const;
  // Those whose keys begin so.
  [[nodiscard]] std::vector<Record> under(std::string_view kind, std::string_view prefix) const;
  // A copy, so that the caller may erase while it loops.
  [[nodiscard]] std::vector<std::string> keys(std::string_view kind) const;

 private:
  Output& output_;
  std::map<std::string, Records, std::less<>> kinds_;
  Records none_;
};

}  // namespace world_npc::executor
