#include <chrono>

#include "base/log.h"
#include "hosting/matches/matches.h"

// Loading, saving and expiry. A match's writes are submitted under its lock, so they reach the disk in order.
namespace world_npc::matches {
namespace {

constexpr std::size_t kMatchesForEachCommit = 100;

storage::Store::Task putting(std::vector<Record> records) {
  return [records = std::move(records)](storage::Tables& tables) {
    for (const Record& record : records) tables.put_record(record);
  };
}

}  // namespace

Result<std::unique_ptr<Matches>> Matches::open(Options options, storage::Store* store) {
  std::unique_ptr<Matches> matches(new Matches(std::move(options), store));
  if (const auto loaded = matches->load(); !loaded) return fail("cannot load the matches: " + loaded.error());
  matches->is_loaded_ = true;
  return matches;
}

Result<void> Matches::load() {
  if (store_ == nullptr) return {};
  std::vector<Record> records;
  auto read = store_->run([&](storage::Tables& t) { records = t.records_of(kRecordOwner); }, storage::Access::read);
  if (!read || records.empty()) return read;
  // Written back before any tick: a clean stop's mark must be gone, and skipped order ids must stay skipped.
  std::vector<Record> reopened;
  for (StoredMatch& stored : read_matches(records)) {
    reopened.push_back(progress_record(stored.name, *stored.match, stored.used_utc_ms, Saving::whole));
    Slot& slot = *(slots_[stored.name] = std::make_shared<Slot>(stored.name));
    slot.match = std::move(stored.match);
    slot.used_utc_ms = stored.used_utc_ms;
    slot.setup_bytes = stored.setup_bytes;
    setup_bytes_ += stored.setup_bytes;
  }
  const bool is_stored = store_->run(putting(std::move(reopened)), storage::Access::write).has_value();
  for (const auto& [name, slot] : slots_) slot->unsaved = !is_stored;
  return {};
}

Matches::~Matches() {
  if (!is_loaded_ || store_ == nullptr || slots_.empty()) return;
  std::vector<Record> records;
  bool stored = true;
  for (std::size_t left = slots_.size(); const auto& [name, slot] : slots_) {
    records.push_back(progress_record(name, *slot->match, slot->used_utc_ms, Saving::closing));
    // Each holds its match's latest answers, so all at once could be hundreds of megabytes.
    if (--left % kMatchesForEachCommit == 0) stored &= write_and_wait(std::exchange(records, {})).has_value();
  }
  if (!stored) log::error("the matches' last ticks are lost: " + store_->health().last_error);
}

Answer<> Matches::write_and_wait(std::vector<Record> records) {
  if (store_ == nullptr || store_->run(putting(std::move(records)), storage::Access::write)) return {};
  return fail(storage::refusal_for(store_->health()));
}

bool Matches::still_lives(Slot& slot) {
  if (!slot.match) return false;
  if (options_.utc_ms() - slot.used_utc_ms < options_.idle_ms) return true;
  // Should this write fail, the match expires again at the next start.
  if (store_ != nullptr) store_->submit(putting(removal_records(slot.name)), {}, storage::Access::write);
  drop(slot);
  return false;
}

std::vector<std::shared_ptr<Matches::Slot>> Matches::all_slots() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Slot>> slots;
  slots.reserve(slots_.size());
  for (const auto& entry : slots_) slots.push_back(entry.second);
  return slots;
}

void Matches::save() {
  const bool can_write = store_ != nullptr && !store_->health().failing;
  bool wrote = false;
  for (const std::shared_ptr<Slot>& slot : all_slots()) {
    const std::scoped_lock lock(slot->mutex);
    if (!still_lives(*slot) || !can_write || !slot->unsaved.exchange(false)) continue;
    const auto retry_if_lost = [slot](bool stored) {
      if (!stored) slot->unsaved = true;
    };
    store_->submit(putting({progress_record(slot->name, *slot->match, slot->used_utc_ms, Saving::running)}),
                   retry_if_lost, storage::Access::write);
    wrote = true;
  }
  // On a slow disk, saves come less often instead of piling up in front of the town's.
  if (wrote) (void)store_->run({}, storage::Access::read);
}

}  // namespace world_npc::matches
