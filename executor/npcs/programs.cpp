#include "executor/npcs/programs.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace world_npc::executor {
namespace {

// A walk that is cut short is drawn up to two ticks off the program's position: under 3 pixels at the top speed.
constexpr double kDriftPx = 4;
constexpr double kSpeechPx = 80;

ActivityKind kind_of(const dream::State& state) {
  return state.action == dream::StateAction::perform ? ActivityKind::work : ActivityKind::rest;
}

}  // namespace

dream::Surroundings Programs::surroundings(const Actor& actor) {
  grid_.residents_in(actor.area, nearby_);
  dream::Surroundings around{.residents = nearby_, .npc = actor.stands_at, .moved_to = actor.moved_to};
  const Resident* focus = actor.focus.empty() ? nullptr : residents_.find(actor.focus);
  if (focus != nullptr && focus->map == motion_.body(actor.npc).map &&
      distance(focus->at, actor.program.pose(actor.state, around).at) <= kNoticePx) {
    around.focus = focus->at;
  }
  return around;
}

std::optional<double> Programs::gaze(const Actor& actor, const dream::Surroundings& around) {
  const Point at = actor.program.pose(actor.state, around).at;
  if (around.focus) return heading_towards(at, *around.focus);
  if (around.residents.empty()) return std::nullopt;
  const Point nearest = std::ranges::min(around.residents, {}, [at](Point resident) { return distance(at, resident); });
  return distance(at, nearest) <= kNoticePx ? heading_towards(at, nearest) : std::nullopt;
}

double Programs::heading_in(const Actor& actor, const dream::State& state, const dream::Surroundings& around) {
  return (state.faces_resident || actor.is_held ? gaze(actor, around) : std::nullopt).value_or(actor.state.heading);
}

void Programs::catch_up(Actor& actor) {
  const dream::Tick tick = dream::tick_at(own_ms(actor));
  if (tick <= actor.state.tick) return;
  const dream::Surroundings around = surroundings(actor);
  if (actor.program.advance(actor.state, tick, around).fired == 0) return;
  // The states that follow a reply may go on with it, while the one who pressed is there to hear.
  const std::string_view line = actor.program.speech(actor.state);
  const Resident* listener = residents_.find(actor.reply.user_id);
  if (line.empty() || line == actor.reply.text || listener == nullptr) return;
  const Motion::Body& body = motion_.body(actor.npc);
  if (!body.present || listener->map != body.map ||
      distance(listener->at, body.action.position_at(context_.now())) > kSpeechPx)
    return;
  actor.reply.request_id.clear();
  say(actor, line);
}

void Programs::say(Actor& actor, std::string_view line) {
  actor.reply.text = line;
  actor.reply.public_id = residents_.find(actor.reply.user_id)->public_id;
  context_.emit(motion_.body(actor.npc).map, Spoke{actor.npc, std::make_shared<const Speech>(actor.reply)});
}

void Programs::put(NpcId npc, Motion::Entrance entrance) {
  const Actor& actor = actors_.at(npc);
  motion_.put(npc, context_.town().npc(npc).authored->map, position(actor), entrance);
}

void Programs::act(NpcId npc) {
  Actor& actor = actors_.at(npc);
  catch_up(actor);
  const dream::Surroundings around = surroundings(actor);
  actor.leg.reset();
  if (actor.is_held) {
    const auto heading = static_cast<float>(heading_in(actor, actor.program.current(actor.state), around));
    return motion_.perform(
        npc, {.kind = ActivityKind::talk, .title = context_.town().plain_title(ActivityKind::talk), .heading = heading},
        kNever, 0);
  }
  if (actor.outing) return show_outing(actor);
  dream::Leg leg = actor.program.leg(actor.state, around);
  sleep(actor, *leg.state, around);
  show(actor, std::move(leg), around);
}

