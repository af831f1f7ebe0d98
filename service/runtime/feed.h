#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/refusal.h"
#include "executor/event.h"

namespace world_npc::runtime {

// An event that has been let out. Safe from any thread.
class Published {
 public:
  explicit Published(executor::Event event) : event_(std::move(event)), town_(event_.town->shared_from_this()) {}

  [[nodiscard]] const executor::Event& event() const { return event_; }
  [[nodiscard]] const std::string& map_id() const { return town_->graph.map(event_.map).id; }
  // Made once, by the first to ask, so that an event that no one reads costs no text.
  [[nodiscard]] const std::string& json() const;

 private:
  executor::Event event_;
  std::shared_ptr<const Town> town_;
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

  explicit Feed(std::size_t capacity) : capacity_(capacity) {}

  void append(const PublishedEvents& events);
  // Waits up to `wait` for an event after the cursor. An empty `map_id` means every map.
  [[nodiscard]] Answer<Page> read(std::uint64_t after, std::string_view map_id, std::chrono::milliseconds wait) const;
  // Drops every event that holds words to or from this resident, and with `raised` those that their picks raised.
  void erase(std::string_view user_id, bool raised);
  void close();
  // Cursors before this one are from an earlier run.
  void start_after(std::uint64_t seq);

 private:
  std::size_t capacity_;
  mutable std::mutex mutex_;
  mutable std::condition_variable arrived_;
  std::deque<std::shared_ptr<const Published>> events_;
  std::size_t weight_ = 0;
  std::uint64_t oldest_cursor_ = 0;
  bool closed_ = false;
};

}  // namespace world_npc::runtime
