world_npc_library(config PUBLIC world_npc_town world_npc_director
    PRIVATE world_npc_planner world_npc_dialogue world_npc_dream)

file(GLOB_RECURSE town_files CONFIGURE_DEPENDS towns/*)
world_npc_embed(world_npc_config bundled_town_files ${CMAKE_CURRENT_SOURCE_DIR}/towns ${town_files})
