#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/refusal.h"
#include "runtime/core/sight.h"
#include "service/auth/caller.h"

// What the hub and its rooms share. All of it is for the gateway's one thread.
namespace world_npc::gateway {

using Text = std::shared_ptr<const std::string>;
using ClientId = std::uint64_t;

// Runs work on the gateway's thread, in order; from any thread. Once the gateway has stopped, it drops the work.
using Post = std::function<void(std::function<void()>)>;

[[nodiscard]] inline Text text_of(std::string json) { return std::make_shared<const std::string>(std::move(json)); }

// One client's link. No call waits, nor calls back into the hub before it returns.
class Socket {
 public:
  virtual ~Socket() = default;
  virtual void send(Text message) = 0;
  // Says why, as its last message and as the closing frame's reason.
  virtual void close(const Refusal& why) = 0;
  // Whether so much waits that the caller must hold back what it can. The hub is then told when the client has caught
  // up, and one that stops reading is closed.
  virtual bool has_fallen_behind() = 0;
};

struct Allowance {
  double messages_left = 0;
  std::int64_t last_message_ms = 0;
};

struct Viewpoint {
  std::string map_id;
  runtime::Sight sight;
};

class Room;

struct Client {
  ClientId id = 0;
  Socket* socket = nullptr;
  std::string world_id;  // From its path, where many worlds are hosted.
  std::optional<auth::Caller> caller;
  std::int64_t expires_utc_ms = 0;
  Allowance allowance;            // Until it has logged in as a resident.
  bool is_waiting = false;        // Its login is, for the key set to be read or for its world to wake.
  std::vector<std::string> held;  // What it has sent meanwhile.

  std::shared_ptr<Room> room;  // Once it has logged in. The rest is the room's.
  bool is_greeted = false;
  std::set<std::string> maps;          // Those that it follows whole.
  std::optional<Viewpoint> viewpoint;  // Or else the part of one.
  bool awaits_snapshot = false;        // It fell behind, and until then gets no event that a snapshot replaces.
  bool placed_itself = false;
  std::uint64_t last_reply_seq = 0;  // Of the npc_spoke or npc_dialog to it that it was sent last.

  [[nodiscard]] bool is(auth::Role role) const { return caller && caller->role == role; }
};

}  // namespace world_npc::gateway
