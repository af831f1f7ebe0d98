#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "config/settings.h"
#include "executor/world.h"
#include "model/client.h"
#include "service/recording/recorder.h"
#include "service/runtime/outbox.h"
#include "service/runtime/pacer.h"

namespace world_npc::runtime {

struct Setup {
  std::shared_ptr<const Town> town;
  config::Settings settings;
  std::string state_file;  // If empty, nothing outlives the process.
  model::Clock clock;      // The real one by default.
  // Time passes only by Engine::step_towards, and real-time rules such as throttles follow world time.
  bool offline = false;
  // If set, takes each event in place of the feed.
  Outbox::Publish sink;
  // If set, these take each request to the store and to the model, so that a test decides when and how it is answered.
  // They are called inside a Turn, and must answer outside one.
  std::function<void(memory::Store&, Outbox::Task, Outbox::Done, memory::Access)> to_store;
  std::function<void(model::Request, model::OnDone)> to_model;
};

// Joins the pure world to time, storage and the model, behind one lock. Whoever holds a Turn is the executor's one
// thread for that moment, which spares each request two hand-overs between threads. Nothing waits while it is held.
// Unless noted, a method needs a Turn, and calls its callbacks inside one.
class Engine {
 public:
  // Takes the lock and brings the world up to the present. On release, sends on what the world produced.
  class Turn {
   public:
    explicit Turn(Engine& engine);
    ~Turn();
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

   private:
    Engine& engine_;
  };

  // Nothing is published before the first Turn.
  [[nodiscard]] static Result<std::unique_ptr<Engine>> open(Setup setup, Outbox::Publish publish);
  ~Engine();

  // These need no Turn.
  [[nodiscard]] const config::Settings& settings() const { return setup_.settings; }
  [[nodiscard]] bool is_offline() const { return setup_.offline; }
  [[nodiscard]] bool is_stopping() const { return stopping_; }
  [[nodiscard]] bool is_persistent() const { return !setup_.state_file.empty(); }
  [[nodiscard]] std::int64_t steady_ms() const { return setup_.clock.steady_ms(); }
  [[nodiscard]] std::int64_t utc_ms() const { return setup_.clock.utc_ms(); }
  // For what keeps its own records apart from the world's. Only the outbox may probe. Gone after close().
  [[nodiscard]] memory::Store& store() { return *store_; }
  // The last seq of the run before.
  [[nodiscard]] std::uint64_t first_cursor() const { return first_cursor_; }

  [[nodiscard]] const executor::World& world() const { return *world_; }
  template <class Command>
  auto apply(const Command& command) {
    if (recorder_) recorder_->note(*world_, command);
    return world_->apply(command);
  }
  [[nodiscard]] Outbox& outbox() { return outbox_; }
  // Works off what a command has set going, so that its answer finds a small town already changed.
  void follow_through();

  // For rules that go by real time.
  [[nodiscard]] std::int64_t real_ms() const { return is_offline() ? world_->now() : steady_ms(); }
  [[nodiscard]] std::int64_t lag_ms() const;
  void jump(const executor::Jump& command);
  void set_time_scale(double scale);
  // Gives the time that the world must now run through to.
  WorldTime skip_ahead(std::int64_t ms);
  // Runs one slice. True once the world is at `time`.
  bool step_towards(WorldTime time);

  // Refuses while storage is failing or far behind. Ask before a command whose answer must be stored.
  [[nodiscard]] Answer<> may_write() const;
  [[nodiscard]] Refusal storage_failed() const;  // Needs no Turn.
  [[nodiscard]] bool erase_is_unfinished() const { return store_->erase_is_unfinished(); }
  [[nodiscard]] std::string storage_error() const { return store_->last_error(); }
  [[nodiscard]] std::string storage_damage() const { return store_->damage(); }
  void read(Outbox::Task task, Outbox::Done done) { submit(std::move(task), std::move(done), memory::Access::read); }

  // Null with no model, and once stopping.
  [[nodiscard]] model::Client* model() const { return model_.get(); }
  void ask_model(model::Request request, model::OnDone done);
  void count_fallback(model::Purpose purpose, std::string_view reason) { ++fallbacks_[{purpose, std::string(reason)}]; }
  [[nodiscard]] const auto& fallbacks() const { return fallbacks_; }

  // The places to expire things, and to start jobs.
  std::function<void()> before_each_turn;
  std::function<bool()> after_each_turn;  // Returns whether it has more to do at once.

  std::function<void()> on_kept;  // A kept event has been stored.

  // These take their own Turns.
  // Keeps the world up with the clock until stop().
  void keep_time();
  // Waits until storage and the model have answered everything.
  void wait_until_idle();
  // Ends keep_time(), and every call to the model.
  void stop();
  // Stores the clock and waits for the disk. Nothing may use the engine afterwards.
  void close();

 private:
  Engine(Setup setup, std::unique_ptr<memory::Store> store, std::unique_ptr<executor::World> world,
         std::unique_ptr<recording::Recorder> recorder, Outbox::Publish publish);

  Result<void> connect_model(const std::vector<memory::Spending>& spent);
  void submit(Outbox::Task task, Outbox::Done done, memory::Access access);
  bool catch_up(std::size_t steps);
  bool end_turn();
  void do_chores();

  Setup setup_;
  std::uint64_t first_cursor_ = 0;
  std::mutex mutex_;
  std::atomic<int> waiting_for_turn_ = 0;
  std::condition_variable changed_;
  std::unique_ptr<memory::Store> store_;
  std::unique_ptr<executor::World> world_;
  std::unique_ptr<recording::Recorder> recorder_;  // Null unless a recording was asked for.
  std::unique_ptr<model::Client> model_;
  Outbox outbox_;
  Pacer pacer_;
  std::size_t unanswered_ = 0;
  WorldTime sleeping_until_ = 0;  // The timer that keep_time() is waiting for.
  std::int64_t next_chores_ms_ = 0;
  std::int64_t next_heartbeat_ms_ = 0;
  bool logged_failing_ = false;
  bool logged_damage_ = false;
  bool awaits_idle_ = false;
  std::atomic<bool> stopping_ = false;
  std::map<std::pair<model::Purpose, std::string>, std::int64_t> fallbacks_;
};

// For model::Request::check.
template <class Value>
[[nodiscard]] std::optional<std::string> fault_of(const Result<Value>& read) {
  return read ? std::nullopt : std::optional(read.error());
}

// The client's options for these settings, without storage.
[[nodiscard]] model::Options model_options(const config::Settings& settings);
[[nodiscard]] model::Clock real_clock();

}  // namespace world_npc::runtime
