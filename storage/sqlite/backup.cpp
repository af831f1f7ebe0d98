#include "storage/sqlite/backup.h"

#include <algorithm>

#include <fmt/format.h>

#include "storage/sqlite/draft.h"
#include "storage/sqlite/salvage.h"
#include "storage/sqlite/schema.h"
#include "storage/sqlite/state_file.h"
#include "storage/sqlite/tables.h"

namespace world_npc::storage::sqlite {
namespace {

namespace fs = std::filesystem;

auto refuse(const fs::path& file, std::string_view why) { return fail(fmt::format("{} {}", file.string(), why)); }

Result<std::string> read_world_id(Database& database) try {
  if (database.integer("PRAGMA application_id") != kApplicationId) return fail("is not a world-npc state file");
  Rows world = database.query("SELECT id FROM world");
  if (!world.next()) return fail("is damaged");
  return world.text(0);
} catch (const DatabaseUnavailable& error) {
  return fail(fmt::format("cannot be read: {}", error.what()));
} catch (const DatabaseError& error) {
  return fail(fmt::format("is damaged, or is not a world-npc state file ({})", error.what()));
}

// A file with no log is not being served, and reading it alone makes no side files.
Database::Mode reading_mode(const fs::path& file) {
  return fs::exists(file.string() + "-wal") ? Database::Mode::read_only : Database::Mode::main_file_alone;
}

// Fills the draft with all of `file`, and checks that.
Result<void> copy_whole(const fs::path& file, const Draft& draft) {
  if (const auto log = is_being_served(file) ? Result<void>() : check_log_is_whole(fs::canonical(file)); !log)
    return refuse(file, describe_damage(log.error()));
  {
    Database source(fs::canonical(file), reading_mode(fs::canonical(file)));
    if (const auto belongs = check_log_belongs(fs::canonical(file), source); !belongs)
      return refuse(file, belongs.error());
    Database target(draft.path());
    // The server cannot finish an erase while the source is being read, so the wait for the disk comes afterwards.
    target.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    target.copy_from(source);
  }
  Database written(draft.path(), Database::Mode::main_file_alone);
  try {
    check_whole(written);
  } catch (const DatabaseDamaged& error) {
    return refuse(file, describe_damage(error.what()));
  }
  return {};
}

// The old state may be damaged, which is often why it is being replaced.
bool carry_over(const fs::path& state, std::string_view world_id, Database& restored, const CarryRecords& carry,
                Restored& outcome) {
  const Draft scratch(state);
  try {
    const auto lost = salvage(state, scratch.path(), {"records", "spending", "erasures"}, world_id);
    const auto is_whole = [&](std::string_view table) {
      return std::ranges::none_of(
          lost, [&](const std::string& line) { return line.starts_with(table) || line.starts_with("the log"); });
    };
    outcome.knows_all_erasures &= is_whole("erasures");
    outcome.knows_all_spending = is_whole("spending");
  } catch (const DatabaseError&) {
    return false;
  }
  const auto old_file = StateFile::open(scratch.path(), world_id);
  if (!old_file) return false;
  SqliteTables old((*old_file)->database());
  if (!outcome.knows_all_spending && old.all_spending().empty() && old.erasures().empty() && old.records_of("").empty())
    return false;
  SqliteTables tables(restored);
  restored.run("BEGIN IMMEDIATE");
  for (const Spending& spending : old.all_spending()) tables.put_spending(spending);
  outcome.erasures = tables.repeat_erasures(old.erasures());
  tables.repeat_forgetting(old);
  for (const Record& record : carry(old.records_of(""), tables.records_of(""))) tables.put_record(record);
  restored.run("COMMIT");
  return true;
}

fs::path set_aside(const fs::path& state) {
  fs::path kept = state.string() + ".replaced";
  for (int number = 2; fs::exists(kept); ++number) kept = fmt::format("{}.replaced-{}", state.string(), number);
  // Between these steps the old file lacks its log, and so is refused rather than served.
  fs::create_hard_link(state, kept);
  if (fs::exists(state.string() + "-wal")) fs::rename(state.string() + "-wal", kept.string() + "-wal");
  return kept;
}

}  // namespace

Result<std::string> world_of(const fs::path& state) try {
  if (!fs::is_regular_file(state)) return refuse(state, "does not exist");
  Database database(fs::canonical(state), reading_mode(fs::canonical(state)));
  return read_world_id(database).map_error([&](const std::string& why) { return refuse(state, why).value(); });
} catch (const std::runtime_error& error) {
  return refuse(state, fmt::format("cannot be read: {}", error.what()));
}

Result<void> back_up(const fs::path& state, const fs::path& copy) try {
  if (!fs::is_regular_file(state)) return refuse(state, "does not exist; name the state file with --state");
  const fs::path target = fs::weakly_canonical(fs::absolute(copy));
  const bool replaces = fs::exists(target);
  if (replaces && fs::equivalent(state, target)) return refuse(copy, "is the state file itself; name the copy to make");
  const auto world_id = world_of(state);
  if (!world_id) return fail(world_id.error());
  const auto claimed = replaces ? StateFile::claim(target, *world_id) : nullptr;
  if (!claimed) return refuse(copy, "is left as it was, because it " + claimed.error());
  if (has_been_served(target))
    return refuse(copy, "is left as it was, because it has been served, and is no mere copy");
  // SQLite would lay that log over the copy.
  if (has_log(target)) return refuse(copy, "has a -wal file beside it, from being served; name another copy");
  const Draft draft(target);
  return copy_whole(state, draft).map([&] { draft.publish(); });
} catch (const std::runtime_error& error) {
  return fail(fmt::format("cannot copy {} to {}: {}", state.string(), copy.string(), error.what()));
}

Result<std::vector<std::string>> rescue(const fs::path& state, const fs::path& copy, std::string_view world_id) try {
  const auto own_id = world_id.empty() ? world_of(state) : std::string(world_id);
  if (!own_id) return fail(own_id.error() + "; if it is one, name its world with --world");
  if (fs::exists(copy) || has_log(copy)) return refuse(copy, "exists; name a new file");
  const Draft draft(fs::weakly_canonical(fs::absolute(copy)));
  std::vector<std::string> lost = salvage(fs::canonical(state), draft.path(), {}, *own_id);
  draft.publish();
  return lost;
} catch (const std::runtime_error& error) {
  return fail(fmt::format("cannot rescue {} into {}: {}", state.string(), copy.string(), error.what()));
}

Result<Restored> restore(const fs::path& copy, const fs::path& given, const CarryRecords& carry) try {
  const auto world_id = world_of(copy);
  if (!world_id) return fail(world_id.error());
  const fs::path state = fs::weakly_canonical(fs::absolute(given));
  const bool replaces = fs::exists(state);
  if (replaces && fs::equivalent(copy, state))
    return refuse(copy, "is the state file itself; name the copy to restore");
  if (replaces && !looks_like_a_state_file(state))
    return refuse(given, "is not a world-npc state file, and is left as it was");
  const auto locked = replaces ? StateFile::lock(state) : nullptr;
  if (!locked) return refuse(given, locked.error());
  if (const auto old_id = world_of(state); old_id && *old_id != *world_id) {
    return refuse(given, fmt::format(R"(belongs to the world "{}", and the copy to "{}")", *old_id, *world_id));
  }

  Restored outcome;
  const Draft draft(state);
  if (auto copied = copy_whole(copy, draft); !copied) return fail(copied.error());
  {
    draft.mark_as_copy();
    outcome.knows_all_erasures = Database(draft.path()).integer("PRAGMA user_version") >= kFirstFormatWithSums;
    // Opened as for serving, so that what is erased again leaves no bytes behind.
    const auto file = StateFile::open(draft.path(), *world_id);
    if (!file) return fail(file.error());
    outcome.carried_over = replaces && carry_over(state, *world_id, (*file)->database(), carry, outcome);
    (*file)->empty_log();
  }
  if (replaces) outcome.set_aside = set_aside(state);
  for (const char* suffix : {"-wal", "-shm"}) fs::remove(state.string() + suffix);
  draft.publish();
  return outcome;
} catch (const std::runtime_error& error) {
  return fail(fmt::format("cannot restore {} to {}: {}", copy.string(), given.string(), error.what()));
}

}  // namespace world_npc::storage::sqlite
