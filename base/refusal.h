#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace world_npc {

// Why a request was not carried out. A refused request changes nothing.
struct Refusal {
  // The name that clients see, and its HTTP status.
  struct Code {
    std::string_view name;
    int status = 0;

    friend bool operator==(const Code&, const Code&) = default;
  };

  Code code;
  std::string message;
  std::int64_t retry_after_ms = 1000;  // For `throttled`, `overloaded` and `storage_failed`.
};

namespace refused {
inline constexpr Refusal::Code kInvalidRequest{"invalid_request", 400};
inline constexpr Refusal::Code kUnauthenticated{"unauthenticated", 401};
inline constexpr Refusal::Code kForbidden{"forbidden", 403};
inline constexpr Refusal::Code kNotFound{"not_found", 404};
inline constexpr Refusal::Code kWrongMap{"wrong_map", 409};
inline constexpr Refusal::Code kTooFar{"too_far", 409};
inline constexpr Refusal::Code kInTransition{"in_transition", 409};
inline constexpr Refusal::Code kUnreachable{"unreachable", 409};
inline constexpr Refusal::Code kConflict{"conflict", 409};
inline constexpr Refusal::Code kCursorExpired{"cursor_expired", 410};
inline constexpr Refusal::Code kTooLarge{"too_large", 413};
inline constexpr Refusal::Code kThrottled{"throttled", 429};
inline constexpr Refusal::Code kOverloaded{"overloaded", 503};
inline constexpr Refusal::Code kStorageFailed{"storage_failed", 503};
}  // namespace refused

template <class Value = void>
using Answer = Result<Value, Refusal>;

[[nodiscard]] inline auto refuse(Refusal::Code code, std::string message) {
  return fail(Refusal{code, std::move(message)});
}

}  // namespace world_npc
