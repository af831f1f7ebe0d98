#pragma once

#include "importers/tiled/ids.h"
#include "importers/tiled/sheet.h"

namespace world_npc::tiled {

[[nodiscard]] Entries by_id(const Json& list);

// Chooses the ids of an import's maps and marks, and so which entries of the world file they are.
class Naming {
 public:
  explicit Naming(const Json& world);

  // Whether the world file has this NPC, as far as can be told before the marks are named.
  [[nodiscard]] bool has_npc(const Mark& npc) const;
  [[nodiscard]] std::vector<std::string> name_maps(std::span<const TiledMap> maps) const;
  // Sets each mark's id. Among marks of a kind, the ids that authors chose differ, and so do the others' names.
  void name_marks(Sheets& sheets);
  // After that, the place that would be made for an NPC that needs a home. A marked place may already have its id.
  [[nodiscard]] const Mark& own_home(const Mark& npc) const { return homes_.at(npc.id); }

  const Entries old_maps;
  const Entries old_places;
  const Entries old_npcs;

 private:
  [[nodiscard]] Claim claim_of(Mark& mark, const Sheet& sheet) const;
  void name_kind(Sheets& sheets, Mark::Kind kind, Ids& ids) const;
  void name_homes(const Sheets& sheets, Ids& places);
  [[nodiscard]] bool is_on(const Sheet& sheet, const Json& place) const;

  std::map<std::string, Entries> old_nodes_;  // By map.
  std::map<std::string, Mark> homes_;         // By NPC.
};

}  // namespace world_npc::tiled
