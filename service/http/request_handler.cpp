#include "service/http/request_handler.h"

#include <condition_variable>
#include <mutex>

#include <fmt/format.h>

#include "base/after_lock.h"
#include "hosting/host.h"
#include "service/api/console.h"
#include "service/api/owner.h"
#include "service/wire/syntax_fault.h"

namespace world_npc::http {
namespace {

// Where a call's answer, and what comes before it, is left for the connection's thread.
class Mailbox : public std::enable_shared_from_this<Mailbox> {
 public:
  struct Mail {
    std::string events;  // As server-sent events.
    std::optional<wire::Reply> reply;
  };

  void post_progress(std::string_view json) {
    const std::scoped_lock lock(mutex_);
    mail_.events += wire::event_stream_item(json);
    arrived_.notify_one();
  }

  void post_reply(wire::Reply reply) {
    std::unique_lock lock(mutex_);
    mail_.reply = std::move(reply);
    const bool is_forwarded = forward_ != nullptr;
    lock.unlock();
    AfterLock::run([self = shared_from_this(), is_forwarded] {
      is_forwarded ? std::exchange(self->forward_, {})(std::move(*self->mail_.reply)) : self->arrived_.notify_one();
    });
  }

  // In place of take(). False if the reply is here already.
  bool forward_reply(wire::Respond to) {
    const std::scoped_lock lock(mutex_);
    if (!mail_.reply) forward_ = std::move(to);
    return !mail_.reply;
  }

