cmake_minimum_required(VERSION 3.20)
project(lds-in-loops C)
if(NOT TARGET gcnpasses::gcnpasses) # as after FetchContent
  find_package(gcnpasses REQUIRED)
endif()

add_library(lds-in-loops MODULE lds-in-loops.c)
target_link_libraries(lds-in-loops PRIVATE gcnpasses::gcnpasses)

enable_testing()
gcnpasses_add_tests(lds-in-loops test)
