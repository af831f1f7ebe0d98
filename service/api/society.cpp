
#include "service/wire/society.h"
#include "base/text.h"
#include "language/placeholders.h"
#include "service/api/input.h"
#include "service/api/known_fields.h"
#include "service/api/writes.h"

namespace world_npc::api {
namespace {

Answer<Invitation> read_invitation(const Json& json, const TimeZone& zone) {
  Input in(json, "\"invites\"");
  in.require({"locationId", "start", "end"});
  // Plans go by whole minutes.
  const auto minute_of = [&](std::string_view key) {
    const CalendarTime time = in.moment(key, zone).value_or(Moment{}).reading;
    return CalendarTime::at(time.date(), time.minute());
  };
  Invitation invites{in.id("locationId"), minute_of("start"), minute_of("end"), in.id("hostId")};
  WORLD_NPC_TRY(in.check());
  WORLD_NPC_TRY(
      check_keys(json, std::array<std::string_view, 4>{"locationId", "start", "end", "hostId"}, "\"invites\""));
  if (invites.end <= invites.start || invites.end.ms - invites.start.ms > kMsPerDay)
    return refuse(refused::kInvalidRequest, "a gathering lasts from a minute to 24 hours");
  return invites;
}

void read_witnesses(Input& in, executor::StartHappening& command) {
  const Json named = in.array("witnesses", kMaxWitnesses);
  for (const Json& id : named) command.happening.witness_ids.emplace_back(trim(id.as_written()));
  command.map_id = in.id("mapId");
  const auto x = in.number("x", -kMaxCoordinate, kMaxCoordinate);
  const auto y = in.number("y", -kMaxCoordinate, kMaxCoordinate);
  command.at = {x.value_or(0), y.value_or(0)};
  command.radius = in.number("radius", 0, kMaxCoordinate);
  const bool has_a_point = !command.map_id.empty() && x && y;
  const bool has_part_of_one = !command.map_id.empty() || x || y || command.radius;
  if (named.exists() ? has_part_of_one : !has_a_point)
    in.reject(R"(a happening needs either "witnesses", or "mapId", "x" and "y")");
}

Answer<> post_happening(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"text"});
  executor::StartHappening command{{.id = in.id("happeningId"),
                                    .text = one_line(in.text("text", kMaxHappeningCharacters).value_or("")),
                                    .spreads = in.boolean("spreads").value_or(true),
                                    .about = in.id("about")}};
  Happening& happening = command.happening;
  happening.importance = static_cast<int>(in.integer("importance", 1, kMaxImportance).value_or(happening.importance));
  happening.liking =
      static_cast<int>(in.integer("liking", -conditions::kMaxLiking, conditions::kMaxLiking).value_or(0));
  if (happening.about.empty() && (happening.liking != 0 || language::mentions(happening.text, "{player}")))
    in.reject(R"("liking" and {player} need "about", the resident that they stand for)");
  read_witnesses(in, command);
  WORLD_NPC_TRY(in.check());
  if (const Json json = in.get("invites"); json.exists()) {
    const auto invites = read_invitation(json, runtime.town()->zone);
    WORLD_NPC_TRY(invites);
    happening.invites = *invites;
  }
  const auto apply = [command](LockedWorld& locked) {
    return locked.world.apply(command).map([](const std::shared_ptr<const Happening>& started) {
      JsonWriter out;
      return out.begin_object()
          .field("happeningId", started->id)
          .array_field("witnesses", started->witness_ids)
          .end_object()
          .take();
    });
  };
  return write_once(runtime, call, happening.about, "happening", {apply});
}

Answer<> get_happenings(Runtime& runtime, Call& call) {
  return show_stored(runtime, call, "", [](const executor::World& world) -> Answer<std::string> {
    JsonWriter out;
    wire::write_happenings(out.begin_object(), world.happenings());
    return out.end_object().take();
  });
}

Answer<> get_happening(Runtime& runtime, Call& call) {
  return show_stored(runtime, call, "", [id = call.params[0]](const executor::World& world) {
    return world.happening(id).map(
        [&](const executor::HappeningView& view) { return wire::to_json(view, *world.town()); });
  });
}

Answer<> delete_happening(Runtime& runtime, Call& call) {
  return steer(runtime, call, "forget-happening", executor::ForgetHappening{call.params[0]}, no_body);
}

Answer<> get_calendar(Runtime& runtime, Call& call) {
  const std::string body = wire::calendar_json(*runtime.lock()->world);
  call.respond(Reply::json(body));
  return {};
}

}  // namespace

Routes society_routes() {
  return {
      {"POST", "/world-npcs/happenings", Access::backend, post_happening},
      {"GET", "/world-npcs/happenings", Access::backend, get_happenings},
      {"GET", "/world-npcs/happenings/{id}", Access::backend, get_happening},
      {"DELETE", "/world-npcs/happenings/{id}", Access::backend, delete_happening},
      {"GET", "/world-npcs/calendar", Access::backend, get_calendar},
  };
}

}  // namespace world_npc::api
