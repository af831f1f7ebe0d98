world_npc_test(dream world_npc_dream)
