#pragma once

#include "service/api/route.h"
#include "service/auth/origins.h"
#include "service/auth/tokens.h"
#include "service/http/admission.h"
#include "service/http/forwarder.h"

namespace world_npc::http {

// Turns an HTTP request into a call: checks its origin and token, decodes it, and waits for the answer, from this
// node or the world's. Safe from any thread.
class RequestHandler {
 public:
  RequestHandler(hosting::Host& host, const auth::TokenChecker& tokens, const auth::Origins& origins, int port)
      : host_(host), tokens_(tokens), origins_(origins), port_(port) {}

  [[nodiscard]] Response answer(const Request& request);

 private:
  [[nodiscard]] Answer<wire::Reply> call(const Request& request);
  [[nodiscard]] wire::Reply carry_out(const Request& request, const api::Route& route, api::Call& call);
  [[nodiscard]] std::optional<wire::Reply> pass_on(const Request& request, const api::Route& route,
                                                   const api::Call& call, const std::string& body, bool trusts_cache);
  [[nodiscard]] Answer<auth::Caller> identify(const Request& request, api::Access access) const;
  [[nodiscard]] Answer<auth::Caller> check_test_token(const Request& request) const;

  hosting::Host& host_;
  const auth::TokenChecker& tokens_;
  const auth::Origins& origins_;
  int port_;
  Admission admission_;
  Forwarder forwarder_{host_};
};

}  // namespace world_npc::http
