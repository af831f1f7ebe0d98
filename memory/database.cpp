#include "memory/database.h"

#include <algorithm>
#include <array>
#include <span>

#include <sqlite3.h>

namespace world_npc::memory {
namespace {

constexpr int kBusyTimeoutMs = 3000;
constexpr std::size_t kPageBytes = 4096;

[[noreturn]] void throw_error(int status, const char* message) {
  switch (status) {
    case SQLITE_BUSY: throw DatabaseUnavailable("it is locked by another program, such as a backup; try again later");
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
    case SQLITE_IOERR:
    case SQLITE_FULL:
    case SQLITE_NOMEM:
    case SQLITE_PROTOCOL: throw DatabaseUnavailable(message);
    default: throw DatabaseError(message);
  }
}

void check(sqlite3* connection, int status) {
  if (status != SQLITE_OK) throw_error(status, sqlite3_errmsg(connection));
}

// The layout is that of https://sqlite.org/fileformat.html. Pages that are not part of a b-tree begin with a page
// number, whose first byte cannot pass for a b-tree's kind while the file has fewer than 2^25 pages.
void zero_unused_bytes(std::span<unsigned char, kPageBytes> page) {
  const bool interior = page[0] == 2 || page[0] == 5;
  if (!interior && page[0] != 10 && page[0] != 13) return;
  const auto number_at = [&](std::size_t at) { return static_cast<std::size_t>(page[at] << 8 | page[at + 1]); };
  const auto zero = [&](std::size_t from, std::size_t to) {
    if (from < to && to <= page.size()) std::fill(page.begin() + from, page.begin() + to, 0);
  };
  zero((interior ? 12 : 8) + 2 * number_at(3), number_at(5));
  for (std::size_t block = number_at(1), last = 0; block > last && block + 4 <= page.size();) {
    zero(block + 4, block + number_at(block + 2));
    last = std::exchange(block, number_at(block));
  }
}

}  // namespace

// secure_delete zeroes a row where it lies, but not the copies that rebalancing a b-tree left in the gaps of other
// pages. So the main file's write method is wrapped.
struct Database::Scrubber {
  sqlite3_io_methods methods;  // First, so that a file's pointer to it leads to the whole.
  const sqlite3_io_methods* original;

  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    const auto write_through = reinterpret_cast<const Scrubber*>(file->pMethods)->original->xWrite;
    if (size != kPageBytes || offset == 0) return write_through(file, bytes, size, offset);
    std::array<unsigned char, kPageBytes> page;
    std::copy_n(static_cast<const unsigned char*>(bytes), page.size(), page.begin());
    zero_unused_bytes(page);
    return write_through(file, page.data(), size, offset);
  }
};

Rows::~Rows() {
  if (statement_ == nullptr) return;
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
}

void Rows::bind(int position, std::int64_t value) {
  check(sqlite3_db_handle(statement_), sqlite3_bind_int64(statement_, position, value));
}

void Rows::bind(int position, std::string_view value) {
  check(sqlite3_db_handle(statement_), sqlite3_bind_text64(statement_, position, value.empty() ? "" : value.data(),
                                                           value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

bool Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) check(sqlite3_db_handle(statement_), status);
  return status == SQLITE_ROW;
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Rows::text(int column) const {
  const unsigned char* bytes = sqlite3_column_text(statement_, column);
  return bytes == nullptr ? std::string() : std::string(bytes, bytes + sqlite3_column_bytes(statement_, column));
}

Database::Database(const std::string& name, Mode mode) {
  const int access = mode == Mode::read_write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY | SQLITE_OPEN_URI;
  const int status = sqlite3_open_v2(name.c_str(), &connection_, access | SQLITE_OPEN_NOMUTEX, nullptr);
  if (status != SQLITE_OK) {
    sqlite3_close(connection_);
    throw_error(status, sqlite3_errstr(status));
  }
  sqlite3_busy_timeout(connection_, kBusyTimeoutMs);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

void Database::script(const std::string& sql) {
  check(connection_, sqlite3_exec(connection_, sql.c_str(), nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::prepared(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr) {
    check(connection_, sqlite3_prepare_v3(connection_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  }
  return statement;
}

std::int64_t Database::changes() const { return sqlite3_changes(connection_); }
std::int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(connection_); }
bool Database::in_transaction() const { return sqlite3_get_autocommit(connection_) == 0; }

void Database::roll_back() noexcept {
  if (in_transaction()) sqlite3_exec(connection_, "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::copy_from(Database& source) {
  sqlite3_backup* copying = sqlite3_backup_init(connection_, "main", source.connection_, "main");
  if (copying == nullptr) throw DatabaseError(sqlite3_errmsg(connection_));
  // In one step, since a copy made in several starts again after each write to the source.
  const int status = sqlite3_backup_step(copying, -1);
  sqlite3_backup_finish(copying);
  if (status != SQLITE_DONE) throw_error(status, sqlite3_errstr(status));
}

void Database::scrub_pages() {
  script("PRAGMA page_size = 4096; PRAGMA max_page_count = 33554431");
  if (integer("PRAGMA page_size") != kPageBytes || integer("PRAGMA auto_vacuum") != 0) {
    throw DatabaseError("another program changed its page size or turned on auto_vacuum");
  }
  sqlite3_file* file = nullptr;
  check(connection_, sqlite3_file_control(connection_, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  scrubber_ = std::make_unique<Scrubber>(Scrubber{*file->pMethods, file->pMethods});
  scrubber_->methods.xWrite = &Scrubber::write;
  file->pMethods = &scrubber_->methods;
}

void Database::empty_log(bool waits_for_readers) {
  if (!waits_for_readers) sqlite3_busy_timeout(connection_, 0);
  const int status = sqlite3_wal_checkpoint_v2(connection_, "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(connection_, kBusyTimeoutMs);
  check(connection_, status);
  // Cached pages still have their unscrubbed gaps, and a later write would put those back in the log.
  sqlite3_db_release_memory(connection_);
}

}  // namespace world_npc::memory
