#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace world_npc {

// Positions in one loaded town's tables. Only the authors' text ids outlive a reload or a restart.
enum class MapId : std::uint32_t {};
enum class NodeId : std::uint32_t {};
enum class LocationId : std::uint32_t {};
enum class NpcId : std::uint32_t {};
enum class TopicId : std::uint32_t {};

template <class Id>
  requires std::is_enum_v<Id>
[[nodiscard]] constexpr std::size_t index(Id id) {
  return static_cast<std::size_t>(id);
}

template <class Id>
[[nodiscard]] constexpr Id id_at(std::size_t position) {
  return static_cast<Id>(position);
}

// Stands for "none" where a std::optional would double the size of a hot record.
template <class Id>
inline constexpr Id kNo = static_cast<Id>(UINT32_MAX);

}  // namespace world_npc
