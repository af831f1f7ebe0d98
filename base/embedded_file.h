#pragma once

#include <span>
#include <string_view>

namespace world_npc {

// A file compiled into the program by world_npc_embed (cmake/Targets.cmake).
struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;
};

[[nodiscard]] inline const EmbeddedFile* find_embedded(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

}  // namespace world_npc
