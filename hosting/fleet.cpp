#include "hosting/fleet.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/random.h"

namespace world_npc::hosting {
namespace {

constexpr std::int64_t kRenewalsInALease = 10;
constexpr std::int64_t kRenewalsShunned = 3;
constexpr std::int64_t kLeastSlack = 2;
constexpr std::int64_t kCheckUrlEveryMs = 60'000;

}  // namespace

Fleet::Fleet(const config::Settings& settings, Clock clock)
    : clock_(std::move(clock)),
      url_(settings.node_url),
      renew_every_ms_(std::min<std::int64_t>(settings.lease_ms / kRenewalsInALease, 1000)),
      most_awake_worlds_(settings.max_awake_worlds),
      takes_worlds_(!url_.empty()),
      next_check_of_url_ms_(clock_.steady_ms() + 2 * settings.lease_ms) {}

Result<std::unique_ptr<Fleet>> Fleet::join(const config::Settings& settings, const Clock& clock,
                                           Workers& storage_threads, std::int64_t spender) {
  std::unique_ptr<Fleet> fleet(new Fleet(settings, clock));
  auto cluster =
      storage::postgres::Cluster::join({.database_url = settings.database_url,
                                        .connections = static_cast<std::size_t>(settings.database_connections),
                                        .lease_ms = settings.lease_ms,
                                        .self = {.url = settings.node_url,
                                                 .gateway_url = settings.node_gateway_url,
                                                 .takes_worlds = fleet->takes_worlds_},
                                        .spender = spender,
                                        .clock = clock},
                                       storage_threads);
  if (!cluster) return fail("cannot use the database of WORLD_NPC_DATABASE_URL: " + cluster.error());
  fleet->cluster_ = std::move(*cluster);
  fleet->keep_renewing();
  return fleet;
}

void Fleet::keep_renewing() {
  lease_thread_.post_after(renew_every_ms_, [this] {
    renew();
    keep_renewing();
  });
}

void Fleet::renew() {
  const std::scoped_lock one_at_a_time(renewing_);
  const std::int64_t now = clock_.steady_ms();
  const bool had_lapsed = cluster_->own_id() == 0;
  const auto renewed = cluster_->renew(awake_worlds_, takes_worlds_ && awake_worlds_ < most_awake_worlds_);
  if (renewed) nodes_read_ms_ = now;
  if (renewed) check_own_url(now);
  if (renewed && had_lapsed) log::warn("this node's lease ran out, so it has dropped its worlds and joined again");
  if (std::exchange(logged_failure_, !renewed) != !renewed)
    renewed ? log::info("the database answers again") : log::error("the lease cannot be renewed: " + renewed.error());
  const std::scoped_lock lock(mutex_);
  owners_.clear();
  std::erase_if(shunned_until_ms_, [&](const auto& entry) { return entry.second <= now; });
}

// Not at first, when the process that had this address before may still have its lease.
void Fleet::check_own_url(std::int64_t now_ms) {
  if (url_.empty() || now_ms < next_check_of_url_ms_) return;
  next_check_of_url_ms_ = now_ms + kCheckUrlEveryMs;
  if (std::ranges::count(*cluster_->nodes(), url_, &Node::url) > 1)
    log::error("another node also goes by " + url_ +
               ", so neither can reach the other's worlds: set WORLD_NPC_NODE_URL");
}

void Fleet::stop_taking_worlds() {
  takes_worlds_ = false;
  renew();
}

Answer<std::unique_ptr<storage::Store>> Fleet::claim(const std::string& state) {
  if (!takes_worlds_) return fail(changing_hands());
  auto store = cluster_->claim(state);
  if (!store) return refuse(refused::kStorageFailed, "nothing was changed, because the database cannot be reached");
  if (!*store) return fail(changing_hands());
  return std::move(*store);
}

std::optional<Node> Fleet::place_of(const std::string& key, const std::function<std::string()>& find_state,
                                    bool trusts_cache) {
  if (const std::scoped_lock lock(mutex_); trusts_cache) {
    if (const auto known = owners_.find(key); known != owners_.end()) return known->second;
  }
  const std::string state = find_state();
  if (state.empty()) return std::nullopt;
  auto owner = cluster_->owner_of(state);
  if (!owner) return std::nullopt;
  if (!*owner) return choose_for(state);
  // It may be the process that had this address before, whose lease has yet to run out.
  if ((*owner)->url == url_ || (*owner)->url.empty()) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  return owners_[key] = std::move(**owner);
}

// Any of those with about the least load will do. Nodes that are asked at once choose the same one, by a hash.
std::optional<Node> Fleet::choose_for(const std::string& state) {
  std::vector<Node> able = *cluster_->nodes();
  const std::int64_t own_id = cluster_->own_id();
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(able, [&](const Node& node) {
      return !node.takes_worlds || shunned_until_ms_.contains(node.id) ||
             (node.url == url_ && (node.id != own_id || !takes_worlds_));
    });
  }
  if (able.empty()) return std::nullopt;
  const std::int64_t least = std::ranges::min_element(able, {}, &Node::awake_worlds)->awake_worlds;
  std::erase_if(able, [&](const Node& node) { return node.awake_worlds > least + std::max(kLeastSlack, least / 10); });
  const auto rank = [&](const Node& node) { return mix(stable_hash(state), static_cast<std::uint64_t>(node.id)); };
  const Node& chosen = *std::ranges::min_element(able, {}, rank);
  return chosen.id == own_id ? std::nullopt : std::optional(chosen);
}

void Fleet::doubt(const Node& node, bool is_unreachable) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(owners_, [&](const auto& entry) { return entry.second.id == node.id; });
  if (is_unreachable &&
      shunned_until_ms_.try_emplace(node.id, clock_.steady_ms() + kRenewalsShunned * renew_every_ms_).second)
    log::warn("the node at " + node.url + " and " + node.gateway_url + " does not answer");
}

bool Fleet::has_gone(const Node& node, std::int64_t since_steady_ms) const {
  // An earlier list may be from before it joined.
  const bool is_known = nodes_read_ms_ > since_steady_ms;
  return cluster_->own_id() == 0 || (is_known && std::ranges::count(*cluster_->nodes(), node.id, &Node::id) == 0);
}

}  // namespace world_npc::hosting