  Mail take() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return mail_.reply || !mail_.events.empty(); });
    return std::exchange(mail_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  Mail mail_;
  wire::Respond forward_;
};

// The deltas, then the reply as the last event. A refusal that comes before any delta is an ordinary error.
wire::Reply stream_from(const std::shared_ptr<Mailbox>& mailbox, Mailbox::Mail first, std::string request_id) {
  if (first.events.empty() && (first.reply->status != 200 || first.reply->stream)) return std::move(*first.reply);
  const auto stream = [mailbox, first = std::move(first), request_id = std::move(request_id)](const wire::Send& send) {
    for (Mailbox::Mail mail = first; mail.events.empty() || send(mail.events); mail = mailbox->take()) {
      if (!mail.reply) continue;
      const auto& refusal = mail.reply->refusal;
      send(wire::event_stream_item(refusal ? wire::interaction_error_json(*refusal, request_id) : mail.reply->body));
      return;
    }
  };
  return {.content_type = wire::kEventStream, .stream = stream};
}

// A page that rebinds its own name to this machine, or a proxy on it, would otherwise pass for a local user.
bool comes_from_this_machine(const Request& request) {
  for (const char* name :
       {"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via"}) {
    if (!request.header(name).empty()) return false;
  }
  return config::is_loopback(request.peer_address) && config::is_loopback(auth::without_port(request.header("Host")));
}

Answer<Json> parse_body(std::string_view text) {
  if (text.empty()) return Json();
  return Json::parse(text).map_error(
      [](const Diagnostic& fault) { return Refusal{refused::kInvalidRequest, wire::describe_syntax_fault(fault)}; });
}

Response for_origin(wire::Reply reply, const std::string& origin) {
  if (origin.empty()) return {std::move(reply)};
  return {
      std::move(reply),
      {{"Access-Control-Allow-Origin", origin}, {"Access-Control-Expose-Headers", "Retry-After"}, {"Vary", "Origin"}}};
}

Response with_headers(wire::Reply reply, const std::string& origin) {
  Response response = for_origin(std::move(reply), origin);
  response.headers.emplace_back("Cache-Control", "no-store");
  if (response.reply.content_type.starts_with("text/html"))
    response.headers.emplace_back("Content-Security-Policy", console::kContentSecurityPolicy);
  // Or nginx would hold events back until it had a buffer full.
  if (response.reply.stream) response.headers.emplace_back("X-Accel-Buffering", "no");
  if (response.reply.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (response.reply.status == 429 || response.reply.status == 503) {
    response.headers.emplace_back("Retry-After", std::to_string(std::max<std::int64_t>(
                                                     1, (response.reply.refusal->retry_after_ms + 999) / 1000)));
  }
  return response;
}

}  // namespace

Answer<auth::Caller> RequestHandler::check_test_token(const Request& request) const {
  const config::Settings& settings = host_.settings();
  if (settings.is_production()) return refuse(refused::kForbidden, "production has no time controls");
  if (!settings.test_controls) return refuse(refused::kForbidden, "time controls are off (WORLD_NPC_TEST_CONTROLS)");
  const std::string token = request.header("x-world-npc-test-token");
  if (token.empty()) return refuse(refused::kUnauthenticated, "send the header x-world-npc-test-token");
  if (!auth::equals_in_constant_time(token, settings.test_control_token)) {
    return refuse(refused::kForbidden, "x-world-npc-test-token does not match WORLD_NPC_TEST_CONTROL_TOKEN");
  }
  return auth::Caller{};
}

Answer<auth::Caller> RequestHandler::identify(const Request& request, api::Access access) const {
  if (access == api::Access::anyone) return auth::Caller{};
  if (access == api::Access::test_token) return check_test_token(request);
  const std::string authorization = request.header("Authorization");
  if (authorization.empty() && access == api::Access::monitor && !host_.settings().is_production() &&
      comes_from_this_machine(request)) {
    return auth::Caller{.role = auth::Role::monitor};
  }
  constexpr std::string_view kScheme = "bearer ";
  if (!equals_ignoring_case(std::string_view(authorization).substr(0, kScheme.size()), kScheme)) {
    return refuse(refused::kUnauthenticated, "send a token as \"Authorization: Bearer ...\"");
  }
  return tokens_.check_and_wait(trim(std::string_view(authorization).substr(kScheme.size())), host_.clock().utc_ms());
}

// Nullopt if the answer will be sent by the thread that has it.
std::optional<wire::Reply> RequestHandler::carry_out(const Request& request, const api::Route& route, api::Call& call,
                                                     const Places& places) {
  call.wants_stream = request.header("Accept").find(wire::kEventStream) != std::string::npos;
  call.last_event_id = request.header("Last-Event-ID");
  const auto mailbox = std::make_shared<Mailbox>();
  call.respond = [mailbox](wire::Reply reply) { mailbox->post_reply(std::move(reply)); };
  const bool is_talk = route.path.ends_with("/interact");
  const bool streams_deltas = call.wants_stream && is_talk;
  if (streams_deltas) call.progress = [mailbox](const std::string& json) { mailbox->post_progress(json); };

  api::dispatch(host_, route, call);
  if (is_talk && !streams_deltas && request.answer_later && call.world) {
    // The call keeps its places, and its world awake, until just before its client can send another.
    auto send = [held = std::pair(places, call.world), answer = request.answer_later,
                 origin = request.header("Origin")](wire::Reply reply) mutable {
      held = {};
      answer(with_headers(std::move(reply), origin));
    };
    if (mailbox->forward_reply(std::move(send))) return std::nullopt;
  }
  return streams_deltas ? stream_from(mailbox, mailbox->take(), id_in(call.body["requestId"]))
                        : std::move(*mailbox->take().reply);
}

// Nullopt if no other node has taken it.
std::optional<wire::Reply> RequestHandler::pass_on(const Request& request, const api::Route& route,
                                                   const api::Call& call, const std::string& body, bool trusts_cache) {
  if (host_.fleet() == nullptr) return std::nullopt;
  const int hops = api::hops_in(request.header(api::kHopsHeader));
  const auto owner = hops < api::kMostHops ? api::owner_elsewhere(host_, route, call, trusts_cache) : std::nullopt;
  if (!owner) return std::nullopt;
  if (auto reply = forwarder_.forward(*owner, request, body, hops)) return reply;
  const auto other = api::owner_elsewhere(host_, route, call, false);
  if (!other) return std::nullopt;
  const auto reply = other->id != owner->id ? forwarder_.forward(*other, request, body, hops) : std::nullopt;
  return reply.value_or(wire::Reply::refused(hosting::changing_hands()));
}

Answer<std::optional<wire::Reply>> RequestHandler::call(const Request& request) {
  api::Call call;
  const auto route = api::find_route(request.method == "HEAD" ? "GET" : request.method, request.target, call);
  auto caller = route.and_then([&](const api::Route* found) { return identify(request, found->access); });
  if (!caller) return fail(caller.error());
  call.caller = std::move(*caller);

  const auto admitted = admission_.admit(**route, call);
  if (!admitted) return fail(admitted.error());
  const bool is_a_save_file = Admission::takes_a_save_file(**route, call.caller);
  const int hops = api::hops_in(request.header(api::kHopsHeader));
  const auto its_turn = is_a_save_file ? admission_.wait_to_read_a_save_file(hops) : std::unique_lock<std::mutex>();
  const auto text =
      request.read_body(is_a_save_file ? Admission::kMaxSaveFileBytes : Admission::max_body_bytes(call.caller));
  const auto room = text.and_then(
      [&](const std::string& read) { return admission_.admit_body(is_a_save_file ? 0 : read.size(), call.caller); });
  if (!room) return fail(room.error());
  const auto body = parse_body(*text);
  if (!body) return fail(body.error());
  call.body = *body;
  std::optional<wire::Reply> given = pass_on(request, **route, call, *text, hops == 0);
  const bool passed = given.has_value();
  if (!passed) given = carry_out(request, **route, call, {*admitted, *room});
  if (!given) return given;
  wire::Reply& reply = *given;
  // Another node has woken the world first, or this one is handing it over.
  if (!passed && reply.status == 503 && !call.world && !call.world_id.empty())
    reply = pass_on(request, **route, call, *text, false).value_or(std::move(reply));
  // A stream keeps its place, and its world awake, until it ends.
  if (reply.stream)
    reply.stream = [place = *admitted, world = call.world, stream = std::move(reply.stream)](const wire::Send& send) {
      stream(send);
    };
  return given;
}

std::optional<Response> RequestHandler::answer(const Request& request) {
  const std::string origin = request.header("Origin");
  if (!origin.empty() && !origins_.allow(origin, request.header("Host"), port_)) {
    return Response{
        wire::Reply::refused(refused::kForbidden, "this page's origin is not in WORLD_NPC_ALLOWED_ORIGINS")};
  }
  if (request.method == "OPTIONS") {
    Response response = for_origin(wire::Reply::empty(), origin);
    response.headers.emplace_back("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE");
    response.headers.emplace_back("Access-Control-Allow-Headers",
                                  "Authorization, Content-Type, Last-Event-ID, x-world-npc-test-token");
    response.headers.emplace_back("Access-Control-Max-Age", "600");
    return response;
  }
  auto reply = call(request);
  if (reply && !*reply) return std::nullopt;
  return with_headers(reply ? std::move(**reply) : wire::Reply::refused(reply.error()), origin);
}

}  // namespace world_npc::http
