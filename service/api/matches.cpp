#include "hosting/matches/matches.h"
#include "service/api/handlers.h"
#include "service/api/input.h"

// None of these takes a world's lock.
namespace world_npc::api {
namespace {

using matches::Kind;

constexpr std::int64_t kDefaultPage = 100;
constexpr std::int64_t kMaxPage = 1000;

Answer<> reply(const Call& call, Answer<std::string> json) {
  WORLD_NPC_TRY(json);
  call.respond(Reply::json(std::move(*json)));
  return {};
}

Answer<> list(const Call& call, Kind kind) {
  const auto limit = query_integer(call, "limit", 1, kMaxPage, kDefaultPage);
  WORLD_NPC_TRY(limit);
  const std::string cursor(query_text(call, "cursor"));
  return reply(call, call.host->matches().list(kind, cursor, static_cast<std::size_t>(*limit)));
}

Answer<> put(const Call& call, Kind kind) {
  if (!is_user_id(call.params[0])) {
    return refuse(refused::kInvalidRequest, R"(a match's "id" must be one line of 1 to 200 characters)");
  }
  return reply(call, call.host->matches().put({kind, call.params[0]}, call.body));
}

Answer<> remove(const Call& call, Kind kind) {
  WORLD_NPC_TRY(call.host->matches().remove({kind, call.params[0]}));
  call.respond(Reply::empty());
  return {};
}

Answer<> get_directors(Runtime& /*runtime*/, Call& call) { return list(call, Kind::director); }
Answer<> put_director(Runtime& /*runtime*/, Call& call) { return put(call, Kind::director); }
Answer<> delete_director(Runtime& /*runtime*/, Call& call) { return remove(call, Kind::director); }
Answer<> get_director(Runtime& /*runtime*/, Call& call) {
  return reply(call, call.host->matches().state({Kind::director, call.params[0]}));
}
Answer<> get_director_history(Runtime& /*runtime*/, Call& call) {
  return reply(call, call.host->matches().history({Kind::director, call.params[0]}));
}
Answer<> post_director_tick(Runtime& /*runtime*/, Call& call) {
  return reply(call, call.host->matches().tick({Kind::director, call.params[0]}, call.body));
}

Answer<> get_schedules(Runtime& /*runtime*/, Call& call) { return list(call, Kind::waves); }
Answer<> put_schedule(Runtime& /*runtime*/, Call& call) { return put(call, Kind::waves); }
Answer<> delete_schedule(Runtime& /*runtime*/, Call& call) { return remove(call, Kind::waves); }
Answer<> get_schedule(Runtime& /*runtime*/, Call& call) {
  return reply(call, call.host->matches().state({Kind::waves, call.params[0]}));
}
Answer<> post_schedule_tick(Runtime& /*runtime*/, Call& call) {
  return reply(call, call.host->matches().tick({Kind::waves, call.params[0]}, call.body));
}

}  // namespace

Routes match_routes() {
  return {
      {"POST", "/world-npcs/directors/{id}/tick", Access::backend, post_director_tick},
      {"GET", "/world-npcs/directors", Access::backend, get_directors},
      {"PUT", "/world-npcs/directors/{id}", Access::backend, put_director},
      {"GET", "/world-npcs/directors/{id}", Access::backend, get_director},
      {"DELETE", "/world-npcs/directors/{id}", Access::backend, delete_director},
      {"GET", "/world-npcs/directors/{id}/history", Access::backend, get_director_history},
      {"POST", "/world-npcs/waves/{id}/tick", Access::backend, post_schedule_tick},
      {"GET", "/world-npcs/waves", Access::backend, get_schedules},
      {"PUT", "/world-npcs/waves/{id}", Access::backend, put_schedule},
      {"GET", "/world-npcs/waves/{id}", Access::backend, get_schedule},
      {"DELETE", "/world-npcs/waves/{id}", Access::backend, delete_schedule},
  };
}

}  // namespace world_npc::api
