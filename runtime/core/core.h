#pragma once

#include "memory/recall.h"
#include "runtime/core/model_calls.h"
#include "runtime/core/outbox.h"

namespace world_npc::runtime {

// What every job of one world uses. Each member may use those above it, and calls its callbacks under the world's lock.
struct Core {
  const Setup& setup;
  Feed& feed;
  const std::uint64_t first_cursor;  // The last seq of the run before.
  Callbacks callbacks;
  RecordedWorld world;
  Timekeeper time{setup, world};
  Surroundings surroundings{setup, world};
  Outbox outbox{setup, callbacks, world, time, feed, surroundings};
  ModelCalls model{setup, callbacks};
  memory::Recall recall{*setup.store, *setup.workers, setup.indexes};
  bool is_stopping = false;

  // A large town's takes seconds to make, which the first message should not have to wait for.
  void prepare_directory() {
    if (setup.model != nullptr)
      setup.workers->post([weak = std::weak_ptr(world->town())] {
        if (const auto town = weak.lock()) (void)town->directory();  // Not if an edit has replaced it since.
      });
  }
  // Calls `then` under the lock: at once, if nothing is moderated.
  void moderate(std::string text, std::function<void(bool is_clean)> then) {
    setup.moderator != nullptr ? setup.moderator->judge(std::move(text), callbacks.expect(std::move(then)))
                               : then(true);
  }
};

}  // namespace world_npc::runtime
