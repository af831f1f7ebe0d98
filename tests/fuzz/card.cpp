#include "config/world_file.h"
#include "importers/cards/import.h"
#include "tests/fuzz/fuzz.h"

void world_npc::fuzz::try_input(std::string_view bytes) {
  static const std::string world = R"({"format": 1, "id": "t", "maps": [{"id": "m", "nodes": [{"id": "n", "x": 0,
      "y": 0}]}], "locations": [{"id": "l", "name": "Inn", "nodes": ["n"]}], "npcs": []})";
  static const auto town = config::parse_world(world).town;
  Diagnostics problems;
  const auto card = cards::read_card(std::string(bytes), "card", problems);
  check_problems(problems, card.has_value());
  if (!card) return;
  const auto imported = cards::import_cards(world, *town, {&*card, 1}, {});
  require(config::parse_world(imported.world_text).town != nullptr, "a card that is taken makes a sound town");
}
