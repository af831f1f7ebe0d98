# scripts/fuzz makes programs of these. Other builds only compile them, so that they cannot rot.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(WORLD_NPC_FUZZ)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${source})
    add_dependencies(tests fuzz_${name})
  endif()
  target_link_libraries(fuzz_${name} PRIVATE
      world_npc_config world_npc_importers world_npc_executor world_npc_model world_npc_dialogue)
endforeach()
