set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions guard against our own bugs and are cheap, so they stay on.
set(CMAKE_CXX_FLAGS_RELEASE -O2)

# Designated initializers that leave members at their defaults are the house style.
# Fused multiply-add would make a recording's events differ between processors.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

option(WORLD_NPC_WERROR "Treat warnings as errors" OFF)
if(WORLD_NPC_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports these falsely inside std::string and std::optional.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()

set(WORLD_NPC_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
if(WORLD_NPC_SANITIZE)
  add_compile_options(-fsanitize=${WORLD_NPC_SANITIZE} -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=${WORLD_NPC_SANITIZE})
endif()

option(WORLD_NPC_FUZZ "Instrument for libFuzzer, which needs clang" OFF)
if(WORLD_NPC_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let every clone share one cache; the sloppiness is what precompiled headers need.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_DEPEND=1 CCACHE_INODECACHE=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12.1)
  add_link_options(-fuse-ld=mold)
endif()
