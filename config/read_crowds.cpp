#include <fmt/format.h>

#include "base/text.h"
#include "config/world_reader.h"
#include "dream/scene.h"

namespace world_npc::config {

// Nothing refers to a member, so one whose id is taken can have another. Two maps may then share a scene.
void add_members(Town& town) {
  for (const auto& [map, scene] : town.scenes) {
    for (std::size_t position = 0; scene && position < scene->crowd.members.size(); ++position) {
      const dream::Member& member = scene->crowd.members[position];
      const dream::Placement& placement = scene->placements[member.placement];
      const dream::Object& object = scene->objects[placement.object];
      const auto* roamer = std::get_if<dream::Roaming>(&member.motion);
      std::string id = placement.id;
      while (town.npc_ids.find(id) || !town.member_ids.add(id, member_id(town.members.size())))
        id = fmt::format("{}.{}", town.graph.map(map).id, id);
      town.members.push_back(
          {std::move(id), one_line(object.label), object.id, roamer != nullptr && roamer->hops, map, position});
    }
  }
}

}  // namespace world_npc::config
