#include "hosting/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <algorithm>
#include <random>

#include "base/json_writer.h"
#include "base/log.h"

namespace world_npc::hosting {
namespace {

using storage::Access;
using storage::Tables;

// The kinds of record. docs/state-format.md describes each.
const std::string kWorld = "world", kCount = "world_count", kMember = "member", kLitter = "litter";

Record to_record(const WorldEntry& entry) {
  const WorldOrder& order = entry.order;
  JsonWriter out;
  out.begin_object().field("template", entry.template_name).field("seed", entry.seed).field("file", entry.file);
  out.field("hasState", entry.has_state).field("seedWasGiven", order.seed.has_value());
  if (order.daily_token_cap > 0) out.field("dailyTokenBudget", order.daily_token_cap);
  if (!order.from_world.empty()) out.field("fromWorld", order.from_world).field("fromSave", order.from_save);
  return {kWorld, entry.id, out.end_object().take()};
}

WorldEntry entry_in(const Record& record) {
  const Json json = Json::parse(record.value).value_or(Json());
  WorldEntry entry{record.key,
                   {"", {}, json["dailyTokenBudget"].integer(), json["fromWorld"].string(), json["fromSave"].string()},
                   json["template"].string(),
                   json["seed"].integer(),
                   json["file"].string(),
                   json["hasState"].boolean()};
  if (entry.order.from_world.empty()) entry.order.template_name = entry.template_name;
  if (json["seedWasGiven"].boolean()) entry.order.seed = entry.seed;
  return entry;
}

std::int64_t count_in(Tables& tables) {
  const auto record = tables.find_record(kCount, "");
  return record ? std::stoll(record->value) : 0;
}

void add_to_count(Tables& tables, std::int64_t change) {
  tables.put_record({kCount, "", std::to_string(count_in(tables) + change)});
}

std::string owner_of_members(const WorldEntry& entry) { return "members\n" + entry.id; }

// A hash, so that an erased resident is named nowhere.
Record member_record(const WorldEntry& entry, const std::string& user_id) {
  const std::string both = entry.id + "\n" + user_id;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(both.data()), both.size(), digest.data());
  return {kMember, fmt::format("{:02x}", fmt::join(digest, "")), "true", owner_of_members(entry)};
}

}  // namespace

std::string Registry::draw_file_name() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}", source(), source(), source());
}

Answer<> Registry::run(storage::Store::Task task, Access access) {
  return store_.run(std::move(task), access).map_error([](const std::string& /*logged by the host*/) {
    return Refusal{refused::kStorageFailed,
                   "nothing was changed, because the list of worlds cannot be read or written"};
  });
}

Answer<std::int64_t> Registry::count() {
  std::int64_t count = 0;
  return run([&](Tables& tables) { count = count_in(tables); }, Access::read).map([&] { return count; });
}

Answer<std::optional<WorldEntry>> Registry::find(const std::string& id) {
  std::optional<Record> record;
  return run([&](Tables& tables) { record = tables.find_record(kWorld, id); }, Access::read).map([&] {
    return record ? std::optional(entry_in(*record)) : std::nullopt;
  });
}

Answer<std::vector<WorldEntry>> Registry::list(const std::string& after, std::size_t limit) {
  std::vector<Record> records;
  return run([&](Tables& tables) { records = tables.records_after(kWorld, after, limit); }, Access::read).map([&] {
    std::vector<WorldEntry> entries(records.size());
    std::ranges::transform(records, entries.begin(), entry_in);
    return entries;
  });
}

Answer<> Registry::put(const WorldEntry& entry, std::int64_t most) {
  bool is_full = false;
  const auto task = [&](Tables& tables) {
    const bool is_new = !tables.find_record(kWorld, entry.id);
    is_full = is_new && count_in(tables) >= most;
    if (is_full) return;
    if (is_new) add_to_count(tables, 1);
    tables.put_record(to_record(entry));
    tables.put_record({kLitter, entry.file});
  };
  return run(task, Access::write).and_then([&]() -> Answer<> {
    if (!is_full) return {};
    return refuse(refused::kConflict,
                  fmt::format("there are {} worlds, which is the limit (WORLD_NPC_MAX_WORLDS)", most));
  });
}

Answer<> Registry::remove(const WorldEntry& entry) {
  const auto task = [&](Tables& tables) {
    add_to_count(tables, -1);
    tables.put_record({kWorld, entry.id});
    for (const Record& member : tables.records_of(owner_of_members(entry))) tables.put_record({kMember, member.key});
    tables.put_record({kLitter, entry.file, "true"});
  };
  return run(task, Access::write);
}

Answer<> Registry::note_litter(const std::string& file) {
  return run([&](Tables& tables) { tables.put_record({kLitter, file, "true"}); }, Access::write);
}

void Registry::clear_litter(const std::string& file) {
  for (const char* suffix : {"", "-wal", "-shm", ".replaced", ".replaced-wal"}) {
    const std::string path = path_of(file).string() + suffix;
    std::error_code error;
    std::filesystem::remove(path, error);
    if (error) return log::error(fmt::format("cannot remove {}, until the next start: {}", path, error.message()));
  }
  store_.submit([file](Tables& tables) { tables.put_record({kLitter, file}); }, {}, Access::write);
}

void Registry::clear_all_litter() {
  std::vector<Record> records;
  (void)run([&](Tables& tables) { records = tables.records_of_kind(kLitter); }, Access::read);
  for (const Record& record : records) clear_litter(record.key);
}

Answer<bool> Registry::is_member(const WorldEntry& entry, const std::string& user_id) {
  const std::string key = member_record(entry, user_id).key;
  bool found = false;
  return run([&](Tables& tables) { found = tables.find_record(kMember, key).has_value(); }, Access::read).map([&] {
    return found;
  });
}

Answer<> Registry::set_member(const WorldEntry& entry, const std::string& user_id, bool is_one) {
  Record record = member_record(entry, user_id);
  if (!is_one) record.value.clear();
  bool is_full = false;
  const auto task = [&](Tables& tables) {
    is_full =
        is_one && !tables.find_record(kMember, record.key) && tables.records_of(record.owner).size() >= kMaxMembers;
    if (!is_full) tables.put_record(record);
  };
  return run(task, Access::write).and_then([&]() -> Answer<> {
    if (!is_full) return {};
    return refuse(refused::kConflict, fmt::format("the world has {} members, which is the limit", kMaxMembers));
  });
}

Answer<> Registry::copy_members(const WorldEntry& entry, Registry& from) {
  std::vector<Record> members;
  return from.run([&](Tables& tables) { members = tables.records_of(owner_of_members(entry)); }, Access::read)
      .and_then([&] {
        const auto task = [&](Tables& tables) {
          for (const Record& member : members) tables.put_record(member);
        };
        return run(task, Access::write);
      });
}

}  // namespace world_npc::hosting
