#include "hosting/import_state.h"

#include <fmt/format.h>

#include "base/random.h"
#include "base/text.h"
#include "hosting/matches/records.h"
#include "hosting/templates.h"
#include "hosting/world_states.h"
#include "storage/postgres/import.h"
#include "storage/sqlite/store.h"

namespace world_npc::hosting {
namespace {

namespace fs = std::filesystem;
using storage::Access;
using storage::Tables;

class Importer {
 public:
  Importer(Fleet& fleet, Workers& workers) : fleet_(fleet), workers_(workers) {}

  Result<Copied> import_folder(const fs::path& folder) {
    if (!fs::exists(folder / "worlds.db")) return fail(folder.string() + " holds no worlds: it has no worlds.db");
    const auto list = storage::sqlite::open_store(folder / "worlds.db", Registry::kStateId, workers_);
    if (!list) return fail(list.error());
    Registry source(**list, folder);
    const auto entries = source.list("", INT32_MAX).map_error(message_of);
    if (!entries) return fail(entries.error());
    for (const WorldEntry& entry : *entries) import_world(entry, source.path_of(entry.file), &source);
    return import_matches(**list).and_then([&] { return import_spending(**list); }).map([&] { return done_; });
  }

  Result<Copied> import_file(const fs::path& file, const WorldEntry& entry, const std::string& town_id) {
    import_world(entry, file, nullptr, town_id);
    if (!done_.failures.empty()) return fail(done_.failures.front());
    return storage::sqlite::open_store(file, town_id, workers_)
        .and_then([&](const auto& store) { return import_spending(*store); })
        .map([&] { return done_; });
  }

 private:
  void import_world(const WorldEntry& entry, const fs::path& file, Registry* source, const std::string& town_id = {}) {
    const auto copied = copy_world(entry, file, source, town_id.empty() ? entry.id : town_id);
    copied ? void(++done_.worlds)
           : done_.failures.push_back(fmt::format("the world {}: {}", in_quotes(entry.id), copied.error()));
  }

  Result<void> copy_world(WorldEntry entry, const fs::path& file, Registry* source, const std::string& id_in_file) {
    const auto taken = fail(std::string("the database has another world with this id"));
    const auto present = registry_.find(entry.id).map_error(message_of);
    if (!present) return fail(present.error());
    if (*present) return (*present)->imported_from == entry.file ? Result<void>() : taken;
    const bool has_a_file = std::exchange(entry.has_state, true) || fs::exists(file);
    entry.imported_from = std::exchange(entry.file, Registry::draw_file_name());
    const auto copy = [&](const std::unique_ptr<storage::Store>& store) {
      return (has_a_file ? storage::postgres::import_state(file, id_in_file, *store) : Result<void>())
          .and_then([&] { return registry_.add(entry, INT64_MAX, source).map_error(message_of); })
          .and_then([&](const auto& rival) { return rival ? taken : Result<void>(); });
    };
    auto copied = states_->create(entry).map_error(message_of).and_then(copy);
    if (!copied) states_->clear_litter(entry.file);
    return copied;
  }

  Result<void> import_spending(storage::Store& from) {
    std::vector<storage::Spending> all;
    return from.run([&](Tables& tables) { all = tables.all_spending(); }, Access::read).and_then([&] {
      return shared_->run(
          [&](Tables& tables) {
            for (const auto& row : all) tables.put_spending(row);
          },
          Access::write);
    });
  }

  Result<void> import_matches(storage::Store& from) {
    std::vector<Record> records;
    auto read = from.run([&](Tables& tables) { records = tables.records_of(matches::kRecordOwner); }, Access::read);
    if (!read || records.empty()) return read;
    const auto store = fleet_.cluster().claim(std::string(storage::postgres::Cluster::kMatchesState));
    if (!store) return fail(store.error());
    if (!*store) {
      done_.failures.emplace_back("the matches that belong to no world: a node is serving matches of its own");
      return {};
    }
    const auto put_new = [&](Tables& tables) {
      for (const Record& record : records) {
        if (!tables.find_record(record.kind, record.key)) tables.put_record(record);
      }
    };
    return (*store)->run(put_new, Access::write);
  }

  Fleet& fleet_;
  Workers& workers_;
  std::unique_ptr<storage::Store> shared_ = fleet_.cluster().open_shared();
  Registry registry_{*shared_, {}};
  std::unique_ptr<WorldStates> states_ = WorldStates::in_database(registry_, fleet_);
  Copied done_;
};

Result<WorldEntry> entry_for(const config::Settings& settings, const fs::path& file, const std::string& town_id,
                             const ImportAs& as) {
  const std::string name = as.template_name.empty() ? town_id : as.template_name;
  const auto town = Templates(settings.templates, false).find(name).map_error(message_of);
  if (!town) return fail(town.error() + ". Name the file's town with --templates and --template");
  if ((*town)->id != town_id) {
    return fail(fmt::format("{} is of the town {}, and the template {} is {}", file.string(), in_quotes(town_id),
                            in_quotes(name), in_quotes((*town)->id)));
  }
  return WorldEntry{.id = as.world_id.empty() ? town_id : as.world_id,
                    .order = {name},
                    .template_name = name,
                    .seed = settings.seed,
                    .file = fmt::format("{:x}", stable_hash(fs::canonical(file).string())),
                    .has_state = true};
}

}  // namespace

Result<Copied> import_state(const config::Settings& settings, const fs::path& source, const ImportAs& as) try {
  config::Settings as_no_node = settings;
  as_no_node.node_url.clear();
  ThreadPool workers(2);
  // The same each time, so that a second import stores the same totals over the first's.
  const auto spender = static_cast<std::int64_t>(stable_hash(fs::canonical(source).string()));
  const auto fleet = Fleet::join(as_no_node, Clock(), workers, spender);
  if (!fleet) return fail(fleet.error());
  Importer importer(**fleet, workers);
  if (fs::is_directory(source)) return importer.import_folder(source);
  return storage::sqlite::world_of(source).and_then([&](const std::string& town_id) {
    return entry_for(settings, source, town_id, as).and_then([&](const WorldEntry& entry) {
      return importer.import_file(source, entry, town_id);
    });
  });
} catch (const fs::filesystem_error& error) {
  return fail(fmt::format("cannot read {}: {}", source.string(), error.what()));
}

}  // namespace world_npc::hosting
