#include "executor/npcs/controller.h"

#include <cassert>

#include <fmt/format.h>

#include "executor/npcs/attendance.h"

namespace world_npc::executor {
namespace {

bool is_talking(const Action& action) {
  const auto* perform = action.as<Perform>();
  return perform != nullptr && perform->kind == ActivityKind::talk;
}

// One moment in each period, at a drawn point of its first half. Each NPC's periods begin at times of its own.
CalendarTime next_wander(std::uint64_t seed, std::int64_t period, CalendarTime now) {
  const auto part = [&](std::uint64_t draw, std::int64_t of) {
    return static_cast<std::int64_t>(draw % static_cast<std::uint64_t>(of));
  };
  for (std::int64_t turn = now.ms / period - 2;; ++turn) {
    const CalendarTime at{turn * period + part(seed, period) +
                          part(mix(seed, static_cast<std::uint64_t>(turn)), period / 2)};
    if (at > now) return at;
  }
}

}  // namespace

NpcController::NpcController(WorldContext& context, Schedules& schedules, Motion& motion, Errands& errands,
                             Holds& holds, PlanRequests& requests, Encounters& encounters, Programs& programs)
    : context_(context),
      schedules_(schedules),
      motion_(motion),
      errands_(errands),
      holds_(holds),
      requests_(requests),
      encounters_(encounters),
      programs_(programs) {}

NpcController::Aim NpcController::aim_of(NpcId npc) const {
  if (const Errand* errand = errands_.find(npc)) {
    const auto ends = errand->has_arrived ? errand->ends() : errand->until;
    return {{{}, errand->location, errand->kind, errand->title}, ends ? context_.when(*ends) : kNever, errand->id};
  }
  const Activity& activity = schedules_.activity(npc);
  CalendarTime leaves = CalendarTime::at(context_.today(), activity.time.end);
  // Under a minute's delay, so that a whole town does not set out in step.
  const std::uint64_t seed = mix(context_.options.seed, context_.town().npc(npc).id_hash);
  leaves.ms += static_cast<std::int64_t>(mix(seed, static_cast<std::uint64_t>(leaves.ms)) % kMsPerMinute);
  Perform what{{}, activity.location, activity.kind, activity.title};
  if (const std::int64_t period = wander_ms(npc, what); period > 0)
    leaves = std::min(leaves, next_wander(seed, period, context_.time()));
  return {std::move(what), context_.when(leaves)};
}

// 0 if it keeps its spot.
std::int64_t NpcController::wander_ms(NpcId npc, const Perform& what) const {
  if (!context_.town().has_wandering || what.kind == ActivityKind::sleep || context_.town().npc(npc).stationary)
    return 0;
  return context_.town().location(what.location).wander_ms;
}

void NpcController::head_for_aim(NpcId npc, const Aim& aim) {
  if (aim.what.location != kNo<LocationId>) return motion_.head_for(npc, aim.what.location);
  const Errand& errand = *errands_.find(npc);
  const auto goal = errand.point ? motion_.nearest(npc, errand.point->map, errand.point->at) : errand.escort.goal;
  motion_.head_for(npc, goal.value_or(motion_.body(npc).footing));
}

Speaker NpcController::speaker(NpcId npc) const {
  Speaker speaker = speaker_of(motion_.view(npc));
  if (const Errand* errand = errands_.find(npc); errand != nullptr && speaker.walking)
    speaker.activity = {speaker.activity.time, errand->location, errand->kind, errand->title};
  return speaker;
}

void NpcController::proceed(NpcId npc) {
  keep_up_to_date(npc);
  if (is_placed(npc)) return programs_.act(npc);
  follow_plan(npc);
  programs_.follow(npc);
}

void NpcController::follow_plan(NpcId npc) {
  const Errand* errand = errands_.find(npc);
  const Motion::Body& body = motion_.body(npc);
  if (errand != nullptr && errand->is_over_at(context_.time())) {
    errands_.end(npc);
    errand = nullptr;
    if (body.en_route()) head_for_aim(npc, aim_of(npc));
  }
  if (errand != nullptr && errand->waits_for_resident()) {
    const Aim aim = aim_of(npc);
    return motion_.perform(npc, {{}, kNo<LocationId>, aim.what.kind, aim.what.title}, aim.until, aim.errand);
  }

  const bool held = holds_.is_held(npc);
  if (!held && motion_.travel(npc, errand != nullptr ? errand->id : 0)) return;
  Aim aim = aim_of(npc);
  const bool is_there = !body.en_route() && !body.is_cut_off && body.destination == aim.what.location;
  if (held && !is_there) {
    const LocationId here = body.en_route() ? kNo<LocationId> : body.destination;
    return motion_.perform(npc, {{}, here, ActivityKind::talk, context_.town().plain_title(ActivityKind::talk)}, kNever,
                           0);
  }
  if (!is_there) {
    head_for_aim(npc, aim);
  } else if (!held && errand == nullptr) {
    const auto* stood = body.action.as<Perform>();
    const bool has_stood_it_out =
        stood != nullptr && stood->location == aim.what.location && body.action.ends_at <= context_.now();
    has_stood_it_out&& wander_ms(npc, aim.what) > 0 ? motion_.wander(npc) : motion_.spread_out(npc);
  }
  if (body.is_cut_off) {
    const Label& title = context_.town().strings[language::Text::title_waiting];
    return motion_.perform(npc, {{}, kNo<LocationId>, ActivityKind::rest, title}, aim.until, aim.errand);
  }
  if (!motion_.travel(npc, aim.errand)) settle(npc, std::move(aim));
}

void NpcController::settle(NpcId npc, Aim aim) {
  if (const Errand* errand = errands_.find(npc); errand != nullptr && !errand->has_arrived) {
    Errand arrived = *errand;
    arrived.has_arrived = true;
    arrived.arrives = context_.time();
    errands_.set(npc, std::move(arrived));
    aim = aim_of(npc);
  }
  const bool is_shown = motion_.body(npc).is_shown();
  motion_.perform(npc, std::move(aim.what), aim.until, aim.errand);
  encounters_.settled(npc, is_shown);
}

void NpcController::action_ended(NpcId npc) {
  motion_.finish(npc);
  proceed(npc);
  assert(motion_.body(npc).action.started_at == context_.now());
}

void NpcController::put(NpcId npc, Motion::Entrance entrance, std::optional<LocationId> place) {
  schedules_.start_day(npc);
  if (!is_placed(npc) && !place) {
    const Errand* errand = errands_.find(npc);
    const bool is_there = errand != nullptr && errand->location != kNo<LocationId> &&
                          (errand->has_arrived || errand->purpose != Errand::Purpose::lead) &&
                          !motion_.is_cut_off(npc, errand->location);
    place = is_there ? errand->location : schedules_.activity(npc).location;
  }
  is_placed(npc) ? programs_.put(npc, entrance) : motion_.put(npc, *place, entrance);
  proceed(npc);
}

void NpcController::enter(NpcId npc, Motion::Entrance entrance, std::optional<LocationId> place) {
  put(npc, entrance, place);
  requests_.start_day(npc);
  if (entrance != Motion::Entrance::silent) announce_plan(npc);
}

void NpcController::follow_skip(NpcId npc) {
  if (motion_.is_left_behind(npc) && !holds_.is_held(npc)) motion_.remove(npc, std::nullopt);
  if (!motion_.body(npc).present) {
    put(npc, Motion::Entrance::hidden, std::nullopt);
    return requests_.keep_up_to_date(npc);
  }
  motion_.bring_along(npc);
  if (!keep_up_to_date(npc)) apply_news(npc);
  review(npc);
}

void NpcController::leave(NpcId npc, Passage reason) {
  holds_.remove_all(npc);
  requests_.cancel(npc);
  errands_.end(npc);
  errands_.end_later(npc);
  motion_.remove(npc, reason);
  programs_.follow(npc);
  schedules_.clear(npc);
}

void NpcController::announce_plan(NpcId npc) {
  context_.emit(motion_.body(npc).map, PlanChanged{npc, schedules_.plan(npc)});
}

bool NpcController::keep_up_to_date(NpcId npc) {
  if (schedules_.is_current(npc)) return false;
  schedules_.start_day(npc);
  requests_.start_day(npc);
  announce_plan(npc);
  return true;
}

void NpcController::apply_news(NpcId npc) {
  if (!schedules_.apply_news(npc)) return;
  announce_plan(npc);
  review(npc);
}

void NpcController::plan_answered(NpcId npc, const PlanAnswered& answer) {
  const auto takeover = requests_.answered(npc, answer.ticket);
  if (!takeover) return;
  schedules_.take_over(npc, answer.draft, takeover->minute, takeover->revision);
  announce_takeover(npc, *takeover);
}

void NpcController::plan_failed(NpcId npc, const PlanFailed& failure) {
  const auto takeover = requests_.failed(npc, failure);
  if (takeover && schedules_.reuse(npc, takeover->minute)) announce_takeover(npc, *takeover);
}

void NpcController::announce_takeover(NpcId npc, PlanRequests::Takeover takeover) {
  announce_plan(npc);
  // An action that ends by the takeover anyway is left alone.
  const WorldTime takes_over = context_.when(CalendarTime::at(context_.today(), takeover.minute));
  if (!takeover.revision && motion_.body(npc).action.ends_at > takes_over) review(npc);
}

void NpcController::review(NpcId npc) {
  const Action& action = motion_.body(npc).action;
  const auto* perform = action.as<Perform>();
  if (perform == nullptr || is_talking(action) || is_placed(npc)) return;
  Aim aim = aim_of(npc);
  aim.what.at = perform->at;
  aim.what.heading = perform->heading;
  if (aim.what != *perform || aim.until != action.ends_at || aim.errand != action.errand) action_ended(npc);
}

void NpcController::review_resumed(NpcId npc) {
  const Action& action = motion_.body(npc).action;
  if (is_talking(action)) return action_ended(npc);
  // One that is about to leave would go early.
  if (action.ends_at > context_.when({context_.time().ms + kMsPerMinute})) review(npc);
}

void NpcController::start_afresh(NpcId npc) {
  const Npc& who = context_.town().npc(npc);
  const auto is_lost = [&](const Errand* errand) {
    if (errand == nullptr) return false;
    return errand->location == kNo<LocationId> ? who.stationary : !can_reach(context_.town(), who, errand->location);
  };
  if (is_lost(errands_.find(npc))) errands_.end(npc);
  if (is_lost(errands_.find_later(npc))) errands_.end_later(npc);
  motion_.note_side_of_blocks(npc);
  schedules_.start_day(npc);
  requests_.start_day(npc);
  // One that is going through a door is shown anew on the other side.
  const bool in_transition = motion_.body(npc).action.as<Transition>() != nullptr;
  if (!in_transition) {
    motion_.finish(npc);
    motion_.show_anew(npc);
  }
  motion_.head_for(npc, motion_.body(npc).footing);  // It gives up its spot, since it may now have another.
  head_for_aim(npc, aim_of(npc));
  if (!in_transition) proceed(npc);
  announce_plan(npc);
}

void NpcController::heed_blocks(NpcId npc) {
  if (is_placed(npc)) return;
  const bool has_other_places = motion_.note_side_of_blocks(npc);
  const bool has_another_day = has_other_places && !keep_up_to_date(npc) && schedules_.apply_news(npc);
  if (has_another_day) announce_plan(npc);
  const Motion::Body& body = motion_.body(npc);
  if (body.is_cut_off || motion_.is_blocked(npc)) {
    keep_up_to_date(npc);
    redirect(npc);
  } else if (has_another_day) {
    review(npc);
  }
}

WorldTime NpcController::redirect(NpcId npc) {
  const Action& action = motion_.body(npc).action;
  const bool in_transition = action.as<Transition>() != nullptr;
  if (!in_transition) motion_.finish(npc);
  head_for_aim(npc, aim_of(npc));
  const WorldTime arrives_at = (in_transition ? action.ends_at : context_.now()) + motion_.travel_ms(npc);
  if (!in_transition) proceed(npc);
  return arrives_at;
}

Answer<LocationId> NpcController::reachable(NpcId npc, std::string_view location_id) const {
  const Npc& who = context_.town().npc(npc);
  auto place = look_up(context_.town().location_ids, location_id, "location");
  if (place && motion_.is_cut_off(npc, *place))
    return refuse(refused::kUnreachable,
                  fmt::format("a block cuts {} off from {}", in_quotes(who.id), in_quotes(location_id)));
  if (!place || can_reach(context_.town(), who, *place)) return place;
  return refuse(refused::kUnreachable,
                fmt::format("{} cannot reach {}: {}", in_quotes(who.id), in_quotes(location_id),
                            who.stationary ? "it is stationary" : "no route leads there on its maps"));
}

Answer<> NpcController::may_steer(NpcId npc) const {
  if (!is_placed(npc)) return {};
  return refuse(refused::kConflict,
                in_quotes(context_.town().npc(npc).id) + " is placed by a Dream scene, and only its program moves it");
}

WorldTime NpcController::start_errand(NpcId npc, Errand errand, bool keeps_holds) {
  errands_.set(npc, errand);
  if (!keeps_holds) holds_.remove_all(npc);
  const WorldTime arrives_at = redirect(npc);
  // Until it arrives, the estimate tells a restart or a jump whether the errand would be over.
  errand.arrives = context_.calendar().progress(arrives_at);
  if (const Errand* running = errands_.find(npc); running != nullptr && !running->has_arrived)
    errands_.set(npc, std::move(errand));
  return arrives_at;
}

void NpcController::end_errand(NpcId npc) {
  errands_.end(npc);
  keep_up_to_date(npc);
  redirect(npc);
}

bool NpcController::is_hurrying(NpcId npc) const {
  const Errand* errand = errands_.find(npc);
  return errand != nullptr && errand->purpose == Errand::Purpose::promise && !errand->has_arrived;
}

Answer<> NpcController::set_presence(NpcId npc, const SetNpcPresence& order) {
  if (auto allowed = may_steer(npc); !allowed) return allowed;
  std::optional<LocationId> place;
  if (order.present && !order.location_id.empty()) {
    const auto found = reachable(npc, order.location_id);
    if (!found) return fail(found.error());
    place = *found;
  }
  if (motion_.body(npc).present == order.present) return {};
  order_presence(context_, npc, order.present);
  order.present ? enter(npc, Motion::Entrance::presence, place) : leave(npc, Passage::presence);
  return {};
}

void NpcController::stop_for_talk(NpcId npc) {
  assert(holds_.is_held(npc) && !is_placed(npc));
  if (motion_.body(npc).action.as<Walk>() != nullptr) action_ended(npc);
}

void NpcController::resume_after_talk(NpcId npc) {
  assert(!holds_.is_held(npc) && !is_placed(npc));
  is_talking(motion_.body(npc).action) ? action_ended(npc) : encounters_.offer(npc);
}

void NpcController::enter_the_rest(Motion::Entrance entrance) {
  for (std::size_t position = 0; position < context_.town().npcs.size(); ++position) {
    const auto npc = id_at<NpcId>(position);
    if (!motion_.body(npc).present && should_be_present(context_, npc)) enter(npc, entrance);
  }
}

void NpcController::carry_over(NpcController& before, const TownDiff& diff) {
  before.motion_.for_each_present([&](NpcId was) {
    before.schedules_.prefetch_ahead(was);
    if (!carry_over(before, was, diff)) before.motion_.remove(was, Passage::reload);
  });
}

bool NpcController::carry_over(NpcController& before, NpcId was, const TownDiff& diff) {
  const auto id_of = [](const Errand* errand) { return errand != nullptr ? errand->id : 0; };
  const auto npc = diff.npc(was);
  if (!npc || id_of(errands_.find(*npc)) != id_of(before.errands_.find(was))) return false;
  const bool is_in_doubt = !diff.leaves_alone(was);
  if (is_in_doubt) {
    const Npc& becomes = context_.town().npc(*npc);
    if (!should_be_present(context_, *npc) || !diff.keeps_behavior(diff.before().npc(was), becomes)) return false;
    if (becomes.is_placed()) {
      schedules_.start_day(*npc);
      return programs_.carry_over(*npc, before.programs_, was, diff);
    }
  }
  const bool has_new_names = is_in_doubt && diff.renames_a_place_in(*before.schedules_.plan(was));
  auto schedule = before.schedules_.translate(was, diff);
  auto body = before.motion_.translate(was, diff, motion_);
  if (!schedule || !body || schedule->date != context_.today()) return false;

  schedules_.install(*npc, std::move(*schedule));
  motion_.install(*npc, std::move(*body));
  programs_.follow(*npc);
  requests_.start_day(*npc);
  context_.timers.set(Alarm::encounter, *npc, context_.now());
  if (has_new_names) announce_plan(*npc);
  return true;
}

}  // namespace world_npc::executor
