#pragma once

#include <deque>

#include "importers/tiled/lanes.h"

namespace world_npc::tiled {

// One map's part in an import.
struct Sheet {
  Sheet(const TiledMap& source, const std::string& map_id, double radius)
      : map(source), id(map_id), floor(source, radius), lanes(floor, id) {}

  // The mark that an object property points at. Null unless it is of that kind and can be used.
  [[nodiscard]] const Mark* linked(const Property& link, Mark::Kind kind) const {
    for (const Mark& mark : marks) {
      if (mark.object == link.object && mark.kind == kind) return &mark;
    }
    return nullptr;
  }

  const TiledMap& map;
  std::string id;
  Floor floor;
  Lanes lanes;
  std::deque<Mark> marks;  // Those that can be used, and a place for each NPC that needs a home.
};

using Sheets = std::deque<Sheet>;

}  // namespace world_npc::tiled
