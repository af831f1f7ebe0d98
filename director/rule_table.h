#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_writer.h"
#include "director/rules.h"

// Rules by name, for settings and requests alike. `AnyRules` is Rules or WaveRules.
namespace world_npc::director {

inline constexpr std::array<std::string_view, 3> kStyleNames{"rounds", "cycle", "clock"};

// In camelCase.
template <class AnyRules>
[[nodiscard]] std::vector<std::string_view> rule_names();

// The name of the rule that `written` means, whatever its case, dashes and underscores. Empty if there is none.
template <class AnyRules>
[[nodiscard]] std::string_view find_rule(std::string_view written);

// Says what is wrong with the value ("must be ..."), or sets it and says nothing. `name` is one of rule_names().
template <class AnyRules>
[[nodiscard]] std::string set_rule(AnyRules& rules, std::string_view name, std::string_view value);

// As one object.
template <class AnyRules>
void write_rules(JsonWriter& out, const AnyRules& rules);

// Spells a rule's name as the reader of a message wrote it.
using Spelling = std::function<std::string(std::string_view name)>;

// Says what is wrong with rules that are each in range, or nothing. Ask once every layer has been applied.
[[nodiscard]] std::string find_conflict(const Rules& rules, const Spelling& spell);
[[nodiscard]] std::string find_conflict(const WaveRules& rules, const Spelling& spell);

// "peakPerPlayer" gives "peak-per-player" for a dash.
[[nodiscard]] std::string split_words(std::string_view name, char separator);

}  // namespace world_npc::director
