#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"

namespace world_npc {

// The only key to a resident's words.
struct Pair {
  std::string npc_id;
  std::string user_id;

  friend auto operator<=>(const Pair&, const Pair&) = default;
};

enum class TurnRole : std::uint8_t { user, assistant };

struct Turn {
  std::int64_t number = 0;  // Rises within a pair. The store assigns it.
  TurnRole role = TurnRole::user;
  std::string text;
  WorldTime at = 0;
  CalendarTime said;  // For telling its age in the town's own days.
  bool is_private = false;
  bool withheld = false;  // From every prompt: a reply that no model wrote, or a message that a filter refused.
};

// What one NPC remembers of one resident, for one reply. For a public reply it holds nothing private.
struct Session {
  bool have_met = false;
  std::string summary;
  std::vector<Turn> recalled;  // Older turns that match the message, best first.
  std::vector<Turn> recent;    // Oldest first.
};

}  // namespace world_npc
