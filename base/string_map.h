#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace world_npc {

struct StringHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

// Can be searched with a string_view. Its order is unspecified, so nothing repeatable may depend on it.
template <class Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;

}  // namespace world_npc
