cmake_minimum_required(VERSION 3.22)
project(world-npc VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Runs a game's townspeople: their days, walks, talk and memory")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

# In row order: a folder may use only the rows before its own (docs/architecture.md).
foreach(folder IN ITEMS base language worldgraph model director town storage society planner dialogue dream memory
        executor config importers runtime hosting service)
  add_subdirectory(${folder})
endforeach()
include(cmake/Packaging.cmake)

option(WORLD_NPC_TESTS "Define the test and benchmark targets" ON)
if(WORLD_NPC_TESTS)
  # Building the program alone needs none of these.
  find_package(GTest QUIET)
  find_package(rapidcheck QUIET)
  find_package(benchmark QUIET)
  # Another python3 on the PATH would not see the system's jsonschema package.
  set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that runs the service tests")
  find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
endif()
if(WORLD_NPC_TESTS AND GTest_FOUND AND rapidcheck_FOUND AND benchmark_FOUND AND Python3_FOUND)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
elseif(WORLD_NPC_TESTS)
  message(NOTICE "Tests and benchmarks are left out: they need GoogleTest, RapidCheck, Google Benchmark and Python 3.11.")
endif()
