world_npc_benchmark(director_baseline LINK PkgConfig::httplib nlohmann_json::nlohmann_json)
add_dependencies(bench_director_baseline world-npc)
