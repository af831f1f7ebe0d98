#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "town/briefs.h"
#include "town/turn.h"

// What an NPC is reminded of for one reply (docs/minds.md).
namespace world_npc::dialogue {

struct Knowledge {
  // A list that is whole may say that there are no others.
  struct Roll {
    std::vector<std::string> names;
    bool is_whole = false;
  };

  // The same from one message to the next.
  Roll people;
  Roll places;
  std::vector<std::string> relations;

  std::vector<std::string> news;   // Today's gatherings, and the chief thing that it has seen or heard.
  std::vector<std::string> deeds;  // What it has seen or heard of this resident.
  std::string grudge;              // The worst of those, if it is bad.

  std::vector<std::string> touched;      // Lines on what this message is about, the likeliest first.
  std::vector<LocationId> destinations;  // Where an act could take the NPC. Those that the talk touches come first.
};

// It uses Town::directory().
[[nodiscard]] Knowledge choose_knowledge(const ChatBrief& brief, const Session& session, std::string_view message);

}  // namespace world_npc::dialogue
