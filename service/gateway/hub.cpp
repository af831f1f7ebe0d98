#include "service/gateway/hub.h"

#include <fmt/format.h>

#include "base/given_id.h"
#include "service/api/known_fields.h"
#include "service/gateway/room.h"

namespace world_npc::gateway {
namespace {

using auth::Role;

constexpr std::int64_t kLoginMs = 10'000;
constexpr double kMessagesEachSecond = 100;
constexpr double kMessageBurst = 300;
constexpr std::size_t kMaxHeldMessages = 64;
constexpr std::size_t kMaxHeldBytes = 64 << 10;
constexpr std::size_t kPoolThreads = 4;

using Keys = std::array<std::string_view, 3>;
constexpr Keys kLoginKeys{"type", "token", "requestId"};
constexpr Keys kWatchKeys{"type", "mapId", "requestId"};
constexpr std::array<std::string_view, 2> kPingKeys{"type", "requestId"};
constexpr std::array<std::string_view, 2> kPresenceEnvelope{"type", "userId"};
constexpr std::array<std::string_view, 2> kNpcEnvelope{"type", "npcId"};

void hold(Client& client, std::string_view text) {
  std::size_t bytes = text.size();
  for (const std::string& earlier : client.held) bytes += earlier.size();
  if (client.held.size() == kMaxHeldMessages || bytes > kMaxHeldBytes)
    return client.socket->close({refused::kOverloaded, "too much was sent before the login was answered"});
  client.held.emplace_back(text);
}

Answer<> place(const Client& client, const Json& message) {
  const Json named = message["userId"];
  const std::string user_id = named.exists() && !named.is_null() ? id_in(named) : client.caller->subject;
  static const api::Route& route = api::route_at("PUT", "/world-npcs/residents/{userId}/presence");
  return client.room->call(client, route, user_id, message, kPresenceEnvelope);
}

Answer<> talk(const Client& client, const Json& message) {
  const std::string npc_id = id_in(message["npcId"]);
  if (npc_id.empty()) return refuse(refused::kInvalidRequest, "the message needs \"npcId\"");
  static const api::Route& choose = api::route_at("POST", "/world-npcs/npcs/{id}/choose");
  static const api::Route& interact = api::route_at("POST", "/world-npcs/npcs/{id}/interact");
  return client.room->call(client, message["type"].text() == "npc_choose" ? choose : interact, npc_id, message,
                           kNpcEnvelope);
}

}  // namespace

Hub::Hub(hosting::Host& host, const auth::TokenChecker& tokens, Post post)
    : host_(host),
      tokens_(tokens),
      post_(std::move(post)),
      active_residents_(std::lround(1000 * kMessageBurst / kMessagesEachSecond)) {
  if (host.worlds() != nullptr) pool_.emplace(kPoolThreads);
}

void Hub::find_owner(const std::string& world_id, std::function<void(const std::optional<hosting::Node>&)> found) {
  pool_->post([this, world_id, found = std::move(found)] {
    post_([found, owner = host_.worlds()->owner_elsewhere(world_id, false)] { found(owner); });
  });
}

ClientId Hub::opened(Socket& socket, std::string world_id) {
  Client& client = clients_[++last_id_];
  client = {.id = last_id_,
            .socket = &socket,
            .world_id = std::move(world_id),
            .allowance = {kMessageBurst, host_.clock().steady_ms()}};
  set_expiry(client, host_.clock().utc_ms() + kLoginMs);
  return client.id;
}

void Hub::closed(ClientId id) {
  Client& client = clients_.at(id);
  expiries_.erase({client.expires_utc_ms, id});
  if (client.room) client.room->leave(client);
  clients_.erase(id);
}

void Hub::caught_up(ClientId id) {
  if (const Client& client = clients_.at(id); client.room) client.room->catch_up(client);
}

std::size_t Hub::burst_bytes(ClientId id) const {
  const auto client = clients_.find(id);
  return client != clients_.end() && client->second.room ? client->second.room->burst_bytes(client->second) : 0;
}

void Hub::set_expiry(Client& client, std::int64_t utc_ms) {
  expiries_.erase({std::exchange(client.expires_utc_ms, utc_ms), client.id});
  expiries_.emplace(utc_ms, client.id);
}

void Hub::close_expired(bool was_busy) {
  std::erase_if(rooms_, [](const auto& entry) { return entry.second.expired(); });
  while (!expiries_.empty() && expiries_.begin()->first <= host_.clock().utc_ms()) {
    const Client& client = clients_.at(expiries_.extract(expiries_.begin()).value().second);
    if (!client.caller && (was_busy || client.is_waiting)) {
      client.socket->close({refused::kOverloaded, "the gateway was too busy to read a login in time"});
    } else {
      client.socket->close(
          {refused::kUnauthenticated, client.caller ? "the token has expired" : "no login came in time"});
    }
  }
}

bool Hub::within_rate(Client& client) {
  const std::int64_t now = host_.clock().steady_ms();
  while (const auto idle = active_residents_.take_expired(now)) allowances_.erase(*idle);
  Allowance* allowance = &client.allowance;
  if (client.is(Role::resident)) {
    active_residents_.touch(client.caller->subject, now);
    allowance = &allowances_.try_emplace(client.caller->subject, Allowance{kMessageBurst, now}).first->second;
  }
  const auto seconds = static_cast<double>(now - std::exchange(allowance->last_message_ms, now)) / 1000;
  allowance->messages_left = std::min(kMessageBurst, allowance->messages_left + seconds * kMessagesEachSecond);
  if (allowance->messages_left < 1) return client.is(Role::backend);
  --allowance->messages_left;
  return true;
}

void Hub::received(ClientId id, std::string_view text) {
  Client& client = clients_.at(id);
  if (client.caller && client.expires_utc_ms <= host_.clock().utc_ms()) return close_expired(true);
  if (client.is_waiting) return hold(client, text);
  const Json message = Json::parse(text).value_or(Json());
  const auto handled =
      within_rate(client) ? handle(client, message) : refuse(refused::kThrottled, "over 100 messages a second");
  if (handled) return;
  if (message["type"].text() == "login") return client.socket->close(handled.error());
  client.socket->send(text_of(wire::interaction_error_json(handled.error(), id_in(message["requestId"]))));
}

Answer<> Hub::handle(Client& client, const Json& message) {
  const std::string_view type = message["type"].text();
  if (type.empty()) return refuse(refused::kInvalidRequest, "a message is one JSON object with a \"type\"");
  if (type == "login")
    return api::check_keys(message, kLoginKeys, "a login").and_then([&] {
      return begin_login(client, message["token"].string());
    });
  if (!client.room) return refuse(refused::kUnauthenticated, "log in first");
  if (type == "watch" || (type == "unwatch" && client.is(Role::backend))) {
    if (auto known = api::check_keys(message, kWatchKeys, "the message"); !known) return known;
    if (type == "watch") return client.room->watch(client, id_in(message["mapId"]), id_in(message["requestId"]));
    client.room->unwatch(client, id_in(message["mapId"]));
    return {};
  }
  if (type == "ping")
    return api::check_keys(message, kPingKeys, "a ping").and_then([&] {
      return client.room->ping(client, id_in(message["requestId"]));
    });
  if (type == "presence") return place(client, message);
  if (type == "npc_interact" || type == "npc_choose") return talk(client, message);
  return refuse(refused::kInvalidRequest, "there is no message of the type " + in_quotes(type));
}

Answer<> Hub::begin_login(Client& client, const std::string& token) {
  // This may outlive the hub, and so reaches it only through `post`.
  const auto fetched = [this, post = post_, id = client.id, token] {
    post([this, id, token] {
      go_on(id, [&](Client& waiting) { return log_in(waiting, tokens_.check(token, host_.clock().utc_ms())); });
    });
  };
  const auto caller = tokens_.check_or_fetch(token, host_.clock().utc_ms(), fetched);
  client.is_waiting = !caller;
  return caller ? log_in(client, *caller) : Answer<>();
}

void Hub::go_on(ClientId id, const std::function<Answer<>(Client&)>& step) {
  const auto found = clients_.find(id);
  if (found == clients_.end()) return;
  Client& client = found->second;
  client.is_waiting = false;
  if (const auto taken = step(client); !taken) return client.socket->close(taken.error());
  for (const std::string& text : std::exchange(client.held, {})) received(id, text);
}

// Logging in again renews the token, so that a long visit needs no new socket.
Answer<> Hub::log_in(Client& client, const Answer<auth::Caller>& caller) {
  if (!caller) return fail(caller.error());
  if (caller->role == Role::monitor) return refuse(refused::kForbidden, "a monitor may not use the gateway");
  if (client.caller && (!client.is(caller->role) || client.caller->subject != caller->subject))
    return refuse(refused::kForbidden, "this socket is logged in as someone else");
  if (!pool_) return let_in(client, *caller, host_.only_world());
  client.is_waiting = true;
  pool_->post([this, id = client.id, world_id = client.world_id, caller = *caller] {
    post_([this, id, caller, world = api::enter_world(host_, world_id, caller, api::Access::resident)] {
      go_on(id, [&](Client& waiting) {
        return world.and_then([&](const World& found) { return let_in(waiting, caller, found); });
      });
    });
  });
  return {};
}

Answer<> Hub::let_in(Client& client, const auth::Caller& caller, const World& world) {
  const bool is_first = !std::exchange(client.caller, caller);
  set_expiry(client, caller.expires_utc_ms);
  if (client.room) client.room->greet(client);
  if (!is_first) return {};
  std::shared_ptr<Room> room = rooms_[world.get()].lock();
  if (!room)
    rooms_[world.get()] = room = std::make_shared<Room>(host_, world, post_, pool_ ? pool_->make_strand() : nullptr);
  return room->enter(client);
}

}  // namespace world_npc::gateway
