#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

namespace world_npc {

// Why a request was not carried out. A refused request changes nothing.
struct Refusal {
  // The name that clients see.
  struct Code {
    std::string_view name;

    friend bool operator==(const Code&, const Code&) = default;
  };

  Code code;
  std::string message;
  std::int64_t retry_after_ms = 1000;  // For `throttled`, `overloaded` and `storage_failed`.
};

namespace refused {
inline constexpr Refusal::Code kInvalidRequest{"invalid_request"};
inline constexpr Refusal::Code kUnauthenticated{"unauthenticated"};
inline constexpr Refusal::Code kForbidden{"forbidden"};
inline constexpr Refusal::Code kNotFound{"not_found"};
inline constexpr Refusal::Code kWrongMap{"wrong_map"};
inline constexpr Refusal::Code kTooFar{"too_far"};
inline constexpr Refusal::Code kInTransition{"in_transition"};
inline constexpr Refusal::Code kUnreachable{"unreachable"};
inline constexpr Refusal::Code kConflict{"conflict"};
inline constexpr Refusal::Code kCursorExpired{"cursor_expired"};
inline constexpr Refusal::Code kTooLarge{"too_large"};
inline constexpr Refusal::Code kThrottled{"throttled"};
inline constexpr Refusal::Code kOverloaded{"overloaded"};
inline constexpr Refusal::Code kStorageFailed{"storage_failed"};
}  // namespace refused

template <class Value = void>
using Answer = Result<Value, Refusal>;

[[nodiscard]] inline std::string message_of(const Refusal& why) { return why.message; }

[[nodiscard]] inline auto refuse(Refusal::Code code, std::string message) {
  return fail(Refusal{code, std::move(message)});
}

}  // namespace world_npc
