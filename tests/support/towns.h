#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "town/town.h"

namespace world_npc {

// Each replaces the first place where its first text stands.
using Edits = std::vector<std::pair<std::string, std::string>>;

// The text of tests/fixtures/world-format-1/world.json, edited. Throws if an edit finds nothing.
[[nodiscard]] std::string hamlet_text(const Edits& edits = {});
// Throws if the world is unsound.
[[nodiscard]] std::shared_ptr<const Town> town_from(std::string_view text);
[[nodiscard]] inline std::shared_ptr<const Town> hamlet(const Edits& edits = {}) {
  return town_from(hamlet_text(edits));
}

[[nodiscard]] std::shared_ptr<const Town> harbor();

// The hamlet, in a folder with these files.
[[nodiscard]] std::shared_ptr<const Town> hamlet_with(const std::map<std::string, std::string>& files,
                                                      const Edits& edits);

// "00:00 loc_hut sleep, 08:00 loc_mill work, ..."
[[nodiscard]] std::string outline(const Town& town, const Day& day);

}  // namespace world_npc
