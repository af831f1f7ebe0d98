#pragma once

#include "dialogue/knowledge.h"

namespace world_npc::dialogue {

// Fills in `news`, `deeds` and `grudge`, and puts the rumors that the message is about first among what it touches.
void choose_rumors(const ChatBrief& brief, std::string_view message, Knowledge& knowledge);

}  // namespace world_npc::dialogue
