#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "base/string_map.h"
#include "executor/core/society_store.h"
#include "executor/npcs/motion.h"

namespace world_npc::executor {

// The happenings that someone may still remember, and each NPC's learning of one.
class Happenings {
 public:
  static constexpr std::size_t kMaxAtOnce = 10'000;

  // Puts the stored ones into the society.
  Happenings(WorldContext& context, society::Society& society, SocietyStore& store, const Motion& motion);

  // For a start. A witness's belief may not have been written yet, but its happening was.
  void remind_witnesses();
  // Starts those of the world file that never have been.
  void start_the_authors();

  Answer<std::shared_ptr<const Happening>> start(Happening happening);
  void forget(const society::Story& story);
  // Drops those that no one can remember, and sets the timer for the next.
  void expire();
  // The NPC does not know it. With no teller, it saw it.
  void learn(NpcId npc, const society::Story& story, NpcId teller);
  // The next NPC whose day must take in an invitation. Alarm::invitations fires once for each.
  NpcId take_invited();

  [[nodiscard]] Answer<const society::Story*> find(std::string_view id) const;
  [[nodiscard]] std::vector<std::shared_ptr<const Happening>> all() const;  // Oldest first.

 private:
  [[nodiscard]] Answer<> check(const Happening& happening) const;
  [[nodiscard]] bool is_taken(const std::string& id) const;
  [[nodiscard]] std::vector<NpcId> named_in(const Happening& happening) const;
  const society::Story& take_up(society::Story story);

  WorldContext& context_;
  society::Society& society_;
  SocietyStore& store_;
  const Motion& motion_;
  StringMap<std::uint64_t> numbers_;
  std::deque<NpcId> invited_;
};

}  // namespace world_npc::executor
