#include "executor/residents/acts.h"

#include <algorithm>

namespace world_npc::executor {
namespace {

auto not_now() { return refuse(refused::kConflict, "that is not something that you can do now"); }

bool are_its_arguments(const Act& act, const ActCall& call) {
  return act.args.size() == call.args.size() && std::ranges::all_of(call.args, [&](const auto& given) {
           return act.args.contains(given.first) && std::ranges::count(act.args.at(given.first), given.second) > 0;
         });
}

}  // namespace

std::vector<const Act*> Acts::acts_of(NpcId npc) const {
  const Town& town = context_.town();
  std::vector<const Act*> acts;
  for (const std::size_t position : town.npc(npc).mind().acts) acts.push_back(&town.acts[position]);
  if (!town.npc(npc).is_placed()) acts.push_back(&town.acts[index(ActKind::stop)]);
  return acts;
}

Answer<> Acts::is_on_offer(NpcId npc, const std::string& user_id, const Act& act,
                           const conditions::Facts& facts) const {
  if (!conditions::Reading(facts).allows(act.when) || standings_.is_cooling_down(npc, user_id, act)) return not_now();
  if (const ActKind kind = act_kind_named(act.id); kind != ActKind::authored) return rules_.could(npc, user_id, kind);
  conditions::Facts trial = facts;
  (void)conditions::carry_out(act.effects, trial);
  return trial.ok ? Answer<>() : refuse(refused::kConflict, "they lack the money, the goods or the room for it");
}

std::vector<Regard::Offer> Acts::offers(NpcId npc, const std::string& user_id, const conditions::Facts& facts) const {
  std::vector<Regard::Offer> found;
  for (const Act* act : acts_of(npc)) {
    if (is_on_offer(npc, user_id, *act, facts)) found.push_back({act->id, act->description, act->args});
  }
  return found;
}

ActDone Acts::as_done(const std::string& user_id, const ActCall& call) const {
  return {user_id, call, act_kind_named(call.name) == ActKind::meet ? context_.expected(rules_.time_of(call)) : 0};
}

Answer<ActDone> Acts::check(NpcId npc, const std::string& user_id, const ActCall& call) const {
  const Resident* resident = residents_.find(user_id);
  if (!motion_.body(npc).present || resident == nullptr || resident->map != motion_.body(npc).map)
    return refuse(refused::kConflict, "they have gone");
  const std::vector<const Act*> acts = acts_of(npc);
  const auto act = std::ranges::find(acts, call.name, &Act::id);
  if (act == acts.end() || !are_its_arguments(**act, call)) return not_now();
  return is_on_offer(npc, user_id, **act, facts_.read(npc, user_id))
      .and_then(
          [&] { return act_kind_named(call.name) == ActKind::authored ? Answer<>() : rules_.can(npc, user_id, call); })
      .map([&] { return as_done(user_id, call); });
}

void Acts::carry_out(NpcId npc, const std::shared_ptr<const ActDone>& act, bool is_private) {
  const std::vector<const Act*> acts = acts_of(npc);
  const Act& defined = **std::ranges::find(acts, act->call.name, &Act::id);
  context_.emit(motion_.body(npc).map, Acted{npc, act});
  standings_.start_cooldown(npc, act->user_id, defined);
  if (act_kind_named(defined.id) != ActKind::authored) return start(npc, *act, is_private, false);
  const conditions::Facts before = facts_.read(npc, act->user_id);
  conditions::Facts after = before;
  const conditions::Signals signals = conditions::carry_out(defined.effects, after);
  assert(after.ok);
  facts_.store(npc, act->user_id, before, after, signals, defined.id);
  standings_.note(context_.town().npc(npc).id, act->user_id, Note::Kind::acted, defined.description, is_private);
}

void Acts::start_from_dialog(NpcId npc, const std::string& user_id, const ActCall& call, bool is_private) {
  const auto act = std::make_shared<const ActDone>(as_done(user_id, call));
  context_.emit(motion_.body(npc).map, Acted{npc, act});
  start(npc, *act, is_private, true);
}

void Acts::start(NpcId npc, const ActDone& act, bool is_private, bool keeps_holds) {
  const Town& town = context_.town();
  const ActKind kind = act_kind_named(act.call.name);
  if (kind == ActKind::stop) return controller_.end_errand(npc);
  if (kind == ActKind::meet)
    return promises_.make({town.npc(npc).id, act.user_id, act.call.location_id, rules_.time_of(act.call), is_private});
  Errand errand{.id = context_.next_seq(),
                .kind = ActivityKind::social,
                .sent = context_.time(),
                .user_id = act.user_id,
                .until = rules_.next_fixed(npc)};
  if (kind == ActKind::follow) {
    const CalendarTime longest{context_.time().ms + ActRules::kFollowMs};
    errand.purpose = Errand::Purpose::follow;
    errand.title = town.strings[language::Text::title_follow];
    errand.until = std::min(longest, errand.until.value_or(longest));
  } else {
    errand.purpose = Errand::Purpose::lead;
    errand.title = town.strings[language::Text::title_lead];
    errand.location = *town.location_ids.find(act.call.location_id);
    errand.stay_ms = ActRules::kStayAfterLeadingMs;
  }
  controller_.start_errand(npc, std::move(errand), keeps_holds);
}

}  // namespace world_npc::executor
