#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "base/json_writer.h"
#include "executor/scene_reports.h"

// Impacts, as docs/impacts.md describes them. Debris poses are worked out here, so call these outside the world's lock
// if you can.
namespace world_npc::wire {

// Adding 0 turns -0 into 0.
[[nodiscard]] inline double rounded(double number) { return std::round(number * 1e6) / 1e6 + 0.0; }
[[nodiscard]] inline Point rounded(Point point) { return {rounded(point.x), rounded(point.y)}; }

[[nodiscard]] std::string_view event_type(const executor::SceneNews& news);
void write_news_fields(JsonWriter& out, const dream::Scene& scene, const executor::SceneNews& news);

// `scene` may be null if there are no hits.
[[nodiscard]] std::string to_json(const dream::Scene* scene, const dream::Driven& driven);
// "damage", "debris", "balls" and "markets".
void write_scene_fields(JsonWriter& out, const executor::SceneView& view);
// What does not change: "props", "goods", "tasks" and those of the crowd.
void write_layout_fields(JsonWriter& out, const dream::Scene* scene);

}  // namespace world_npc::wire
