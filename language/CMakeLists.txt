world_npc_library(language PUBLIC world_npc_base PRIVATE ICU::uc ICU::i18n ${STEMMER_LIBRARY})

file(GLOB string_files CONFIGURE_DEPENDS strings/*.json)
world_npc_embed(world_npc_language built_in_string_files ${CMAKE_CURRENT_SOURCE_DIR}/strings ${string_files})
