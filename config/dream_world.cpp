#include "config/dream_world.h"

#include <cmath>
#include <numbers>

#include "base/text.h"
#include "config/world_reader.h"
#include "dream/scene.h"

namespace world_npc::config {
namespace {

// Dream's daylight has an hour but no date.
constexpr Date kFirstDay{10'957};  // 2000-01-01

// For clients to draw.
Polygon outline(const dream::Collider& collider) {
  const auto direction = [](double angle) { return Point{std::cos(angle), std::sin(angle)}; };
  if (collider.radius > 0) {
    Polygon octagon(8);
    for (int i = 0; Point & corner : octagon)
      corner = collider.center + direction(i++ * std::numbers::pi / 4) * collider.radius;
    return octagon;
  }
  const Point ahead = direction(collider.heading);
  const Point along = ahead * (collider.size.x / 2);
  const Point across = Point{-ahead.y, ahead.x} * (collider.size.y / 2);
  const Point middle = collider.center;
  return {middle - along - across, middle + along - across, middle + along + across, middle - along + across};
}

// The id names the default state file.
std::string id_from(const std::string& file) {
  std::string id = one_line(repair_utf8(std::filesystem::path(file).stem().string()));
  id.erase(0, id.find_first_not_of('.'));
  return id.empty() ? "dream" : id;
}

}  // namespace

LoadedWorld load_dream_world(const WorldSource& source) {
  JsonProblems problems;
  const auto scene = load_scene(source, source.main_file(), problems);
  if (!scene) return {nullptr, problems.all()};
  auto town = std::make_shared<Town>();
  town->name = town->id = id_from(source.main_file());
  if (const auto& daylight = scene->daylight) {
    const CalendarTime start{CalendarTime::at(kFirstDay, 0).ms +
                             std::llround(daylight->start_hour * 60 * kMsPerMinute)};
    town->clock = ClockSetup{daylight->cycle_s / 60, start};
  }
  Map map{"main", town->name};
  for (const dream::Collider& collider : scene->colliders) map.obstacles.push_back(outline(collider));
  const MapId main = *town->graph.add_map(std::move(map));
  town->graph.finish();
  town->scenes[main] = scene;
  town->files = source.kept_files();
  add_placements(*town, main);
  add_members(*town);
  open_accounts_by_scene(*town);
  return {std::move(town), {}, {{source.shown_path(source.main_file()), scene}}};
}

}  // namespace world_npc::config
