#include "memory/index_cache.h"

#include <algorithm>

namespace world_npc::memory {
namespace {

// For the nodes that hold an entry, and the allocator's own share.
constexpr std::size_t kBytesBesideAnEntry = 320;

}  // namespace

std::shared_ptr<IndexCache::Entry> IndexCache::use(const Key& key, std::int64_t oldest_turn, const Language& language) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    const Entry& entry = *found->second->entry;
    if (entry.index.language().reads_like(language) &&
        2 * (oldest_turn - entry.first_number) <= std::max<std::int64_t>(0, entry.last_number - oldest_turn)) {
      held_.splice(held_.begin(), held_, found->second);
      return held_.front().entry;
    }
    erase(found);
  }
  held_.push_front({std::shared_ptr<Entry>(new Entry{key, oldest_turn, TurnIndex(language)})});
  by_key_.emplace(key, held_.begin());
  weigh(held_.front(), 0);
  return held_.front().entry;
}

void IndexCache::note_growth(const Entry& entry) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(entry.key);
  if (found != by_key_.end() && found->second->entry.get() == &entry) weigh(*found->second, entry.index.bytes());
}

// The latest stays however large it is, or each of its messages would build it again.
void IndexCache::weigh(Held& held, std::size_t index_bytes) {
  bytes_ -= held.bytes;
  bytes_ += held.bytes = index_bytes + sizeof(Entry) + kBytesBesideAnEntry + 2 * held.entry->key.user_id.size();
  while (bytes_ > max_bytes_ && held_.size() > 1) erase(by_key_.find(held_.back().entry->key));
}

IndexCache::ByKey::iterator IndexCache::erase(ByKey::iterator found) {
  bytes_ -= found->second->bytes;
  held_.erase(found->second);
  return by_key_.erase(found);
}

void IndexCache::drop(std::uintptr_t world, const std::string& user_id) {
  const std::scoped_lock lock(mutex_);
  auto found = by_key_.lower_bound({world, user_id});
  while (found != by_key_.end() && found->first.world == world && (user_id.empty() || found->first.user_id == user_id))
    found = erase(found);
}

std::size_t IndexCache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

}  // namespace world_npc::memory
