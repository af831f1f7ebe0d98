world_npc_library(memory PUBLIC world_npc_town PRIVATE SQLite::SQLite3)
