#pragma once

#include <cstdint>
#include <optional>

#include "base/refusal.h"

namespace world_npc::dream {

// Why commerce refuses. Several share one code, and differ in their words.
enum class Reason : std::uint8_t {
  has_task,
  range,
  closed,
  unstaffed,
  not_traded,
  sold_out,
  not_held,
  funds,
  full,
  treasury,
  capacity,
  not_food,
  sated,
  qualification,
  satiety,
  crew,
  input,
  damage,
  no_task,
  no_cargo,
  not_seated,
  seat_taken,
  guest_far,
  guest_busy,
  duty,
  stranger,
  guest_full,
  cooldown,
  unreachable,
};

// Empty if nothing stands in the way.
using Objection = std::optional<Reason>;

[[nodiscard]] Refusal explain(Reason reason);

}  // namespace world_npc::dream
