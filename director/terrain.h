#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace world_npc::director {

// In metres, with y up.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
  friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3 operator*(Vec3 a, double by) { return {a.x * by, a.y * by, a.z * by}; }
};

[[nodiscard]] inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
[[nodiscard]] inline double squared_distance(Vec3 a, Vec3 b) { return dot(a - b, a - b); }

// The way through a level.
class Route {
 public:
  // Fewer than two corners make no route.
  explicit Route(std::span<const Vec3> corners);

  [[nodiscard]] bool exists() const { return exists_; }
  // The length along it to the spot nearest to `point`. The earlier segment wins a tie.
  [[nodiscard]] double flow(Vec3 point) const;

 private:
  struct Segment {
    Vec3 start;
    Vec3 direction;  // Of length 1.
    double length = 0;
    double flow_at_start = 0;
  };

  bool exists_;
  std::vector<Segment> segments_;
};

struct SpawnPoint {
  Vec3 position;
  double flow = 0;
  std::size_t index = 0;  // In the game's own list, which thinning leaves as it is.
};

inline constexpr double kThinningDistance = 8;

// With `thin`, a point is left out if an earlier one that was kept is under kThinningDistance away.
[[nodiscard]] std::vector<SpawnPoint> survey_points(std::span<const Vec3> positions, const Route& route, bool thin);

}  // namespace world_npc::director
