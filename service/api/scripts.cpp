#include <fmt/format.h>

#include "base/text.h"
#include "dialogue/tree.h"
#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/runtime/runtime.h"
#include "service/wire/holdings.h"

namespace world_npc::api {
namespace {

using wire::Reply;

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

}  // namespace

Answer<> post_choose(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"choice"});
  executor::Choose command{.npc_id = call.params[0], .request_id = in.id("requestId")};
  command.choice = static_cast<int>(in.integer("choice", executor::Choose::kQuit, dialogue::kMaxChoices).value_or(0));
  if (command.choice != executor::Choose::kQuit) in.require({"entered"});
  command.entered = in.integer("entered", -kMaxAmount, kMaxAmount).value_or(0);
  const auto user_id = acting_resident(call, in.id("userId"));
  WORLD_NPC_TRY(in.check());
  WORLD_NPC_TRY(user_id);
  command.user_id = *user_id;
  const auto key = receipt_key(call, *user_id, "pick");
  WORLD_NPC_TRY(key);
  return with_residents(runtime, call, {*user_id}, [&runtime, command, key = *key, respond = call.respond] {
    runtime.scripts.choose(command, key, respond);
    return Answer<>();
  });
}

Answer<> get_account(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, call.params[0]);
  WORLD_NPC_TRY(user_id);
  return with_residents(
      runtime, call, {*user_id}, [&engine = runtime.engine, user_id = *user_id, respond = call.respond] {
        const auto read = [&engine, user_id] { return wire::account_json(engine.world().holdings(user_id)); };
        // It may show a change that is still being stored, so it waits for that, and looks again if that failed.
        engine.outbox().after_events([&engine, read, body = read(), respond] {
          respond(Reply::json(engine.outbox().failing() ? read() : body));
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
  const auto apply = [&engine = runtime.engine, command] {
    return engine.apply(command).map(
        [&](const Account&) { return Reply::json(wire::account_json(engine.world().holdings(command.user_id))); });
  };
  return write_once(runtime, call, {*user_id, "account", apply, runtime::Receipts::Keeping::for_a_month});
}

}  // namespace world_npc::api
