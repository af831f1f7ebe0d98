#include "storage/postgres/import.h"

#include "storage/postgres/tables.h"
#include "storage/sqlite/schema.h"
#include "storage/sqlite/state_file.h"
#include "storage/sqlite/tables.h"

namespace world_npc::storage::postgres {
namespace {

void copy_what_a_save_leaves_out(sqlite::Database& file, PostgresTables& to) {
  sqlite::SqliteTables from(file);
  sqlite::Rows records = file.query("SELECT kind, key, value, owner FROM records WHERE instr(owner, char(10)) > 0");
  while (records.next()) to.put_record({records.text(0), records.text(1), records.text(2), records.text(3)});
  sqlite::Rows receipts = file.query(
      "SELECT owner, request_id, scope, sender, fingerprint, answer, kept_until FROM receipts "
      "WHERE kept_until = 0 OR instr(owner, char(10)) > 0 ORDER BY id");
  while (receipts.next()) {
    to.add_receipt({receipts.text(0), receipts.text(1), receipts.text(2), receipts.text(3), receipts.integer(4),
                    receipts.text(5), receipts.integer(6)});
  }
  sqlite::Rows events = file.query("SELECT seq, owner, map_id, json, stored_at FROM events");
  while (events.next()) {
    to.put_event({static_cast<std::uint64_t>(events.integer(0)), events.text(1), events.text(2), events.text(3)},
                 events.integer(4), 0);
  }
  to.set_events_dropped_through(file.integer("SELECT events_dropped_through FROM world"));
  to.set_opened(from.opened_utc_ms());
  for (const Erasure& erasure : from.erasures()) to.put_erasure(erasure);
}

}  // namespace

Result<void> import_state(const std::filesystem::path& file, std::string_view world_id, Store& into) try {
  if (!std::filesystem::exists(file)) return fail("there is no state file " + file.string());
  const auto opened = sqlite::StateFile::open(file, world_id);
  if (!opened) return fail(opened.error());
  sqlite::Database& database = (*opened)->database();
  sqlite::check_whole(database);
  // The large parts are read between commits, since the server ends a transaction that is left idle.
  sqlite::SqliteTables from(database);
  auto copied = into.run([parts = from.read_world()](Tables& to) { to.replace_world(parts); }, Access::write);
  for (const SaveInfo& info : from.saves()) {
    if (!copied) return copied;
    copied = into.run([save = from.read_save(info.name).value()](Tables& to) { to.put_save(save.info, save.parts); },
                      Access::write);
  }
  const auto the_rest = [&](Tables& to) { copy_what_a_save_leaves_out(database, dynamic_cast<PostgresTables&>(to)); };
  return copied.and_then([&] { return into.run(the_rest, Access::write); });
} catch (const sqlite::DatabaseError& error) {
  return fail("the state file " + file.string() + " " + sqlite::describe_damage(error.what()));
}

}  // namespace world_npc::storage::postgres
