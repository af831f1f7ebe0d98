#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "runtime/locked_world.h"

namespace world_npc::runtime {

// One running world, behind one lock. Whoever holds that is the executor's thread for the moment, which spares each
// request two hand-overs between threads. Nothing waits while it is held. Safe from any thread.
class Runtime {
 public:
  // Takes the lock and brings the world up to the present. On release, sends on what the world has produced.
  class Lock {
   public:
    explicit Lock(Runtime& runtime);
    ~Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

    LockedWorld* operator->() const { return runtime_.locked_.get(); }
    LockedWorld& operator*() const { return *runtime_.locked_; }

   private:
    Runtime& runtime_;
  };

  // Nothing is published before the first Lock. The error is a sentence for the user.
  [[nodiscard]] static Result<std::unique_ptr<Runtime>> open(Setup setup);
  ~Runtime();

  [[nodiscard]] Lock lock() { return Lock(*this); }
  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] Feed& feed() { return feed_; }
  [[nodiscard]] std::shared_ptr<const Town> town() { return lock()->world->town(); }
  // See Edits::reload. It holds the lock only for the change itself.
  Answer<Diagnostics> reload(const std::shared_ptr<const Town>& town);

  // From now on the world keeps up with the clock. `wake_in` is called under the lock, and must see to it that tick()
  // is called after that many milliseconds; its earlier calls may be dropped.
  void start(std::function<void(std::int64_t wait_ms)> wake_in);
  void tick();
  // Waits until storage and the model have answered everything.
  void wait_until_idle();
  // Ends every wait: messages under way get stock lines, and event streams close.
  void stop();
  // Stops, stores the clock and waits for the disk. Only tick() may be called afterwards.
  void close();

 private:
  explicit Runtime(Setup setup) : setup_(std::move(setup)) {}

  bool catch_up();
  bool send_on();
  void do_chores();
  void ask_for_tick(std::int64_t wait_ms);

  Setup setup_;
  Feed feed_{static_cast<std::size_t>(setup_.settings.event_backlog)};
  std::mutex mutex_;
  std::atomic<int> waiting_for_lock_ = 0;
  std::condition_variable idle_;
  std::unique_ptr<LockedWorld> locked_;

  std::function<void(std::int64_t)> wake_in_;
  std::int64_t next_tick_ms_ = kNever;
  std::int64_t next_chores_ms_ = 0;
  std::int64_t next_heartbeat_ms_ = 0;
  bool logged_failing_ = false;
  bool logged_damage_ = false;
  bool is_closed_ = false;
};

}  // namespace world_npc::runtime