// An action begins where the last ended, which may be a little off where the leg does.
void Programs::show(Actor& actor, dream::Leg leg, const dream::Surroundings& around) {
  const Point here = motion_.body(actor.npc).footing.at;
  const WorldTime ends_at = leg.until ? actor.epoch + dream::ms_at(*leg.until) : kNever;
  if (leg.is_walk()) {
    leg.path[0] = here;
    motion_.walk(actor.npc, leg.path, ends_at);
  } else if (distance(here, leg.path[0]) > kDriftPx) {
    return motion_.walk(actor.npc, {here, leg.path[0]}, next_tick_at(actor));
  } else {
    const auto heading = static_cast<float>(heading_in(actor, *leg.state, around));
    motion_.perform(actor.npc, {.kind = kind_of(*leg.state), .title = Label(leg.state->id), .heading = heading},
                    ends_at, 0);
  }
  leg.state = nullptr;
  actor.leg = std::move(leg);
}

bool Programs::is_shown(const Actor& actor, const dream::Leg& leg) const {
  if (!actor.leg || !leg.continues(*actor.leg)) return false;
  if (const auto* perform = motion_.body(actor.npc).action.as<Perform>())
    return perform->title.view() == leg.state->id && perform->kind == kind_of(*leg.state);
  // An edit may have moved a corner and left the length as it was.
  const std::size_t ahead = leg.path.size() - 1;
  return ahead < actor.leg->path.size() &&
         std::ranges::equal(std::span(leg.path).last(ahead), std::span(actor.leg->path).last(ahead));
}

void Programs::sleep(Actor& actor, const dream::State& acting, const dream::Surroundings& around) {
  if (!acting.faces_resident) actor.focus.clear();
  if (!around.residents.empty()) unsaved_.insert(actor.npc);
  // With no one to face or speak to, nothing shows of a planned NPC's behavior, so it can catch up later.
  const bool shows = actor.is_placed || !around.residents.empty() || residents_.find(actor.reply.user_id) != nullptr;
  const auto tick = shows ? actor.program.next_wake(actor.state, around) : std::nullopt;
  context_.timers.set(Alarm::program, actor.npc, tick ? actor.epoch + dream::ms_at(*tick) : kNever);
}

void Programs::restart_action(NpcId npc) {
  motion_.finish(npc);
  act(npc);
}

void Programs::wake(NpcId npc) {
  Actor& actor = actors_.at(npc);
  catch_up(actor);
  const dream::Surroundings around = surroundings(actor);
  const dream::State& state = actor.program.current(actor.state);
  if (actor.is_held) return motion_.face(npc, gaze(actor, around));
  if (actor.outing) return is_shown(npc, *actor.outing) ? void() : restart_action(npc);
  if (!actor.is_placed) {
    if (!actor.area.empty()) motion_.face(npc, state.faces_resident ? gaze(actor, around) : std::nullopt);
    return sleep(actor, state, around);
  }
  const dream::Leg leg = actor.program.leg(actor.state, around);
  if (!is_shown(actor, leg)) return restart_action(npc);
  if (leg.state->faces_resident) motion_.face(npc, gaze(actor, around));
  sleep(actor, *leg.state, around);
}

void Programs::hold(NpcId npc, const std::string& user_id) {
  Actor& actor = actors_.at(npc);
  catch_up(actor);
  actor.is_held = true;
  update_pause(actor);
  actor.focus = user_id;
  restart_action(npc);
}

void Programs::release(NpcId npc) {
  Actor& actor = actors_.at(npc);
  actor.is_held = false;
  update_pause(actor);
  restart_action(npc);
}

bool Programs::carry_over(NpcId npc, const Programs& before, NpcId was, const TownDiff& diff) {
  Actor& actor = actors_.at(npc);
  Motion::Body body = before.motion_.body(was);
  const MapId map = context_.town().npc(npc).authored->map;
  if (diff.map(body.map) != map || distance(body.action.position_at(context_.now()), position(actor)) > kDriftPx)
    return false;
  body.map = map;
  motion_.install(npc, std::move(body));
  const Actor& old = before.actors_.at(was);
  actor.leg = old.leg;
  actor.focus = old.focus;
  actor.reply = old.reply;
  actor.is_held = old.is_held;
  update_pause(actor);
  context_.timers.set(Alarm::program, npc, context_.now());
  return true;
}

