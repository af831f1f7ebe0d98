#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/workers.h"
#include "language/language.h"
#include "storage/store.h"

namespace world_npc::memory {

class IndexCache;

// Finds what an NPC remembers of a resident. The store only reads rows; indexes are built and searched on `workers`, so
// that no write waits for one. Safe from any thread, and must outlive each call's `done`.
class Recall {
 public:
  static constexpr std::int64_t kRecentTurns = 24;
  static constexpr std::size_t kRecalledTurns = 6;

  // Called once, with no lock held. It gets nothing if the store could not be read.
  using Done = std::function<void(std::optional<Session>)>;

  // The worlds of a process share `indexes`. Without it, this has its own.
  Recall(storage::Store& store, Workers& workers, std::shared_ptr<IndexCache> indexes = nullptr);
  ~Recall();

  // For a reply to `message`. Unless the reply is private, no private turn or summary is read.
  void session(Pair pair, std::string message, bool private_reply, Language language, Done done);
  // Gives a session that says no more than that.
  void have_met(Pair pair, Done done);
  // Gives, as the session's `recalled`, the best matches among all the pair's turns, private ones too.
  void search(Pair pair, std::string query, std::size_t limit, Language language, Done done);
  // For when the resident's stored turns have been erased or changed. An empty id means everyone's.
  void forget(const std::string& user_id);

 private:
  struct Job;

  void start(const std::shared_ptr<Job>& job);
  void rank(const std::shared_ptr<Job>& job);

  storage::Store& store_;
  Workers& workers_;
  std::shared_ptr<IndexCache> indexes_;
};

}  // namespace world_npc::memory
