#pragma once

#include <algorithm>
#include <cstdint>

#include "base/geometry.h"
#include "base/json.h"
#include "base/json_fields.h"
#include "base/time.h"
#include "town/ledger.h"

// A save's file can hold any number. These leave alone all that a world stores, and bring the rest near enough that no
// sum overflows.
namespace world_npc {

[[nodiscard]] inline int int_in(const Json& json, std::int64_t low, std::int64_t high) {
  return static_cast<int>(std::clamp(json.integer(), low, high));
}

template <class Enum>
[[nodiscard]] Enum enum_in(const Json& json, Enum last) {
  return static_cast<Enum>(int_in(json, 0, static_cast<std::int64_t>(last)));
}

// A moment or a duration, in milliseconds or ticks.
[[nodiscard]] inline std::int64_t time_in(const Json& json) { return std::clamp(json.integer(), -kNever, kNever); }

[[nodiscard]] inline Date date_in(const Json& json) {
  return Date{int_in(json, -kNever / kMsPerDay, kNever / kMsPerDay)};
}

// A refund may leave an account over its limit.
[[nodiscard]] inline std::int64_t amount_in(const Json& json) {
  return std::clamp(json.integer(), -2 * kMaxAmount, 2 * kMaxAmount);
}

[[nodiscard]] inline double coordinate_in(const Json& json) {
  return std::clamp(json.number(), -kMaxCoordinate, kMaxCoordinate);
}

[[nodiscard]] inline Point point_in(const Json& json) { return {coordinate_in(json.at(0)), coordinate_in(json.at(1))}; }

}  // namespace world_npc
