cmake_minimum_required(VERSION 3.20)
project(gcnpasses VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Alternative AMDGPU machine passes for stock LLVM")

if(NOT CMAKE_BUILD_TYPE)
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

add_subdirectory(shim/isa-tables)
add_subdirectory(plugin)
add_subdirectory(tools/gcn-ab)
if(GCN_BUILD_TESTS)
  add_subdirectory(test)
endif()
include(cmake/Packaging.cmake)
