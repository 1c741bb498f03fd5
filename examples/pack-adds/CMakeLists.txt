cmake_minimum_required(VERSION 3.20)
project(pack-adds C)
if(NOT TARGET gcnpasses::gcnpasses) # as after FetchContent
  find_package(gcnpasses REQUIRED)
endif()

add_library(pack-adds MODULE pack-adds.c)
target_link_libraries(pack-adds PRIVATE gcnpasses::gcnpasses)

enable_testing()
gcnpasses_add_tests(pack-adds test)
