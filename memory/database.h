#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

struct sqlite3;
struct sqlite3_stmt;

// A thin layer over SQLite, private to this folder. For one thread at a time.
namespace world_npc::memory {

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
  sqlite3_stmt* statement_;
};

class Database {
 public:
  static constexpr const char* kInMemory = ":memory:";
  enum class Mode { read_write, read_only_uri };

  explicit Database(const std::string& name, Mode mode = Mode::read_write);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // Any number of statements, without values.
  void script(const std::string& sql);

  // `sql` is a literal: its prepared statement is kept under its address.
  template <class... Values>
  [[nodiscard]] Rows query(const char* sql, const Values&... values) {
    Rows rows(prepared(sql));
    [[maybe_unused]] int position = 0;
    (rows.bind(++position, values), ...);
    return rows;
  }

  // Returns how many rows changed.
  template <class... Values>
  std::int64_t run(const char* sql, const Values&... values) {
    for (Rows rows = query(sql, values...); rows.next();) {
    }
    return changes();
  }

  // The first column of the first row, or 0.
  template <class... Values>
  [[nodiscard]] std::int64_t integer(const char* sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

  [[nodiscard]] std::int64_t last_row_id() const;
  [[nodiscard]] bool in_transaction() const;
  void roll_back() noexcept;

  // Replaces all that this database holds with what `source` holds at one moment.
  void copy_from(Database& source);

  // From now on, pages reach the main file with their unused bytes zeroed.
  void scrub_pages();
  // Moves the log into the main file and cuts it to nothing. A reader in another process can prevent that.
  void empty_log(bool waits_for_readers = true);

 private:
  struct Scrubber;

  sqlite3_stmt* prepared(const char* sql);
  [[nodiscard]] std::int64_t changes() const;

  sqlite3* connection_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
  std::unique_ptr<Scrubber> scrubber_;
};

}  // namespace world_npc::memory
