# Each test_*.py drives the real program through its sockets; the C++ tests are those that need a fake real clock.
world_npc_test(service world_npc_service support_towns support_scratch_folder support_stand_in_model)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_dependencies(tests world-npc)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM module)
  string(REPLACE test_ service_ name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT PROGRAM_UNDER_TEST=$<TARGET_FILE:world-npc>)
endforeach()

foreach(name IN ITEMS talk privacy minds scripts scenes retries saves edits society view crowds)
  add_test(NAME service_${name}_on_postgres WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/scratch_postgres.py
              $<TARGET_FILE:Python3::Interpreter> -B -m unittest test_${name})
  set_tests_properties(service_${name}_on_postgres PROPERTIES TIMEOUT 600
      ENVIRONMENT PROGRAM_UNDER_TEST=$<TARGET_FILE:world-npc>)
endforeach()
