find_package(benchmark REQUIRED)

add_custom_target(benchmarks)

# Makes the program bench_<name> from <name>.cpp and any SOURCES.
function(world_npc_benchmark name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cpp ${arg_SOURCES})
  target_link_libraries(bench_${name} PRIVATE world_npc_base benchmark::benchmark ${arg_LINK})
  target_precompile_headers(bench_${name} REUSE_FROM world_npc_pch)
  add_dependencies(benchmarks bench_${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS folders)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
