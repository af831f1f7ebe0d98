#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace world_npc::memory {

// Makes the empty file `target` a state file with each row of `damaged` that can be read and is as it was written: of
// the tables named, or else of all. Gives a line on each thing that was lost. Throws DatabaseError if not even the
// file's world can be read. Private to this folder.
[[nodiscard]] std::vector<std::string> salvage(const std::filesystem::path& damaged,
                                               const std::filesystem::path& target,
                                               const std::vector<std::string>& only);

}  // namespace world_npc::memory
