#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/refusal.h"
#include "executor/events.h"
#include "runtime/core/setup.h"
#include "runtime/core/sight.h"

namespace world_npc::runtime {

// An event that has been let out. Safe from any thread.
class Published {
 public:
  Published(executor::Event event, EncodeEvent encode, std::unique_ptr<const Whereabouts> whereabouts = {})
      : event_(std::move(event)),
        encode_(encode),
        town_(event_.town->shared_from_this()),
        whereabouts_(std::move(whereabouts)) {}

  [[nodiscard]] const executor::Event& event() const { return event_; }
  [[nodiscard]] const std::string& map_id() const { return town_->graph.map(event_.map).id; }
  [[nodiscard]] executor::EventPolicy policy() const { return executor::policy_of(event_); }
  // Null unless it shows an NPC on a map where someone has a viewRadius.
  [[nodiscard]] const Whereabouts* whereabouts() const { return whereabouts_.get(); }
  // Made once, by the first to ask, so that an event that no one reads costs no text.
  [[nodiscard]] const std::string& json() const;

 private:
  executor::Event event_;
  EncodeEvent encode_;
  std::shared_ptr<const Town> town_;
  std::unique_ptr<const Whereabouts> whereabouts_;
  mutable std::once_flag written_;
  mutable std::string json_;
};

using PublishedEvents = std::vector<std::shared_ptr<const Published>>;

// The latest events, for backends to read at their own pace. Safe from any thread.
class Feed {
 public:
  static constexpr std::size_t kMaxPageEvents = 1000;

  struct Page {
    PublishedEvents events;
    std::uint64_t next = 0;  // The cursor for the following page.
    bool closed = false;     // No more will come.
  };

  enum class Waking { arrived, timed_out, closed };
  using Deadline = std::chrono::steady_clock::time_point;

  explicit Feed(std::size_t capacity) : capacity_(capacity) {}

  // Gives the towns that its last events have just left, since a large one takes long to free.
  [[nodiscard]] std::vector<std::shared_ptr<const void>> append(const PublishedEvents& events);
  // Waits up to `wait` for an event after the cursor. An empty `map_id` means every map.
  // For a reader who waits, or has more to read, the feed grows past its capacity: a midnight comes all at once.
  [[nodiscard]] Answer<Page> read(std::uint64_t after, std::string_view map_id, std::chrono::milliseconds wait);
  // Kept events are read from the store. These tell a reader when to look there again.
  void note_kept();
  [[nodiscard]] std::uint64_t kept_count() const;
  [[nodiscard]] Waking wait_for_kept(std::uint64_t count_seen, Deadline deadline) const;
  // Drops every event that holds words of this talk, and with `whole` all that are the resident's.
  void erase(const storage::Forgetting& talk, bool whole);
  void close();
  // Cursors before this one are from an earlier run.
  void start_after(std::uint64_t seq);

 private:
  [[nodiscard]] bool is_wanted(std::uint64_t seq);

  std::size_t capacity_;
  mutable std::mutex mutex_;
  mutable std::condition_variable arrived_;
  std::deque<std::shared_ptr<const Published>> events_;
  std::size_t weight_ = 0;
  std::uint64_t oldest_cursor_ = 0;
  std::multimap<std::uint64_t, Deadline> readers_;  // Each one's cursor, and until when it is expected back.
  std::uint64_t kept_count_ = 0;
  bool closed_ = false;
};

}  // namespace world_npc::runtime
