#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "director/terrain.h"

namespace world_npc::director {

// Counted from 1. 0 is none.
using OrderId = std::uint64_t;

// One that lives, as the game reports it.
struct Enemy {
  std::uint64_t key = 0;  // Tells it from the others, from tick to tick.
  Vec3 position;
  bool targeting = false;
  OrderId order = 0;
};

// Which spawn orders the game has yet to answer, and which enemies came from one.
struct Orders {
  static constexpr double kPatienceSeconds = 10;

  struct Pending {
    OrderId id = 0;
    double ordered_at = 0;
  };

  OrderId issue(double now);
  // Takes the list of all that live. An enemy need carry its order only once.
  void confirm(std::span<const Enemy> enemies);
  // Each gives how many orders it ended. An id that is not pending changes nothing.
  std::int64_t refuse(std::span<const OrderId> ids);
  std::int64_t expire(double now);

  [[nodiscard]] bool owns(const Enemy& enemy) const;

  OrderId first = 1;  // Those before it belong to an earlier match of the same name.
  OrderId next = 1;
  std::vector<Pending> pending;            // In order of id, and so of age.
  std::vector<std::uint64_t> own_enemies;  // Keys, sorted.
};

}  // namespace world_npc::director
