#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dream/compiler/node.h"
#include "dream/scene.h"

// The steps from expanded statements to typed data. Each refuses the combinations that its statement may not have.
namespace world_npc::dream {

// The impact for each kind of measure.
using Rules = std::map<std::string_view, Impact>;

// From the `mode` field of an impact, a zone or a rule.
[[nodiscard]] Impact build_impact(const Node& node);
[[nodiscard]] Object build_object(const Node& node, const Rules& rules);
// Refuses `node` if `object`, at this scale, is an unlikely size for its kind.
void check_meters(const Node& node, const Object& object, double scale);

[[nodiscard]] Route build_route(const Node& node);
[[nodiscard]] Behavior build_behavior(const Node& node);

// `object` is in `scene`, as are the route and behavior that the node names.
[[nodiscard]] Placement build_placement(const Node& node, std::size_t object, const Scene& scene);
// `nodes` are the statements of the scene's placements.
void check_world_budgets(const Scene& scene, std::span<const Node* const> nodes);
[[nodiscard]] std::vector<Collider> build_colliders(const Scene& scene);

// The world, its daylight, surfaces, streets and crossings, from the project's top-level statements.
void build_layout(std::span<const Node* const> statements, Scene& scene);

[[nodiscard]] Economy build_economy(const Node& node);
// Holds the scene's economy, and its programs' guards, against the rest of the scene.
void link_economy(const Scene& scene, std::span<const Node* const> statements);

}  // namespace world_npc::dream
