world_npc_test(memory world_npc_memory support_scratch_folder SQLite::SQLite3)
world_npc_test_on_postgres(memory "-Erase.LeavesNoWordOnDisk*")
