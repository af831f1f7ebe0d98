#include "service/gateway/room.h"

#include <fmt/format.h>

#include "base/given_id.h"
#include "service/wire/events.h"

namespace world_npc::gateway {
namespace {

using auth::Role;
using runtime::CatchUp;
using runtime::Published;
using runtime::PublishedEvents;

constexpr std::size_t kMaxUndeliveredEvents = 500'000;
constexpr std::size_t kMaxUnansweredMessages = 4096;
constexpr std::size_t kMaxSocketsForEachResident = 16;
// A midnight or a pause sends a few events for each NPC.
constexpr std::size_t kBurstBytesForEachNpc = 4096;
// A passer-by makes 4 MB of events a day, which a test's clock runs through in a moment.
constexpr std::size_t kBurstBytesOfCrowds = std::size_t{64} << 20;

using gateway::text_of;

Text text_of(const std::shared_ptr<const Published>& event) { return {event, &event->json()}; }

void remove_from(StringMap<std::set<Client*>>& groups, const std::string& key, Client& client) {
  const auto group = groups.find(key);
  if (group != groups.end() && group->second.erase(&client) > 0 && group->second.empty()) groups.erase(group);
}

// A resident who cannot read all that happens misses some, and then gets a snapshot. A backend must miss nothing.
bool keeps_up(Client& client) {
  if (!client.awaits_snapshot && client.is(Role::resident)) client.awaits_snapshot = client.socket->has_fallen_behind();
  return !client.awaits_snapshot;
}

void answered(Client& client, const wire::Reply& reply, std::string_view request_id) {
  if (reply.refusal) return client.socket->send(text_of(wire::interaction_error_json(*reply.refusal, request_id)));
  if (!reply.event_seq) return;
  // A new reply has just come as an event. A repeated request's has not, nor one from a map that the client has left.
  const std::uint64_t seq = *reply.event_seq;
  if (std::exchange(client.last_reply_seq, 0) != seq || seq == 0) client.socket->send(text_of(reply.body));
}

}  // namespace

struct Room::Way : std::enable_shared_from_this<Way> {
  explicit Way(Post to_the_gateway) : post(std::move(to_the_gateway)) {}

  void to_room(std::function<void(Room&)> work) {
    post([self = shared_from_this(), work = std::move(work)] {
      if (const auto found = self->room.lock()) work(*found);
    });
  }

  void to_client(ClientId id, std::function<void(Room&, Client&)> work) {
    to_room([id, work = std::move(work)](Room& found) {
      if (const auto client = found.clients_.find(id); client != found.clients_.end()) work(found, *client->second);
    });
  }

  void send(ClientId id, std::string json) {
    to_client(id,
              [text = text_of(std::move(json))](Room& /*room*/, const Client& client) { client.socket->send(text); });
  }

  // The client gets the snapshot after every event that it includes, and before any other.
  runtime::Presences::Take joining(ClientId id) {
    return [self = shared_from_this(), id](const CatchUp& catch_up) {
      self->to_client(id, [catch_up](Room& found, Client& client) { found.join(client, catch_up); });
    };
  }

  // On the publishing thread, under the world's lock.
  void take_events(const PublishedEvents& events) {
    if (room.expired() || is_overrun) return;
    if (undelivered > kMaxUndeliveredEvents) {
      is_overrun = true;
      return to_room([](Room& found) {
        found.close_all({refused::kOverloaded, "the gateway fell too far behind"});
        found.way_->is_overrun = false;
      });
    }
    undelivered += events.size();
    to_room([events](Room& found) {
      for (const auto& event : events) found.deliver(event);
      found.way_->undelivered -= events.size();
    });
  }

