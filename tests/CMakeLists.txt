find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests are compiled far more often than their own code is hot.
add_compile_options(-O0)
world_npc_precompile(world_npc_test_pch <gtest/gtest.h> <gmock/gmock.h>)
target_link_libraries(world_npc_test_pch PRIVATE GTest::gmock)

add_custom_target(tests)

function(world_npc_test_options target)
  target_link_libraries(${target} PUBLIC world_npc_base GTest::gmock ${ARGN})
  target_precompile_headers(${target} REUSE_FROM world_npc_test_pch)
endfunction()

# Makes the program test_<name> from every .cpp file in and below the calling folder.
# It runs from the project's root, so that tests can read fixtures and the docs' examples.
function(world_npc_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} EXCLUDE_FROM_ALL ${sources})
  world_npc_test_options(test_${name} GTest::gmock_main ${ARGN})
  add_dependencies(tests test_${name})
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

# Runs test_<name> once more, on a scratch PostgreSQL, without the tests that look into a state file.
function(world_npc_test_on_postgres name filter)
  add_test(NAME ${name}_on_postgres WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND Python3::Interpreter -B scripts/scratch_postgres.py $<TARGET_FILE:test_${name}> --gtest_brief=1
              --gtest_filter=${filter})
  set_tests_properties(${name}_on_postgres PROPERTIES TIMEOUT 600)
endfunction()

# Makes the library support_<name>, shared by several test programs, from support/<name>.cpp.
function(world_npc_test_support name)
  add_library(support_${name} STATIC EXCLUDE_FROM_ALL ${name}.cpp)
  world_npc_test_options(support_${name} ${ARGN})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS folders)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
