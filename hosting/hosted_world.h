#pragma once

#include <mutex>

#include "runtime/runtime.h"

namespace world_npc::matches {
class Matches;
struct Options;
}  // namespace world_npc::matches

namespace world_npc::hosting {

// A world that is awake, with its matches. Safe from any thread.
class HostedWorld {
 public:
  // `own_store` is null if `setup` has the host's. `match_options` must outlive it. The error is a sentence for the
  // user.
  [[nodiscard]] static Result<std::unique_ptr<HostedWorld>> open(runtime::Setup setup,
                                                                 std::unique_ptr<storage::Store> own_store,
                                                                 const matches::Options& match_options);
  // Stores everything, and waits for the disk.
  ~HostedWorld();

  // From now on it keeps up with the clock.
  void start(ThreadPool& clock_threads);

  [[nodiscard]] runtime::Runtime& runtime() { return *runtime_; }
  [[nodiscard]] storage::Store& store() { return *runtime_->setup().store; }
  // It must then be closed, and woken again from what is stored.
  [[nodiscard]] bool is_lost() const { return own_store_ && own_store_->health().is_lost; }

  // For a world with a store of its own. They are read when first asked for.
  [[nodiscard]] Answer<matches::Matches*> matches();
  [[nodiscard]] bool has_matches() const { return has_matches_; }
  void save_matches();

 private:
  // What a tick that is still on its way holds.
  struct Ticker {
    std::mutex mutex;
    runtime::Runtime* runtime = nullptr;
    std::atomic<std::uint64_t> latest = 0;
  };

  explicit HostedWorld(const matches::Options& match_options);

  const matches::Options& match_options_;
  std::unique_ptr<storage::Store> own_store_;
  std::unique_ptr<runtime::Runtime> runtime_;
  std::shared_ptr<Ticker> ticker_ = std::make_shared<Ticker>();
  std::mutex matches_mutex_;
  std::atomic<bool> has_matches_ = false;
  std::unique_ptr<matches::Matches> matches_;
};

// While one is held, its world does not sleep.
using WorldInUse = std::shared_ptr<HostedWorld>;

}  // namespace world_npc::hosting
