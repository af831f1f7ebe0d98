// Prints how many messages a second SQLite stores, each with its reply, in a durable commit of its own.
// Usage: bench_bare_commits FILE SECONDS
#include <chrono>

#include <fmt/format.h>
#include <sqlite3.h>

int main(int count, char** words) {
  sqlite3* database = nullptr;
  if (count != 3 || sqlite3_open(words[1], &database) != SQLITE_OK) return 2;
  sqlite3_stmt* insert = nullptr;
  sqlite3_exec(database,
               "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
               "CREATE TABLE IF NOT EXISTS turns(id INTEGER PRIMARY KEY, pair INTEGER, text TEXT)",
               nullptr, nullptr, nullptr);
  sqlite3_prepare_v2(database, "INSERT INTO turns(pair, text) VALUES(?1, 'Is there any news today?'), (?1, 'None.')",
                     -1, &insert, nullptr);
  const double seconds = std::stod(words[2]);
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  int messages = 0;
  for (; std::chrono::steady_clock::now() < end; ++messages) {
    sqlite3_bind_int(insert, 1, messages % 64);
    if (sqlite3_step(insert) != SQLITE_DONE) return 1;
    sqlite3_reset(insert);
  }
  sqlite3_finalize(insert);
  sqlite3_close(database);
  fmt::print("{}\n", messages / seconds);
}
