#pragma once

#include <atomic>
#include <unordered_map>

#include "hosting/host.h"
#include "service/api/route.h"
#include "service/gateway/client.h"
#include "service/gateway/viewers.h"

namespace world_npc::gateway {

// The clients that are logged in to one world: which map each follows, and who hears what. It runs on the gateway's
// thread, so fanning an event out to thousands holds up neither the world nor HTTP. It keeps its world awake.
class Room : public std::enable_shared_from_this<Room> {
 public:
  // With a `strand`, whatever needs the world's lock runs there, so that a busy world holds up no other's clients.
  Room(hosting::Host& host, hosting::WorldInUse world, Post post, std::unique_ptr<Workers> strand);

  // The client has its caller.
  Answer<> enter(Client& client);
  void greet(const Client& client);
  void leave(Client& client);
  // Sends a snapshot to a resident who awaits one.
  void catch_up(const Client& client);

  // Each refuses if the world is too far behind with what it has been sent.
  Answer<> ping(const Client& client, std::string request_id);
  Answer<> watch(const Client& client, std::string map_id, std::string request_id);
  // `target` is the one name in the route's path.
  Answer<> call(const Client& client, const api::Route& route, std::string target, const Json& message,
                std::span<const std::string_view> envelope);
  void unwatch(Client& client, const std::string& map_id);

  // What its town can send at once. So much more may wait for a client who keeps reading.
  [[nodiscard]] std::size_t burst_bytes(const Client& client) const;

 private:
  // The way back to a room from any thread. It outlives the room, and then drops what it is given.
  struct Way;

  void in_the_world(std::function<void()> work);
  Answer<> ask(std::function<void()> work);
  void listen();
  void join(Client& client, const runtime::CatchUp& catch_up);
  void leave_all_maps(Client& client);
  void tell_crowd(const Client& client, const std::string& map_id, bool is_watched);
  void turn_out(const std::string& user_id, const Refusal& why);
  void close_all(const Refusal& why);
  void note_size_of(const Town& town);
  void deliver(const std::shared_ptr<const runtime::Published>& event);

  hosting::Host& host_;
  hosting::WorldInUse world_;
  std::unique_ptr<Workers> strand_;
  std::shared_ptr<Way> way_;
  std::unordered_map<ClientId, Client*> clients_;
  StringMap<std::set<Client*>> by_map_;
  Viewers viewers_;
  StringMap<std::set<Client*>> by_resident_;
  std::size_t npc_count_ = 0;
  bool has_crowds_ = false;
};

}  // namespace world_npc::gateway
