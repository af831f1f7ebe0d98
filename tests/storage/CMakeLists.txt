world_npc_test(storage world_npc_storage support_scratch_folder SQLite::SQLite3)
world_npc_test_on_postgres(storage "-StateFile*")
