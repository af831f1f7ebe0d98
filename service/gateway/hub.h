#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>

#include "runtime/core/expiring.h"
#include "runtime/core/feed.h"
#include "service/api/route.h"
#include "service/auth/tokens.h"

namespace world_npc::runtime {
struct LockedWorld;
}

namespace world_npc::gateway {

using Text = std::shared_ptr<const std::string>;

// One client's link. Neither call waits, nor calls back into the hub before it returns.
class Socket {
 public:
  virtual ~Socket() = default;
  virtual void send(Text message) = 0;
  // Says why, as its last message and as the closing frame's reason.
  virtual void close(const Refusal& why) = 0;
};

// The gateway's protocol: who is logged in, which map each follows, and what their messages mean. It runs on the
// gateway's one thread, so fanning an event out to thousands holds up neither the world nor HTTP.
class Hub {
 public:
  using ClientId = std::uint64_t;
  // Runs work on the gateway's thread, in order; from any thread. Once the gateway has stopped, it drops the work.
  using Post = std::function<void(std::function<void()>)>;

  Hub(hosting::Host& host, const auth::TokenChecker& tokens, Post post);
  ~Hub();

  // `socket` stays valid until closed().
  ClientId opened(Socket& socket);
  void received(ClientId id, std::string_view text);
  void closed(ClientId id);
  // Closes the sockets whose time to log in, or whose token, has run out.
  // `was_busy` if the gateway has not been reading, so that a login may be waiting unread.
  void close_expired(bool was_busy = false);
  // A midnight or a pause sends a few events for each NPC at once.
  [[nodiscard]] std::size_t npc_count() const { return npc_count_; }

 private:
  struct Allowance {
    double messages_left = 0;
    std::int64_t last_message_ms = 0;
  };

  struct Client {
    ClientId id = 0;
    Socket* socket = nullptr;
    std::optional<auth::Caller> caller;
    std::int64_t expires_utc_ms = 0;
    std::set<std::string> maps;
    bool placed_itself = false;
    std::uint64_t last_reply_seq = 0;  // Of the npc_spoke or npc_dialog to it that it was sent last.
    Allowance allowance;               // Until it has logged in as a resident.
    bool awaits_key = false;           // Its login waits for the key set to be read.
    std::vector<std::string> held;     // What it has sent meanwhile.

    [[nodiscard]] bool is(auth::Role role) const { return caller && caller->role == role; }
  };

  Client* find(ClientId id);
  Answer<> handle(Client& client, const Json& message);
  Answer<> begin_login(Client& client, const std::string& token);
  static void hold(Client& client, std::string_view text);
  void key_fetched(ClientId id, const std::string& token);
  Answer<> log_in(Client& client, const Answer<auth::Caller>& caller);
  Answer<> watch(Client& client, std::string_view map_id);
  void place(Client& client, const Json& message);
  void call(Client& client, const api::Route& route, std::string target, const Json& message,
            std::span<const std::string_view> envelope);
  static void answered(Client& client, const wire::Reply& reply, std::string_view request_id);
  bool within_rate(Client& client);
  void set_expiry(Client& client, std::int64_t utc_ms);

  // The client gets the snapshot after every event that it includes, and before any other.
  void join_in_order(runtime::LockedWorld& locked, const Client& client, MapId map);
  void join(Client& client, const runtime::PublishedEvents& catch_up);
  void leave(Client& client, const std::string& map_id);
  void leave_all(Client& client);
  void take_events(const runtime::PublishedEvents& events);
  void deliver(const std::shared_ptr<const runtime::Published>& event);

  hosting::Host& host_;
  const auth::TokenChecker& tokens_;
  Post post_;
  ClientId last_id_ = 0;
  std::unordered_map<ClientId, Client> clients_;
  std::set<std::pair<std::int64_t, ClientId>> expiries_;
  StringMap<std::set<Client*>> by_map_;
  StringMap<std::set<Client*>> by_resident_;
  // A resident's sockets share one, which outlasts them until it would be full again.
  StringMap<Allowance> allowances_;
  runtime::Expiring active_residents_;
  std::size_t npc_count_ = 0;
  // Shared with the thread that publishes.
  std::atomic<std::size_t> logged_in_ = 0;
  std::atomic<std::size_t> undelivered_ = 0;
  std::atomic<bool> overrun_ = false;
};

}  // namespace world_npc::gateway
