#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"

namespace world_npc::api {
namespace {

constexpr std::size_t kMaxNoticeCharacters = 500;
constexpr std::size_t kMaxNoticeTags = 16;
constexpr std::size_t kMaxClosedPlaces = 256;
constexpr double kMaxErrandMinutes = 366.0 * kMinutesPerDay;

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
    return JsonWriter().begin_object().field("noticeId", id).end_object().take();
  });
}

Answer<> delete_notice(Runtime& runtime, Call& call) {
  return steer(runtime, call, "lift-notice", executor::LiftNotice{call.params[0]}, no_body);
}

Answer<> post_errand(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"title"});
  executor::SendOnErrand order{.npc_id = call.params[0],
                               .location_id = in.id("locationId"),
                               .title = one_line(in.text("title", kMaxTitleCharacters).value_or("")),
                               .kind = in.word<ActivityKind>("kind", kActivityKindNames).value_or(ActivityKind::work),
                               .minutes = in.number("minutes", 0.01, kMaxErrandMinutes),
                               .follow = in.id("follow")};
  if (const auto time = in.moment("arriveBy", runtime.town()->zone)) order.arrive_by = time->reading;
  if (const Json json = in.get("point"); json.exists()) {
    Input point(json, "the point");
    point.require({"mapId", "x", "y"});
    order.map_id = point.id("mapId");
    order.point = {point.number("x", -kMaxCoordinate, kMaxCoordinate).value_or(0),
                   point.number("y", -kMaxCoordinate, kMaxCoordinate).value_or(0)};
    WORLD_NPC_TRY(point.check());
  }
  if (std::ranges::count(std::array{order.location_id, order.map_id, order.follow}, "") != 2)
    in.reject(R"(an errand needs exactly one of "locationId", "point" and "follow")");
  if (order.arrive_by && !order.follow.empty()) in.reject(R"("arriveBy" needs a place, and "follow" has none)");
  WORLD_NPC_TRY(in.check());
  return steer(runtime, call, "errand/" + call.params[0], std::move(order), [](const executor::ErrandSent& sent) {
    JsonWriter out;
    out.begin_object().field("errandId", wire::errand_id(sent.id)).field("arrivesAt", sent.arrives_at);
    return out.end_object().take();
  });
}

Answer<> delete_errand(Runtime& runtime, Call& call) {
  executor::CancelErrand order{call.params[0]};
  if (call.params.size() > 1) order.errand = wire::errand_number(call.params[1]).value_or(0);
  return steer(runtime, call, "cancel-errand", std::move(order), no_body);
}

Answer<> put_npc_presence(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"present"});
  executor::SetNpcPresence order{call.params[0], in.boolean("present").value_or(true), in.id("locationId")};
  WORLD_NPC_TRY(in.check());
  const std::string body =
      JsonWriter().begin_object().field("npcId", order.npc_id).field("present", order.present).end_object().take();
  return steer(runtime, call, "npc-presence", std::move(order), [body] { return std::string(body); });
}

}  // namespace

Routes steering_routes() {
  return {
      {"POST", "/world-npcs/notices", Access::backend, post_notice},
      {"DELETE", "/world-npcs/notices/{id}", Access::backend, delete_notice},
      {"POST", "/world-npcs/npcs/{id}/errands", Access::backend, post_errand},
      {"DELETE", "/world-npcs/npcs/{id}/errands", Access::backend, delete_errand},
      {"DELETE", "/world-npcs/npcs/{id}/errands/{errandId}", Access::backend, delete_errand},
      {"PUT", "/world-npcs/npcs/{id}/presence", Access::backend, put_npc_presence},
  };
}

}  // namespace world_npc::api
