#pragma once

#include "config/world_file.h"
#include "runtime/core/receipts.h"
#include "runtime/residents/presences.h"

namespace world_npc::runtime {

// The town with the NPC edits that are among these records. It logs those that no longer fit.
[[nodiscard]] config::LoadedWorld with_stored_edits(const std::shared_ptr<const Town>& town,
                                                    std::span<const Record> records);

// Keeps the world's town as its files and the game's edits have it.
class Edits {
 public:
  Edits(Core& core, Receipts& receipts, Presences& presences)
      : core_(core), receipts_(receipts), presences_(presences) {}

  // `word` gives the answer, from the warnings.
  void edit_npc(const Receipts::Key& key, NpcEdit edit, std::function<std::string(const Diagnostics&)> word,
                Respond respond);

  // `town` is as the files now have it. Gives a warning for each edit that it has no room for.
  Answer<Diagnostics> reload(const std::shared_ptr<const Town>& town) { return reload(town, preparer(town)()); }

  // The same in two steps, of which the longer, calling the preparer, needs no lock.
  struct Prepared {
    std::shared_ptr<const Town> before;
    config::LoadedWorld edited;
    std::shared_ptr<executor::Groundwork> groundwork;
  };
  [[nodiscard]] std::function<Prepared()> preparer(const std::shared_ptr<const Town>& town) const;
  Answer<Diagnostics> reload(const std::shared_ptr<const Town>& town, Prepared prepared);

  // Builds the town anew from its files and the stored edits, as when a failed write has taken some back.
  void follow_the_records();

 private:
  Core& core_;
  Receipts& receipts_;
  Presences& presences_;
};

}  // namespace world_npc::runtime
