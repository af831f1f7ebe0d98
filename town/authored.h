#pragma once

#include <memory>

#include "base/ids.h"

namespace world_npc {

// A town only carries these from config/, which builds them, to executor/, which runs them.
namespace dream {
struct Behavior;
struct Placement;
struct Scene;
}  // namespace dream
namespace dialogue {
struct Tree;
}

// An NPC's authored behavior: a dialog tree, a Dream behavior, or the Dream placement that it is.
struct Authored {
  std::shared_ptr<const dialogue::Tree> dialog;
  std::shared_ptr<const dream::Scene> scene;  // Owns the behavior or the placement.
  const dream::Behavior* behavior = nullptr;
  const dream::Placement* placement = nullptr;
  MapId map{};  // The placement's.
};

}  // namespace world_npc
