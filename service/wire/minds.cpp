#include "service/wire/minds.h"
#include "service/wire/society.h"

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
  JsonWriter out;
  write_society_fields(out.begin_object(), *world.town(), npc, world.mind(npc));
  write_promises(out, world, world.promises_by(npc), false);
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
  auto happenings = world.happenings();
  std::erase_if(happenings, [&](const auto& happening) { return happening->about != user_id; });
  write_happenings(out, happenings);
}

}  // namespace world_npc::wire
