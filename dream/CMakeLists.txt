world_npc_library(dream PUBLIC world_npc_town)
