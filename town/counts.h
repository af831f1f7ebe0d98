#pragma once

#include "base/json.h"
#include "base/json_writer.h"
#include "town/ledger.h"
#include "town/stored_numbers.h"

// Goods, flags and tallies are all {id: count} in JSON.
namespace world_npc {

inline JsonWriter& write_counts(JsonWriter& out, const Goods& counts) {
  out.begin_object();
  for (const auto& [name, count] : counts) out.field(name, count);
  return out.end_object();
}

[[nodiscard]] inline Goods read_counts(const Json& object) {
  Goods counts;
  for (const Json& count : object) counts.emplace(count.key(), amount_in(count));
  return counts;
}

}  // namespace world_npc
