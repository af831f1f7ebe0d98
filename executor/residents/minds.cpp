#include "executor/residents/minds.h"

#include <algorithm>
#include <ranges>

namespace world_npc::executor {
namespace {

constexpr std::size_t kMostBeside = 4;
constexpr std::size_t kMostLookedAt = 128;

}  // namespace

// On a crowded map, only among those who have taken the spots of its place.
std::vector<NpcId> Minds::beside(NpcId npc) const {
  const Motion::Body& body = motion_.body(npc);
  const Point here = body.action.position_at(context_.now());
  std::set<std::pair<double, NpcId>> near;
  const auto look_at = [&](NpcId other) {
    if (other == npc || other == kNo<NpcId> || !motion_.body(other).present || motion_.body(other).map != body.map)
      return;
    const double apart = distance(motion_.body(other).action.position_at(context_.now()), here);
    if (apart <= context_.town().interact_radius) near.emplace(apart, other);
  };
  if (motion_.on_map(body.map).size() <= kMostLookedAt) {
    std::ranges::for_each(motion_.on_map(body.map), look_at);
  } else if (body.destination != kNo<LocationId>) {
    for (const NodeId spot : motion_.spots().of(body.destination) | std::views::take(kMostLookedAt))
      look_at(motion_.spots().last_at(spot));
  }
  std::vector<NpcId> found;
  for (const auto& entry : near | std::views::take(kMostBeside)) found.push_back(entry.second);
  return found;
}

ChatBrief Minds::brief(NpcId npc, const std::string& user_id) const {
  const Npc& who = context_.town().npc(npc);
  const Resident* resident = residents_.find(user_id);
  ChatBrief brief{.town = context_.shared_town,
                  .time = context_.time(),
                  .speaker = controller_.speaker(npc),
                  .notices = notices_.texts(who),
                  .resident_name = resident != nullptr ? resident->name : "",
                  .language = context_.town().language_for(resident != nullptr ? resident->language : ""),
                  .is_familiar = resident_records_.is_familiar(user_id, npc),
                  .outlook = outlooks_.for_resident(npc, user_id)};
  if (resident != nullptr) brief.regard.liking = standings_.liking(npc, user_id);
  if (context_.town().has_line_conditions) {
    brief.facts = std::make_shared<const conditions::Facts>(
        resident != nullptr ? facts_.read(npc, user_id) : outlooks_.facts(npc, brief.speaker.activity.kind));
  }
  if (!context_.options.has_model) return brief;
  if (!who.is_placed()) brief.day = motion_.view(npc).plan->activities;
  brief.beside = beside(npc);
  return brief;
}

Regard Minds::regard(NpcId npc, const std::string& user_id) const {
  if (!motion_.body(npc).present || residents_.find(user_id) == nullptr) return {};
  const Npc& who = context_.town().npc(npc);
  const conditions::Facts facts = facts_.read(npc, user_id);
  Regard regard{.liking = static_cast<int>(facts.liking),
                .offers = acts_.offers(npc, user_id, facts),
                .notes = standings_.notes(who.id, user_id)};
  for (const Secret& secret : who.mind().secrets) {
    if (conditions::Reading(facts).of(secret.when) != 0) regard.secrets.push_back(secret.text);
  }
  for (const Promise& promise : promises_.by(npc)) {
    const auto place = context_.town().location_ids.find(promise.location_id);
    if (place && promise.user_id == user_id)
      regard.promises.push_back({context_.town().location(*place).name, promise.at, promise.is_private});
  }
  return regard;
}

}  // namespace world_npc::executor
