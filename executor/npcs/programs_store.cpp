#include <algorithm>
#include <ranges>

#include "base/json_writer.h"
#include "executor/npcs/programs.h"
#include "town/stored_numbers.h"

// Building programs from their records, and writing those. Left alone, a program does the same on every run, so a
// planned NPC's record is renewed only while residents have a part in what it does. A placement's always is: run again
// from an old record, an edited program would put it somewhere else.
namespace world_npc::executor {
namespace {

bool is_observant(const dream::Behavior& behavior) {
  const auto looks = [](const dream::Edge& edge) {
    return edge.trigger == dream::Trigger::near_player || edge.trigger == dream::Trigger::far_player;
  };
  return std::ranges::any_of(behavior.states, [&](const dream::State& state) {
    return state.faces_resident || std::ranges::any_of(state.edges, looks);
  });
}

const dream::Behavior* behavior_of(const Authored& authored) {
  if (authored.placement == nullptr) return authored.behavior;
  return authored.placement->behavior ? &authored.scene->behaviors[*authored.placement->behavior] : nullptr;
}

std::vector<Point> haunts(const dream::Scene& scene, const dream::Placement& placement) {
  if (!placement.route) {
    std::vector<Point> posts{placement.at};
    if (!scene.economy) return posts;
    for (const dream::Account& account : scene.economy->accounts) {
      if (account.actor == placement.id && account.shift) posts.push_back(scene.economy->shifts[*account.shift].rest);
    }
    return posts;
  }
  std::vector<Point> points(scene.routes[*placement.route].points.size());
  std::ranges::transform(scene.routes[*placement.route].points, points.begin(), &dream::RoutePoint::at);
  return points;
}

dream::ProgramState decode(const Json& json) {
  return {json["state"].string(),   time_in(json["tick"]),
          time_in(json["entered"]), time_in(json["routeTicks"]),
          json["heading"].number(), json["replied"].exists() ? std::optional(time_in(json["replied"])) : std::nullopt};
}

}  // namespace

Programs::Programs(WorldContext& context, DreamClock& clock, Motion& motion, const Residents& residents,
                   ResidentGrid& grid, ResidentRecords& resident_records)
    : context_(context),
      clock_(clock),
      motion_(motion),
      residents_(residents),
      grid_(grid),
      resident_records_(resident_records) {
  for (std::size_t position = 0; const Npc& npc : context.town().npcs) {
    if (npc.authored && npc.authored->scene) add_actor(id_at<NpcId>(position), *npc.authored);
    ++position;
  }
}

void Programs::add_actor(NpcId npc, const Authored& authored) {
  const bool is_placed = authored.placement != nullptr;
  const auto program =
      is_placed ? dream::Program(*authored.scene, *authored.placement) : dream::Program(*authored.behavior);
  Actor& actor =
      actors_.emplace(npc, Actor{.npc = npc, .program = program, .epoch = clock_.epoch(), .is_placed = is_placed})
          .first->second;
  if (const Json saved = context_.records.read(kind::kProgram, context_.town().npc(npc).id); saved.exists()) {
    actor.epoch += time_in(saved["lagMs"]);
    // The clock is stored more often than an NPC that is out, whose time has stood still all the while.
    if (saved["pausedAtMs"].exists()) actor.epoch = context_.now() - time_in(saved["pausedAtMs"]);
    actor.state = program.restore(decode(saved));
    if (is_placed || actor.state != decode(saved)) unsaved_.insert(npc);
    catch_up(actor);
  } else {
    actor.state = program.start(dream::tick_at(own_ms(actor)));
    unsaved_.insert(npc);
  }
  const dream::Behavior* behavior = behavior_of(authored);
  actor.is_observant = behavior != nullptr && is_observant(*behavior);
  grid_.is_in_use |= actor.is_observant;
  if (!is_placed || !actor.is_observant) return;
  actor.area = ResidentGrid::around(authored.map, haunts(*authored.scene, *authored.placement), kNoticePx);
  grid_.watch(npc, actor.area);
}

std::vector<NpcId> Programs::actors() const {
  const auto npcs = std::views::keys(actors_);
  return {npcs.begin(), npcs.end()};
}

void Programs::edit(NpcId npc) {
  if (const auto was = actors_.extract(npc)) grid_.stop_watching(npc, was.mapped().area);
  unsaved_.erase(npc);
  context_.timers.set(Alarm::program, npc, kNever);
  const auto& authored = context_.town().npc(npc).authored;
  if (!authored || !authored->scene) return;
  const bool had_grid = grid_.is_in_use;
  add_actor(npc, *authored);
  for (const std::string& user_id : grid_.is_in_use && !had_grid ? residents_.ids() : std::vector<std::string>())
    grid_.move(user_id, ResidentGrid::sighting(residents_.find(user_id)));
  if (motion_.body(npc).present) follow(npc);
}

// Neither record is taken back when storage fails: what clients have seen an NPC do, it has done.
void Programs::store(const Actor& actor) {
  const dream::ProgramState& state = actor.state;
  JsonWriter out;
  out.begin_object().field("state", state.state).field("tick", state.tick).field("entered", state.entered);
  out.field("routeTicks", state.route_ticks).field("heading", state.heading);
  out.field("lagMs", clock_.now() - own_ms(actor));
  if (actor.outing) out.field("pausedAtMs", own_ms(actor));
  if (state.replied) out.field("replied", *state.replied);
  context_.records.save({std::string(kind::kProgram), context_.town().npc(actor.npc).id, out.end_object().take()},
                        false);
  clock_.store();
}

void Programs::forget(MapId map) {
  for (const auto& [npc, actor] : actors_) {
    const Npc& who = context_.town().npc(npc);
    if (actor.is_placed && who.authored->map == map) context_.records.erase(kind::kProgram, who.id);
  }
}

void Programs::save() {
  if (empty()) return;
  clock_.store();
  for (const NpcId npc : std::exchange(unsaved_, {})) {
    Actor& actor = actors_.at(npc);
    catch_up(actor);
    store(actor);
    if (actor.is_placed || !surroundings(actor).residents.empty()) unsaved_.insert(npc);
  }
}

}  // namespace world_npc::executor
