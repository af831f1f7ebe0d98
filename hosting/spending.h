#pragma once

#include "model/options.h"
#include "model/spent_elsewhere.h"
#include "storage/store.h"

// The budget's accounts, in the host's store. Each node stores only its own totals, so storing them twice is harmless.
namespace world_npc::hosting {

// `elsewhere` is null if no other node shares the store. Both must outlive the model client.
[[nodiscard]] Result<void> keep_spending_in(storage::Store& store, model::SpentElsewhere* elsewhere,
                                            model::Options& options);

// For the status and the worlds' shares. The limits do not depend on it.
void read_spending_elsewhere(storage::Store& store, std::int64_t utc_day, bool with_worlds,
                             model::SpentElsewhere& elsewhere);

}  // namespace world_npc::hosting
