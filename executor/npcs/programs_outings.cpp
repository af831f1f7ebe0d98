#include <utility>

#include "executor/npcs/programs.h"

// A placement that its economy has sent out. The economy says where it goes; this keeps its actions joined up.
namespace world_npc::executor {
namespace {

PathPosition progress_of(const Programs::Outing& outing, WorldTime now) {
  if (now >= outing.arrives) return {outing.path.back()};
  return along_path(outing.path,
                    static_cast<double>(now - outing.sets_out) / static_cast<double>(outing.arrives - outing.sets_out));
}

}  // namespace

Point Programs::position(const Actor& actor) const {
  if (actor.outing) return progress_of(*actor.outing, context_.now()).point;
  return actor.program.pose(actor.state, {.moved_to = actor.moved_to}).at;
}

void Programs::update_pause(Actor& actor) {
  const bool pauses = actor.is_held || actor.outing;
  if (pauses == actor.paused_since.has_value()) return;
  if (!pauses) actor.epoch += context_.now() - *actor.paused_since;
  actor.paused_since = pauses ? std::optional(context_.now()) : std::nullopt;
}

void Programs::direct(NpcId npc, std::optional<Outing> outing, std::optional<Point> moved_to) {
  Actor& actor = actors_.at(npc);
  if (outing == actor.outing && moved_to == actor.moved_to) return;
  catch_up(actor);
  const bool was_out = std::exchange(actor.outing, std::move(outing)).has_value();
  actor.moved_to = moved_to;
  update_pause(actor);
  if (was_out != actor.outing.has_value()) store(actor);
  if (motion_.body(npc).present && !actor.is_held && !(actor.outing && is_shown(npc, *actor.outing)))
    restart_action(npc);
}

Perform Programs::stand_of(const Actor& actor) const {
  const Outing& outing = *actor.outing;
  return {.kind = outing.kind,
          .title = Label(outing.title.empty() ? actor.state.state : outing.title),
          .heading = static_cast<float>(outing.heading.value_or(actor.state.heading))};
}

bool Programs::is_shown(NpcId npc, const Outing& outing) const {
  const Action& action = motion_.body(npc).action;
  if (context_.now() < outing.arrives) {
    const auto* walk = action.as<Walk>();
    return walk != nullptr && action.ends_at == outing.arrives && walk->path.back() == outing.path.back();
  }
  const auto* perform = action.as<Perform>();
  const Perform wanted = stand_of(actors_.at(npc));
  return perform != nullptr && action.ends_at == kNever && perform->kind == wanted.kind &&
         perform->title == wanted.title;
}

void Programs::show_outing(Actor& actor) {
  const Outing& outing = *actor.outing;
  if (context_.now() >= outing.arrives) return motion_.perform(actor.npc, stand_of(actor), kNever, 0);
  const auto leg = static_cast<std::ptrdiff_t>(progress_of(outing, context_.now()).leg);
  std::vector<Point> rest(outing.path.begin() + leg, outing.path.end());
  rest[0] = motion_.body(actor.npc).footing.at;
  motion_.walk(actor.npc, std::move(rest), outing.arrives);
}

}  // namespace world_npc::executor
