#include "executor/days.h"

#include <cmath>

#include <fmt/format.h>

namespace world_npc::executor {
namespace {

bool is_talking(const Action& action) {
  const auto* perform = action.as<Perform>();
  return perform != nullptr && perform->kind == ActivityKind::talk;
}

}  // namespace

Days::Days(Stage& stage, Schedules& schedules, Motion& motion, Orders& orders, Holds& holds, PlanRequests& requests,
           Encounters& encounters, Programs& programs)
    : stage_(stage),
      schedules_(schedules),
      motion_(motion),
      orders_(orders),
      holds_(holds),
      requests_(requests),
      encounters_(encounters),
      programs_(programs) {}

Days::Aim Days::aim_of(NpcId npc) const {
  if (const Errand* errand = orders_.errand(npc)) {
    return {{{}, errand->location, errand->kind, errand->title},
            errand->ends() ? stage_.when(*errand->ends()) : kNever,
            errand->id};
  }
  const Activity& activity = schedules_.activity(npc);
  CalendarTime leaves = CalendarTime::at(stage_.today(), activity.time.end);
  // Under a minute's delay, so that a whole town does not set out in step.
  const std::uint64_t seed = mix(stage_.options.seed, stage_.town.npc(npc).id_hash);
  leaves.ms += static_cast<std::int64_t>(mix(seed, static_cast<std::uint64_t>(leaves.ms)) % kMsPerMinute);
  return {{{}, activity.location, activity.kind, activity.title}, stage_.when(leaves)};
}

Speaker Days::speaker(NpcId npc) const {
  Speaker speaker = speaker_of(motion_.view(npc));
  if (const Errand* errand = orders_.errand(npc); errand != nullptr && speaker.walking)
    speaker.activity = {speaker.activity.time, errand->location, errand->kind, errand->title};
  return speaker;
}

void Days::proceed(NpcId npc) {
  keep_up_to_date(npc);
  if (is_placed(npc)) return programs_.act(npc);
  follow_plan(npc);
  programs_.follow(npc);
}

void Days::follow_plan(NpcId npc) {
  const Errand* errand = orders_.errand(npc);
  if (errand != nullptr && errand->has_arrived && errand->ends() && *errand->ends() <= stage_.time())
    orders_.end_errand(npc);
  errand = orders_.errand(npc);

  const Motion::Body& body = motion_.body(npc);
  const bool held = holds_.is_held(npc);
  if (!held && motion_.travel(npc, errand != nullptr ? errand->id : 0)) return;
  Aim aim = aim_of(npc);
  const bool is_there = !body.en_route() && body.destination == aim.what.location;
  if (held && !is_there) {
    const LocationId here = body.en_route() ? kNo<LocationId> : body.destination;
    return motion_.perform(npc, {{}, here, ActivityKind::talk, stage_.town.plain_title(ActivityKind::talk)}, kNever, 0);
  }
  if (!is_there) {
    motion_.head_for(npc, aim.what.location);
  } else if (!held && errand == nullptr) {
    motion_.spread_out(npc);
  }
  if (!motion_.travel(npc, aim.errand)) settle(npc, std::move(aim));
}

void Days::settle(NpcId npc, Aim aim) {
  if (const Errand* errand = orders_.errand(npc); errand != nullptr && !errand->has_arrived) {
    Errand arrived = *errand;
    arrived.has_arrived = true;
    arrived.arrives = stage_.time();
    orders_.set_errand(npc, std::move(arrived));
    aim = aim_of(npc);
  }
  const bool is_shown = motion_.body(npc).debut != Motion::Debut::silent;
  motion_.perform(npc, std::move(aim.what), aim.until, aim.errand);
  encounters_.settled(npc, is_shown);
}

void Days::action_ended(NpcId npc) {
  motion_.finish(npc);
  proceed(npc);
}

void Days::enter(NpcId npc, Motion::Debut debut, std::optional<LocationId> place) {
  schedules_.start_day(npc);
  is_placed(npc) ? programs_.put(npc, debut) : motion_.put(npc, place ? *place : aim_of(npc).what.location, debut);
  proceed(npc);
  requests_.start_day(npc);
  if (debut != Motion::Debut::silent) announce_plan(npc);
}

void Days::leave(NpcId npc, Passage reason) {
  holds_.remove_all(npc);
  requests_.cancel(npc);
  orders_.end_errand(npc);
  motion_.remove(npc, reason);
  programs_.follow(npc);
  schedules_.clear(npc);
}

void Days::announce_plan(NpcId npc) { stage_.emit(motion_.body(npc).map, PlanChanged{npc, schedules_.plan(npc)}); }

bool Days::keep_up_to_date(NpcId npc) {
  if (schedules_.is_current(npc)) return false;
  schedules_.start_day(npc);
  requests_.start_day(npc);
  announce_plan(npc);
  return true;
}

void Days::apply_notices(NpcId npc) {
  if (!schedules_.apply_notices(npc)) return;
  announce_plan(npc);
  review(npc);
}

void Days::plan_answered(NpcId npc, const PlanAnswered& answer) {
  const auto takeover = requests_.answered(npc, answer.ticket);
  if (!takeover) return;
  schedules_.take_over(npc, answer.draft, takeover->minute, takeover->revision);
  announce_plan(npc);
  // An action that ends by the takeover anyway is left alone.
  const WorldTime takes_over = stage_.when(CalendarTime::at(stage_.today(), takeover->minute));
  if (!takeover->revision && motion_.body(npc).action.ends_at > takes_over) review(npc);
}

void Days::review(NpcId npc) {
  const Action& action = motion_.body(npc).action;
  const auto* perform = action.as<Perform>();
  if (perform == nullptr || is_talking(action) || is_placed(npc)) return;
  Aim aim = aim_of(npc);
  aim.what.at = perform->at;
  aim.what.heading = perform->heading;
  if (aim.what != *perform || aim.until != action.ends_at || aim.errand != action.errand) action_ended(npc);
}

WorldTime Days::redirect(NpcId npc) {
  const Action& action = motion_.body(npc).action;
  const bool in_transition = action.as<Transition>() != nullptr;
  if (!in_transition) motion_.finish(npc);
  motion_.head_for(npc, aim_of(npc).what.location);
  const WorldTime arrives_at = (in_transition ? action.ends_at : stage_.now()) + motion_.travel_ms(npc);
  if (!in_transition) proceed(npc);
  return arrives_at;
}

Answer<LocationId> Days::reachable(NpcId npc, std::string_view location_id) const {
  const Npc& who = stage_.town.npc(npc);
  auto place = look_up(stage_.town.location_ids, location_id, "location");
  if (!place || can_reach(stage_.town, who, *place)) return place;
  return refuse(refused::kUnreachable,
                fmt::format("{} cannot reach {}: {}", in_quotes(who.id), in_quotes(location_id),
                            who.stationary ? "it is stationary" : "no route leads there on its maps"));
}

Answer<> Days::may_steer(NpcId npc) const {
  if (!is_placed(npc)) return {};
  return refuse(refused::kConflict,
                in_quotes(stage_.town.npc(npc).id) + " is placed by a Dream scene, and only its program moves it");
}

Answer<ErrandSent> Days::send_on_errand(NpcId npc, const SendOnErrand& order) {
  const auto place = may_steer(npc).and_then([&] { return reachable(npc, order.location_id); });
  if (!place) return fail(place.error());
  if (!motion_.body(npc).present) return refuse(refused::kConflict, in_quotes(order.npc_id) + " is away");
  Errand errand{stage_.journal.next_seq(), *place, order.kind, Label(order.title), stage_.time()};
  if (order.minutes) errand.stay_ms = std::llround(*order.minutes * kMsPerMinute);
  orders_.set_errand(npc, errand);
  holds_.remove_all(npc);
  const ErrandSent sent{errand.id, redirect(npc)};
  // Until it arrives, the estimate tells a restart or a jump whether the errand would be over.
  errand.arrives = stage_.calendar().progress(sent.arrives_at);
  if (!orders_.errand(npc)->has_arrived) orders_.set_errand(npc, errand);
  return sent;
}

Answer<> Days::cancel_errand(NpcId npc, std::optional<std::uint64_t> id) {
  const Errand* errand = orders_.errand(npc);
  if (errand == nullptr || (id && *id != errand->id)) return refuse(refused::kNotFound, "the NPC is on no such errand");
  orders_.end_errand(npc);
  keep_up_to_date(npc);
  redirect(npc);
  return {};
}

Answer<> Days::set_presence(NpcId npc, const SetNpcPresence& order) {
  if (auto allowed = may_steer(npc); !allowed) return allowed;
  std::optional<LocationId> place;
  if (order.present && !order.location_id.empty()) {
    const auto found = reachable(npc, order.location_id);
    if (!found) return fail(found.error());
    place = *found;
  }
  if (motion_.body(npc).present == order.present) return {};
  orders_.set_present(npc, order.present);
  order.present ? enter(npc, Motion::Debut::presence, place) : leave(npc, Passage::presence);
  return {};
}

void Days::hold(const Holds::Hold& hold) {
  if (!holds_.add(hold)) return;
  if (is_placed(hold.npc)) return programs_.hold(hold.npc, hold.user_id);
  if (motion_.body(hold.npc).action.as<Walk>() != nullptr) action_ended(hold.npc);
}

void Days::release(const Holds::Hold& hold) {
  if (!holds_.remove(hold)) return;
  if (is_placed(hold.npc)) return programs_.release(hold.npc);
  is_talking(motion_.body(hold.npc).action) ? action_ended(hold.npc) : encounters_.offer(hold.npc);
}

}  // namespace world_npc::executor
