#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>

#include "base/result.h"

namespace world_npc::auth {

// Where the text of a key set comes from. Each function may block.
struct KeySetSource {
  // An error never quotes a URL, which can hold a key.
  std::function<Result<std::string>(const std::stop_token&)> read;
  // If set, these keep the last good text over a restart, for a start at which `read` fails.
  std::function<void(const std::string&)> save_copy;
  std::function<std::string()> read_copy;
};

// `place` is JWT_JWKS. A file must hold a key set now, but a URL is not yet tried. Its copy is kept at `copy_file`,
// unless that is empty.
[[nodiscard]] Result<KeySetSource> key_set_source(const std::string& place, const std::filesystem::path& copy_file);

}  // namespace world_npc::auth
