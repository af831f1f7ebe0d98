#include "dream/commerce/reason.h"

#include "town/ledger.h"

namespace world_npc::dream {

Refusal explain(Reason reason) {
  const auto as = [](std::string_view code, const char* message) { return Refusal{{code}, message}; };
  switch (reason) {
    case Reason::has_task: return as("busy", "the resident already has a task: finish it, or cancel");
    case Reason::range: return as("range", "the resident is not within the market's radius with a clear view of it");
    case Reason::closed: return as("closed", "the market is closed");
    case Reason::unstaffed: return as("unstaffed", "the vendor is not at the counter");
    case Reason::not_traded: return {refused::kStock, "the market does not trade in this good"};
    case Reason::sold_out: return {refused::kStock, "the market has too little of this good"};
    case Reason::not_held: return {refused::kStock, "the bag holds too little of this good"};
    case Reason::funds: return {refused::kFunds, "the account has too few credits"};
    case Reason::full: return {refused::kFull, "the account has no room for it"};
    case Reason::treasury: return as("treasury", "the market's treasury cannot bear it");
    case Reason::capacity: return as("capacity", "the market's shelf has no room for it");
    case Reason::not_food: return as("not_food", "this good is not food");
    case Reason::sated: return as("sated", "the resident is not hungry");
    case Reason::qualification: return as("qualification", "the resident has not reached the milestone that it needs");
    case Reason::satiety: return as("satiety", "the resident is too hungry for the effort");
    case Reason::crew: return as("busy", "as many as the task allows are already at it");
    case Reason::input: return as("input", "the market lacks what the task uses up");
    case Reason::damage: return as("damage", "nothing of that kind is broken and unclaimed on the repair's grounds");
    case Reason::no_task: return {refused::kConflict, "the resident has no task"};
    case Reason::no_cargo: return {refused::kConflict, "the resident does not carry this delivery: collect it first"};
    case Reason::not_seated: return as("seat", "the resident is not at one of the meal's seats, or it is broken");
    case Reason::seat_taken: return as("seat", "there are not two free seats");
    case Reason::guest_far: return as("range", "no NPC who shares this meal is within 80 pixels");
    case Reason::guest_busy: return as("busy", "the NPC is in the middle of something");
    case Reason::duty: return as("duty", "the NPC is on duty");
    case Reason::stranger: return as("stranger", "the NPC does not know the resident: press first");
    case Reason::guest_full: return as("sated", "the NPC is not hungry");
    case Reason::cooldown: return as("cooldown", "the NPC shared a meal too lately");
    case Reason::unreachable: break;
  }
  return {refused::kUnreachable, "the NPC has no way to the seat"};
}

}  // namespace world_npc::dream
