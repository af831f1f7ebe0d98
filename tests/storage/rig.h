#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "storage/sqlite/store.h"
#include "tests/support/scratch_folder.h"

namespace world_npc::storage {

inline void must(const Result<void>& outcome) {
  if (!outcome) throw std::runtime_error(outcome.error());
}

// A store on a file of its own, with calls that wait.
struct Rig {
  Rig() { restart(); }

  void restart() {
    store.reset();
    store = sqlite::open_store(path, "hamlet", workers).value();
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
  std::unique_ptr<Store> store;
};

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
