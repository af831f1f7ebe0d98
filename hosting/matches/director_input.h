#pragma once

#include "director/director.h"
#include "hosting/matches/body.h"

// The bodies of a director's two calls. Private to matches/.
namespace world_npc::matches {

inline constexpr std::size_t kMaxPlayers = 256;
inline constexpr std::size_t kMaxSpawnPoints = 10'000;
inline constexpr std::size_t kMaxRouteCorners = 2048;
inline constexpr std::size_t kMaxPopulation = 1024;

// Replaces each of the three lists that the body gives.
void read_lists(Body& body, director::Setup& setup);

[[nodiscard]] Answer<director::Report> read_report(Body& body, const director::Director& director);

}  // namespace world_npc::matches
