#pragma once

#include <map>
#include <string>
#include <vector>

#include "executor/core/context.h"

namespace world_npc::executor {

// Decides whom a new notice concerns, of those who hear it. Only they pay the model for a revision.
class News {
 public:
  News(std::shared_ptr<const Town> town, const Notice& notice);

  // Whether it touches the NPC or what `plan` has left after `minute`.
  [[nodiscard]] bool concerns(NpcId npc, const Plan& plan, int minute);
  // Of those that concerns() was asked about, the ones whose first name is in the text, unless it fits many.
  [[nodiscard]] std::vector<NpcId> called_by_first_name() const;

 private:
  using Words = std::vector<std::vector<std::string>>;  // Each in all its forms.
  struct Namesakes {
    std::vector<NpcId> npcs;
    bool one_is_named_in_full = false;
  };

  [[nodiscard]] Words words_of(std::string_view text) const;
  [[nodiscard]] bool text_has(const Words& name) const;
  [[nodiscard]] bool is_named(NpcId npc);
  [[nodiscard]] bool touches(LocationId place);

  std::shared_ptr<const Town> town_;  // As it was when the notice came.
  std::vector<std::string> tags_;
  Words text_;
  std::map<LocationId, bool> touched_places_;
  std::map<std::string, Namesakes> by_first_name_;
};

}  // namespace world_npc::executor
