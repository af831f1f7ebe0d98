#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/result.h"
#include "town/record.h"

// Copies of a state file. Each error is a sentence that names the file, and a file appears whole or not at all.
namespace world_npc::storage::sqlite {

// Copies the state as it is at one moment, even while another process serves it. It replaces nothing but an earlier
// copy of the same world.
[[nodiscard]] Result<void> back_up(const std::filesystem::path& state, const std::filesystem::path& copy);

// Copies every sound row of a damaged state into a new file. Gives a line on each thing that was lost.
// Without `world_id`, the state's own is taken.
[[nodiscard]] Result<std::vector<std::string>> rescue(const std::filesystem::path& state,
                                                      const std::filesystem::path& copy, std::string_view world_id);

struct Restored {
  std::filesystem::path set_aside;  // Where the old state went. Empty if there was none.
  bool carried_over = false;        // Whether its erasures and spending could be read.
  bool knows_all_erasures = false;  // Not if some could not be, or were made under format 1, which kept no note.
  bool knows_all_spending = false;
  std::int64_t erasures = 0;  // Those made again.
};
// Given the world's own records, old and restored, says what to write into the restored state.
using CarryRecords =
    std::function<std::vector<Record>(const std::vector<Record>& old, const std::vector<Record>& restored)>;

// Puts a copy in the place of a state that is not being served. Spending and erasures do not go back with it.
[[nodiscard]] Result<Restored> restore(const std::filesystem::path& copy, const std::filesystem::path& state,
                                       const CarryRecords& carry);

// The id of the world that a state file or a copy belongs to.
[[nodiscard]] Result<std::string> world_of(const std::filesystem::path& state);

}  // namespace world_npc::storage::sqlite
