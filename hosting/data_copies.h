#pragma once

#include "storage/sqlite/backup.h"

// Copies of a folder of many worlds. A copy is laid out as the folder is. Each error is a sentence for the user.
namespace world_npc::hosting {

struct Copied {
  std::int64_t worlds = 0;
  std::vector<std::string> failures;  // One for each world that was left out.
  std::int64_t brought_back = 0;      // Worlds that had been deleted since the copy.
  std::int64_t set_aside = 0;
};

// Each world as it is at one moment, even while it is being served. `copy` is new, or an earlier copy.
[[nodiscard]] Result<Copied> back_up_worlds(const std::filesystem::path& data, const std::filesystem::path& copy);

// Into a folder that is not being served. Worlds that the copy lacks stay, as does each world's list of members. With
// `world_id`, only that one.
[[nodiscard]] Result<Copied> restore_worlds(const std::filesystem::path& copy, const std::filesystem::path& data,
                                            const std::string& world_id, const storage::sqlite::CarryRecords& carry);

}  // namespace world_npc::hosting
