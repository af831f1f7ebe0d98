#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "base/string_map.h"
#include "service/api/owner.h"
#include "service/http/listener.h"

namespace world_npc::http {

// How much the port takes on at once, in all and from any one resident. Safe from any thread.
class Admission {
 public:
  // Below the number of connections, so that status always finds one.
  static constexpr std::size_t kMaxCalls = Listener::kMaxConnections * 3 / 4;
  static constexpr std::size_t kMaxCallsOfAResident = 64;
  static constexpr std::size_t kMaxCallsInAWorld = kMaxCalls / 4;  // Of many.
  static constexpr std::size_t kMaxSaveFileBytes = 256 << 20;
  // An export, a search or an erase holds up the store for everyone, and so counts as this many.
  static constexpr std::size_t kMemoryCallWeight = 8;

  // Held for as long as the call or its stream lasts.
  using Place = std::shared_ptr<void>;

  [[nodiscard]] Answer<Place> admit(const api::Route& route, const api::Call& call);
  // Before it is parsed, which can take 16 times its size. Residents cannot use up the backends' room.
  [[nodiscard]] Answer<Place> admit_body(std::size_t bytes, const auth::Caller& caller);
  // Save files are far larger than other bodies, so they are read one at a time.
  [[nodiscard]] static bool takes_a_save_file(const api::Route& route, const auth::Caller& caller) {
    return route.method == "PUT" && route.path.ends_with("/file") && caller.role == auth::Role::backend;
  }
  // With one turn for all, two nodes that pass files to each other would wait for ever.
  [[nodiscard]] std::unique_lock<std::mutex> wait_to_read_a_save_file(int hops) {
    return std::unique_lock(reading_a_save_file_.at(hops));
  }

  [[nodiscard]] static std::size_t max_body_bytes(const auth::Caller& caller) {
    return caller.role == auth::Role::backend ? 1 << 20 : 128 << 10;
  }

 private:
  std::mutex mutex_;
  std::size_t calls_ = 0;
  StringMap<std::size_t> of_resident_;
  StringMap<std::size_t> in_world_;
  std::array<std::mutex, api::kMostHops + 1> reading_a_save_file_;
  std::size_t backends_body_bytes_ = 0;
  std::size_t others_body_bytes_ = 0;
};

}  // namespace world_npc::http
