#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace world_npc::storage::sqlite {

// Makes the empty file `target` a state file with each row of `damaged` that can be read and is as it was written: of
// the tables named, or else of all. Gives a line on each thing that was lost. Throws DatabaseError if not even the
// list of tables can be read. Private to this folder.
[[nodiscard]] std::vector<std::string> salvage(const std::filesystem::path& damaged,
                                               const std::filesystem::path& target,
                                               const std::vector<std::string>& only, std::string_view world_id);

}  // namespace world_npc::storage::sqlite
