#pragma once

#include <string>

#include "base/diagnostic.h"
#include "base/json_writer.h"
#include "town/town.h"

namespace world_npc::wire {

// The geometry and catalog, in the world file's own shape.
[[nodiscard]] std::string to_json(const Town& town, std::string_view world_id);  // Which may be empty.

// Writes "problems": what `check` and a reload found.
void write_problems(JsonWriter& out, const Diagnostics& problems);

}  // namespace world_npc::wire
