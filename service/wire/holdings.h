#pragma once

#include <string>

#include "base/json_writer.h"
#include "executor/reports.h"

namespace world_npc::wire {

void write_account_fields(JsonWriter& out, const Account& account);
JsonWriter& write_task_fields(JsonWriter& out, const executor::TaskView& task);

// With the resident's task and record, if they have them.
[[nodiscard]] std::string account_json(const executor::Holdings& holdings);
// "account", "flags" and "familiarWith", for an export.
void write_holdings_fields(JsonWriter& out, const executor::Holdings& holdings);

}  // namespace world_npc::wire
