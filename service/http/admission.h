#pragma once

#include <memory>
#include <mutex>

#include "base/string_map.h"
#include "service/api/route.h"
#include "service/http/listener.h"

namespace world_npc::http {

// How much the port takes on at once, in all and from any one resident. Safe from any thread.
class Admission {
 public:
  // Below the number of connections, so that status always finds one.
  static constexpr std::size_t kMaxCalls = Listener::kMaxConnections * 3 / 4;
  static constexpr std::size_t kMaxCallsOfAResident = 64;
  // An export, a search or an erase holds up the store for everyone, and so counts as this many.
  static constexpr std::size_t kMemoryCallWeight = 8;

  // Held for as long as the call or its stream lasts.
  using Place = std::shared_ptr<void>;

  [[nodiscard]] Answer<Place> admit(const api::Route& route, const auth::Caller& caller);
  // Before it is parsed, which can take 16 times its size. Residents cannot use up the backends' room.
  [[nodiscard]] Answer<Place> admit_body(std::size_t bytes, const auth::Caller& caller);
  [[nodiscard]] static std::size_t max_body_bytes(const auth::Caller& caller) {
    return caller.role == auth::Role::backend ? 1 << 20 : 128 << 10;
  }

 private:
  std::mutex mutex_;
  std::size_t calls_ = 0;
  StringMap<std::size_t> of_resident_;
  std::size_t backends_body_bytes_ = 0;
  std::size_t others_body_bytes_ = 0;
};

}  // namespace world_npc::http
