// A save file of harbor. It is also given a sound check, as one who forged it would.
#include "storage/save.h"
#include "runtime/saves.h"
#include "tests/fuzz/fuzz.h"

namespace world_npc::fuzz {
namespace {

Answer<storage::Save> sealed(const Json& file) {
  storage::Save save{{"", file["townId"].string(), {file["reading"].integer()}}};
  for (const Json& part : file["parts"]) save.parts.push_back(storage::save_part_in(part));
  const auto again = Json::parse(storage::to_file(save));
  require(again.has_value(), "a save is written as JSON");
  return storage::save_in_file(*again);
}

}  // namespace

void try_input(std::string_view bytes) {
  static const auto town = config::load_world("harbor").town;
  const auto file = Json::parse(bytes);
  if (!file) return;
  (void)storage::save_in_file(*file);
  const auto save = sealed(*file);
  if (!save || !runtime::check_save(*save, *town)) return;
  executor::LoadSave load{runtime::with_stored_edits(town, save->parts[0].records).town};
  for (const storage::SavePart& part : save->parts) std::ranges::copy(part.records, std::back_inserter(load.records));
  executor::World world({.town = town, .now = 1'772'697'540'000});
  world.apply(load);
  (void)world.apply(executor::PlaceResident{"kim", "port", {840, 220}});
  world.advance(world.now() + 60 * kMsPerMinute, 500);
  (void)world.apply(executor::TakeCheckpoint{});
}

}  // namespace world_npc::fuzz
