#pragma once

#include <string_view>

#include "base/embedded_file.h"

namespace world_npc {

std::span<const EmbeddedFile> document_files();

// `name` is one of the JSON files in this folder, which are compiled into the program.
[[nodiscard]] inline std::string_view document(std::string_view name) {
  return find_embedded(document_files(), name)->bytes;
}

}  // namespace world_npc
