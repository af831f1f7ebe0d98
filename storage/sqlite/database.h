#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "base/string_map.h"

struct sqlite3;
struct sqlite3_stmt;

// A thin layer over SQLite, private to this folder. For one thread at a time.
namespace world_npc::storage::sqlite {

// Thrown by every call here, and caught by the store. Its text never holds a bound value.
class DatabaseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The file is locked, or the system would not open or read it, which says nothing of what is in it.
class DatabaseUnavailable : public DatabaseError {
 public:
  using DatabaseError::DatabaseError;
};

// What is in the file is not what was written.
class DatabaseDamaged : public DatabaseError {
 public:
  using DatabaseError::DatabaseError;
};

// One run of a prepared statement.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}
  Rows(Rows&& other) noexcept : statement_(std::exchange(other.statement_, nullptr)) {}
  Rows& operator=(Rows&&) = delete;
  ~Rows();

  void bind(int position, std::int64_t value);
  void bind(int position, std::string_view value);

  [[nodiscard]] bool next();
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::string text(int column) const;

 private:
  friend class Database;

  sqlite3_stmt* statement_;
};

// Its SQL has one more function: checksum(values...).
class Database {
 public:
  static constexpr const char* kInMemory = ":memory:";
  enum class Mode {
    read_write,
    read_only,
    read_only_unshared,  // With its log, while no one else has it open. It takes no lock and makes no file.
    main_file_alone,     // Without its log, and likewise.
  };
  enum class Checkpoint { as_far_as_free, whole_if_free, whole };

  explicit Database(const std::filesystem::path& file, Mode mode = Mode::read_write);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // Starts afresh on a new connection, or else throws and keeps this one.
  void reopen();

  // Any number of statements, without values.
  void execute(const std::string& sql);

  // Each statement is prepared once.
  template <class... Values>
  [[nodiscard]] Rows query(std::string_view sql, const Values&... values) {
    Rows rows(prepared(sql));
    [[maybe_unused]] int position = 0;
    (rows.bind(++position, values), ...);
    return rows;
  }

  // Returns how many rows changed.
  template <class... Values>
  std::int64_t run(std::string_view sql, const Values&... values) {
    for (Rows rows = query(sql, values...); rows.next();) {
    }
    return changes();
  }

  // The first column of the first row, or 0.
  template <class... Values>
  [[nodiscard]] std::int64_t integer(std::string_view sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

  // Adds another database's row, from its column `first` on. False if the table's constraints refuse it.
  bool insert(std::string_view table, const Rows& row, int first);

  [[nodiscard]] std::int64_t last_row_id() const;
  [[nodiscard]] bool in_transaction() const;
  void roll_back() noexcept;

  // Replaces all that this database holds with what `source` holds at one moment.
  void copy_from(Database& source);

  // From now on, pages reach the main file sealed, and with their unused bytes zeroed (storage/sqlite/pages.h).
  void guard_pages();
  // And from now on, reading one that is not sealed throws DatabaseDamaged.
  void check_pages();
  // Moves the log into the main file. False if a reader in another process has kept some of it back.
  [[nodiscard]] bool checkpoint(Checkpoint how);
  // As of the last commit. SQLite makes no checkpoint by itself, other than on closing.
  [[nodiscard]] std::int64_t log_frames() const { return log_frames_; }
  void keep_log_on_close(bool keeps);

 private:
  struct PageGuard;

  sqlite3_stmt* prepared(std::string_view sql);
  [[nodiscard]] std::int64_t changes() const;

  void close();

  std::filesystem::path file_;
  Mode mode_;
  sqlite3* connection_ = nullptr;
  StringMap<sqlite3_stmt*> statements_;
  std::unique_ptr<PageGuard> guard_;
  std::int64_t log_frames_ = 0;
};

}  // namespace world_npc::storage::sqlite
