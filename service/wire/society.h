#pragma once

#include <string>

#include "base/json_writer.h"
#include "executor/world.h"

namespace world_npc::wire {

// `source` and `fromNpcId`.
void write_source_fields(JsonWriter& out, const Town& town, const executor::Learned& learned);
// A mind's `relations`, `knows` and `gatherings`.
void write_society_fields(JsonWriter& out, const Town& town, NpcId npc, const executor::MindView& mind);
// The member `happenings`, without their knowers.
void write_happenings(JsonWriter& out, const std::vector<std::shared_ptr<const Happening>>& happenings);

[[nodiscard]] std::string to_json(const executor::HappeningView& view, const Town& town);
[[nodiscard]] std::string calendar_json(const executor::World& world);

}  // namespace world_npc::wire
