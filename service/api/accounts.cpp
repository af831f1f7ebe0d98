#include <fmt/format.h>

#include "base/text.h"
#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/wire/holdings.h"

namespace world_npc::api {
namespace {

constexpr std::size_t kMaxGoodCharacters = 64;

Answer<Goods> read_goods(const Json& object) {
  if (object.exists() && !object.is_object())
    return refuse(refused::kInvalidRequest, R"("goods" must be {id: change})");
  if (object.size() > kMaxKindsOfGoods)
    return refuse(refused::kTooLarge, fmt::format("\"goods\" has over {} kinds", kMaxKindsOfGoods));
  Goods goods;
  for (const Json& json : object) {
    const std::string_view id = json.key();
    if (id.empty() || id != one_line(id) || count_characters(id) > kMaxGoodCharacters)
      return refuse(refused::kInvalidRequest,
                    fmt::format("a good's id is one line of 1 to {} characters", kMaxGoodCharacters));
    JsonProblems problems;
    const auto change = problems.integer(json, id, -kMaxAmount, kMaxAmount);
    if (!change) return refuse(refused::kInvalidRequest, problems.all().at(0).message);
    goods[std::string(id)] += *change;
  }
  return goods;
}

Answer<> get_account(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, call.params[0]);
  WORLD_NPC_TRY(user_id);
  return with_resident(runtime, call, *user_id, [user_id = *user_id, respond = call.respond](LockedWorld& locked) {
    respond_once_stored(locked, respond, [&locked, user_id] {
      return Reply::json(wire::account_json(locked.world->holdings(user_id)));
    });
    return Answer<>();
  });
}

Answer<> post_account(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, call.params[0]);
  WORLD_NPC_TRY(user_id);
  Input in(call.body);
  if (!in.get("credits").exists() && !in.get("goods").exists())
    in.reject(R"(the body needs "credits" or "goods": the amounts to add)");
  const auto goods = read_goods(in.get("goods"));
  WORLD_NPC_TRY(goods);
  const executor::AdjustAccount command{*user_id, in.integer("credits", -kMaxAmount, kMaxAmount).value_or(0), *goods};
  WORLD_NPC_TRY(in.check());
  const auto apply = [command](LockedWorld& locked) {
    return locked.world.apply(command).map(
        [&](const Account&) { return wire::account_json(locked.world->holdings(command.user_id)); });
  };
  return write_once(runtime, call, *user_id, "account", {apply});
}

}  // namespace

Routes account_routes() {
  return {
      {"GET", "/world-npcs/residents/{userId}/account", Access::resident, get_account},
      {"POST", "/world-npcs/residents/{userId}/account", Access::backend, post_account},
  };
}

}  // namespace world_npc::api
