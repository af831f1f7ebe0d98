#pragma once

#include <future>
#include <stdexcept>

#include "memory/recall.h"
#include "storage/sqlite/store.h"

namespace world_npc::memory {

inline void must(const Result<void>& outcome) {
  if (!outcome) throw std::runtime_error(outcome.error());
}

// A state file with recall over it, on threads as the service has them.
struct OpenMemory {
  explicit OpenMemory(const std::filesystem::path& path)
      : store(storage::sqlite::open_store(path, "bench", storage_thread).value()) {}

  std::vector<Turn> search(const Pair& pair, std::string_view query, std::size_t limit) {
    const auto found = std::make_shared<std::promise<std::optional<Session>>>();
    recall.search(pair, std::string(query), limit, {}, [found](auto session) { found->set_value(std::move(session)); });
    return found->get_future().get().value().recalled;
  }

  ThreadPool storage_thread{1};
  ThreadPool worker{1};
  std::unique_ptr<storage::Store> store;
  Recall recall{*store, worker};
};

}  // namespace world_npc::memory
