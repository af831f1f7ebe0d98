#include "executor/journal.h"

namespace world_npc::executor {

Journal::Journal(std::vector<Record> stored, std::uint64_t last_seq) : seq_(last_seq) {
  for (Record& record : stored) load(std::move(record));
}

void Journal::load(Record record) {
  Records& records = kinds_[record.kind];
  std::string key = record.key;
  if (!records.contains(key)) records.emplace(std::move(key), std::move(record));
}

void Journal::unload(std::string_view kind, const std::string& key) {
  if (const auto records = kinds_.find(kind); records != kinds_.end()) records->second.erase(key);
}

void Journal::save(Record record, bool can_undo) {
  const Record* before = find(record.kind, record.key);
  if (before != nullptr ? *before == record : record.value.empty()) return;
  if (can_undo) output.undo.push_back(before != nullptr ? *before : Record{record.kind, record.key});
  output.writes.push_back(record);
  Records& records = kinds_[record.kind];
  if (record.value.empty()) {
    records.erase(record.key);
  } else {
    Record& kept = records[record.key];
    kept = std::move(record);
  }
}

const Journal::Records& Journal::all(std::string_view kind) const {
  const auto found = kinds_.find(kind);
  return found == kinds_.end() ? none_ : found->second;
}

const Record* Journal::find(std::string_view kind, std::string_view key) const {
  const Records& records = all(kind);
  const auto found = records.find(key);
  return found == records.end() ? nullptr : &found->second;
}

Json Journal::read(std::string_view kind, std::string_view key) const {
  const Record* record = find(kind, key);
  return record == nullptr ? Json() : Json::parse(record->value).value_or(Json());
}

std::vector<std::string> Journal::keys(std::string_view kind) const {
  std::vector<std::string> found;
  for (const auto& entry : all(kind)) found.push_back(entry.first);
  return found;
}

}  // namespace world_npc::executor
