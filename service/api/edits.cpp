// Changing the town itself: from its files, or one NPC or block at a time.

#include <fmt/format.h>

#include "base/log.h"
#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/wire/town.h"

namespace world_npc::api {
namespace {

constexpr std::size_t kMaxNpcBytes = 64 << 10;
constexpr std::size_t kMaxCorners = 64;

std::string ok_with(const Diagnostics& warnings) {
  JsonWriter out;
  wire::write_problems(out.begin_object(), warnings);
  return out.field("ok", true).end_object().take();
}

Answer<> post_reload(Runtime& runtime, Call& call) {
  const auto loaded = call.host->reload(*call.world);
  WORLD_NPC_TRY(loaded);
  if (!loaded->town) {
    const Diagnostic& first = *std::ranges::find(loaded->problems, Severity::error, &Diagnostic::severity);
    const Refusal refusal{refused::kInvalidRequest, "the town stays as it was: " + one_line(to_string(first))};
    JsonWriter out;
    wire::write_problems(out.begin_object(), loaded->problems);
    wire::write_error(out, refusal);
    call.respond({.status = wire::status_of(refusal.code), .body = out.end_object().take(), .refusal = refusal});
    return {};
  }
  log::info("reloaded " + loaded->town->origin);
  // The files are the record of a reload, so there is nothing to wait for but its events.
  runtime.lock()->outbox.after_events(
      [respond = call.respond, body = ok_with(loaded->problems)] { respond(Reply::json(body)); });
  return {};
}

Answer<> put_npc(Runtime& runtime, Call& call) {
  const std::string& id = call.params[0];
  WORLD_NPC_TRY(check_new_id(id, "an NPC's id"));
  WORLD_NPC_TRY(Input(call.body).check());
  if (trim(id) != id || (call.body.member("id").exists() && trim(call.body.member("id").text()) != id))
    return refuse(refused::kInvalidRequest, R"(the body's "id" must be the one in the path, with no space around it)");
  JsonWriter out;
  out.begin_object().field("id", id);
  for (const Json& member : call.body) {
    const std::string key = ascii_lower(trim(member.key()));
    if (key != "id" && key != "requestid") out.key(member.key()).raw(member.dump());
  }
  NpcEdit edit{id, out.end_object().take()};
  if (edit.json.size() > kMaxNpcBytes)
    return refuse(refused::kTooLarge, fmt::format("the NPC is over {} bytes", kMaxNpcBytes));
  return receipt_key(call, "", "put-npc").map([&](const runtime::Receipts::Key& key) {
    runtime.lock()->edits.edit_npc(key, std::move(edit), ok_with, responder(call));
  });
}

Answer<> delete_npc(Runtime& runtime, Call& call) {
  return receipt_key(call, "", "delete-npc").map([&](const runtime::Receipts::Key& key) {
    runtime.lock()->edits.edit_npc(
        key, {call.params[0]}, [](const Diagnostics& /*none*/) { return no_body(); }, responder(call));
  });
}

Answer<> get_blocks(Runtime& runtime, Call& call) {
  return show_stored(runtime, call, "", [seen = Call{call.caller, call.params}](const executor::World& world) {
    return visible_map(world, seen).map([&](MapId map) {
      JsonWriter out;
      out.begin_object().key("blocks").begin_array();
      for (const auto& [id, polygon] : world.blocks(map))
        out.begin_object().field("id", id).array_field("polygon", polygon).end_object();
      return out.end_array().end_object().take();
    });
  });
}

Answer<> put_block(Runtime& runtime, Call& call) {
  Input in(call.body);
  executor::SetBlock command{call.params[0], call.params[1], in.points("polygon", kMaxCorners)};
  WORLD_NPC_TRY(check_new_id(command.id, "a block's id"));
  if (command.polygon.size() < 3) in.reject(R"("polygon" needs three corners or more, each as [x, y])");
  WORLD_NPC_TRY(in.check());
  return steer(runtime, call, "put-block", std::move(command), no_body, /*updates_the_town=*/true);
}

Answer<> delete_block(Runtime& runtime, Call& call) {
  executor::SetBlock command{call.params[0], call.params[1]};
  return steer(runtime, call, "delete-block", std::move(command), no_body, /*updates_the_town=*/true);
}

}  // namespace

Routes edit_routes() {
  return {
      {"POST", "/world-npcs/reload", Access::backend, post_reload},
      {"PUT", "/world-npcs/npcs/{id}", Access::backend, put_npc},
      {"DELETE", "/world-npcs/npcs/{id}", Access::backend, delete_npc},
      {"GET", "/world-npcs/maps/{mapId}/blocks", Access::resident, get_blocks},
      {"PUT", "/world-npcs/maps/{mapId}/blocks/{id}", Access::backend, put_block},
      {"DELETE", "/world-npcs/maps/{mapId}/blocks/{id}", Access::backend, delete_block},
  };
}

}  // namespace world_npc::api
