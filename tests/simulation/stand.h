#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "hosting/host.h"
#include "service/api/route.h"

namespace world_npc::simulation {

// The real runtime and state file, with nothing left to chance: the clock moves, and the disk and the model answer,
// only when the test says so, and all on its thread.
class Stand : storage::Store, model::Model, Workers {
 public:
  struct ModelCall {
    model::Request request;
    model::OnDone done;
  };
  using Heard = std::function<void(const wire::Reply&)>;

  // Only the first start is at the settings' start time.
  Stand(config::Settings settings, std::string state_file, runtime::Publish sink)
      : settings_(std::move(settings)), state_file_(std::move(state_file)), sink_(std::move(sink)) {}
  ~Stand() override;

  void start();
  // Everything under way is finished and stored first.
  void stop();
  // Nothing more is stored, and no one hears another answer.
  void crash();

  // As a backend. `heard` is called once, unless a crash comes first.
  void call(std::string_view method, const std::string& path, const std::string& body, Heard heard = {});
  // Lets the store, or a worker, take its next task. False if there is none.
  bool run_disk();
  // Until the world is up with the clock, and the store has nothing left. The model may still owe answers.
  void settle();

  [[nodiscard]] runtime::Runtime& runtime() { return host_->world(); }
  // Read without the lock, which would move it on.
  [[nodiscard]] const executor::World& world() const { return *world_; }
  [[nodiscard]] std::size_t unanswered_calls() const { return unanswered_; }

  std::atomic<std::int64_t> steady_ms = 0;
  std::atomic<std::int64_t> wall_offset_ms = 1'700'000'000'000;
  bool disk_fails = false;
  std::deque<ModelCall> model_calls;
  std::function<void(const model::Request&)> on_model_call;

 private:
  void submit(Task task, Done done, storage::Access access) override;
  Result<void> run(Task task, storage::Access access) override;
  [[nodiscard]] storage::Health health() const override { return store_->health(); }
  void post(std::function<void()> work) override { tasks_.push_back(std::move(work)); }

  model::Ticket submit(model::Request request, model::OnDone done) override;
  void cancel(model::Ticket /*ticket*/) override {}
  void forget_resident(std::string /*resident*/, std::string /*world*/) override {}
  [[nodiscard]] bool accepts_work() const override { return true; }
  [[nodiscard]] std::optional<std::int64_t> background_left() const override { return std::nullopt; }
  [[nodiscard]] model::Stats stats() const override { return {}; }
  [[nodiscard]] model::Forecast forecast() const override { return {}; }

  [[nodiscard]] Task or_failing(Task task, storage::Access access) const;
  void end();

  config::Settings settings_;
  std::string state_file_;
  runtime::Publish sink_;
  ThreadPool storage_thread_{1};
  std::unique_ptr<storage::Store> store_;
  std::unique_ptr<hosting::Host> host_;
  const executor::World* world_ = nullptr;
  std::deque<std::function<void()>> tasks_;
  std::size_t unanswered_ = 0;
  bool crashed_ = false;
  bool closing_ = false;
};

}  // namespace world_npc::simulation
