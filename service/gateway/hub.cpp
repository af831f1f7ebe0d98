#include "service/gateway/hub.h"

#include <fmt/format.h>

#include "hosting/host.h"
#include "service/api/known_fields.h"

namespace world_npc::gateway {
namespace {

using auth::Role;
using runtime::Published;

constexpr std::int64_t kLoginMs = 10'000;
constexpr double kMessagesEachSecond = 100;
constexpr double kMessageBurst = 300;
constexpr std::size_t kMaxUndeliveredEvents = 500'000;
constexpr std::size_t kMaxHeldMessages = 64;
constexpr std::size_t kMaxHeldBytes = 64 << 10;
constexpr std::size_t kMaxSocketsForEachResident = 16;

using Keys = std::array<std::string_view, 3>;
constexpr Keys kLoginKeys{"type", "token", "requestId"};
constexpr Keys kWatchKeys{"type", "mapId", "requestId"};
constexpr std::array<std::string_view, 2> kPingKeys{"type", "requestId"};
constexpr std::array<std::string_view, 2> kPresenceEnvelope{"type", "userId"};
constexpr std::array<std::string_view, 2> kNpcEnvelope{"type", "npcId"};

Text text_of(std::string json) { return std::make_shared<const std::string>(std::move(json)); }
Text text_of(const std::shared_ptr<const Published>& event) { return {event, &event->json()}; }

template <class Client>
void remove_from(StringMap<std::set<Client*>>& groups, const std::string& key, Client& client) {
  const auto group = groups.find(key);
  if (group != groups.end() && group->second.erase(&client) > 0 && group->second.empty()) groups.erase(group);
}

}  // namespace

Hub::Hub(hosting::Host& host, const auth::TokenChecker& tokens, Post post)
    : host_(host),
      tokens_(tokens),
      post_(std::move(post)),
      active_residents_(std::lround(1000 * kMessageBurst / kMessagesEachSecond)) {
  const auto locked = host_.world().lock();
  locked->outbox.listener = std::bind_front(&Hub::take_events, this);
  locked->presences.on_moved = [this](const std::string& user_id, const runtime::PublishedEvents& catch_up) {
    post_([this, user_id, catch_up] {
      const auto sockets = by_resident_.find(user_id);
      if (sockets == by_resident_.end()) return;
      for (Client* client : sockets->second) join(*client, catch_up);
    });
  };
}

Hub::~Hub() {
  const auto locked = host_.world().lock();
  locked->outbox.listener = nullptr;
  locked->presences.on_moved = nullptr;
}

Hub::Client* Hub::find(ClientId id) {
  const auto found = clients_.find(id);
  return found == clients_.end() ? nullptr : &found->second;
}

Hub::ClientId Hub::opened(Socket& socket) {
  Client& client = clients_[++last_id_];
  client = {.id = last_id_, .socket = &socket, .allowance = {kMessageBurst, host_.clock().steady_ms()}};
  set_expiry(client, host_.clock().utc_ms() + kLoginMs);
  return client.id;
}

void Hub::closed(ClientId id) {
  Client& client = clients_.at(id);
  leave_all(client);
  expiries_.erase({client.expires_utc_ms, id});
  if (client.caller) --logged_in_;
  if (client.is(Role::resident)) {
    remove_from(by_resident_, client.caller->subject, client);
    if (const auto others = by_resident_.find(client.caller->subject); others != by_resident_.end()) {
      for (Client* other : others->second) other->placed_itself |= client.placed_itself;
    }
    const auto locked = host_.world().lock();
    locked->presences.socket_closed(client.caller->subject, client.placed_itself);
  }
  clients_.erase(id);
}

void Hub::set_expiry(Client& client, std::int64_t utc_ms) {
  expiries_.erase({std::exchange(client.expires_utc_ms, utc_ms), client.id});
  expiries_.emplace(utc_ms, client.id);
}

void Hub::close_expired(bool was_busy) {
  while (!expiries_.empty() && expiries_.begin()->first <= host_.clock().utc_ms()) {
    const Client& client = clients_.at(expiries_.extract(expiries_.begin()).value().second);
    if (!client.caller && was_busy) {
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
  if (client.awaits_key) return hold(client, text);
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
  if (!client.caller) return refuse(refused::kUnauthenticated, "log in first");
  if (type == "watch" || (type == "unwatch" && client.is(Role::backend))) {
    if (auto known = api::check_keys(message, kWatchKeys, "the message"); !known) return known;
    if (type == "watch") return watch(client, id_in(message["mapId"]));
    leave(client, id_in(message["mapId"]));
  } else if (type == "ping") {
    if (auto known = api::check_keys(message, kPingKeys, "a ping"); !known) return known;
    const auto locked = host_.world().lock();
    JsonWriter out;
    out.begin_object().field("type", "pong").field("at", locked->world->now());
    client.socket->send(text_of(out.field_or_null("requestId", id_in(message["requestId"])).end_object().take()));
  } else if (type == "presence") {
    place(client, message);
  } else if (type == "npc_interact" || type == "npc_choose") {
    const std::string npc_id = id_in(message["npcId"]);
    if (npc_id.empty()) return refuse(refused::kInvalidRequest, "the message needs \"npcId\"");
    static const api::Route& choose = api::route_at("POST", "/world-npcs/npcs/{id}/choose");
    static const api::Route& interact = api::route_at("POST", "/world-npcs/npcs/{id}/interact");
    call(client, type == "npc_choose" ? choose : interact, npc_id, message, kNpcEnvelope);
  } else {
    return refuse(refused::kInvalidRequest, "there is no message of the type " + in_quotes(type));
  }
  return {};
}

Answer<> Hub::begin_login(Client& client, const std::string& token) {
  const auto caller = tokens_.check_or_fetch(
      token, host_.clock().utc_ms(),
      [this, post = post_, id = client.id, token] { post([this, id, token] { key_fetched(id, token); }); });
  client.awaits_key = !caller;
  return caller ? log_in(client, *caller) : Answer<>();
}

void Hub::hold(Client& client, std::string_view text) {
  std::size_t bytes = text.size();
  for (const std::string& earlier : client.held) bytes += earlier.size();
  if (client.held.size() == kMaxHeldMessages || bytes > kMaxHeldBytes)
    return client.socket->close({refused::kOverloaded, "too much was sent before the login was answered"});
  client.held.emplace_back(text);
}

void Hub::key_fetched(ClientId id, const std::string& token) {
  Client* client = find(id);
  if (client == nullptr) return;
  client->awaits_key = false;
  const auto logged_in = log_in(*client, tokens_.check(token, host_.clock().utc_ms()));
  if (!logged_in) return client->socket->close(logged_in.error());
  for (const std::string& text : std::exchange(client->held, {})) received(id, text);
}

// Logging in again renews the token, so that a long visit needs no new socket.
Answer<> Hub::log_in(Client& client, const Answer<auth::Caller>& caller) {
  if (!caller) return fail(caller.error());
  if (caller->role == Role::monitor) return refuse(refused::kForbidden, "a monitor may not use the gateway");
  const bool is_first = !client.caller;
  if (!is_first && (!client.is(caller->role) || client.caller->subject != caller->subject)) {
    return refuse(refused::kForbidden, "this socket is logged in as someone else");
  }
  if (const auto open = by_resident_.find(caller->subject); is_first && caller->role == Role::resident &&
                                                            open != by_resident_.end() &&
                                                            open->second.size() >= kMaxSocketsForEachResident) {
    return refuse(refused::kThrottled,
                  fmt::format("this resident has {} sockets open already", kMaxSocketsForEachResident));
  }
  client.caller = *caller;
  set_expiry(client, caller->expires_utc_ms);
  if (is_first) ++logged_in_;

  const auto locked = host_.world().lock();
  const executor::World& world = *locked->world;
  JsonWriter out;
  out.begin_object().field("type", "login_ok").field("userId", caller->subject).field("worldId", world.town()->id);
  client.socket->send(text_of(out.field("at", world.now()).end_object().take()));
  if (is_first && client.is(Role::resident)) {
    by_resident_[caller->subject].insert(&client);
    locked->presences.socket_opened(caller->subject);
    if (const executor::Resident* here = world.resident(caller->subject)) join_in_order(*locked, client, here->map);
  }
  return {};
}

Answer<> Hub::watch(Client& client, std::string_view map_id) {
  if (!client.is(Role::backend)) return refuse(refused::kForbidden, "only a backend may watch a map");
  const auto locked = host_.world().lock();
  const executor::World& world = *locked->world;
  return world.find_map(map_id).map([&](MapId map) { join_in_order(*locked, client, map); });
}

void Hub::place(Client& client, const Json& message) {
  const Json named = message["userId"];
  const std::string user_id = named.exists() && !named.is_null() ? id_in(named) : client.caller->subject;
  static const api::Route& route = api::route_at("PUT", "/world-npcs/residents/{userId}/presence");
  call(client, route, user_id, message, kPresenceEnvelope);
}

// `target` is the one name in the route's path.
void Hub::call(Client& client, const api::Route& route, std::string target, const Json& message,
               std::span<const std::string_view> envelope) {
  const bool places =
      client.is(Role::resident) && (message["type"].text() == "presence" || message["presence"].exists());
  api::Call call{.caller = *client.caller, .params = {std::move(target)}, .body = message, .envelope = envelope};
  // These may outlive the hub, and so reach it only through `post`.
  call.respond = [this, post = post_, id = client.id, places, heard_before = client.last_reply_seq,
                  request_id = id_in(message["requestId"])](wire::Reply reply) {
    post([this, id, places, heard_before, request_id, reply = std::move(reply)] {
      Client* asker = find(id);
      if (asker == nullptr) return;
      // The gate's refusals come after the presence has been taken.
      asker->placed_itself |= places && (reply.status < 400 || reply.status == 409 || reply.status == 429);
      if (asker->last_reply_seq == heard_before) asker->last_reply_seq = 0;
      answered(*asker, reply, request_id);
    });
  };
  call.progress = [this, post = post_, id = client.id](std::string json) {
    post([this, id, text = text_of(std::move(json))] {
      if (const Client* asker = find(id)) asker->socket->send(text);
    });
  };
  api::dispatch(host_, route, call);
}

void Hub::answered(Client& client, const wire::Reply& reply, std::string_view request_id) {
  if (reply.refusal) return client.socket->send(text_of(wire::interaction_error_json(*reply.refusal, request_id)));
  if (!reply.event_seq) return;
  // A new reply has just come as an event. A repeated request's has not, nor one from a map that the client has left.
  const std::uint64_t seq = *reply.event_seq;
  if (std::exchange(client.last_reply_seq, 0) != seq || seq == 0) client.socket->send(text_of(reply.body));
}

void Hub::join_in_order(runtime::LockedWorld& locked, const Client& client, MapId map) {
  locked.snapshots.catch_up(map, client.is(Role::resident),
                            [this, post = post_, id = client.id](const runtime::PublishedEvents& catch_up) {
                              post([this, id, catch_up] {
                                if (Client* client = find(id)) join(*client, catch_up);
                              });
                            });
}

void Hub::join(Client& client, const runtime::PublishedEvents& catch_up) {
  if (client.is(Role::resident)) leave_all(client);
  if (catch_up.empty()) return;
  by_map_[*client.maps.insert(catch_up[0]->map_id()).first].insert(&client);
  for (const auto& event : catch_up) client.socket->send(text_of(event));
}

void Hub::leave(Client& client, const std::string& map_id) {
  remove_from(by_map_, map_id, client);
  client.maps.erase(map_id);
}

void Hub::leave_all(Client& client) {
  for (const std::string& map_id : std::exchange(client.maps, {})) remove_from(by_map_, map_id, client);
}

// On the publishing thread, under the world's lock.
void Hub::take_events(const runtime::PublishedEvents& events) {
  if (logged_in_ == 0 || overrun_) return;
  if (undelivered_ > kMaxUndeliveredEvents) {
    overrun_ = true;
    return post_([this] {
      for (const auto& entry : clients_)
        entry.second.socket->close({refused::kOverloaded, "the gateway fell too far behind"});
      overrun_ = false;
    });
  }
  undelivered_ += events.size();
  post_([this, events] {
    for (const auto& event : events) deliver(event);
    undelivered_ -= events.size();
  });
}

void Hub::deliver(const std::shared_ptr<const Published>& event) {
  using executor::Audience;
  npc_count_ = event->event().town->npcs.size();
  const executor::EventPolicy policy = event->policy();
  const auto send = [&](Client& client) {
    if (policy.is_talk) client.last_reply_seq = event->event().seq;
    client.socket->send(text_of(event));
  };
  // Gossip about a resident is heard only on its map.
  const bool follows_its_owner =
      policy.audience == Audience::map ? policy.is_talk : policy.audience != Audience::backends;
  if (const auto sockets = by_resident_.find(policy.owner); sockets != by_resident_.end() && follows_its_owner) {
    for (Client* client : sockets->second) send(*client);
  }
  const auto followers = by_map_.find(event->map_id());
  if (followers == by_map_.end() || policy.audience == Audience::owner) return;
  Text for_strangers = policy.owner.empty() ? text_of(event) : nullptr;
  for (Client* client : followers->second) {
    if (client->is(Role::backend)) {
      send(*client);
    } else if (policy.audience == Audience::map && !(follows_its_owner && client->caller->subject == policy.owner)) {
      if (!for_strangers) for_strangers = text_of(wire::to_json_for_strangers(event->event()));
      client->socket->send(for_strangers);
    }
  }
}

}  // namespace world_npc::gateway
