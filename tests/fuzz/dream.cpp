#include "tests/fuzz/fuzz.h"

void world_npc::fuzz::try_input(std::string_view bytes) { load_and_run(bytes, "scene.dream", 2 * kMsPerMinute); }
