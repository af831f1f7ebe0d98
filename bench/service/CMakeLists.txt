# What scripts/bench runs beside the real program.
world_npc_benchmark(town)
world_npc_benchmark(audience)
world_npc_benchmark(bare_queue)
world_npc_benchmark(bare_commits LINK SQLite::SQLite3)
world_npc_benchmark(bare_parse LINK nlohmann_json::nlohmann_json)
world_npc_benchmark(bare_http LINK PkgConfig::httplib nlohmann_json::nlohmann_json)
world_npc_benchmark(routes LINK world_npc_config Boost::headers)
