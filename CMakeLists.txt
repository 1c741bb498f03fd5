cmake_minimum_required(VERSION 3.20)
project(gcnpasses VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Alternative AMDGPU machine passes for stock LLVM")
set(GCN_LICENSE "Apache-2.0 WITH LLVM-exception")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" GCN_IS_TOP_LEVEL)
if(NOT GCN_IS_TOP_LEVEL)
  add_compile_options($<$<CONFIG:>:-O2>)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(GCN_WERROR "Treat warnings as errors" OFF)
option(GCN_BUILD_TESTS "Build the test programs" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_compile_options(-Wall -Wextra $<$<BOOL:${GCN_WERROR}>:-Werror>)

include(GNUInstallDirs)
include(cmake/FindPinnedLLVM.cmake)

add_subdirectory(core/isa/tables)
add_subdirectory(plugin)
include(cmake/Switches.cmake)

# A project that adds this one, as FetchContent does, gets the plugin alone.
if(NOT GCN_IS_TOP_LEVEL)
  return()
endif()

add_subdirectory(tools/interp)
add_subdirectory(tools/compare)
add_subdirectory(tools/gcn-run)
add_subdirectory(tools/gcn-fuzz)
add_subdirectory(tools/gcn-ab)
if(GCN_BUILD_TESTS)
  add_subdirectory(test)
endif()
include(cmake/Packaging.cmake)
