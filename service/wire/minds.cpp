#include "service/wire/minds.h"

#include <algorithm>

namespace world_npc::wire {
namespace {

void write_promises(JsonWriter& out, const executor::World& world, const std::vector<executor::Promise>& promises,
                    bool names_the_npc) {
  out.key("promises").begin_array();
  for (const executor::Promise& promise : promises) {
    out.begin_object();
    if (names_the_npc) out.field("npcId", promise.npc_id);
    out.field("userId", promise.user_id).field("locationId", promise.location_id);
    out.field("at", world.expected(promise.at)).end_object();
  }
  out.end_array();
}

}  // namespace

std::string mind_json(const executor::World& world, NpcId npc, const std::string& user_id) {
  const Town& town = *world.town();
  const std::vector<Meeting> meetings = world.meetings(npc);
  JsonWriter out;
  out.begin_object().key("relations").begin_array();
  for (const Relation& relation : town.npc(npc).mind().relations) {
    out.begin_object()
        .field("npcId", town.npc(relation.to).id)
        .field_or_null("kind", relation.kind)
        .field("liking", relation.liking);
    out.field("meetings", std::ranges::count(meetings, relation.to, &Meeting::with)).end_object();
  }
  write_promises(out.end_array().key("knows").begin_array().end_array(), world, world.promises_by(npc), false);
  if (!user_id.empty()) out.field("liking", world.liking(npc, user_id));
  return out.end_object().take();
}

std::string flags_json(const conditions::DeclaredFlags& declared, const conditions::Flags& set) {
  JsonWriter out;
  out.begin_object();
  for (const auto& [name, flag] : declared) {
    const std::int64_t value = set.contains(name) ? set.at(name) : flag.start;
    flag.type == conditions::Expression::Type::truth ? out.field(name, value != 0) : out.field(name, value);
  }
  return out.end_object().take();
}

void write_standing_fields(JsonWriter& out, const executor::World& world, const std::string& user_id) {
  constexpr std::array kKinds{"line", "choice", "act", "kept", "missed", "broken"};
  out.key("standings").begin_array();
  for (const executor::Standing& standing : world.standings(user_id)) {
    out.begin_object().field("npcId", standing.npc_id).field("liking", standing.liking).key("notes").begin_array();
    for (const Note& note : standing.notes)
      out.begin_object()
          .field("kind", kKinds.at(index(note.kind)))
          .field("text", note.text)
          .field("at", note.at)
          .end_object();
    out.end_array().end_object();
  }
  write_promises(out.end_array(), world, world.promises_to(user_id), true);
}

}  // namespace world_npc::wire
