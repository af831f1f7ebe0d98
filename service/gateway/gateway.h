#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "service/api/route.h"
#include "service/auth/origins.h"
#include "service/auth/tokens.h"

namespace world_npc::gateway {

// The players' WebSocket port, on one thread of its own. The only part that includes Boost.Beast.
class Gateway {
 public:
  static constexpr std::size_t kMaxSockets = 50'000;
  static constexpr std::size_t kMaxMessageBytes = 65'536;
  // What may wait for one client, not counting a single larger message.
  static constexpr std::size_t kMaxBacklogBytes = std::size_t{4} << 20;
  // A resident is held back by then in any town, so that at 10 Mbit/s a ping reaches them in time.
  static constexpr std::size_t kMaxResidentBacklogBytes = std::size_t{48} << 20;

  // Port 0 takes a free one. Connections queue until start().
  [[nodiscard]] static Result<std::unique_ptr<Gateway>> bind(const std::string& host, int port);
  // Tells every client that the service is going away, and gives them a moment to hear it.
  ~Gateway();

  [[nodiscard]] int port() const;
  // Pages from `http_port` count as the service's own.
  void start(hosting::Host& host, const auth::TokenChecker& tokens, const auth::Origins& origins, int http_port);

  struct State;

 private:
  explicit Gateway(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace world_npc::gateway