  Post post;
  std::weak_ptr<Room> room;  // Set before any other thread has this.
  std::atomic<std::size_t> undelivered = 0;
  std::atomic<std::size_t> unanswered = 0;
  std::atomic<bool> is_overrun = false;
};

Room::Room(hosting::Host& host, hosting::WorldInUse world, Post post, std::unique_ptr<Workers> strand)
    : host_(host), world_(std::move(world)), strand_(std::move(strand)), way_(std::make_shared<Way>(std::move(post))) {}

void Room::in_the_world(std::function<void()> work) {
  if (!strand_) return work();
  ++way_->unanswered;
  strand_->post([kept_awake = world_, way = way_, work = std::move(work)] {
    work();
    --way->unanswered;
  });
}

Answer<> Room::ask(std::function<void()> work) {
  if (way_->unanswered >= kMaxUnansweredMessages) return refuse(refused::kOverloaded, "the world is too far behind");
  in_the_world(std::move(work));
  return {};
}

void Room::listen() {
  way_->room = weak_from_this();
  in_the_world([way = way_, &runtime = world_->runtime()] {
    const auto locked = runtime.lock();
    locked->outbox.listener = std::bind_front(&Way::take_events, way);
    locked->presences.on_moved = [way](const std::string& user_id, const CatchUp& catch_up) {
      way->to_room([user_id, catch_up](Room& room) {
        const auto sockets = room.by_resident_.find(user_id);
        if (sockets == room.by_resident_.end()) return;
        for (Client* client : sockets->second) room.join(*client, catch_up);
      });
    };
    locked->presences.on_turned_out = [way](const std::string& user_id, const Refusal& why) {
      way->to_room([user_id, why](Room& room) { room.turn_out(user_id, why); });
    };
    // It was deleted or handed over while this room was on its way.
    if (locked->is_stopping)
      locked->presences.turn_all_out({refused::kOverloaded, "the world has closed: connect again"});
  });
}

Answer<> Room::enter(Client& client) {
  if (client.is(Role::resident)) {
    std::set<Client*>& sockets = by_resident_[client.caller->subject];
    if (sockets.size() >= kMaxSocketsForEachResident)
      return refuse(refused::kThrottled,
                    fmt::format("this resident has {} sockets open already", kMaxSocketsForEachResident));
    sockets.insert(&client);
  }
  if (way_->room.expired()) listen();
  clients_[client.id] = &client;
  client.room = shared_from_this();
  greet(client);
  if (!client.is(Role::resident)) return {};
  in_the_world([way = way_, &runtime = world_->runtime(), id = client.id, user_id = client.caller->subject] {
    const auto locked = runtime.lock();
    locked->presences.socket_opened(user_id);
    locked->presences.catch_up(user_id, true, way->joining(id));
  });
  return {};
}

void Room::leave(Client& client) {
  leave_all_maps(client);
  clients_.erase(client.id);
  if (!client.is(Role::resident)) return;
  remove_from(by_resident_, client.caller->subject, client);
  if (const auto others = by_resident_.find(client.caller->subject); others != by_resident_.end()) {
    for (Client* other : others->second) other->placed_itself |= client.placed_itself;
  }
  in_the_world([&runtime = world_->runtime(), user_id = client.caller->subject, leaves = client.placed_itself] {
    runtime.lock()->presences.socket_closed(user_id, leaves);
  });
}

void Room::greet(const Client& client) {
  in_the_world([way = way_, &runtime = world_->runtime(), id = client.id, user_id = client.caller->subject] {
    const auto locked = runtime.lock();
    JsonWriter out;
    out.begin_object().field("type", "login_ok").field("userId", user_id).field("worldId", locked->world->id());
    way->to_client(id, [text = text_of(out.field("at", locked->world->now()).end_object().take())](Room& /*room*/,
                                                                                                   Client& greeted) {
      greeted.is_greeted = true;
      greeted.socket->send(text);
    });
  });
}

Answer<> Room::ping(const Client& client, std::string request_id) {
  return ask([way = way_, &runtime = world_->runtime(), id = client.id, request_id = std::move(request_id)] {
    const auto locked = runtime.lock();
    JsonWriter out;
    out.begin_object().field("type", "pong").field("at", locked->world->now());
    way->send(id, out.field_or_null("requestId", request_id).end_object().take());
  });
}

Answer<> Room::watch(const Client& client, std::string map_id, std::string request_id) {
  if (!client.is(Role::backend)) return refuse(refused::kForbidden, "only a backend may watch a map");
  return ask([way = way_, &runtime = world_->runtime(), id = client.id, map_id = std::move(map_id),
              request_id = std::move(request_id)] {
    const auto locked = runtime.lock();
    const auto map = locked->world->find_map(map_id);
    if (!map) return way->send(id, wire::interaction_error_json(map.error(), request_id));
    locked->snapshots.catch_up(*map, [join = way->joining(id)](const PublishedEvents& events) { join({events}); });
  });
}

Answer<> Room::call(const Client& client, const api::Route& route, std::string target, const Json& message,
                    std::span<const std::string_view> envelope) {
  const bool places =
      client.is(Role::resident) && (message["type"].text() == "presence" || message["presence"].exists());
  api::Call call{.caller = *client.caller,
                 .params = {std::move(target)},
                 .body = message,
                 .envelope = envelope,
                 .world_id = client.world_id,
                 .world = world_};
  call.respond = [way = way_, id = client.id, places, heard_before = client.last_reply_seq,
                  request_id = id_in(message["requestId"])](wire::Reply reply) {
    way->to_client(id, [places, heard_before, request_id, reply = std::move(reply)](Room& room, Client& asker) {
      // It may have been stored. A client that loses its socket asks again under the same id, and one that is refused
      // does not.
      if (reply.status == 503 && room.world_->is_lost()) return asker.socket->close(hosting::changing_hands());
      // The gate's refusals come after the presence has been taken.
      asker.placed_itself |= places && (reply.status < 400 || reply.status == 409 || reply.status == 429);
      if (asker.last_reply_seq == heard_before) asker.last_reply_seq = 0;
      answered(asker, reply, request_id);
    });
  };
  call.progress = [way = way_, id = client.id](std::string json) { way->send(id, std::move(json)); };
  return ask([&host = host_, &route, call = std::move(call)]() mutable { api::dispatch(host, route, call); });
}

void Room::join(Client& client, const CatchUp& catch_up) {
  if (!client.is_greeted) return;  // Its own catch-up follows the greeting.
  if (catch_up.is_step) {
    if (!client.viewpoint) return;  // The same.
    viewers_.place(client, client.viewpoint->map_id, *catch_up.sight);
  } else {
    if (client.is(Role::resident)) leave_all_maps(client);
    client.awaits_snapshot = false;
    if (catch_up.events.empty()) return;
    const Published& snapshot = *catch_up.events[0];
    note_size_of(*snapshot.event().town);
    if (catch_up.sight) {
      viewers_.place(client, snapshot.map_id(), *catch_up.sight);
    } else if (client.maps.insert(snapshot.map_id()).second) {
      by_map_[snapshot.map_id()].insert(&client);
      tell_crowd(client, snapshot.map_id(), true);
    }
  }
  for (const auto& event : catch_up.events) {
    if (keeps_up(client)) client.socket->send(text_of(event));
  }
}

void Room::catch_up(const Client& client) {
  if (!client.awaits_snapshot) return;
  in_the_world([way = way_, &runtime = world_->runtime(), id = client.id, user_id = client.caller->subject] {
    runtime.lock()->presences.catch_up(user_id, false, way->joining(id));
  });
}

void Room::unwatch(Client& client, const std::string& map_id) {
  remove_from(by_map_, map_id, client);
  if (client.maps.erase(map_id) > 0) tell_crowd(client, map_id, false);
}

void Room::leave_all_maps(Client& client) {
  viewers_.remove(client);
  for (const std::string& map_id : std::set(client.maps)) unwatch(client, map_id);
}

// A resident's presence already keeps a crowd moving.
void Room::tell_crowd(const Client& client, const std::string& map_id, bool is_watched) {
  if (!client.is(Role::backend)) return;
  in_the_world([&runtime = world_->runtime(), command = executor::WatchMap{map_id, is_watched}] {
    runtime.lock()->world.apply(command);
  });
}

void Room::close_all(const Refusal& why) {
  for (const auto& entry : clients_) entry.second->socket->close(why);
}

// They leave at once, since a client that has gone silent takes a minute to close.
void Room::turn_out(const std::string& user_id, const Refusal& why) {
  std::vector<Client*> going;
  for (const auto& [id, client] : clients_) {
    const bool is_meant = client->is(Role::resident) && client->caller->subject == user_id && !client->caller->worlds;
    if (user_id.empty() || is_meant) going.push_back(client);
  }
  for (Client* client : going) {
    client->socket->close(why);
    leave(*client);
    client->room = nullptr;
  }
}

void Room::note_size_of(const Town& town) {
  npc_count_ = town.npcs.size();
  has_crowds_ = town.members.size() > 0;
}

std::size_t Room::burst_bytes(const Client& client) const {
  return npc_count_ * kBurstBytesForEachNpc + (has_crowds_ && client.is(Role::backend) ? kBurstBytesOfCrowds : 0);
}

void Room::deliver(const std::shared_ptr<const Published>& event) {
  using executor::Audience;
  note_size_of(*event->event().town);
  const executor::EventPolicy policy = event->policy();
  const auto send = [&](Client& client) {
    if (!client.is_greeted) return;
    if (policy.is_talk) client.last_reply_seq = event->event().seq;
    client.socket->send(text_of(event));
  };
  // Gossip about a resident is heard only on its map.
  const bool follows_its_owner =
      policy.audience == Audience::map ? policy.is_talk : policy.audience != Audience::backends;
  if (const auto sockets = by_resident_.find(policy.owner); sockets != by_resident_.end() && follows_its_owner) {
    for (Client* client : sockets->second) send(*client);
  }
  if (policy.audience == Audience::owner) return;
  const bool is_of_the_scene = std::holds_alternative<executor::SceneChanged>(event->event().what);
  Text for_strangers;
  const auto send_to_bystander = [&](Client& client, const Text& in_its_place) {
    if (policy.audience != Audience::map || (follows_its_owner && client.caller->subject == policy.owner)) return;
    if (!is_of_the_scene && !keeps_up(client)) return;  // No snapshot has the scene.
    if (!in_its_place && !for_strangers)
      for_strangers = policy.owner.empty() ? text_of(event) : text_of(wire::to_json_for_strangers(event->event()));
    client.socket->send(in_its_place ? in_its_place : for_strangers);
  };
  if (policy.audience == Audience::map) viewers_.show(*event, std::cref(send_to_bystander));
  const auto followers = by_map_.find(event->map_id());
  if (followers == by_map_.end()) return;
  for (Client* client : followers->second)
    client->is(Role::backend) ? send(*client) : send_to_bystander(*client, nullptr);
}

}  // namespace world_npc::gateway
