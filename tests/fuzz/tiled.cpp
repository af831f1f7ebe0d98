#include <unistd.h>

#include <fstream>

#include "importers/tiled/import.h"
#include "tests/fuzz/fuzz.h"

void world_npc::fuzz::try_input(std::string_view bytes) {
  // scripts/fuzz runs this in a folder of its own, since a map may name tilesets beside it.
  const std::string file = "map-" + std::to_string(getpid());
  std::ofstream(file, std::ios::binary) << bytes;
  Diagnostics problems;
  const auto map = tiled::read_map(file, {}, problems);
  const auto world = map ? tiled::import_maps(tiled::empty_world("town"), {&*map, 1}, {}, problems) : std::nullopt;
  check_problems(problems, world.has_value());
  if (world) require(Json::parse(*world, JsonSyntax::relaxed).has_value(), "what is written can be read");
}
