#include "hosting/world_states.h"

#include <fmt/format.h>

#include "base/log.h"
#include "base/text.h"
#include "storage/sqlite/store.h"

namespace world_npc::hosting {
namespace {

namespace fs = std::filesystem;

Refusal cannot_open(const WorldEntry& entry, const std::string& why) {
  log::error(fmt::format("the state of the world {} cannot be opened: {}", in_quotes(entry.id), why));
  return {refused::kStorageFailed, "the world's state cannot be opened: the log says why"};
}

class InFiles final : public WorldStates {
 public:
  InFiles(Registry& registry, Workers& threads) : registry_(registry), threads_(threads) {}

  [[nodiscard]] std::string name_of(const WorldEntry& entry) const override { return registry_.path_of(entry.file); }

  Opened create(const WorldEntry& entry) override {
    return registry_.note_litter(entry.file).and_then([&] { return open_file(entry); });
  }

  Opened open(const WorldEntry& entry) override {
    std::error_code absent;
    if (!entry.has_state || fs::exists(name_of(entry), absent)) return open_file(entry);
    return fail(cannot_open(entry, fmt::format("the state file {} is missing", name_of(entry))));
  }

  Opened reserve(const WorldEntry& /*entry*/) override { return nullptr; }

  void clear_litter(const std::string& file) override {
    for (const char* suffix : {"", "-wal", "-shm", ".replaced", ".replaced-wal"}) {
      const std::string path = registry_.path_of(file).string() + suffix;
      std::error_code error;
      fs::remove(path, error);
      if (error) return log::error(fmt::format("cannot remove {}, until the next start: {}", path, error.message()));
    }
    registry_.forget_litter(file);
  }

 private:
  Opened open_file(const WorldEntry& entry) {
    return storage::sqlite::open_store(name_of(entry), entry.id, threads_).map_error([&](const std::string& why) {
      return cannot_open(entry, why);
    });
  }

  Registry& registry_;
  Workers& threads_;
};

class InDatabase final : public WorldStates {
 public:
  InDatabase(Registry& registry, Fleet& fleet) : registry_(registry), fleet_(fleet) {}

  [[nodiscard]] std::string name_of(const WorldEntry& entry) const override { return entry.file + " in the database"; }

  // Claimed before it is noted, or another node could clear it away while it is being made.
  Opened create(const WorldEntry& entry) override {
    auto store = fleet_.cluster().create(entry.file);
    if (!store) return fail(cannot_open(entry, store.error()));
    const auto noted = registry_.note_litter(entry.file);
    if (!noted) (void)fleet_.cluster().drop(entry.file);
    return noted.map([&] { return std::move(*store); });
  }

  Opened open(const WorldEntry& entry) override {
    auto store = reserve(entry);
    if (store && !*store) return fail(cannot_open(entry, fmt::format("there is no state {}", name_of(entry))));
    return store;
  }

  Opened reserve(const WorldEntry& entry) override {
    auto store = fleet_.claim(entry.file);
    // Another node may have deleted the world since its entry was read.
    const auto now = registry_.find(entry.id);
    if (!now) return fail(now.error());
    if (!*now || (*now)->file != entry.file) return fail(changing_hands());
    return store || fleet_.cluster().exists(entry.file) != false ? std::move(store) : nullptr;
  }

  void clear_litter(const std::string& file) override {
    storage::postgres::Cluster& cluster = fleet_.cluster();
    const auto store = cluster.claim(file);
    const bool is_unused = store && (*store || cluster.exists(file) == false);
    if (is_unused && registry_.condemn(file) && cluster.drop(file)) registry_.forget_litter(file);
  }

 private:
  Registry& registry_;
  Fleet& fleet_;
};

}  // namespace

std::unique_ptr<WorldStates> WorldStates::in_files(Registry& registry, Workers& storage_threads) {
  return std::make_unique<InFiles>(registry, storage_threads);
}

std::unique_ptr<WorldStates> WorldStates::in_database(Registry& registry, Fleet& fleet) {
  return std::make_unique<InDatabase>(registry, fleet);
}

}  // namespace world_npc::hosting
