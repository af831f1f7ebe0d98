#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dream/crowds/terrain.h"

// Where a `furnish` puts things.
namespace world_npc::dream {

inline constexpr std::size_t kMaxStations = 1024;

struct FurnishRule {
  enum class Facing { along, street, varied };

  std::string id;
  std::vector<std::size_t> objects;
  std::vector<const Street*> streets;  // One of these two is empty.
  std::vector<const Site*> sites;
  int count = 0;  // For each site.
  double spacing = 0;
  double setback = 0;
  double jitter = 0;
  std::uint64_t seed = 0;
  bool on_left = true;
  bool on_right = true;
  bool on_sidewalk = false;
  Facing facing = Facing::along;
  std::vector<std::string> grounds;
};

struct Slot {
  std::string id;
  const Street* street = nullptr;
  double length = 0;  // Along the street, before any jitter.
  bool is_left = false;
};

// In order. None if the rule has more than kMaxStations stations.
[[nodiscard]] std::optional<std::vector<Slot>> slots_of(const FurnishRule& rule, const Terrain& terrain);
// What the slot draws, as a prop, or none if that does not fit there.
[[nodiscard]] std::optional<Placement> fill(const Slot& slot, const FurnishRule& rule, const Terrain& terrain);

// Of the disc around its parts at rest.
[[nodiscard]] double radius_of(const Object& object, double scale);
// The same, or its clearance if that is more.
[[nodiscard]] double furnishing_radius(const Object& object, double scale);

}  // namespace world_npc::dream
