#pragma once

#include <vector>

#include "storage/tables.h"

// For the rows of either database, whose columns are in the order of the members.
namespace world_npc::storage {

[[nodiscard]] std::vector<Record> read_records(auto rows) {
  std::vector<Record> records;
  while (rows.next()) records.push_back({rows.text(0), rows.text(1), rows.text(2), rows.text(3)});
  return records;
}

[[nodiscard]] std::vector<KeptEvent> read_events(auto rows) {
  std::vector<KeptEvent> events;
  while (rows.next())
    events.push_back({static_cast<std::uint64_t>(rows.integer(0)), rows.text(1), rows.text(2), rows.text(3)});
  return events;
}

}  // namespace world_npc::storage
