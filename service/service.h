#pragma once

#include <memory>

#include "hosting/host.h"
#include "service/auth/origins.h"
#include "service/auth/tokens.h"
#include "service/gateway/gateway.h"
#include "service/http/request_handler.h"

namespace world_npc {

// A world with both its ports open. Destroying it stops it cleanly.
class Service {
 public:
  // `state_file` and `encode` in `setup` are chosen here. The error is a sentence for the user.
  [[nodiscard]] static Result<std::unique_ptr<Service>> start(hosting::Setup setup);
  ~Service();

  [[nodiscard]] int port() const { return listener_->port(); }
  [[nodiscard]] int gateway_port() const { return gateway_->port(); }
  // With this node's addresses filled in.
  [[nodiscard]] const config::Settings& settings() const { return host_->settings(); }

 private:
  Service() = default;

  // Each may use those above it.
  std::unique_ptr<hosting::Host> host_;
  std::unique_ptr<auth::TokenChecker> tokens_;
  std::unique_ptr<auth::Origins> origins_;
  std::unique_ptr<http::RequestHandler> handler_;
  std::unique_ptr<gateway::Gateway> gateway_;
  std::unique_ptr<http::Listener> listener_;
};

}  // namespace world_npc
