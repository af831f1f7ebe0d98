#include "runtime/core/sight.h"

#include <algorithm>

#include "base/overloaded.h"

namespace world_npc::runtime {
namespace {

using namespace executor;

// One box round a walk across the map would make it a neighbour of everyone.
constexpr double kMostBoxes = 16;
constexpr double kShortestPiecePx = 256;
// So that rounding never leaves a point that is in sight outside its box.
constexpr double kMarginPx = 1;

}  // namespace

bool Sight::sees(const Action* action) const {
  if (action == nullptr) return false;
  const auto* walk = action->as<Walk>();
  if (walk == nullptr) return distance(at, action->position_at(0)) <= radius;
  return std::ranges::adjacent_find(walk->path, [&](Point from, Point to) {
           return distance_to_segment(at, from, to) <= radius;
         }) != walk->path.end();
}

Box Sight::box() const {
  const Point reach{radius + kMarginPx, radius + kMarginPx};
  return {at - reach, at + reach};
}

std::vector<Box> boxes_of(const Action& action) {
  const auto* walk = action.as<Walk>();
  Point at = walk != nullptr ? walk->path.front() : action.position_at(0);
  std::vector<Box> boxes{{at, at}};
  if (walk == nullptr) return boxes;
  const double piece = std::max(kShortestPiecePx, path_length(walk->path) / kMostBoxes);
  double room = piece;
  for (const Point to : walk->path) {
    while (distance(at, to) > room) {
      at = at + (to - at) * (room / distance(at, to));
      boxes.back().include(at);
      boxes.push_back({at, at});
      room = piece;
    }
    room -= distance(at, to);
    boxes.back().include(at = to);
  }
  return boxes;
}

// No catch-all: a new event does not compile until it has a row.
NpcId npc_shown_by(const Event& event) {
  return std::visit(Overloaded{
                        [](const ActionStarted& e) { return e.npc; },
                        [](const ActionCompleted& e) { return e.npc; },
                        [](const PlanChanged& e) { return e.npc; },
                        [](const Left& e) { return e.npc; },
                        [](const Entered& e) { return e.view->npc; },
                        [](const Spoke& e) { return e.npc; },
                        [](const Conversation& e) { return e.npcs[0]; },
                        [](const Snapshot&) { return kNo<NpcId>; },
                        [](const SceneChanged&) { return kNo<NpcId>; },
                        [](const DialogShown&) { return kNo<NpcId>; },
                        [](const Raised&) { return kNo<NpcId>; },
                        [](const TaskEnded&) { return kNo<NpcId>; },
                        [](const Acted&) { return kNo<NpcId>; },
                        [](const PromiseEnded&) { return kNo<NpcId>; },
                        [](const Learned&) { return kNo<NpcId>; },
                    },
                    event.what);
}

}  // namespace world_npc::runtime
