#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "base/ids.h"

namespace world_npc {

class Graph;

// Each node's walking distance to some far corners of its island. Two nodes are at least as far apart as their
// distances to a corner differ. Closing a lane cannot make that untrue, so blocks leave all this as it is.
class Landmarks {
 public:
  static constexpr std::size_t kCount = 16;
  // Distances are whole numbers of a small unit, so that ways which are equally long compare as equal.
  using Units = std::int32_t;
  static constexpr Units kFarthest = 1 << 29;  // Any longer distance counts as this.

  struct alignas(64) Distances : std::array<Units, kCount> {};

  Landmarks() = default;
  explicit Landmarks(const Graph& graph);

  [[nodiscard]] bool empty() const { return distances_.empty(); }
  [[nodiscard]] const Distances& of(NodeId node) const { return distances_[index(node)]; }
  [[nodiscard]] double units_in_a_px() const { return units_in_a_px_; }
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): a length is never negative, and llround is a call for each lane.
  [[nodiscard]] std::int64_t in_units(double px) const { return static_cast<std::int64_t>(px * units_in_a_px_ + 0.5); }

  // The two are on one island.
  [[nodiscard]] double least_px_between(NodeId a, NodeId b) const {
    Units least = 0;
    for (std::size_t i = 0; i < kCount; ++i) least = std::max(least, std::abs(of(a)[i] - of(b)[i]));
    return least / units_in_a_px_;
  }

 private:
  double units_in_a_px_ = 1;
  std::vector<Distances> distances_;
};

}  // namespace world_npc
