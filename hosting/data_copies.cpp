#include "hosting/data_copies.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "base/workers.h"
#include "hosting/registry.h"
#include "storage/sqlite/store.h"

namespace world_npc::hosting {
namespace {

namespace fs = std::filesystem;
namespace sqlite = storage::sqlite;

constexpr std::string_view kListFile = "worlds.db";

// The list of a folder that is not being served.
struct OpenList {
  OpenList(std::unique_ptr<storage::Store> opened, const fs::path& folder)
      : store(std::move(opened)), registry(*store, folder) {}

  std::unique_ptr<storage::Store> store;
  Registry registry;
};

Result<std::unique_ptr<OpenList>> open_list(const fs::path& file, const fs::path& folder, Workers& workers) {
  return sqlite::open_store(file, Registry::kStateId, workers).map([&](auto store) {
    return std::make_unique<OpenList>(std::move(store), folder);
  });
}

// Opening a copy would mark it as served, so a scratch copy of it is read.
class ListOfACopy {
 public:
  ListOfACopy(const fs::path& copy, const fs::path& scratch_folder)
      : copy_(copy), scratch_(scratch_folder / "worlds.db.reading") {}
  ListOfACopy(const ListOfACopy&) = delete;
  ListOfACopy& operator=(const ListOfACopy&) = delete;
  ~ListOfACopy() { clear(); }

  Result<std::vector<WorldEntry>> read(Workers& workers) {
    clear();
    auto opened =
        sqlite::back_up(copy_ / kListFile, scratch_).and_then([&] { return open_list(scratch_, copy_, workers); });
    if (!opened) return fail(opened.error());
    list_ = std::move(*opened);
    return list_->registry.list("", INT32_MAX).map_error([](const Refusal& why) { return why.message; });
  }

  Registry& registry() { return list_->registry; }

 private:
  void clear() {
    list_.reset();
    std::error_code absent;
    for (const char* suffix : {"", "-wal", "-shm"}) fs::remove(scratch_.string() + suffix, absent);
  }

  fs::path copy_;
  fs::path scratch_;
  std::unique_ptr<OpenList> list_;
};

Result<void> restore_world(WorldEntry entry, Registry& from, Registry& to, const sqlite::CarryRecords& carry,
                           Copied& done) {
  const auto present = to.find(entry.id).map_error(message_of);
  if (!present) return fail(present.error());
  const fs::path copy = from.path_of(entry.file);
  // One that had never woken has nothing to go back to.
  if (*present && !fs::exists(copy) && !entry.has_state) return {};
  if (*present) entry.file = (*present)->file;
  entry.has_state = entry.has_state || fs::exists(copy);
  if (!*present) {
    const auto noted = to.note_litter(entry.file);
    if (!noted) return fail(noted.error().message);
    ++done.brought_back;
  }
  if (entry.has_state) {
    fs::create_directories(to.path_of(entry.file).parent_path());
    const auto restored = sqlite::restore(copy, to.path_of(entry.file), carry);
    if (!restored) return fail(restored.error());
    done.set_aside += restored->set_aside.empty() ? 0 : 1;
  }
  if (*present) return to.put(entry).map_error(message_of);
  return to.add(entry, INT64_MAX, &from).map([](const auto& /*no rival*/) {}).map_error(message_of);
}

void count(Copied& done, const WorldEntry& entry, const Result<void>& copied) {
  copied ? void(++done.worlds)
         : done.failures.push_back(fmt::format("the world {}: {}", in_quotes(entry.id), copied.error()));
}

}  // namespace

Result<Copied> back_up_worlds(const fs::path& data, const fs::path& copy) try {
  if (!fs::exists(data / kListFile))
    return fail(fmt::format("{} holds no worlds; name their folder with --data", data.string()));
  if (fs::exists(copy) && !fs::exists(copy / kListFile) && !fs::is_empty(copy))
    return fail(fmt::format("{} is left as it was, because it is no copy of worlds; name a new folder", copy.string()));
  fs::create_directories(copy / "worlds");
  ThreadPool thread(1);
  ListOfACopy list(copy, copy);
  const auto entries = sqlite::back_up(data / kListFile, copy / kListFile).and_then([&] { return list.read(thread); });
  if (!entries) return fail(entries.error());
  Copied done;
  std::set<fs::path> kept;
  for (const WorldEntry& entry : *entries) {
    const fs::path& target = *kept.insert(list.registry().path_of(entry.file)).first;
    count(done, entry, entry.has_state ? sqlite::back_up(data / "worlds" / target.filename(), target) : Result<void>());
  }
  // Those of an earlier copy that have since been deleted.
  for (const fs::directory_entry& file : fs::directory_iterator(copy / "worlds")) {
    if (!kept.contains(file.path()) && sqlite::world_of(file.path())) fs::remove(file.path());
  }
  return done;
} catch (const fs::filesystem_error& error) {
  return fail(fmt::format("cannot copy {} to {}: {}", data.string(), copy.string(), error.what()));
}

Result<Copied> restore_worlds(const fs::path& copy, const fs::path& data, const std::string& world_id,
                              const sqlite::CarryRecords& carry) try {
  if (!fs::exists(copy / kListFile))
    return fail(fmt::format("{} is no copy of worlds: it has no {}", copy.string(), kListFile));
  if (fs::exists(data) && fs::equivalent(copy, data))
    return fail(copy.string() + " is the folder itself; name the copy to restore");
  // A new folder gets the copy's spending and matches too.
  if (world_id.empty() && !fs::exists(data / kListFile)) {
    fs::create_directories(data);
    if (const auto begun = sqlite::restore(copy / kListFile, data / kListFile, carry); !begun)
      return fail(begun.error());
  }
  ThreadPool thread(1);
  const auto target = open_list(data / kListFile, data, thread);
  if (!target) return fail(target.error());
  ListOfACopy list(copy, data);
  auto entries = list.read(thread);
  if (!entries) return fail(entries.error());
  if (!world_id.empty()) std::erase_if(*entries, [&](const WorldEntry& entry) { return entry.id != world_id; });
  if (!world_id.empty() && entries->empty())
    return fail(fmt::format("{} has no world {}", copy.string(), in_quotes(world_id)));
  Copied done;
  for (const WorldEntry& entry : *entries)
    count(done, entry, restore_world(entry, list.registry(), (*target)->registry, carry, done));
  return done;
} catch (const fs::filesystem_error& error) {
  return fail(fmt::format("cannot restore {} to {}: {}", copy.string(), data.string(), error.what()));
}

}  // namespace world_npc::hosting
