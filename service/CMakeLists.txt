world_npc_library(service EXCLUDE cli/main.cpp
    PUBLIC world_npc_hosting world_npc_importers
    PRIVATE PkgConfig::httplib Boost::headers CURL::libcurl OpenSSL::Crypto)
target_include_directories(world_npc_service SYSTEM PRIVATE ${CPP_JWT_INCLUDE_DIR})

file(GLOB console_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/console/public/*)
world_npc_embed(world_npc_service console_files ${PROJECT_SOURCE_DIR}/console/public ${console_files})

add_executable(world-npc cli/main.cpp)
target_link_libraries(world-npc PRIVATE world_npc_service CLI11::CLI11)
target_compile_definitions(world-npc PRIVATE WORLD_NPC_VERSION="${PROJECT_VERSION}")

file(GLOB documents CONFIGURE_DEPENDS documents/*.json)
world_npc_embed(world_npc_service document_files ${CMAKE_CURRENT_SOURCE_DIR}/documents ${documents})
