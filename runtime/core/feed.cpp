#include "runtime/core/feed.h"

#include <algorithm>

namespace world_npc::runtime {
namespace {

// Room for a few pauses or midnights in a row.
constexpr std::size_t kExtraEventsForEachNpc = 10;
constexpr std::size_t kMaxReaders = 4096;
// Longer than a stream may take to accept a page.
constexpr std::chrono::seconds kReaderReturnsWithin{15};

// A snapshot takes as much room as the NPCs in it.
std::size_t weight_of(const Published& published) {
  const auto* snapshot = std::get_if<executor::Snapshot>(&published.event().what);
  return snapshot != nullptr ? snapshot->npcs.size() + 1 : 1;
}

}  // namespace

const std::string& Published::json() const {
  std::call_once(written_, [&] { json_ = encode_(event_); });
  return json_;
}

void Feed::start_after(std::uint64_t seq) {
  const std::scoped_lock lock(mutex_);
  oldest_cursor_ = seq;
}

std::vector<std::shared_ptr<const void>> Feed::append(const PublishedEvents& events) {
  std::vector<std::shared_ptr<const void>> towns;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& event : events) {
      if (event->policy().audience != executor::Audience::owner) weight_ += weight_of(*events_.emplace_back(event));
    }
    for (; weight_ > capacity_ && events_.size() > 1; events_.pop_front()) {
      const std::size_t most = capacity_ + kExtraEventsForEachNpc * events_.back()->event().town->npcs.size();
      if (weight_ <= most && is_wanted(events_.front()->event().seq)) break;
      weight_ -= weight_of(*events_.front());
      oldest_cursor_ = events_.front()->event().seq;
      if (const Town* town = events_[0]->event().town; &town->unedited() != &events_[1]->event().town->unedited())
        towns.push_back(town->shared_from_this());
    }
  }
  arrived_.notify_all();
  return towns;
}

bool Feed::is_wanted(std::uint64_t seq) {
  while (!readers_.empty() && readers_.begin()->first < seq) {
    const auto& [cursor, until] = *readers_.begin();
    if (cursor >= oldest_cursor_ && std::chrono::steady_clock::now() < until) return true;
    readers_.erase(readers_.begin());
  }
  return false;
}

Answer<Feed::Page> Feed::read(std::uint64_t after, std::string_view map_id, std::chrono::milliseconds wait) {
  const auto deadline = std::chrono::steady_clock::now() + wait;
  std::unique_lock lock(mutex_);
  Page page{.next = after};
  // Any entry at this cursor will do for this reader's own.
  const auto move_reader = [&](std::uint64_t from) {
    if (const auto entry = readers_.find(from); entry != readers_.end()) readers_.erase(entry);
    if (readers_.size() >= kMaxReaders)
      std::erase_if(readers_, [&](const auto& each) { return each.second < deadline - wait; });
    if (readers_.size() < kMaxReaders) readers_.emplace(page.next, deadline + kReaderReturnsWithin);
  };
  for (bool timed_out = wait.count() == 0;;
       timed_out = arrived_.wait_until(lock, deadline) == std::cv_status::timeout) {
    if (page.next < oldest_cursor_) {
      return refuse(refused::kCursorExpired, "the events after this cursor are no longer kept: take a snapshot");
    }
    const std::uint64_t from = page.next;
    auto unread = std::ranges::upper_bound(events_, page.next, {}, [](const auto& kept) { return kept->event().seq; });
    for (; unread != events_.end() && page.events.size() < kMaxPageEvents; ++unread) {
      page.next = (*unread)->event().seq;
      if (map_id.empty() || (*unread)->map_id() == map_id) page.events.push_back(*unread);
    }
    if (wait.count() > 0 || unread != events_.end()) move_reader(from);
    page.closed = closed_;
    if (!page.events.empty() || timed_out || closed_) return page;
  }
}

void Feed::note_kept() {
  const std::scoped_lock lock(mutex_);
  ++kept_count_;
  arrived_.notify_all();
}

std::uint64_t Feed::kept_count() const {
  const std::scoped_lock lock(mutex_);
  return kept_count_;
}

Feed::Waking Feed::wait_for_kept(std::uint64_t count_seen, Deadline deadline) const {
  std::unique_lock lock(mutex_);
  const bool woke = arrived_.wait_until(lock, deadline, [&] { return closed_ || kept_count_ != count_seen; });
  if (closed_) return Waking::closed;
  return woke && std::chrono::steady_clock::now() < deadline ? Waking::arrived : Waking::timed_out;
}

void Feed::erase(const storage::Forgetting& talk, bool whole) {
  const std::scoped_lock lock(mutex_);
  weight_ -= std::erase_if(events_, [&](const auto& held) {
    const executor::EventPolicy policy = held->policy();
    if (policy.owner != talk.user_id || (!whole && !policy.is_talk)) return false;
    const executor::Event& event = held->event();
    const auto* spoke = std::get_if<executor::Spoke>(&event.what);
    const bool is_anothers = !talk.npc_id.empty() && spoke != nullptr && event.town->npc(spoke->npc).id != talk.npc_id;
    return !is_anothers && event.at >= talk.since.value_or(event.at);
  });
}

void Feed::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  arrived_.notify_all();
}

}  // namespace world_npc::runtime
