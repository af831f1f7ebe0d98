#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

// What the game or the world file says has happened (docs/society.md). It goes by text ids, so that it outlives edits.
namespace world_npc {

inline constexpr int kMaxImportance = 10;
inline constexpr std::size_t kMaxHappeningCharacters = 300;
inline constexpr std::size_t kMaxWitnesses = 1000;

struct Invitation {
  std::string location_id;
  CalendarTime start;
  CalendarTime end;
  std::string host_id;  // May be empty.
};

struct Happening {
  std::string id;
  std::string text;  // {player} stands for `about`.
  int importance = 5;
  bool spreads = true;
  std::string about;  // A resident, or empty.
  int liking = 0;     // What it does to a witness's liking for them.
  std::optional<Invitation> invites;
  std::vector<std::string> witness_ids;
};

// Why an NPC is not at a gathering.
// clang-format off
enum class Absence : std::uint8_t {
  none, not_heard, heard_late, not_invited, dislikes_host, unwilling,
  away, cannot_reach, closed, fixed, working, asleep, other_gathering, errand,
};
// clang-format on

}  // namespace world_npc
