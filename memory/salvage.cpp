#include "memory/salvage.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "base/diagnostic.h"
#include "memory/schema.h"

namespace world_npc::memory {
namespace {

constexpr std::int64_t kEnd = INT64_MAX;

// Reads one table by row id, since its indexes may be what is damaged.
class TableCopier {
 public:
  TableCopier(Database& source, Database& target, const SummedTable& table, bool has_sums)
      : source_(source),
        target_(target),
        table_(table),
        select_(fmt::format("SELECT rowid, {}, * FROM {} WHERE rowid >= ? ORDER BY rowid LIMIT 1",
                            has_sums ? fmt::format("sum IS checksum({})", table.columns) : "1", table.name)) {}

  void copy(std::vector<std::string>& lost) {
    for (std::int64_t from = 0; from != kEnd;) {
      try {
        from = copy_next(from, lost);
      } catch (const DatabaseDamaged&) {
        const std::int64_t next = next_readable(from);
        lost.push_back(fmt::format("{}: any rows from {} to {}, which cannot be read", table_.name, from,
                                   next == kEnd ? "the end" : std::to_string(next - 1)));
        from = next;
      }
    }
  }

 private:
  std::int64_t copy_next(std::int64_t from, std::vector<std::string>& lost) {
    Rows row = source_.query(select_, from);
    if (!row.next()) return kEnd;
    if (row.integer(1) == 0 || !target_.insert(table_.name, row, 2)) {
      const std::string which =
          table_.name == "records" ? fmt::format(", the {} of {}", in_quotes(row.text(2)), in_quotes(row.text(3))) : "";
      lost.push_back(fmt::format("{}: row {}{}, which is not as it was written", table_.name, row.integer(0), which));
    }
    return std::clamp(row.integer(0), from, kEnd - 1) + 1;
  }

  bool can_read(std::int64_t from) try {
    (void)source_.query(select_, from).next();
    return true;
  } catch (const DatabaseDamaged&) {
    return false;
  }

  std::int64_t next_readable(std::int64_t bad) {
    std::int64_t step = 1;
    for (; !can_read(bad + step); step *= 2) {
      if (step > kEnd / 8) return kEnd;
      bad += step;
    }
    for (std::int64_t good = bad + step;;) {
      if (good - bad == 1) return good;
      const std::int64_t middle = bad + (good - bad) / 2;
      (can_read(middle) ? good : bad) = middle;
    }
  }

  Database& source_;
  Database& target_;
  const SummedTable& table_;
  std::string select_;
};

}  // namespace

std::vector<std::string> salvage(const std::filesystem::path& damaged, const std::filesystem::path& target_path,
                                 const std::vector<std::string>& only) {
  Database source(damaged, Database::Mode::read_only_unshared);
  const std::int64_t format = source.integer("PRAGMA user_version");
  Rows world = source.query("SELECT id FROM world");
  if (format < 1 || format > kFormat || !world.next()) throw DatabaseDamaged("its format or its world cannot be read");

  Database target(target_path);
  target.script(fmt::format("PRAGMA journal_mode = MEMORY; PRAGMA application_id = {}", kApplicationId));
  migrate(target, world.text(0), format);
  std::vector<std::string> lost;
  target.run("BEGIN");
  for (const SummedTable& table : summed_tables()) {
    if (table.since_format > format || (!only.empty() && std::ranges::count(only, table.name) == 0)) continue;
    if (table.name == "spending" && format == 1) {  // It had no row ids.
      for (Rows rows = source.query("SELECT * FROM spending"); rows.next();) target.insert(table.name, rows, 0);
    } else {
      TableCopier(source, target, table, format >= kFirstFormatWithSums).copy(lost);
    }
  }
  // Talk that has lost its pair could be neither reached nor erased.
  target.script(
      "DELETE FROM turns WHERE pair NOT IN (SELECT id FROM pairs);"
      "DELETE FROM summaries WHERE pair NOT IN (SELECT id FROM pairs);"
      "UPDATE pairs SET last_number = max(last_number, (SELECT ifnull(max(number), 0) FROM turns WHERE pair = "
      "pairs.id));"
      "UPDATE world SET turn_count = (SELECT count(*) FROM turns)");
  if (format >= kFirstFormatWithSums) {
    target.script(
        "INSERT INTO holders SELECT user_id, count(*) FROM turns JOIN pairs ON pairs.id = pair GROUP BY user_id");
    target.run("UPDATE world SET opened_at = ?, events_dropped_through = ?",
               source.integer("SELECT opened_at FROM world"),
               source.integer("SELECT events_dropped_through FROM world"));
  }
  target.run("COMMIT");
  return lost;
}

}  // namespace world_npc::memory
