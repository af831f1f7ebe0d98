world_npc_benchmark(dream LINK world_npc_dream)
