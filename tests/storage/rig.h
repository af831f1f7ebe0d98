#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>

#include "storage/postgres/cluster.h"
#include "storage/postgres/connection.h"
#include "storage/sqlite/store.h"
#include "tests/support/scratch_folder.h"

namespace world_npc::storage {

inline void must(const Result<void>& outcome) {
  if (!outcome) throw std::runtime_error(outcome.error());
}

// Empty unless the tests are run on PostgreSQL.
inline std::string database_url() {
  const char* url = std::getenv("TEST_DATABASE_URL");
  return url != nullptr ? url : "";
}

// The first column of the first row, or 0.
inline std::int64_t run_sql(const std::string& sql) {
  return postgres::Connection(database_url(), [](std::int64_t /*silent_ms*/) { return true; }).integer(sql);
}

// A store of its own, in a file or the database, with calls that wait.
struct Rig {
  explicit Rig(const std::string& url = database_url()) {
    if (!url.empty()) {
      run_sql("DROP SCHEMA IF EXISTS world_npc CASCADE");
      cluster = postgres::Cluster::join({.database_url = url, .lease_ms = 600'000}, workers).value();
      store = cluster->create("hamlet").value();
    }
    restart();
  }

  void restart() {
    store.reset();
    store = (cluster ? cluster->claim("hamlet") : sqlite::open_store(path, "hamlet", workers)).value();
  }

  template <class Read>
  auto read(const Read& task) {
    decltype(task(std::declval<Tables&>())) result{};
    must(store->run([&](Tables& tables) { result = task(tables); }, Access::read));
    return result;
  }

  void write(const Store::Task& task, Access access = Access::write) const { must(store->run(task, access)); }

  ThreadPool workers{1};
  ScratchFolder folder;
  std::filesystem::path path = folder.path() / "new folder" / "state?.db";
  std::unique_ptr<postgres::Cluster> cluster;
  std::unique_ptr<Store> store;
};

inline Store::Task put(const std::string& key) {
  return [key](Tables& tables) { tables.put_record({"kind", key, "1"}); };
}

inline std::vector<std::string> keys(Store& store) {
  std::vector<Record> records;
  must(store.run([&](Tables& t) { records = t.records_of(""); }, Access::read));
  std::vector<std::string> all(records.size());
  std::ranges::transform(records, all.begin(), &Record::key);
  return all;
}

// Keeps the store's thread busy, so that what is submitted meanwhile forms one group.
inline std::promise<void> hold(Store& store, Access access = Access::read, const Store::Task& first = {}) {
  std::promise<void> release;
  const auto entered = std::make_shared<std::promise<void>>();
  const auto wait = [entered, first, released = release.get_future().share()](Tables& tables) {
    if (first) first(tables);
    entered->set_value();
    released.wait();
  };
  store.submit(wait, {}, access);
  entered->get_future().wait();
  return release;
}

inline std::vector<Turn> exchange(std::string said, std::string answer, bool is_private = false) {
  return {{.role = TurnRole::user, .text = std::move(said), .is_private = is_private},
          {.role = TurnRole::assistant, .text = std::move(answer), .is_private = is_private}};
}

inline Receipt receipt(std::string owner, std::string request_id, std::string answer) {
  return {std::move(owner), std::move(request_id), "talk", "resident", 1, std::move(answer)};
}

inline std::vector<std::string> texts(const std::vector<Turn>& turns) {
  std::vector<std::string> all(turns.size());
  std::ranges::transform(turns, all.begin(), &Turn::text);
  return all;
}

// Each file's bytes, by name.
inline std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) files[file.path().filename()] = read_bytes(file);
  return files;
}

}  // namespace world_npc::storage
