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

  // Nothing if the request's `answer_later` is to be called.
  [[nodiscard]] std::optional<Response> answer(const Request& request);

 private:
  using Places = std::array<Admission::Place, 2>;  // For the call, and for its body.

  [[nodiscard]] Answer<std::optional<wire::Reply>> call(const Request& request);
  [[nodiscard]] std::optional<wire::Reply> carry_out(const Request& request, const api::Route& route, api::Call& call,
                                                     const Places& places);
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