bool Programs::resume(NpcId npc, Motion::Body body) {
  Actor& actor = actors_.at(npc);
  if (distance(body.action.position_at(context_.now()), position(actor)) > kDriftPx) return false;
  motion_.install(npc, std::move(body));
  if (!actor.outing) {
    actor.leg = actor.program.leg(actor.state, surroundings(actor));
    actor.leg->state = nullptr;
  }
  context_.timers.set(Alarm::program, npc, context_.now());
  return true;
}

void Programs::follow(NpcId npc) {
  const auto found = actors_.find(npc);
  if (found == actors_.end()) return;
  Actor& actor = found->second;
  catch_up(actor);
  grid_.stop_watching(npc, std::exchange(actor.area, {}));
  const Motion::Body& body = motion_.body(npc);
  if (const auto* perform = body.action.as<Perform>(); body.present && perform != nullptr) {
    actor.stands_at = perform->at;
    if (actor.is_observant) actor.area = ResidentGrid::around(body.map, {&perform->at, 1}, kNoticePx);
    grid_.watch(npc, actor.area);
  }
  context_.timers.set(Alarm::program, npc, next_tick_at(actor));
}

// It looks again on its next tick, so a crowd's moves cost it one look a tick at most.
void Programs::disturb(Actor& actor) {
  catch_up(actor);
  unsaved_.insert(actor.npc);
  context_.timers.set(Alarm::program, actor.npc, actor.paused_since ? context_.now() : next_tick_at(actor));
}

void Programs::resident_moves(const std::string& user_id) {
  if (!grid_.is_in_use) return;
  for (const auto& seen : {grid_.find(user_id), ResidentGrid::sighting(residents_.find(user_id))}) {
    if (!seen) continue;
    for (const NpcId npc : grid_.watchers(seen->square)) {
      Actor& actor = actors_.at(npc);
      const bool may_face = actor.is_held || !actor.is_placed || actor.program.current(actor.state).faces_resident;
      if (may_face || actor.program.can_notice(seen->at, {.moved_to = actor.moved_to})) disturb(actor);
    }
  }
}

std::optional<Event> Programs::press(NpcId npc, const Press& command, const Standing& standing) {
  Actor& actor = actors_.at(npc);
  const Motion::Body& body = motion_.body(npc);
  if (actor.outing || (!actor.is_placed && body.action.as<Perform>() == nullptr)) return std::nullopt;
  const Point from = residents_.find(command.user_id)->at;

  catch_up(actor);
  const dream::Presser presser{from, resident_records_.is_familiar(command.user_id, npc), standing.milestones,
                               standing.shared_meals};
  const dream::Press pressed = actor.program.press(actor.state, presser, surroundings(actor));
  if (pressed.outcome == dream::Press::Outcome::ignored) return std::nullopt;
  // Each press runs a tick. If they come faster than ticks do, the program's time is moved on, so it never leads by
  // more.
  actor.epoch -= std::max<std::int64_t>(0, dream::ms_at(actor.state.tick - 1) - own_ms(actor));
  std::optional<Event> spoke;
  if (pressed.outcome == dream::Press::Outcome::answered) {
    resident_records_.make_familiar(command.user_id, npc);
    actor.focus = command.user_id;
    actor.reply = {.user_id = command.user_id,
                   .source = Source::program,
                   .request_id = command.request_id,
                   .is_private = command.is_private.value_or(context_.town().private_speech)};
    if (!pressed.line.empty()) {
      say(actor, pressed.line);
      spoke = context_.output.events.back();
    }
  }
  wake(npc);
  store(actor);
  return spoke;
}

}  // namespace world_npc::executor
