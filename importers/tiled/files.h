#pragma once

#include <filesystem>
#include <map>

#include "base/json.h"

namespace world_npc::tiled {

// Reads one map and the files that it draws on: tilesets, templates and a project. Each is read once, and they share
// one limit on their size.
class Files {
 public:
  [[nodiscard]] Result<Json, Diagnostic> read(const std::filesystem::path& file);
  // For a file that another names. The code "missing" means that there is none.
  [[nodiscard]] Result<Json, Diagnostic> read_linked(const std::filesystem::path& file);

 private:
  std::map<std::filesystem::path, Json> linked_;
  std::size_t bytes_ = 0;
};

}  // namespace world_npc::tiled
