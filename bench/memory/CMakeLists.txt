world_npc_benchmark(recall LINK world_npc_memory SQLite::SQLite3)
world_npc_benchmark(recall_speed LINK world_npc_memory)
world_npc_benchmark(long_talks LINK world_npc_memory)
world_npc_benchmark(instant_model LINK PkgConfig::httplib)
