#include "service/wire/minds.h"

#include <fmt/format.h>

#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"

namespace world_npc::api {
namespace {

Show mind_of(const std::string& npc_id, const std::string& user_id) {
  return [=](const executor::World& world) {
    return world.find_npc(npc_id).map([&](NpcId npc) { return wire::mind_json(world, npc, user_id); });
  };
}

Answer<> get_mind(Runtime& runtime, Call& call) {
  const std::string_view named = query_text(call, "userId");
  const auto user_id = named.empty() ? std::string() : acting_resident(call, named);
  WORLD_NPC_TRY(user_id);
  return show_stored(runtime, call, *user_id, mind_of(call.params[0], *user_id));
}

Answer<> patch_mind(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"userId", "liking"});
  const executor::SetLiking command{
      call.params[0], in.id("userId"),
      static_cast<int>(in.integer("liking", -conditions::kMaxLiking, conditions::kMaxLiking).value_or(0))};
  WORLD_NPC_TRY(in.check());
  const auto apply = [command](LockedWorld& locked) {
    return locked.world.apply(command).and_then(
        [&] { return mind_of(command.npc_id, command.user_id)(*locked.world); });
  };
  return write_once(runtime, call, command.user_id, "liking", {apply});
}

// The resident in the path, or none for the world's flags.
Answer<std::string> whose_flags(const Call& call) {
  return call.params.empty() ? std::string() : acting_resident(call, call.params[0]);
}

const conditions::DeclaredFlags& declared_for(const Town& town, const std::string& user_id) {
  return user_id.empty() ? town.world_flags : town.flags;
}

Show flags_of(const std::string& user_id) {
  return [=](const executor::World& world) -> Answer<std::string> {
    return wire::flags_json(declared_for(*world.town(), user_id),
                            user_id.empty() ? world.world_flags() : world.holdings(user_id).flags);
  };
}

Answer<conditions::Flags> read_flags(const Json& body, const conditions::DeclaredFlags& declared) {
  if (!body.is_object()) return refuse(refused::kInvalidRequest, "the body must be {name: value}");
  conditions::Flags flags;
  for (const Json& json : body) {
    const auto flag = declared.find(json.key());
    if (json.is_null() || equals_ignoring_case(json.key(), "requestId")) continue;
    if (flag == declared.end()) {
      std::vector<std::string_view> names;
      for (const auto& entry : declared) names.emplace_back(entry.first);
      return refuse(refused::kInvalidRequest,
                    fmt::format("no flag is named {}; {}", in_quotes(json.key()),
                                did_you_mean(json.key(), names, "declare it in the world file")));
    }
    JsonProblems problems;
    const auto value = flag->second.type == conditions::Expression::Type::truth
                           ? std::optional<std::int64_t>(problems.boolean(json, json.key()))
                           : problems.integer(json, json.key(), -kMaxAmount, kMaxAmount);
    if (!value) return refuse(refused::kInvalidRequest, problems.all().at(0).message);
    flags[flag->first] = *value;
  }
  return flags;
}

Answer<> get_flags(Runtime& runtime, Call& call) {
  return whose_flags(call).and_then(
      [&](const std::string& user_id) { return show_stored(runtime, call, user_id, flags_of(user_id)); });
}

Answer<> patch_flags(Runtime& runtime, Call& call) {
  const auto user_id = whose_flags(call);
  WORLD_NPC_TRY(user_id);
  const auto apply = [user_id = *user_id, body = call.body](LockedWorld& locked) {
    return read_flags(body, declared_for(*locked.world->town(), user_id)).and_then([&](const conditions::Flags& flags) {
      locked.world.apply(executor::SetFlags{user_id, flags});
      return flags_of(user_id)(*locked.world);
    });
  };
  return write_once(runtime, call, *user_id, "flags", {apply});
}

}  // namespace

Routes mind_routes() {
  return {
      {"GET", "/world-npcs/npcs/{id}/mind", Access::backend, get_mind},
      {"PATCH", "/world-npcs/npcs/{id}/mind", Access::backend, patch_mind},
      {"GET", "/world-npcs/residents/{userId}/flags", Access::backend, get_flags},
      {"PATCH", "/world-npcs/residents/{userId}/flags", Access::backend, patch_flags},
      {"GET", "/world-npcs/flags", Access::backend, get_flags},
      {"PATCH", "/world-npcs/flags", Access::backend, patch_flags},
  };
}

}  // namespace world_npc::api
