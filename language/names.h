#pragma once

#include <string_view>

#include "language/language.h"

namespace world_npc::language {

// "Ines" of "Ines Marques". Anything else is left whole, such as "Old Tom", "Dr. Reis" and "Guard 2".
[[nodiscard]] std::string_view given_name(std::string_view name, const Language& language);

}  // namespace world_npc::language
