#pragma once

#include "importers/tiled/tiles.h"

namespace world_npc::tiled {

// What a map's objects may inherit from an object template.
struct Template {
  Json object;
  Properties properties;
  std::optional<UsedTile> tile;
};

// The tilesets and templates that one map names. A path is from the folder of the file that holds it.
class Assets {
 public:
  Assets(std::filesystem::path folder, Files& files, const Project& project, Point cell);

  // Each error is at the line of the element given.
  [[nodiscard]] Result<void, Diagnostic> add_tileset(const Json& reference);
  // An empty one if the object names none.
  [[nodiscard]] Result<const Template*, Diagnostic> template_of(const Json& object);

  [[nodiscard]] const Project& project() const { return project_; }
  [[nodiscard]] const TileIds& tiles() const { return tiles_; }
  // Maps are often handed on without their tilesets, which matter only if they hold the walls. So the caller decides.
  [[nodiscard]] const Diagnostics& missing_tilesets() const { return missing_; }

 private:
  Result<void, Diagnostic> add_tileset(TileIds& ids, const Json& reference, const std::filesystem::path& folder,
                                       const Json& asked_by);

  std::filesystem::path folder_;
  Files& files_;
  const Project& project_;
  Point cell_;
  std::shared_ptr<const Tileset> unknown_;
  TileIds tiles_;
  std::map<std::filesystem::path, std::shared_ptr<const Tileset>> tilesets_;
  std::map<std::filesystem::path, Template> templates_;
  Diagnostics missing_;
};

}  // namespace world_npc::tiled
