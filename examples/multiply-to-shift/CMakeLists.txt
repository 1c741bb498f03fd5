cmake_minimum_required(VERSION 3.20)
project(multiply-to-shift C)
if(NOT TARGET gcnpasses::gcnpasses) # as after FetchContent
  find_package(gcnpasses REQUIRED)
endif()

add_library(multiply-to-shift MODULE multiply-to-shift.c)
target_link_libraries(multiply-to-shift PRIVATE gcnpasses::gcnpasses)

enable_testing()
gcnpasses_add_tests(multiply-to-shift test)
