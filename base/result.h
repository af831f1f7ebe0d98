#pragma once

#include <string>
#include <utility>

#include <tl/expected.hpp>

namespace world_npc {

// Bad input and outside failures are returned; our own bugs assert.
template <class Value, class Error = std::string>
using Result = tl::expected<Value, Error>;

template <class Error>
[[nodiscard]] auto fail(Error&& error) {
  return tl::make_unexpected(std::forward<Error>(error));
}

}  // namespace world_npc
