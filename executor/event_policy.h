#pragma once

#include <string_view>

#include "executor/event.h"

namespace world_npc::executor {

enum class Audience : std::uint8_t {
  map,  // Everyone on its map, and backends.
  owner_and_backends,
  backends,
  owner,  // Not even the feed has it.
};

// Who may see an event, and what becomes of it.
struct EventPolicy {
  Audience audience;
  std::string_view owner;      // The resident that it is about, if any. Erasing all of theirs removes it.
  bool is_talk = false;        // Erasing only their talk removes it too.
  bool is_kept = false;        // Stored with its cause, since a game must not miss it.
  bool is_taken_back = false;  // Never let out if its cause could not be stored.
};

// The owner is a view into the event.
[[nodiscard]] EventPolicy policy_of(const Event& event);

}  // namespace world_npc::executor
