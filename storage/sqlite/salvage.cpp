#include "storage/sqlite/salvage.h"

#include <algorithm>
#include <optional>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "base/diagnostic.h"
#include "storage/sqlite/draft.h"
#include "storage/sqlite/pages.h"
#include "storage/sqlite/schema.h"
#include "storage/sqlite/write_ahead_log.h"

namespace world_npc::storage::sqlite {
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

  // False if some of it could not be reached.
  bool copy(std::vector<std::string>& lost) {
    bool is_whole = true;
    for (std::int64_t from = 0; from != kEnd;) {
      try {
        from = copy_next(from, lost);
      } catch (const DatabaseDamaged&) {
        const std::int64_t next = next_readable(from);
        lost.push_back(fmt::format("{}: perhaps rows from {} to {}, where a page cannot be read", table_.name, from,
                                   next == kEnd ? "the end" : std::to_string(next - 1)));
        from = next;
        is_whole = false;
      }
    }
    return is_whole;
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

// Damage to a page that leads to others cuts off sound rows. So, in a scratch copy, each page is tried as the table's
// root.
void copy_cut_off_rows(Database& source, Database& target, const std::filesystem::path& beside,
                       const std::vector<const SummedTable*>& tables) {
  const Draft scratch(beside);
  Database copy(scratch.path());
  copy.copy_from(source);
  copy.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
  const std::int64_t pages = copy.integer("PRAGMA page_count");
  for (const SummedTable* table : tables) {
    const std::string select =
        fmt::format("SELECT * FROM {} NOT INDEXED WHERE sum IS checksum({})", table->name, table->columns);
    for (std::int64_t page = 2; page <= pages; ++page) {
      copy.execute(
          fmt::format("PRAGMA writable_schema = ON; UPDATE sqlite_master SET rootpage = {} WHERE name = '{}';"
                      "PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON",
                      page, table->name));
      try {
        for (Rows rows = copy.query(select); rows.next();) target.insert(table->name, rows, 0);
      } catch (const DatabaseDamaged&) {
        continue;  // It is no sound page of a table.
      }
    }
  }
}

// Damage to a page's own bookkeeping can hide a row without a trace.
std::vector<std::string> doubtful_pages(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const std::vector<std::int64_t> pages = unsealed_pages(descriptor, 1, INT64_MAX);
  close(descriptor);
  // A copy, or a file of format 1, was never sealed.
  if (pages.empty() || pages[0] == 1) return {};
  return {
      fmt::format("pages {}, which are not as they were written: perhaps some of their rows", fmt::join(pages, ", "))};
}

}  // namespace

std::vector<std::string> salvage(const std::filesystem::path& damaged, const std::filesystem::path& target_path,
                                 const std::vector<std::string>& only, std::string_view world_id) {
  std::vector<std::string> lost = only.empty() ? doubtful_pages(damaged) : std::vector<std::string>();
  if (const auto log = check_log_is_whole(damaged); !log) lost.push_back("the log: " + log.error());
  Database source(damaged, Database::Mode::read_only_unshared);
  const std::int64_t format = source.integer("PRAGMA user_version");
  if (format < 1 || format > kFormat) throw DatabaseDamaged("its format cannot be read");

  Database target(target_path);
  target.execute(fmt::format("PRAGMA journal_mode = MEMORY; PRAGMA application_id = {}", kApplicationId));
  migrate(target, world_id, format);
  std::vector<const SummedTable*> broken;
  target.run("BEGIN");
  for (const SummedTable& table : summed_tables()) {
    if (table.since_format > format || (!only.empty() && std::ranges::count(only, table.name) == 0)) continue;
    if (table.name == "spending" && format == 1) {  // It had no row ids.
      for (Rows rows = source.query("SELECT * FROM spending"); rows.next();) target.insert(table.name, rows, 0);
    } else if (!TableCopier(source, target, table, format >= kFirstFormatWithSums).copy(lost)) {
      broken.push_back(&table);
    }
  }
  if (!broken.empty() && format >= kFirstFormatWithSums) copy_cut_off_rows(source, target, target_path, broken);
  // Talk that has lost its pair could be neither reached nor erased.
  target.execute(
      "DELETE FROM turns WHERE pair NOT IN (SELECT id FROM pairs);"
      "DELETE FROM summaries WHERE pair NOT IN (SELECT id FROM pairs);"
      "UPDATE pairs SET last_number = max(last_number, (SELECT ifnull(max(number), 0) FROM turns WHERE pair = "
      "pairs.id));"
      "UPDATE world SET turn_count = (SELECT count(*) FROM turns)");
  if (format >= kFirstFormatWithSums) {
    target.execute(
        "INSERT INTO holders SELECT user_id, count(*) FROM turns JOIN pairs ON pairs.id = pair GROUP BY user_id");
    try {
      target.run("UPDATE world SET opened_at = ?, events_dropped_through = ?",
                 source.integer("SELECT opened_at FROM world"),
                 source.integer("SELECT events_dropped_through FROM world"));
    } catch (const DatabaseDamaged&) {
      lost.emplace_back("world: the time of the last start");
    }
  }
  target.run("COMMIT");
  return lost;
}

}  // namespace world_npc::storage::sqlite
