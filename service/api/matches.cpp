#include "hosting/matches/matches.h"
#include "service/api/handlers.h"
#include "service/api/input.h"

// None of these takes a world's lock.
namespace world_npc::api {
namespace {

using matches::Kind;

constexpr std::int64_t kDefaultPage = 100;
constexpr std::int64_t kMaxPage = 1000;

// A world's own, or else the process's.
Answer<std::shared_ptr<matches::Matches>> matches_for(Call& call) {
  if (call.world_id.empty()) return may_reach_all_worlds(call).and_then([&] { return call.host->matches().use(); });
  return enter_world(*call.host, call.world_id, call.caller, Access::backend).and_then([&](hosting::WorldInUse world) {
    call.world = std::move(world);
    return call.world->matches().map(
        [&](matches::Matches* own) { return std::shared_ptr<matches::Matches>(call.world, own); });
  });
}

template <class Ask>
Answer<> reply(Call& call, const Ask& ask) {
  return matches_for(call)
      .and_then([&](const std::shared_ptr<matches::Matches>& all) -> Answer<std::string> { return ask(*all); })
      .map([&](std::string json) { call.respond(json.empty() ? Reply::empty() : Reply::json(std::move(json))); });
}

Answer<> list(Call& call, Kind kind) {
  const auto limit = query_integer(call, "limit", 1, kMaxPage, kDefaultPage);
  WORLD_NPC_TRY(limit);
  const std::string cursor(query_text(call, "cursor"));
  return reply(call, [&](matches::Matches& all) { return all.list(kind, cursor, static_cast<std::size_t>(*limit)); });
}

Answer<> put(Call& call, Kind kind) {
  if (!is_user_id(call.params[0])) {
    return refuse(refused::kInvalidRequest, R"(a match's "id" must be one line of 1 to 200 characters)");
  }
  return reply(call, [&](matches::Matches& all) { return all.put({kind, call.params[0]}, call.body); });
}

Answer<> remove(Call& call, Kind kind) {
  return reply(call, [&](matches::Matches& all) {
    return all.remove({kind, call.params[0]}).map([] { return std::string(); });
  });
}

Answer<> get_directors(Call& call) { return list(call, Kind::director); }
Answer<> put_director(Call& call) { return put(call, Kind::director); }
Answer<> delete_director(Call& call) { return remove(call, Kind::director); }
Answer<> get_director(Call& call) {
  return reply(call, [&](matches::Matches& all) { return all.state({Kind::director, call.params[0]}); });
}
Answer<> get_director_history(Call& call) {
  return reply(call, [&](matches::Matches& all) { return all.history({Kind::director, call.params[0]}); });
}
Answer<> post_director_tick(Call& call) {
  return reply(call, [&](matches::Matches& all) { return all.tick({Kind::director, call.params[0]}, call.body); });
}

Answer<> get_schedules(Call& call) { return list(call, Kind::waves); }
Answer<> put_schedule(Call& call) { return put(call, Kind::waves); }
Answer<> delete_schedule(Call& call) { return remove(call, Kind::waves); }
Answer<> get_schedule(Call& call) {
  return reply(call, [&](matches::Matches& all) { return all.state({Kind::waves, call.params[0]}); });
}
Answer<> post_schedule_tick(Call& call) {
  return reply(call, [&](matches::Matches& all) { return all.tick({Kind::waves, call.params[0]}, call.body); });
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
