#pragma once

#include <unordered_map>

#include "base/workers.h"
#include "hosting/fleet.h"
#include "runtime/core/expiring.h"
#include "service/api/route.h"
#include "service/auth/tokens.h"
#include "service/gateway/client.h"

namespace world_npc::gateway {

// The gateway's protocol: who is logged in, and what their messages mean. It runs on the gateway's one thread.
class Hub {
 public:
  Hub(hosting::Host& host, const auth::TokenChecker& tokens, Post post);

  // In a fleet. `found` is called on the gateway's thread, with nullopt for this node.
  void find_owner(const std::string& world_id, std::function<void(const std::optional<hosting::Node>&)> found);

  // `socket` stays valid until closed(). `world_id` is empty if the host has one world.
  ClientId opened(Socket& socket, std::string world_id);
  void received(ClientId id, std::string_view text);
  void closed(ClientId id);
  // It has read what waited when it fell behind.
  void caught_up(ClientId id);

  // Closes the sockets whose time to log in, or whose token, has run out.
  // `was_busy` if the gateway has not been reading, so that a login may be waiting unread.
  void close_expired(bool was_busy = false);

  [[nodiscard]] bool hosts_many() const { return pool_.has_value(); }
  // As Room::burst_bytes.
  [[nodiscard]] std::size_t burst_bytes(ClientId id) const;

 private:
  using World = std::shared_ptr<hosting::HostedWorld>;

  Answer<> handle(Client& client, const Json& message);
  Answer<> begin_login(Client& client, const std::string& token);
  // Ends the client's wait with this step, unless it has gone.
  void go_on(ClientId id, const std::function<Answer<>(Client&)>& step);
  Answer<> log_in(Client& client, const Answer<auth::Caller>& caller);
  Answer<> let_in(Client& client, const auth::Caller& caller, const World& world);
  bool within_rate(Client& client);
  void set_expiry(Client& client, std::int64_t utc_ms);

  hosting::Host& host_;
  const auth::TokenChecker& tokens_;
  Post post_;
  std::optional<ThreadPool> pool_;  // With many worlds, it does all that may wait for one.
  ClientId last_id_ = 0;
  std::unordered_map<ClientId, Client> clients_;
  // Each lasts as long as it has a client.
  std::unordered_map<const hosting::HostedWorld*, std::weak_ptr<Room>> rooms_;
  std::set<std::pair<std::int64_t, ClientId>> expiries_;
  // A resident's sockets share one, which outlasts them until it would be full again.
  StringMap<Allowance> allowances_;
  runtime::Expiring active_residents_;
};

}  // namespace world_npc::gateway
