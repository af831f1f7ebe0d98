// The routes at the root of a service that hosts many worlds.

#include "memory/retention.h"
#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/known_fields.h"
#include "service/api/writes.h"

namespace world_npc::api {
namespace {

using hosting::Worlds;

constexpr std::int64_t kMaxPage = 1000;

void write_world(JsonWriter& out, const Worlds::Listing& world) {
  const hosting::WorldEntry& entry = world.entry;
  out.begin_object().field("worldId", entry.id).field("template", entry.template_name).field("awake", world.is_awake);
  out.field_or_null("node", world.node_url).field("seed", entry.seed).key("dailyTokenBudget");
  entry.order.daily_token_cap > 0 ? out.value(entry.order.daily_token_cap) : out.null();
  out.field("tokensToday", world.tokens_today).end_object();
}

Answer<std::string> world_json(Worlds& worlds, const std::string& id) {
  return worlds.find(id).map([](const Worlds::Listing& world) {
    JsonWriter out;
    write_world(out, world);
    return out.take();
  });
}

Answer<Worlds*> all_worlds(const Call& call) {
  if (call.host->worlds() == nullptr) return fail(no_worlds());
  return may_reach_all_worlds(call).map([&] { return call.host->worlds(); });
}

// A token that names the world in the path will do too.
Answer<Worlds*> this_world(const Call& call) {
  return call.caller.names(call.params[0]) ? call.host->worlds() : all_worlds(call);
}

// Each of these changes would be harmless twice in a row. The receipt keeps a late retry from undoing a later change.
Answer<> change_once(const Call& call, std::string scope, const std::function<Answer<Reply>()>& change) {
  const auto key = receipt_key(call, "", std::move(scope));
  WORLD_NPC_TRY(key);
  storage::Store& store = call.host->store();
  const std::int64_t now = call.host->clock().utc_ms();
  const std::string owner = "worlds\n" + call.params[0];
  std::vector<storage::Receipt> earlier;
  const auto find = [&](storage::Tables& tables) { earlier = tables.find_receipts(owner, key->request_id, now); };
  if (!key->request_id.empty() && !store.run(find, storage::Access::read))
    return refuse(refused::kStorageFailed, "nothing was changed, because storage is failing");
  if (const auto answer = runtime::earlier_answer(*key, earlier)) {
    call.respond(reply_to(*answer));
    return {};
  }
  return change().map([&](Reply reply) {
    const storage::Receipt receipt{owner, key->request_id, key->scope, "backend", key->fingerprint, reply.body};
    const auto put = [&](storage::Tables& tables) { tables.put_receipt(receipt, memory::kMaxOtherReceipts, now); };
    if (!key->request_id.empty()) (void)store.run(put, storage::Access::write);
    call.respond(std::move(reply));
  });
}

Answer<hosting::WorldOrder> read_order(const Call& call) {
  Input in(call.body);
  hosting::WorldOrder order{in.id("template"), in.integer("seed", 0, std::int64_t{1} << 53),
                            in.integer("dailyTokenBudget", 0, 1'000'000'000'000'000).value_or(0)};
  WORLD_NPC_TRY(check_new_id(call.params[0], "a world's id"));
  const Json from = in.get("from");
  if (from.exists() == !order.template_name.empty()) in.reject(R"(give either "template" or "from")");
  if (from.exists() && order.seed) in.reject(R"(a world made "from" a save has that world's "seed")");
  WORLD_NPC_TRY(in.check());
  if (!from.exists()) return order;
  Input source(from, R"("from")");
  order.from_world = source.id("worldId");
  order.from_save = source.id("save");
  if (order.from_world.empty() || order.from_save.empty()) source.reject(R"("from" needs "worldId" and "save")");
  WORLD_NPC_TRY(check_keys(from, std::array<std::string_view, 2>{"worldId", "save"}, R"("from")"));
  return source.check().map([&] { return order; });
}

Answer<> put_world(Call& call) {
  const auto worlds = all_worlds(call);
  const auto order = worlds.and_then([&](Worlds* /*all*/) { return read_order(call); });
  WORLD_NPC_TRY(order);
  return change_once(call, "put-world", [&] {
    return (*worlds)->create(call.params[0], *order).and_then([&](bool is_new) {
      return world_json(**worlds, call.params[0]).map([&](std::string json) {
        return Reply{is_new ? 201 : 200, std::move(json)};
      });
    });
  });
}

Answer<> get_worlds(Call& call) {
  const auto limit = query_integer(call, "limit", 1, kMaxPage, 100);
  WORLD_NPC_TRY(limit);
  auto page = all_worlds(call).and_then([&](Worlds* worlds) {
    return worlds->list(std::string(query_text(call, "cursor")), static_cast<std::size_t>(*limit) + 1);
  });
  WORLD_NPC_TRY(page);
  const bool has_more = std::ssize(*page) > *limit;
  if (has_more) page->pop_back();
  JsonWriter out;
  out.begin_object().key("worlds").begin_array();
  for (const Worlds::Listing& world : *page) write_world(out, world);
  call.respond(
      Reply::json(out.end_array().field_or_null("next", has_more ? page->back().entry.id : "").end_object().take()));
  return {};
}

Answer<> get_world(Call& call) {
  return this_world(call)
      .and_then([&](Worlds* worlds) { return world_json(*worlds, call.params[0]); })
      .map([&](std::string json) { call.respond(Reply::json(std::move(json))); });
}

Answer<> delete_world(Call& call) {
  return all_worlds(call).and_then([&](Worlds* worlds) {
    return change_once(call, "delete-world", [&] { return worlds->remove(call.params[0]).map(Reply::empty); });
  });
}

Answer<> set_member(const Call& call, bool is_one) {
  if (!is_user_id(call.params[1]))
    return refuse(refused::kInvalidRequest, "a userId must be one line of 1 to 200 characters");
  return this_world(call).and_then([&](Worlds* worlds) {
    return change_once(call, is_one ? "put-member" : "delete-member",
                       [&] { return worlds->set_member(call.params[0], call.params[1], is_one).map(Reply::empty); });
  });
}

Answer<> put_member(Call& call) { return set_member(call, true); }
Answer<> delete_member(Call& call) { return set_member(call, false); }

Answer<> get_templates(Call& call) {
  return all_worlds(call).map([&](const Worlds* worlds) {
    call.respond(Reply::json(
        JsonWriter().begin_object().array_field("templates", worlds->template_names()).end_object().take()));
  });
}

}  // namespace

Routes world_routes() {
  return {
      {"GET", "/templates", Access::backend, get_templates},
      {"GET", "/worlds", Access::backend, get_worlds},
      {"PUT", "/worlds/{worldId}", Access::backend, put_world},
      {"GET", "/worlds/{worldId}", Access::backend, get_world},
      {"DELETE", "/worlds/{worldId}", Access::backend, delete_world},
      {"PUT", "/worlds/{worldId}/members/{userId}", Access::backend, put_member},
      {"DELETE", "/worlds/{worldId}/members/{userId}", Access::backend, delete_member},
  };
}

}  // namespace world_npc::api
