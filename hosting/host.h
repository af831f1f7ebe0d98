#pragma once

#include <atomic>
#include <mutex>

#include "model/moderator.h"
#include "model/options.h"
#include "runtime/runtime.h"

namespace world_npc::matches {
class Matches;
}

namespace world_npc::hosting {

struct Setup {
  std::shared_ptr<const Town> town;
  config::Settings settings;
  std::string state_file;  // If empty, nothing outlives the process.
  runtime::EncodeEvent encode = nullptr;
  Clock clock;
  // As in runtime::Setup.
  bool is_offline = false;
  runtime::Publish sink;
  // Each that is given is used in place of the host's own, and must outlive it.
  storage::Store* store = nullptr;
  model::Model* model = nullptr;
  Workers* workers = nullptr;
};

// What belongs to the process: its threads, storage, model client and budget, matches, and the world that uses them.
// Safe from any thread.
class Host {
 public:
  // The error is a sentence for the user.
  [[nodiscard]] static Result<std::unique_ptr<Host>> open(Setup setup);
  // Stores everything, and waits for the disk.
  ~Host();

  // From now on the world keeps up with the clock.
  void start();

  [[nodiscard]] const config::Settings& settings() const { return setup_.settings; }
  [[nodiscard]] const Clock& clock() const { return setup_.clock; }
  [[nodiscard]] bool is_persistent() const { return !setup_.state_file.empty(); }
  [[nodiscard]] model::Model* model() const { return setup_.model; }  // Null if there is none.
  [[nodiscard]] runtime::Runtime& world() { return *world_; }
  [[nodiscard]] matches::Matches& matches() { return *matches_; }

  std::mutex reloading;  // Held while the world's files are read, which is done outside its lock.

 private:
  explicit Host(Setup setup);

  Result<void> open_store();
  Result<void> connect_model();
  Result<void> connect_moderator();
  Result<void> open_world();
  Result<void> open_matches();

  // Each may use those above it.
  Setup setup_;
  ThreadPool storage_threads_{1};
  std::unique_ptr<storage::Store> store_;
  std::unique_ptr<model::Model> model_;
  std::unique_ptr<model::Moderator> moderator_;
  std::unique_ptr<runtime::Runtime> world_;
  std::atomic<std::uint64_t> latest_tick_ = 0;
  ThreadPool clock_thread_{1};  // Its own, so that no slow work can hold the town still.
  ThreadPool workers_{2};       // For recall and knowledge.
  std::unique_ptr<matches::Matches> matches_;
};

// The client's options for these settings, without storage.
[[nodiscard]] model::Options model_options(const config::Settings& settings);

}  // namespace world_npc::hosting
