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
  Outbox outbox{setup, callbacks, world, time, feed};
  ModelCalls model{setup.model, callbacks};
  memory::Recall recall{*setup.store, *setup.workers};
  bool is_stopping = false;
};

}  // namespace world_npc::runtime
