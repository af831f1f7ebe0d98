#include "service/matches/matches.h"

#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/runtime/runtime.h"

// None of these takes a Turn.
namespace world_npc::api {
namespace {

using matches::Kind;

constexpr std::int64_t kDefaultPage = 100;
constexpr std::int64_t kMaxPage = 1000;

Answer<> reply(const Call& call, Answer<std::string> json) {
  WORLD_NPC_TRY(json);
  call.respond(wire::Reply::json(std::move(*json)));
  return {};
}

Answer<> list(Runtime& runtime, const Call& call, Kind kind) {
  const auto limit = query_integer(call, "limit", 1, kMaxPage, kDefaultPage);
  WORLD_NPC_TRY(limit);
  const std::string cursor(query_text(call, "cursor"));
  return reply(call, runtime.matches->list(kind, cursor, static_cast<std::size_t>(*limit)));
}

Answer<> put(Runtime& runtime, const Call& call, Kind kind) {
  if (!auth::is_user_id(call.params[0])) {
    return refuse(refused::kInvalidRequest, R"(a match's "id" must be one line of 1 to 200 characters)");
  }
  return reply(call, runtime.matches->put({kind, call.params[0]}, call.body));
}

Answer<> remove(Runtime& runtime, const Call& call, Kind kind) {
  WORLD_NPC_TRY(runtime.matches->remove({kind, call.params[0]}));
  call.respond(wire::Reply::empty());
  return {};
}

}  // namespace

Answer<> get_directors(Runtime& runtime, Call& call) { return list(runtime, call, Kind::director); }
Answer<> put_director(Runtime& runtime, Call& call) { return put(runtime, call, Kind::director); }
Answer<> delete_director(Runtime& runtime, Call& call) { return remove(runtime, call, Kind::director); }
Answer<> get_director(Runtime& runtime, Call& call) {
  return reply(call, runtime.matches->state({Kind::director, call.params[0]}));
}
Answer<> get_director_history(Runtime& runtime, Call& call) {
  return reply(call, runtime.matches->history({Kind::director, call.params[0]}));
}
Answer<> post_director_tick(Runtime& runtime, Call& call) {
  return reply(call, runtime.matches->tick({Kind::director, call.params[0]}, call.body));
}

Answer<> get_schedules(Runtime& runtime, Call& call) { return list(runtime, call, Kind::waves); }
Answer<> put_schedule(Runtime& runtime, Call& call) { return put(runtime, call, Kind::waves); }
Answer<> delete_schedule(Runtime& runtime, Call& call) { return remove(runtime, call, Kind::waves); }
Answer<> get_schedule(Runtime& runtime, Call& call) {
  return reply(call, runtime.matches->state({Kind::waves, call.params[0]}));
}
Answer<> post_schedule_tick(Runtime& runtime, Call& call) {
  return reply(call, runtime.matches->tick({Kind::waves, call.params[0]}, call.body));
}

}  // namespace world_npc::api
