#pragma once

#include "importers/tiled/files.h"
#include "importers/tiled/properties.h"

namespace world_npc::tiled {

// The classes and enums of a Tiled project. A map stores only what differs from its classes, and an enum may be stored
// as a number, so properties are read through this.
class Project {
 public:
  // From the .tiled-project files in the nearest folder that has any, at or above the map's. Empty if there is none.
  [[nodiscard]] static Result<Project, Diagnostic> find(const std::filesystem::path& map, Files& files);

  // `properties` is a list, or in files from before Tiled 1.2 an object.
  [[nodiscard]] Properties read(const Json& properties) const;
  [[nodiscard]] Properties defaults_of(std::string_view class_name) const;

 private:
  Result<void, Diagnostic> add_file(const std::filesystem::path& file, Files& files);
  [[nodiscard]] Properties::Table table_of(const Json& properties) const;
  [[nodiscard]] std::string text_of(const Json& property) const;

  std::map<std::string, Json, std::less<>> types_;
  std::map<std::string, Properties, std::less<>> defaults_;
};

// Of an object or a tile. Tiled 1.9 alone stored it as "class".
[[nodiscard]] std::string_view class_of(const Json& element);

}  // namespace world_npc::tiled
