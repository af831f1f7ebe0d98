#pragma once

#include <filesystem>

#include "storage/store.h"

namespace world_npc::storage::postgres {

// Copies all of a state file but its spending into an empty store of the database's. The file must not
// be being served. The error is a sentence.
[[nodiscard]] Result<void> import_state(const std::filesystem::path& file, std::string_view world_id, Store& into);

}  // namespace world_npc::storage::postgres
