#pragma once

#include <string>

#include "base/json_writer.h"
#include "executor/scene_reports.h"

// Markets and economies, as docs/commerce.md describes them.
namespace world_npc::wire {

void write_stall_fields(JsonWriter& out, const executor::Stall& stall);
// Its id as the key, and an object that is left open.
JsonWriter& write_market(JsonWriter& out, const dream::Scene& scene, const executor::Stall& stall);
// "goods" and "tasks".
void write_catalog_fields(JsonWriter& out, const dream::Economy& economy);

[[nodiscard]] std::string to_json(const executor::EconomyView& view);

}  // namespace world_npc::wire
