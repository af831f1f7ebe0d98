#pragma once

#include <cstdint>
#include <vector>

#include "base/ids.h"

namespace world_npc {

// One move of a route: along a lane to `node`, or through a portal to it.
struct RouteStep {
  static constexpr std::int32_t kLane = -1;

  NodeId node{};
  std::int32_t portal_ms = kLane;

  [[nodiscard]] bool is_portal() const { return portal_ms != kLane; }
  friend bool operator==(RouteStep, RouteStep) = default;
};

using Route = std::vector<RouteStep>;  // Leaves out the node that it starts from.

}  // namespace world_npc
