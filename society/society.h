#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "society/beliefs.h"
#include "society/ties.h"
#include "town/town.h"

namespace world_npc::society {

// Who knows what, and who likes whom. It keeps no time and stores nothing: what has faded is left out when it is read.
class Society {
 public:
  static constexpr std::size_t kMostBeliefs = 24;  // Of one NPC.

  struct Person {
    std::vector<Tie> ties;  // The author's first, in their order.
    std::vector<Belief> beliefs;
  };

  // Everyone, with the author's relations alone.
  [[nodiscard]] static std::vector<Person> people_of(const Town& town);

  // With no story. `people` must outlive it.
  Society(const Town& town, std::uint64_t seed, std::vector<Person>& people);

  const Story& add(Story story);
  void remove(std::uint64_t number);
  [[nodiscard]] const Story* story(std::uint64_t number) const;
  [[nodiscard]] std::span<const Story> stories() const { return stories_; }

  [[nodiscard]] const Person& person(NpcId npc) const { return people_[index(npc)]; }
  [[nodiscard]] int liking(NpcId npc, NpcId other) const;
  void meet(NpcId one, NpcId other, Date today);

  // Null unless it knows it now.
  [[nodiscard]] const Belief* belief(NpcId npc, const Story& story, CalendarTime now) const;
  // Calls visit(belief, story) for each that it knows now, in the order of learning.
  template <class Visit>
  void for_each_known(NpcId npc, CalendarTime now, const Visit& visit) const {
    if (stories_.empty()) return;
    for (const Belief& belief : person(npc).beliefs) {
      if (const Story* of = story(belief.story); of != nullptr && belief.strength(*of, now) > 0) visit(belief, *of);
    }
  }
  // The NPC does not know it, and the teller does. With no teller, it saw it. A full mind loses what matters least.
  void learn(NpcId npc, const Story& story, NpcId teller, WorldTime at, CalendarTime now);

  // These put back what was stored.
  void restore(NpcId npc, const Tie& tie);
  void restore(NpcId npc, const Belief& belief);
  // Takes the ties and beliefs of one whose town may have been edited. `becomes` finds an NPC of that town in this.
  void carry_over(Society& before, const std::function<std::optional<NpcId>(NpcId)>& becomes);

  // `edited` differs from its town in that NPC alone, who keeps what meetings have added to its ties.
  void edit(const Town& edited, NpcId npc);

 private:
  [[nodiscard]] Absence excuse(NpcId npc, const Story& story, NpcId teller, CalendarTime now) const;

  const Town* town_;
  std::uint64_t seed_;
  std::size_t most_ties_;
  std::vector<Story> stories_;  // By number.
  std::vector<Person>& people_;
};

}  // namespace world_npc::society
