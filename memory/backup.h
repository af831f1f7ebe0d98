#pragma once

#include <filesystem>

#include "base/result.h"

namespace world_npc::memory {

// Copies a state file as it is at one moment, even while another process serves it. `copy` appears whole or not at
// all, and replaces nothing but an earlier copy of the same world. The error is a sentence that names the file.
[[nodiscard]] Result<void> back_up(const std::filesystem::path& state, const std::filesystem::path& copy);

}  // namespace world_npc::memory
