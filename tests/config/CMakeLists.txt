world_npc_test(config support_towns)
