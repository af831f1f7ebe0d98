#pragma once

#include <string>

#include "base/json_writer.h"
#include "executor/reports.h"

namespace world_npc::wire {

[[nodiscard]] std::string to_json(const Account& account);
// "account", "flags" and "familiarWith", for an export.
void write_holdings_fields(JsonWriter& out, const executor::Holdings& holdings);

}  // namespace world_npc::wire
