#include "executor/state/checkpoint.h"

#include "base/json_writer.h"
#include "executor/npcs/attendance.h"
#include "executor/npcs/body_record.h"

namespace world_npc::executor {
namespace {

constexpr std::array<std::pair<std::string_view, Alarm>, 2> kTimers{
    {{"encounterAt", Alarm::encounter}, {"errandAt", Alarm::errand}}};

bool resume(Systems& systems, NpcId npc, const Json& json) {
  WorldContext& context = systems.context;
  auto body = read_body(json["body"], context, npc);
  if (!body) return false;
  body->version = context.next_seq();
  if (context.town().npc(npc).is_placed()) {
    if (!systems.programs.resume(npc, std::move(*body))) return false;
  } else {
    systems.motion.install(npc, std::move(*body));
    systems.motion.note_side_of_blocks(npc);
    systems.programs.follow(npc);
  }
  systems.schedules.resume(npc, json["day"]);
  systems.requests.start_day(npc);
  for (const auto& [key, alarm] : kTimers) {
    if (json[key].exists()) context.timers.set(alarm, npc, std::clamp(json[key].integer(), context.now(), kNever));
  }
  return true;
}

}  // namespace

Record write_checkpoint(const Systems& systems) {
  const WorldContext& context = systems.context;
  JsonWriter out;
  out.begin_object().field("now", context.now()).field("reading", context.calendar().reading(context.now()).ms);
  out.key("npcs").begin_object();
  systems.motion.for_each_present([&](NpcId npc) {
    out.key(context.town().npc(npc).id).begin_object();
    write_body(out.key("body"), context.town(), npc, systems.motion.body(npc));
    systems.schedules.write_checkpoint(out.key("day"), npc);
    for (const auto& [key, alarm] : kTimers) {
      if (context.timers.due(alarm, npc) != kNever) out.field(key, context.timers.due(alarm, npc));
    }
    out.end_object();
  });
  systems.encounters.write_checkpoint(out.end_object().key("encounters"));
  systems.small_talks.write_checkpoint(out.key("smallTalk"));
  return {std::string(kind::kCheckpoint), std::string(kWorldKey), out.end_object().take()};
}

bool is_of_this_moment(const Json& checkpoint, WorldTime now, const Calendar& calendar) {
  return checkpoint["now"].integer() == now && checkpoint["reading"].integer() == calendar.reading(now).ms;
}

std::vector<NpcId> resume_from(const Json& checkpoint, Systems& systems) {
  std::vector<NpcId> resumed;
  systems.encounters.resume(checkpoint["encounters"]);
  systems.small_talks.resume(checkpoint["smallTalk"]);
  for (const Json& json : checkpoint["npcs"]) {
    const auto npc = systems.context.town().npc_ids.find(json.key());
    if (npc && !systems.motion.body(*npc).present && should_be_present(systems.context, *npc) &&
        resume(systems, *npc, json))
      resumed.push_back(*npc);
  }
  return resumed;
}

}  // namespace world_npc::executor
