#pragma once

#include <array>

#include "storage/postgres/connection.h"

// The database's format. docs/state-format.md describes it.
namespace world_npc::storage::postgres {

inline constexpr std::int64_t kFormat = 1;

// Those whose rows each belong to one row of `states`.
inline constexpr std::array kTablesOfAState{"records", "spending", "receipts", "pairs", "summaries", "turns",
                                            "holders", "events",   "erasures", "saves", "save_parts"};

// Makes the schema, or brings it to kFormat, even while others do the same. Throws if it is newer.
void migrate(Connection& connection);

}  // namespace world_npc::storage::postgres
