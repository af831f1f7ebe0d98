set(WORLD_NPC_COMMON_HEADERS
    <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <optional> <set>
    <span> <string> <string_view> <thread> <unordered_map> <unordered_set> <variant> <vector>
    <fmt/format.h> <tl/expected.hpp>)

# What every target is compiled with. Keeping it identical lets all of them share one precompiled header.
add_library(world_npc_common INTERFACE)
target_include_directories(world_npc_common INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(world_npc_common INTERFACE fmt::fmt tl::expected Threads::Threads)

function(world_npc_precompile target)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(${target} PRIVATE world_npc_common)
  target_precompile_headers(${target} PRIVATE ${WORLD_NPC_COMMON_HEADERS} ${ARGN})
endfunction()

world_npc_precompile(world_npc_pch)

# Makes the library world_npc_<name> from every .cpp file in and below the calling folder.
function(world_npc_library name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE;EXCLUDE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources "" ${arg_EXCLUDE})
  add_library(world_npc_${name} STATIC ${sources})
  target_link_libraries(world_npc_${name} PUBLIC world_npc_common ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_precompile_headers(world_npc_${name} REUSE_FROM world_npc_pch)
endfunction()

# Compiles files into `target`. `function` returns them as a span of EmbeddedFile, named relative to `folder`.
function(world_npc_embed target function folder)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} ${script} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DFOLDER=${folder} "-DFILES=${ARGN}" -P ${script})
  target_sources(${target} PRIVATE ${output})
endfunction()
