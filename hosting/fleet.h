#pragma once

#include <atomic>
#include <map>

#include "base/refusal.h"
#include "base/string_map.h"
#include "config/settings.h"
#include "storage/postgres/cluster.h"

namespace world_npc::hosting {

using storage::postgres::Node;

// This node among those that share a database: it keeps the lease, and says where a call should go. Safe from any
// thread.
class Fleet {
 public:
  // With no NODE_URL, it is a command that others send nothing to. `spender` marks what it spends. The error is a
  // sentence for the user.
  [[nodiscard]] static Result<std::unique_ptr<Fleet>> join(const config::Settings& settings, const Clock& clock,
                                                           Workers& storage_threads, std::int64_t spender);

  [[nodiscard]] storage::postgres::Cluster& cluster() const { return *cluster_; }

  // Refuses if another node has the state, or this one may take no more.
  [[nodiscard]] Answer<std::unique_ptr<storage::Store>> claim(const std::string& state);

  // The node that owns a state, or else should wake it; nullopt for this one. `key` names it in a short-lived cache,
  // and `find_state` gives its name, or an empty one if there is none.
  [[nodiscard]] std::optional<Node> place_of(const std::string& key, const std::function<std::string()>& find_state,
                                             bool trusts_cache);
  // After a call that was passed to it got no good answer. One that cannot be reached is given no world for a while.
  void doubt(const Node& node, bool is_unreachable);
  // Whether a call that was passed to it at that moment should no longer be waited for.
  [[nodiscard]] bool has_gone(const Node& node, std::int64_t since_steady_ms) const;

  void add_load(std::int64_t awake_worlds) { awake_worlds_ += awake_worlds; }
  // The others learn it at once, or at the next renewal.
  void stop_taking_worlds();
  [[nodiscard]] bool takes_worlds() const { return takes_worlds_ && cluster_->own_id() != 0; }

 private:
  Fleet(const config::Settings& settings, Clock clock);

  void renew();
  void keep_renewing();
  void check_own_url(std::int64_t now_ms);
  [[nodiscard]] std::optional<Node> choose_for(const std::string& state);

  Clock clock_;
  std::string url_;
  std::int64_t renew_every_ms_;
  std::int64_t most_awake_worlds_;
  std::unique_ptr<storage::postgres::Cluster> cluster_;
  std::atomic<std::int64_t> awake_worlds_ = 0;
  std::atomic<bool> takes_worlds_;
  std::atomic<std::int64_t> nodes_read_ms_ = 0;

  std::mutex renewing_;
  bool logged_failure_ = false;
  std::int64_t next_check_of_url_ms_;

  std::mutex mutex_;
  StringMap<Node> owners_;                                 // Emptied at each renewal.
  std::map<std::int64_t, std::int64_t> shunned_until_ms_;  // By node.

  ThreadPool lease_thread_{1};
};

[[nodiscard]] inline Refusal changing_hands() {
  return {refused::kOverloaded, "the world is changing hands: try again"};
}

}  // namespace world_npc::hosting
