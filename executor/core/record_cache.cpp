#include "executor/core/record_cache.h"
#include <set>
#include "executor/records.h"

namespace world_npc::executor {

RecordCache::RecordCache(std::vector<Record> stored, Output& output) : output_(output) {
  for (Record& record : stored) load(std::move(record));
}

void RecordCache::load(Record record) {
  Records& records = kinds_[record.kind];
  std::string key = record.key;
  if (!records.contains(key)) records.emplace(std::move(key), std::move(record));
}

void RecordCache::unload(std::string_view kind, const std::string& key) {
  if (const auto records = kinds_.find(kind); records != kinds_.end()) records->second.erase(key);
}

void RecordCache::save(Record record, bool can_undo) {
  const Record* before = find(record.kind, record.key);
  if (before != nullptr ? *before == record : record.value.empty()) return;
  if (can_undo) output_.undo.push_back(before != nullptr ? *before : Record{record.kind, record.key});
  output_.writes.push_back(record);
  Records& records = kinds_[record.kind];
  if (record.value.empty()) {
    records.erase(record.key);
  } else {
    Record& kept = records[record.key];
    kept = std::move(record);
  }
}

void RecordCache::replace_all(std::span<const Record> records) {
  std::set<std::pair<std::string_view, std::string_view>> kept{{kind::kClock, kWorldKey}};
  for (const Record& record : records) {
    if (kept.emplace(record.kind, record.key).second) save(record);
  }
  for (const auto& entry : kinds_) {
    for (const std::string& key : keys(entry.first)) {
      if (!kept.contains({entry.first, key})) erase(entry.first, key);
    }
  }
}

const RecordCache::Records& RecordCache::all(std::string_view kind) const {
  const auto found = kinds_.find(kind);
  return found == kinds_.end() ? none_ : found->second;
}

const Record* RecordCache::find(std::string_view kind, std::string_view key) const {
  const Records& records = all(kind);
  const auto found = records.find(key);
  return found == records.end() ? nullptr : &found->second;
}

Json RecordCache::read(std::string_view kind, std::string_view key) const {
  const Record* record = find(kind, key);
  return record == nullptr ? Json() : Json::parse(record->value).value_or(Json());
}

std::vector<Record> RecordCache::under(std::string_view kind, std::string_view prefix) const {
  std::vector<Record> found;
  const Records& records = all(kind);
  for (auto at = records.lower_bound(prefix); at != records.end() && at->first.starts_with(prefix); ++at)
    found.push_back(at->second);
  return found;
}

std::vector<std::string> RecordCache::keys(std::string_view kind) const {
  std::vector<std::string> found;
  for (const auto& entry : all(kind)) found.push_back(entry.first);
  return found;
}

}  // namespace world_npc::executor
