#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "storage/sqlite/database.h"

// The state file's tables, in each format. Private to this folder.
namespace world_npc::storage::sqlite {

inline constexpr std::uint32_t kApplicationId = 0x574E5043;  // "WNPC"
inline constexpr std::int64_t kFormat = 3;
inline constexpr std::int64_t kFirstFormatWithSums = 2;

// A table whose rows each have a `sum` of these columns, so that the sound rows of a damaged page can be told.
struct SummedTable {
  std::string_view name;
  std::string_view columns;
  std::string_view row_name;  // SQL for what a message calls a row. It names no resident.
  std::int64_t since_format = 1;
};
[[nodiscard]] std::span<const SummedTable> summed_tables();

// Brings the tables to `format` in one transaction. A file of format 0 has none.
void migrate(Database& database, std::string_view world_id, std::int64_t format = kFormat);

// Reads the whole file, of any format, and throws DatabaseDamaged at the first fault.
void check_whole(Database& database);

}  // namespace world_npc::storage::sqlite
