#include "hosting/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <algorithm>
#include <random>

#include "base/json_writer.h"

namespace world_npc::hosting {
namespace {

using storage::Access;
using storage::Tables;

// The kinds of record. docs/state-format.md describes each.
const std::string kWorld = "world", kCount = "world_count", kMember = "member", kLitter = "litter", kReload = "reload";

Record to_record(const WorldEntry& entry) {
  const WorldOrder& order = entry.order;
  JsonWriter out;
  out.begin_object().field("template", entry.template_name).field("seed", entry.seed).field("file", entry.file);
  out.field("hasState", entry.has_state).field("seedWasGiven", order.seed.has_value());
  if (order.daily_token_cap > 0) out.field("dailyTokenBudget", order.daily_token_cap);
  if (!order.from_world.empty()) out.field("fromWorld", order.from_world).field("fromSave", order.from_save);
  if (!entry.imported_from.empty()) out.field("importedFrom", entry.imported_from);
  return {kWorld, entry.id, out.end_object().take()};
}

WorldEntry entry_in(const Record& record) {
  const Json json = Json::parse(record.value).value_or(Json());
  WorldEntry entry{record.key,
                   {"", {}, json["dailyTokenBudget"].integer(), json["fromWorld"].string(), json["fromSave"].string()},
                   json["template"].string(),
                   json["seed"].integer(),
                   json["file"].string(),
                   json["hasState"].boolean(),
                   json["importedFrom"].string()};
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

void put_entry(Tables& tables, const WorldEntry& entry) {
  if (!tables.find_record(kWorld, entry.id)) add_to_count(tables, 1);
  tables.put_record(to_record(entry));
  tables.put_record({kLitter, entry.file});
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
  return (access == Access::read ? reader_ : store_)
      .run(std::move(task), access)
      .map_error([](const std::string& /*logged by the host*/) {
        return Refusal{refused::kStorageFailed, "the list of worlds cannot be read or written: try again"};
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

Answer<std::optional<WorldEntry>> Registry::add(const WorldEntry& entry, std::int64_t most, Registry* members_from) {
  std::vector<Record> members;
  const auto read = [&](Tables& tables) { members = tables.records_of(owner_of_members(entry)); };
  if (const auto found = members_from != nullptr ? members_from->run(read, Access::read) : Answer<>(); !found)
    return fail(found.error());
  std::optional<Record> earlier;
  bool is_full = false;
  bool is_condemned = false;
  const auto task = [&](Tables& tables) {
    earlier = tables.find_record(kWorld, entry.id);
    is_full = !earlier && count_in(tables) >= most;
    is_condemned =
        !earlier && entry.has_state && tables.find_record(kLitter, entry.file).value_or(Record()).value != "true";
    if (earlier || is_full || is_condemned) return;
    put_entry(tables, entry);
    for (const Record& member : members) tables.put_record(member);
  };
  return run(task, Access::write).and_then([&]() -> Answer<std::optional<WorldEntry>> {
    if (is_condemned) return refuse(refused::kOverloaded, "the node that was making the world has stalled: try again");
    if (!is_full) return earlier ? std::optional(entry_in(*earlier)) : std::nullopt;
    return refuse(refused::kConflict,
                  fmt::format("there are {} worlds, which is the limit (WORLD_NPC_MAX_WORLDS)", most));
  });
}

Answer<> Registry::put(const WorldEntry& entry) {
  return run([&](Tables& tables) { put_entry(tables, entry); }, Access::write);
}

Answer<> Registry::remove(const WorldEntry& entry) {
  const auto task = [&](Tables& tables) {
    // Another node may have been first.
    const auto present = tables.find_record(kWorld, entry.id);
    if (!present || entry_in(*present).file != entry.file) return;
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

std::vector<std::string> Registry::litter() {
  std::vector<Record> records;
  (void)run([&](Tables& tables) { records = tables.records_of_kind(kLitter); }, Access::read);
  std::vector<std::string> files(records.size());
  std::ranges::transform(records, files.begin(), &Record::key);
  return files;
}

bool Registry::condemn(const std::string& file) {
  bool found = false;
  const auto task = [&](Tables& tables) {
    found = tables.find_record(kLitter, file).has_value();
    if (found) tables.put_record({kLitter, file, "false"});
  };
  return run(task, Access::write) && found;
}

void Registry::forget_litter(const std::string& file) {
  store_.submit([file](Tables& tables) { tables.put_record({kLitter, file}); }, {}, Access::write);
}

Answer<> Registry::stamp_template(const std::string& name, const std::string& stamp) {
  return run([&](Tables& tables) { tables.put_record({kReload, name, stamp}); }, Access::write);
}

Answer<Registry::Stamps> Registry::template_stamps() {
  Stamps stamps;
  const auto read = [&](Tables& tables) {
    for (const Record& record : tables.records_of_kind(kReload)) stamps[record.key] = record.value;
  };
  return run(read, Access::read).map([&] { return stamps; });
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

}  // namespace world_npc::hosting
