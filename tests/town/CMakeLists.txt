world_npc_test(town world_npc_town)
