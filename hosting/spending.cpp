#include "hosting/spending.h"

namespace world_npc::hosting {
namespace {

using storage::Tables;

void read_keys(Tables& tables, std::int64_t utc_day, std::string_view first, std::string_view last,
               model::SpentElsewhere& elsewhere) {
  for (const auto& [day, key, tokens] : tables.spending_elsewhere(utc_day, first, last))
    elsewhere.set(day, key, tokens);
}

void read_keys_that_begin(Tables& tables, std::int64_t utc_day, std::string_view start,
                          model::SpentElsewhere& elsewhere) {
  read_keys(tables, utc_day, start, std::string(start) + '\xff', elsewhere);
}

}  // namespace

Result<void> keep_spending_in(storage::Store& store, model::SpentElsewhere* elsewhere, model::Options& options) {
  options.spent_elsewhere = elsewhere;
  options.persist = [&store, elsewhere](std::vector<model::SpendRecord> records, std::function<void(bool)> done) {
    const auto task = [records = std::move(records), elsewhere](Tables& tables) {
      for (const auto& [day, key, tokens] : records) tables.put_spending({day, key, tokens});
      if (elsewhere == nullptr) return;
      // The nodes' commits take turns, so of two reservations the later one sees the earlier.
      for (const auto& [day, key, tokens] : records) {
        key.starts_with(model::kPurposeKeys) ? read_keys_that_begin(tables, day, model::kPurposeKeys, *elsewhere)
                                             : read_keys(tables, day, key, key, *elsewhere);
      }
    };
    store.submit(task, std::move(done), storage::Access::write);
  };
  const auto read_own = [&](Tables& tables) {
    options.spent.clear();
    for (const auto& [day, key, tokens] : tables.all_spending()) options.spent.push_back({day, key, tokens});
  };
  return store.run(read_own, storage::Access::read);
}

void read_spending_elsewhere(storage::Store& store, std::int64_t utc_day, bool with_worlds,
                             model::SpentElsewhere& elsewhere) {
  const auto read = [&](Tables& tables) {
    read_keys_that_begin(tables, utc_day, model::kPurposeKeys, elsewhere);
    if (with_worlds) read_keys_that_begin(tables, utc_day, model::key_of_world(""), elsewhere);
  };
  (void)store.run(read, storage::Access::read);
}

}  // namespace world_npc::hosting
