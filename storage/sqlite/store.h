#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "base/workers.h"
#include "storage/store.h"

namespace world_npc::storage::sqlite {

// An empty path keeps everything in memory. The error is a sentence that names the file, which is left untouched.
// The store uses one of `workers` at a time, which must outlive it.
[[nodiscard]] Result<std::unique_ptr<Store>> open_store(const std::filesystem::path& path, std::string_view world_id,
                                                        Workers& workers);

}  // namespace world_npc::storage::sqlite
