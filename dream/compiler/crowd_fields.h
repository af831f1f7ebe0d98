#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "dream/compiler/node.h"
#include "dream/scene.h"

// The rules of a crowd's statements that hold wherever they stand, and so need no world.
namespace world_npc::dream {

// The position in Scene::objects of the object that a statement calls by that name.
using ObjectFinder = std::function<std::size_t(const Node& node, std::string_view id)>;

// For a `place`, which has been built. Its `motion` is left to read_member.
void check_crowd_fields(const Node& node, const Placement& placement, const Object& object);
// For a `furnish`.
void check_furnish_fields(const Node& node, const Scene& scene, const ObjectFinder& find_object);

// From the `motion` of a `place` or a `furnish`. It has no placement or ground yet.
[[nodiscard]] Member read_member(const Node& node, const Object& object, double scale);
[[nodiscard]] Flock read_flock(const Node& node, std::size_t object, const Scene& scene);

}  // namespace world_npc::dream
