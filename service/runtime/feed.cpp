#include "service/runtime/feed.h"

#include <algorithm>

#include "service/wire/events.h"

namespace world_npc::runtime {
namespace {

// A snapshot takes as much room as the NPCs in it.
std::size_t weight_of(const Published& published) {
  const auto* snapshot = std::get_if<executor::Snapshot>(&published.event().what);
  return snapshot != nullptr ? snapshot->npcs.size() + 1 : 1;
}

}  // namespace

const std::string& Published::json() const {
  std::call_once(written_, [&] { json_ = wire::to_json(event_); });
  return json_;
}

void Feed::start_after(std::uint64_t seq) {
  const std::scoped_lock lock(mutex_);
  oldest_cursor_ = seq;
}

void Feed::append(const PublishedEvents& events) {
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& event : events) {
      const bool is_owners_alone = std::holds_alternative<executor::DialogShown>(event->event().what);
      if (!is_owners_alone) weight_ += weight_of(*events_.emplace_back(event));
    }
    for (; weight_ > capacity_ && events_.size() > 1; events_.pop_front()) {
      weight_ -= weight_of(*events_.front());
      oldest_cursor_ = events_.front()->event().seq;
    }
  }
  arrived_.notify_all();
}

Answer<Feed::Page> Feed::read(std::uint64_t after, std::string_view map_id, std::chrono::milliseconds wait) const {
  const auto deadline = std::chrono::steady_clock::now() + wait;
  std::unique_lock lock(mutex_);
  Page page{.next = after};
  for (bool timed_out = wait.count() == 0;;
       timed_out = arrived_.wait_until(lock, deadline) == std::cv_status::timeout) {
    if (page.next < oldest_cursor_) {
      return refuse(refused::kCursorExpired, "the events after this cursor are no longer kept: take a snapshot");
    }
    auto unread = std::ranges::upper_bound(events_, page.next, {}, [](const auto& kept) { return kept->event().seq; });
    for (; unread != events_.end() && page.events.size() < kMaxPageEvents; ++unread) {
      page.next = (*unread)->event().seq;
      if (map_id.empty() || (*unread)->map_id() == map_id) page.events.push_back(*unread);
    }
    page.closed = closed_;
    if (!page.events.empty() || timed_out || closed_) return page;
  }
}

void Feed::erase(std::string_view user_id, bool raised) {
  const std::scoped_lock lock(mutex_);
  weight_ -= std::erase_if(events_, [&](const auto& kept) {
    if (const auto* event = std::get_if<executor::Raised>(&kept->event().what))
      return raised && event->signal->user_id == user_id;
    if (const auto* event = std::get_if<executor::TaskEnded>(&kept->event().what))
      return raised && event->ending->user_id == user_id;
    const auto* spoke = std::get_if<executor::Spoke>(&kept->event().what);
    return spoke != nullptr && spoke->speech->user_id == user_id;
  });
}

void Feed::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  arrived_.notify_all();
}

}  // namespace world_npc::runtime
