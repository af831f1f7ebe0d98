#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "town/briefs.h"

// How acts are put to a model, and read from its reply.
namespace world_npc::dialogue {

struct ActMenu {
  struct Place {
    std::string id;
    std::string name;
  };

  std::vector<Regard::Offer> offers;
  std::vector<Place> places;
};

// Leaves out the acts that need a place, if there is none.
[[nodiscard]] ActMenu act_menu(const ChatBrief& brief, const std::vector<LocationId>& destinations);

// Both are for a menu with an offer.
[[nodiscard]] std::string act_instructions(const ActMenu& menu, const Language& language);
[[nodiscard]] std::string act_schema(const ActMenu& menu, bool bounded);

// Whether a reply's `act` asks for anything.
[[nodiscard]] bool is_an_act(const Json& act);
// The error is a clause for the model, on why it cannot be done.
[[nodiscard]] Result<ActCall> read_act(const Json& act, const ActMenu& menu);

}  // namespace world_npc::dialogue
