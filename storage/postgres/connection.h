#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/string_map.h"

struct pg_conn;
struct pg_result;

// A thin layer over libpq, private to this folder. For one thread at a time.
namespace world_npc::storage::postgres {

// Thrown by every call here, after which the connection is of no use. Its text never holds a bound value.
class DatabaseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A value in the server's binary form. Text is bytea, which takes any byte and sorts as a state file does.
struct Value {
  template <std::integral Number>
  explicit Value(Number number) : Value(static_cast<std::int64_t>(number)) {}
  explicit Value(std::int64_t number);
  explicit Value(bool flag);
  explicit Value(std::string_view text);
  // An array, of at least one.
  explicit Value(const std::vector<Value>& items);

  unsigned type;
  std::string bytes;
};

// One statement's result, read a row at a time. A null is 0, false or empty.
class Rows {
 public:
  explicit Rows(pg_result* result);

  [[nodiscard]] bool next();
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] bool flag(int column) const { return integer(column) != 0; }
  [[nodiscard]] std::string text(int column) const;

 private:
  std::shared_ptr<pg_result> result_;
  int row_ = -1;
};

// Statements are sent without waiting, so that many share one trip across the network.
class Connection {
 public:
  // Asked now and then while the server is silent, with how long that has been.
  using Patience = std::function<bool(std::int64_t silent_ms)>;

  static constexpr const char* kApplicationName = "world-npc";

  // Whether libpq can read it. The error repeats no part of it.
  [[nodiscard]] static Result<void> check_url(const std::string& url);

  Connection(const std::string& url, Patience patience);

  // `then` is called by a later wait(). Each statement is prepared once, for the types that it is first given.
  void send_values(std::string_view sql, const std::vector<Value>& values, std::function<void(Rows&)> then = {});
  // Until all that has been sent is answered.
  void wait();

  template <class... Values>
  void send(std::string_view sql, const Values&... values) {
    send_values(sql, {Value(values)...});
  }

  template <class... Values>
  [[nodiscard]] Rows query(std::string_view sql, const Values&... values) {
    Rows found(nullptr);
    send_values(sql, {Value(values)...}, [&](Rows& rows) { found = rows; });
    wait();
    return found;
  }

  // The first column of the first row, or 0.
  template <class... Values>
  [[nodiscard]] std::int64_t integer(std::string_view sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }

 private:
  void check(bool succeeded) const;
  [[nodiscard]] pg_result* next_result();

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> link_;
  Patience patience_;
  StringMap<std::string> statement_names_;
  std::deque<std::function<void(Rows&)>> unanswered_;
};

}  // namespace world_npc::storage::postgres
