#include "service/runtime/resident_cache.h"

#include <algorithm>

namespace world_npc::runtime {
namespace {

constexpr std::int64_t kExpireEveryMs = 1000;
constexpr std::size_t kMostUnloadedAtOnce = 1000;

}  // namespace

ResidentCache::ResidentCache(Engine& engine) : engine_(engine) {
  for (const std::string& user_id : engine.world().residents_with_tasks()) {
    entries_[user_id].is_loaded = true;
    release(user_id);
  }
}

void ResidentCache::load(const std::vector<std::string>& user_ids, Then then) {
  bool is_ready = true;
  for (const std::string& user_id : user_ids) {
    const Entry& entry = entries_[user_id];
    is_ready = is_ready && entry.is_loaded && entry.waiting_calls == 0;
    release(user_id);
  }
  if (is_ready) return then({});
  for (const std::string& user_id : user_ids) ++entries_[user_id].waiting_calls;
  read(user_ids, [this, user_ids, then = std::move(then)](const Answer<>& loaded) {
    for (const std::string& user_id : user_ids) {
      --entries_[user_id].waiting_calls;
      release(user_id);
    }
    then(loaded);
  });
}

void ResidentCache::read(const std::vector<std::string>& user_ids, const Then& then) {
  const auto missing = std::make_shared<std::vector<executor::LoadResident>>();
  for (const std::string& user_id : user_ids) {
    if (!entries_[user_id].is_loaded) missing->push_back({user_id});
  }
  const auto task = [missing](memory::Tables& tables) {
    for (executor::LoadResident& each : *missing) each.records = tables.records_of(each.user_id);
  };
  engine_.read(task, [=, this, generation = generation_](bool ok) {
    if (!ok) return then(fail(engine_.storage_failed()));
    if (generation != generation_) return read(user_ids, then);
    for (const executor::LoadResident& each : *missing) {
      if (!std::exchange(entries_[each.user_id].is_loaded, true) && !each.records.empty()) engine_.apply(each);
    }
    then({});
  });
}

void ResidentCache::release(const std::string& user_id) {
  if (entries_.contains(user_id)) idle_.touch(user_id, engine_.real_ms());
}

void ResidentCache::expire() {
  const std::int64_t now = engine_.real_ms();
  const bool is_crowded = idle_.size() > kMaxIdle;
  // While writes fail, the world's copy may be the only one.
  if ((!is_crowded && now < next_expiry_ms_) || engine_.outbox().failing() || engine_.is_stopping()) return;
  next_expiry_ms_ = now + kExpireEveryMs;
  std::vector<std::string> user_ids;
  for (std::size_t taken = 0; taken < kMostUnloadedAtOnce; ++taken) {
    auto user_id = idle_.take_expired(is_crowded ? kNever - 1 : now);
    if (!user_id) break;
    if (engine_.world().resident(*user_id) != nullptr) continue;
    // A task may change their account at any moment.
    engine_.world().has_task(*user_id) ? release(*user_id) : user_ids.push_back(std::move(*user_id));
  }
  if (!user_ids.empty()) unload(std::move(user_ids));
}

// Once this empty write is stored, so is each of theirs before it.
void ResidentCache::unload(std::vector<std::string> user_ids) {
  engine_.outbox().write({}, [this, user_ids = std::move(user_ids)](bool stored) {
    executor::UnloadResidents command;
    for (const std::string& user_id : user_ids) {
      const auto entry = entries_.find(user_id);
      if (entry == entries_.end() || idle_.contains(user_id) || entry->second.waiting_calls > 0) continue;
      if (!stored || engine_.outbox().failing() || engine_.world().resident(user_id) != nullptr) {
        release(user_id);
        continue;
      }
      entries_.erase(entry);
      command.user_ids.push_back(user_id);
    }
    if (!command.user_ids.empty()) engine_.apply(command);
  });
}

}  // namespace world_npc::runtime
