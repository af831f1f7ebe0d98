#pragma once

#include <memory>

#include "executor/world.h"
#include "runtime/recording/recorder.h"

namespace world_npc::runtime {

// The executor's world. Every command passes through here, so a recording misses none. `->` reads it.
class RecordedWorld {
 public:
  // `recorder` is null unless a recording was asked for.
  RecordedWorld(executor::Start start, std::unique_ptr<recording::Recorder> recorder)
      : world_(std::move(start)), recorder_(std::move(recorder)) {}

  const executor::World* operator->() const { return &world_; }
  const executor::World& operator*() const { return world_; }

  template <class Command>
  auto apply(const Command& command) {
    if (recorder_) recorder_->note(world_, command);
    return world_.apply(command);
  }

  void offer(std::shared_ptr<executor::Groundwork> groundwork) { world_.offer(std::move(groundwork)); }
  bool advance(WorldTime until, std::size_t max_steps) { return world_.advance(until, max_steps); }
  [[nodiscard]] WorldTime next_due() { return world_.next_due(); }
  void take_output(executor::Output& output) { world_.take_output(output); }

  void note_let_out(std::span<const executor::Event> events, recording::EncodeEvent encode) {
    if (recorder_) recorder_->note(events, encode);
  }

 private:
  executor::World world_;
  std::unique_ptr<recording::Recorder> recorder_;
};

}  // namespace world_npc::runtime
