#include "config/world_file.h"
#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/log.h"
#include "service/runtime/runtime.h"
#include "service/wire/town.h"

namespace world_npc::api {
namespace {

using runtime::Engine;
using wire::Reply;

constexpr std::size_t kMaxNoticeCharacters = 500;
constexpr std::size_t kMaxNoticeTags = 16;
constexpr std::size_t kMaxClosedPlaces = 256;
constexpr double kMaxErrandMinutes = 366.0 * kMinutesPerDay;

// `reply_to` turns what the command gives into the answer.
template <class Command, class ReplyTo>
Answer<> steer(Runtime& runtime, const Call& call, std::string scope, Command command, const ReplyTo& reply_to) {
  return write_once(runtime, call, {"", std::move(scope), [&runtime, command = std::move(command), reply_to] {
                                      return runtime.engine.apply(command).map(reply_to);
                                    }});
}

}  // namespace

Answer<> post_notice(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"text"});
  Notice notice{.id = in.id("noticeId"),
                .text = one_line(in.text("text", kMaxNoticeCharacters).value_or("")),
                .tags = in.texts("tags", kMaxNoticeTags, kMaxIdCharacters),
                .map_id = in.id("mapId"),
                .closes = in.texts("closes", kMaxClosedPlaces, kMaxIdCharacters)};
  for (std::string& tag : notice.tags) tag = ascii_lower(tag);
  if (const auto until = in.moment("until", runtime.town()->zone)) notice.until = until->reading;
  WORLD_NPC_TRY(in.check());
  return steer(runtime, call, "notice", executor::PostNotice{std::move(notice)}, [](const std::string& id) {
    return Reply::json(JsonWriter().begin_object().field("noticeId", id).end_object().take());
  });
}

Answer<> delete_notice(Runtime& runtime, Call& call) {
  return steer(runtime, call, "lift-notice", executor::LiftNotice{call.params[0]}, Reply::empty);
}

Answer<> post_errand(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"locationId", "title"});
  executor::SendOnErrand order{call.params[0], in.id("locationId"),
                               one_line(in.text("title", kMaxTitleCharacters).value_or("")),
                               in.word<ActivityKind>("kind", kActivityKindNames).value_or(ActivityKind::work),
                               in.number("minutes", 0.01, kMaxErrandMinutes)};
  WORLD_NPC_TRY(in.check());
  return steer(runtime, call, "errand/" + call.params[0], std::move(order), [](const executor::ErrandSent& sent) {
    JsonWriter out;
    return Reply::json(out.begin_object()
                           .field("errandId", wire::errand_id(sent.id))
                           .field("arrivesAt", sent.arrives_at)
                           .end_object()
                           .take());
  });
}

Answer<> delete_errand(Runtime& runtime, Call& call) {
  executor::CancelErrand order{call.params[0]};
  if (call.params.size() > 1) order.errand = wire::errand_number(call.params[1]).value_or(0);
  return steer(runtime, call, "cancel-errand", std::move(order), Reply::empty);
}

Answer<> put_npc_presence(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"present"});
  executor::SetNpcPresence order{call.params[0], in.boolean("present").value_or(true), in.id("locationId")};
  WORLD_NPC_TRY(in.check());
  const std::string body =
      JsonWriter().begin_object().field("npcId", order.npc_id).field("present", order.present).end_object().take();
  return steer(runtime, call, "npc-presence", std::move(order), [body] { return Reply::json(body); });
}

Answer<> post_reload(Runtime& runtime, Call& call) {
  const std::scoped_lock one_at_a_time(runtime.reloading);
  const config::Settings& settings = runtime.engine.settings();
  const config::LoadedWorld loaded = config::load_world(settings.world, !settings.record.empty());
  JsonWriter out;
  wire::write_problems(out.begin_object(), loaded.problems);
  if (!loaded.town) {
    const Diagnostic& first = *std::ranges::find(loaded.problems, Severity::error, &Diagnostic::severity);
    const Refusal refusal{refused::kInvalidRequest, "the town stays as it was: " + one_line(to_string(first))};
    wire::write_error(out, refusal);
    call.respond({.status = refusal.code.status, .body = out.end_object().take(), .refusal = refusal});
    return {};
  }
  const Engine::Turn turn(runtime.engine);
  WORLD_NPC_TRY(runtime.engine.apply(executor::Reload{loaded.town}));
  runtime.presences.tell_the_unplaced();
  log::info("reloaded " + settings.world);
  // The files are the record of a reload, so there is nothing to wait for but its events.
  runtime.engine.follow_through();
  runtime.engine.outbox().after_events(
      [respond = call.respond, body = out.field("ok", true).end_object().take()] { respond(Reply::json(body)); });
  return {};
}

}  // namespace world_npc::api
