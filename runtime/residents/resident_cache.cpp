#include "runtime/residents/resident_cache.h"

#include <algorithm>

namespace world_npc::runtime {
namespace {

constexpr std::int64_t kExpireEveryMs = 1000;
constexpr std::size_t kMostUnloadedAtOnce = 1000;

}  // namespace

ResidentCache::ResidentCache(Core& core) : core_(core) {
  for (const std::string_view kind : executor::kKindsThatKeepLoaded) {
    for (const Record& record : core.world->records(kind)) {
      if (!record.owner.empty()) entries_[record.owner].is_loaded = true;
      release(record.owner);
    }
  }
}

void ResidentCache::load(std::vector<std::string> user_ids, Then then) {
  bool is_ready = true;
  for (const std::string& user_id : user_ids) {
    const Entry& entry = entries_[user_id];
    is_ready = is_ready && entry.is_loaded && entry.waiting_calls == 0;
    release(user_id);
  }
  if (is_ready) return then({});
  for (const std::string& user_id : user_ids) ++entries_[user_id].waiting_calls;
  const auto waiting = std::make_shared<const std::vector<std::string>>(std::move(user_ids));
  read(*waiting, [this, waiting, then = std::move(then)](const Answer<>& loaded) {
    for (const std::string& user_id : *waiting) {
      --entries_[user_id].waiting_calls;
      release(user_id);
    }
    then(loaded);
  });
}

bool ResidentCache::is_loaded(const std::string& user_id) const {
  const auto entry = entries_.find(user_id);
  return entry != entries_.end() && entry->second.is_loaded;
}

void ResidentCache::read(const std::vector<std::string>& user_ids, const Then& then) {
  std::vector<std::string> missing;
  std::ranges::copy_if(user_ids, std::back_inserter(missing), [&](const auto& user_id) { return !is_loaded(user_id); });
  const auto found = std::make_shared<std::vector<executor::LoadResident>>();
  const auto task = [missing = std::move(missing), found](storage::Tables& tables) {
    found->clear();
    std::exception_ptr failure;
    // One resident's damaged records must not keep the others from a batch.
    for (const std::string& user_id : missing) {
      try {
        found->push_back({user_id, tables.records_of(user_id)});
      } catch (const std::runtime_error&) {
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
  };
  core_.outbox.read(task, [=, this, generation = generation_](bool ok) {
    if (generation != generation_) return read(user_ids, then);
    for (const executor::LoadResident& each : *found) {
      if (!std::exchange(entries_[each.user_id].is_loaded, true) && !each.records.empty()) core_.world.apply(each);
    }
    then(ok ? Answer<>() : fail(core_.outbox.storage_failed()));
  });
}

void ResidentCache::release(const std::string& user_id) {
  if (entries_.contains(user_id)) idle_.touch(user_id, core_.time.real_ms());
}

void ResidentCache::expire() {
  const std::int64_t now = core_.time.real_ms();
  const bool is_crowded = idle_.size() > kMaxIdle;
  // While writes fail, the world's copy may be the only one.
  if ((!is_crowded && now < next_expiry_ms_) || core_.outbox.failing() || core_.is_stopping) return;
  next_expiry_ms_ = now + kExpireEveryMs;
  std::vector<std::string> user_ids;
  for (std::size_t taken = 0; taken < kMostUnloadedAtOnce; ++taken) {
    auto user_id = idle_.take_expired(is_crowded ? kNever - 1 : now);
    if (!user_id) break;
    if (core_.world->resident(*user_id) != nullptr) continue;
    core_.world->needs_records_of(*user_id) ? release(*user_id) : user_ids.push_back(std::move(*user_id));
  }
  if (!user_ids.empty()) unload(std::move(user_ids));
}

// Once this empty write is stored, so is each of theirs before it.
void ResidentCache::unload(std::vector<std::string> user_ids) {
  core_.outbox.write({}, [this, user_ids = std::move(user_ids)](bool stored) {
    executor::UnloadResidents command;
    for (const std::string& user_id : user_ids) {
      const auto entry = entries_.find(user_id);
      if (entry == entries_.end() || idle_.contains(user_id) || entry->second.waiting_calls > 0) continue;
      if (!stored || core_.outbox.failing() || core_.world->resident(user_id) != nullptr) {
        release(user_id);
        continue;
      }
      entries_.erase(entry);
      command.user_ids.push_back(user_id);
    }
    if (!command.user_ids.empty()) core_.world.apply(command);
  });
}

}  // namespace world_npc::runtime
