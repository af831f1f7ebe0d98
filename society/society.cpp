#include "society/society.h"

#include <cassert>
#include <utility>

#include "base/prefetch.h"
#include "base/random.h"

namespace world_npc::society {
namespace {

// Ties that no author wrote. A city's people keep fewer, or they would be most of its memory.
constexpr std::size_t kMostTiesInATown = 32, kMostTiesInACity = 8, kLargestTown = 1000;
constexpr std::uint64_t kSteps = 6;  // How well two get on: a day's first meeting adds 0 to 5.

std::vector<Tie> authored_ties(const Npc& npc) {
  std::vector<Tie> ties;
  for (const Relation& relation : npc.mind().relations)
    ties.push_back({.to = relation.to, .given = static_cast<std::int8_t>(relation.liking), .is_authored = true});
  return ties;
}

}  // namespace

std::vector<Society::Person> Society::people_of(const Town& town) {
  std::vector<Person> people;
  people.reserve(town.npcs.size());
  for (const Npc& npc : town.npcs) people.push_back({authored_ties(npc)});
  return people;
}

Society::Society(const Town& town, std::uint64_t seed, std::vector<Person>& people)
    : town_(&town),
      seed_(seed),
      most_ties_(town.npcs.size() <= kLargestTown ? kMostTiesInATown : kMostTiesInACity),
      people_(people) {}

void Society::edit(const Town& edited, NpcId npc) {
  town_ = &edited;
  people_.resize(edited.npcs.size());
  const std::vector<Tie> before = std::exchange(people_[index(npc)].ties, authored_ties(edited.npc(npc)));
  for (const Tie& tie : before) {
    if (tie.meetings > 0) restore(npc, tie);
  }
}

const Story& Society::add(Story story) {
  const auto place = std::ranges::upper_bound(stories_, story.number, {}, &Story::number);
  return *stories_.insert(place, std::move(story));
}

// Beliefs in it stay until their room is needed, so that a removal that cannot be stored can be taken back.
void Society::remove(std::uint64_t number) {
  std::erase_if(stories_, [&](const Story& story) { return story.number == number; });
}

const Story* Society::story(std::uint64_t number) const {
  const auto found = std::ranges::lower_bound(stories_, number, {}, &Story::number);
  return found != stories_.end() && found->number == number ? &*found : nullptr;
}

int Society::liking(NpcId npc, NpcId other) const {
  const Tie* tie = tie_to(person(npc).ties, other);
  return tie != nullptr ? tie->liking() : 0;
}

void Society::meet(NpcId one, NpcId other, Date today) {
  const auto step = static_cast<int>(mix(seed_, town_->npc(one).id_hash ^ town_->npc(other).id_hash) % kSteps);
  note_meeting(people_[index(one)].ties, other, today, step, most_ties_);
  note_meeting(people_[index(other)].ties, one, today, step, most_ties_);
}

const Belief* Society::belief(NpcId npc, const Story& story, CalendarTime now) const {
  const std::vector<Belief>& beliefs = person(npc).beliefs;
  const auto found = std::ranges::find(beliefs, story.number, &Belief::story);
  return found != beliefs.end() && found->strength(story, now) > 0 ? &*found : nullptr;
}

Absence Society::excuse(NpcId npc, const Story& story, NpcId teller, CalendarTime now) const {
  const Happening& happening = *story.happening;
  if (!happening.invites) return Absence::none;
  if (now.ms > (happening.invites->start.ms + happening.invites->end.ms) / 2) return Absence::heard_late;
  if (npc == story.host) return Absence::none;
  if (liking(npc, story.host) <= kCurtLiking) return Absence::dislikes_host;
  const double chance = (teller == kNo<NpcId> ? 0.3 : 0.1) + 0.07 * happening.importance +
                        std::max(liking(npc, story.host), liking(npc, teller)) / 200.0;
  Random whim{mix(seed_, town_->npc(npc).id_hash), stable_hash(happening.id)};
  return whim.chance(chance) ? Absence::none : Absence::unwilling;
}

void Society::learn(NpcId npc, const Story& story, NpcId teller, WorldTime at, CalendarTime now) {
  assert(belief(npc, story, now) == nullptr);
  Belief learned{.story = story.number, .at = at, .teller = teller, .excuse = excuse(npc, story, teller, now)};
  if (teller != kNo<NpcId>) learned.credence = credence_of_hearsay(*belief(teller, story, now), liking(npc, teller));

  std::vector<Belief>& beliefs = people_[index(npc)].beliefs;
  const auto weight = [&](const Belief& held) {
    const Story* of = this->story(held.story);
    return of != nullptr ? held.strength(*of, now) * of->happening->importance : 0;
  };
  std::erase_if(beliefs, [&](const Belief& held) { return weight(held) <= 0; });
  if (beliefs.size() >= kMostBeliefs) beliefs.erase(std::ranges::min_element(beliefs, {}, weight));
  beliefs.push_back(learned);
}

void Society::restore(NpcId npc, const Tie& tie) {
  std::vector<Tie>& ties = people_[index(npc)].ties;
  const auto authored = std::ranges::find(ties, tie.to, &Tie::to);
  Tie& kept = authored != ties.end() ? *authored : ties.emplace_back();
  kept = {tie.to, tie.last_met, tie.meetings, kept.given, tie.growth, tie.growth_before, kept.is_authored};
}

void Society::restore(NpcId npc, const Belief& belief) {
  if (story(belief.story) != nullptr) people_[index(npc)].beliefs.push_back(belief);
}

void Society::carry_over(Society& before, const std::function<std::optional<NpcId>(NpcId)>& becomes) {
  if (before.town_ == town_) return people_.swap(before.people_);
  std::vector<NpcId> ids(before.people_.size());
  for (std::size_t was = 0; was < ids.size(); ++was) ids[was] = becomes(id_at<NpcId>(was)).value_or(kNo<NpcId>);
  for (std::size_t was = 0; was < ids.size(); ++was) {
    if (was + 8 < ids.size()) prefetch(before.people_[was + 8].ties.data(), 128);
    if (ids[was] == kNo<NpcId>) continue;
    auto [ties, beliefs] = std::move(before.people_[was]);
    for (Tie& tie : ties) tie = {ids[index(tie.to)], tie.last_met, tie.meetings, 0, tie.growth, tie.growth_before};
    std::erase_if(ties, [](const Tie& tie) { return tie.to == kNo<NpcId> || tie.meetings == 0; });
    Person& person = people_[index(ids[was])];
    if (person.ties.empty()) person.ties.swap(ties);
    for (const Tie& tie : ties) restore(ids[was], tie);

    std::erase_if(beliefs, [&](const Belief& belief) { return story(belief.story) == nullptr; });
    for (Belief& belief : beliefs) {
      if (belief.teller != kNo<NpcId>) belief.teller = ids[index(belief.teller)];
    }
    beliefs.insert(beliefs.begin(), person.beliefs.begin(), person.beliefs.end());
    person.beliefs = std::move(beliefs);
  }
}

}  // namespace world_npc::society
