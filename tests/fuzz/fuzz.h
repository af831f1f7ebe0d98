#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/text.h"
#include "base/text_file.h"
#include "config/world_file.h"
#include "dream/impacts/wreckage.h"
#include "dream/scene.h"
#include "executor/world.h"

namespace world_npc::fuzz {

inline void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", rule);
  std::abort();
}

inline void check_problems(const Diagnostics& problems, bool was_taken) {
  require(was_taken != has_errors(problems), "a file is refused just when it has an error");
  for (const Diagnostic& problem : problems) require(!problem.message.empty(), "every problem has a message");
}

// Reads the bytes as the file `name`. What is taken must also run, with a resident who presses on each NPC
// and tries each deal there, and a vehicle that hits each placement.
inline void load_and_run(std::string_view bytes, const std::string& name, WorldTime for_ms) {
  const auto text = decode_text(std::string(bytes), name);
  if (!text) return;
  const config::LoadedWorld loaded = config::load_world(WorldFiles{name, {{name, *text}}});
  check_problems(loaded.problems, loaded.town != nullptr);
  if (!loaded.town) return;
  executor::World world({.town = loaded.town, .now = 1'772'697'540'000});
  for (const Npc& npc : loaded.town->npcs) {
    const executor::View view = world.view(*world.find_npc(npc.id));
    (void)world.apply(executor::PlaceResident{"u", loaded.town->graph.map(view.map).id, view.at});
    (void)world.apply(executor::Press{npc.id, "u"});
    for (std::size_t deal = 0; deal < dream::kDealNames.size(); ++deal)
      (void)world.apply(executor::Trade{"u", id_at<dream::Deal>(deal)});
  }
  for (const auto& [map, scene] : loaded.town->scenes) {
    for (const dream::Placement& placement : scene->placements)
      (void)world.apply(
          executor::Drive{loaded.town->graph.map(map).id, placement.at - Point{40, 0}, placement.at, {400, 0}});
  }
  world.advance(world.now() + for_ms, 500);
}

void try_input(std::string_view bytes);

}  // namespace world_npc::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one source file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  world_npc::fuzz::try_input({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
