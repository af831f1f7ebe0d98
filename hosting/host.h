#pragma once

#include <atomic>
#include <mutex>

#include "hosting/root_matches.h"
#include "hosting/worlds.h"
#include "model/moderator.h"
#include "model/options.h"
#include "model/spent_elsewhere.h"

namespace world_npc::hosting {

struct Setup {
  std::shared_ptr<const Town> town;  // Null to host many worlds.
  config::Settings settings;
  std::string state_file;  // If empty, and there is no database, nothing outlives the process.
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

// What belongs to the process: its threads, storage, model client and budget, matches, and the one world or the many
// that use them. Safe from any thread.
class Host {
 public:
  // The error is a sentence for the user.
  [[nodiscard]] static Result<std::unique_ptr<Host>> open(Setup setup);
  // Stores everything, and waits for the disk.
  ~Host();

  // From now on worlds keep up with the clock, and matches are stored as they change.
  void start();
  // In a fleet: puts its worlds to sleep for the other nodes to wake, and takes no more. Calls are still passed on.
  void hand_over();
  // Ends every wait: messages under way get stock lines, and event streams close.
  void stop();

  [[nodiscard]] const config::Settings& settings() const { return setup_.settings; }
  [[nodiscard]] const Clock& clock() const { return setup_.clock; }
  [[nodiscard]] bool is_persistent() const { return !setup_.state_file.empty() || fleet_; }
  // Whether it should be sent traffic.
  [[nodiscard]] bool is_ready() const;
  [[nodiscard]] bool is_stopping() const { return is_stopping_; }
  [[nodiscard]] Fleet* fleet() const { return fleet_.get(); }         // Null without a database.
  [[nodiscard]] model::Model* model() const { return setup_.model; }  // Null if there is none.
  [[nodiscard]] storage::Store& store() const { return *setup_.store; }
  [[nodiscard]] RootMatches& matches() { return *matches_; }

  // Null if it has one world.
  [[nodiscard]] Worlds* worlds() const { return worlds_.get(); }
  // These are for one that has.
  [[nodiscard]] WorldInUse only_world() const { return {WorldInUse(), only_world_.get()}; }
  [[nodiscard]] runtime::Runtime& world() const { return only_world_->runtime(); }

  // Reads the world's files again. It gives no town, and changes nothing, if they have an error.
  [[nodiscard]] Answer<config::LoadedWorld> reload(HostedWorld& world);

 private:
  explicit Host(Setup setup);

  [[nodiscard]] std::string store_name() const { return fleet_ ? "the database" : setup_.state_file; }
  Result<void> open_store();
  Result<void> connect_model();
  Result<void> connect_moderator();
  Result<void> open_worlds();
  Result<void> open_matches();
  void do_chores(ThreadPool& threads);
  void follow_the_fleet(ThreadPool& threads, std::int64_t round);

  // Each may use those above it.
  Setup setup_;
  std::unique_ptr<const matches::Options> match_options_;
  ThreadPool storage_threads_;
  std::unique_ptr<Fleet> fleet_;
  model::SpentElsewhere spent_elsewhere_;
  std::unique_ptr<storage::Store> store_;
  std::unique_ptr<model::Model> model_;
  std::unique_ptr<model::Moderator> moderator_;
  ThreadPool clock_threads_{setup_.town ? 1U : 2U};  // Their own, so that no slow work can hold a town still.
  ThreadPool workers_{2};                            // For recall and knowledge.
  std::mutex reloading_;                             // Held while the one world's files are read, outside its lock.
  std::unique_ptr<HostedWorld> only_world_;
  std::unique_ptr<Worlds> worlds_;
  std::unique_ptr<RootMatches> matches_;
  std::atomic<bool> is_stopping_ = false;
  bool logged_failing_ = false;
  std::optional<ThreadPool> chore_threads_;
};

// The client's options for these settings, without storage.
[[nodiscard]] model::Options model_options(const config::Settings& settings);

}  // namespace world_npc::hosting
