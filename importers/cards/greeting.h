#pragma once

#include <string>
#include <string_view>

namespace world_npc::cards {

// What is said aloud in a greeting, on one line. Cards put either their speech in quotes or their narration in stars.
[[nodiscard]] std::string speech_in(std::string_view greeting);

}  // namespace world_npc::cards
