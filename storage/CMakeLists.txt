world_npc_library(storage PUBLIC world_npc_town PRIVATE SQLite::SQLite3 PostgreSQL::PostgreSQL Boost::headers)
