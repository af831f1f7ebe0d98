#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/language.h"

namespace world_npc::language {

// "Ines" of "Ines Marques". Anything else is left whole, such as "Old Tom", "Dr. Reis" and "Guard 2".
[[nodiscard]] std::string_view given_name(std::string_view name, const Language& language);

// Each run of capitalized words that does not begin a sentence, such as "Mayor Fonseca". Days and months are left out.
[[nodiscard]] std::vector<std::string> names_in(std::string_view text);

}  // namespace world_npc::language
