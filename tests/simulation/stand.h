#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "service/api/route.h"
#include "service/runtime/runtime.h"

namespace world_npc::simulation {

// The real runtime and state file, with nothing left to chance: the clock moves, and the disk and the model answer,
// only when the test says so, and all on its thread.
class Stand {
 public:
  struct ModelCall {
    model::Request request;
    model::OnDone done;
  };
  using Heard = std::function<void(const wire::Reply&)>;

  // Only the first start is at the settings' start time.
  Stand(config::Settings settings, std::string state_file, runtime::Outbox::Publish sink)
      : settings_(std::move(settings)), state_file_(std::move(state_file)), sink_(std::move(sink)) {}
  ~Stand();

  void start();
  // Everything under way is finished and stored first.
  void stop();
  // Nothing more is stored, and no one hears another answer.
  void crash();

  // As a backend. `heard` is called once, unless a crash comes first.
  void call(std::string_view method, const std::string& path, const std::string& body, Heard heard = {});
  // Lets the store take its next task. False if there is none.
  bool run_disk();
  // Until the world is up with the clock, and the store has nothing left. The model may still owe answers.
  void settle();

  [[nodiscard]] runtime::Engine& engine() { return runtime_->engine; }
  [[nodiscard]] std::size_t unanswered_calls() const { return unanswered_; }

  std::atomic<std::int64_t> steady_ms = 0;
  std::atomic<std::int64_t> wall_offset_ms = 1'700'000'000'000;
  bool disk_fails = false;
  std::deque<ModelCall> model_calls;
  std::function<void(const model::Request&)> on_model_call;

 private:
  struct DiskTask {
    memory::Store* store = nullptr;
    runtime::Outbox::Task task;
    runtime::Outbox::Done done;
    memory::Access access{};
  };

  void take(DiskTask job);
  void end();

  config::Settings settings_;
  std::string state_file_;
  runtime::Outbox::Publish sink_;
  std::unique_ptr<runtime::Runtime> runtime_;
  std::deque<DiskTask> disk_tasks_;
  std::size_t unanswered_ = 0;
  bool crashed_ = false;
  bool closing_ = false;
};

}  // namespace world_npc::simulation
