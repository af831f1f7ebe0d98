#pragma once

#include <memory>
#include <string_view>

#include "base/diagnostic.h"
#include "town/town.h"

namespace world_npc::config {

inline constexpr int kWorldFormat = 1;
inline constexpr std::size_t kMaxWorldBytes = std::size_t{512} << 20;

struct SceneFile {
  std::string path;
  std::shared_ptr<const dream::Scene> scene;
};

struct LoadedWorld {
  std::shared_ptr<const Town> town;  // Null if any problem is an error.
  Diagnostics problems;              // In the order of the file, then those of the files that it names.
  std::vector<SceneFile> scene_files;
};

// `name` is a world.json, its folder, a .dream file or a bundled town. Reports every problem at once.
[[nodiscard]] LoadedWorld load_world(std::string_view name, bool keep_files = false);
[[nodiscard]] LoadedWorld load_world(WorldFiles files);

// The same for a world that is one piece of text, and so can name no other file. `file` is for the messages.
[[nodiscard]] LoadedWorld parse_world(std::string_view text, std::string_view file = "world.json");

}  // namespace world_npc::config
