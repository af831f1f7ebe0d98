#include "memory/index_cache.h"

#include <algorithm>

namespace world_npc::memory {

std::shared_ptr<IndexCache::Entry> IndexCache::use(const Pair& pair, const storage::Talk& talk, bool with_private,
                                                   const Language& language) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(entries_, [&](const auto& entry) {
    return entry->talk == talk.id && entry->user_id == pair.user_id && entry->with_private == with_private;
  });
  const auto serves = [&](const Entry& entry) {
    return entry.index.language().reads_like(language) &&
           talk.oldest_turn - entry.first_number <= std::max<std::int64_t>(0, entry.last_number - talk.oldest_turn);
  };
  if (found != entries_.end() && serves(**found)) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    if (found != entries_.end()) entries_.erase(found);
    entries_.emplace_front(new Entry{pair.user_id, talk.id, with_private, talk.oldest_turn, TurnIndex(language)});
  }
  std::size_t turns = 0;
  auto kept = entries_.begin();
  for (std::size_t count = 0; kept != entries_.end() && count < kMaxIndexes; ++count, ++kept) {
    turns += (*kept)->size;
    if (count > 0 && turns > max_turns_) break;
  }
  entries_.erase(kept, entries_.end());
  return entries_.front();
}

void IndexCache::drop(std::string_view user_id) {
  const std::scoped_lock lock(mutex_);
  entries_.remove_if([&](const auto& entry) { return entry->user_id == user_id; });
}

}  // namespace world_npc::memory
