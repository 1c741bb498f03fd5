add_subdirectory(isa)

# test/hosts runs the example as it is built here.
add_executable(compile-modules "${PROJECT_SOURCE_DIR}/examples/llvm-c/compile-modules.c")
target_link_libraries(compile-modules PRIVATE llvm::shared)

# The examples and test/api's libraries, which see nothing but the public header.
file(GLOB libraries CONFIGURE_DEPENDS api/Inputs/*.c "${PROJECT_SOURCE_DIR}/examples/*/*.c")
list(FILTER libraries EXCLUDE REGEX "/llvm-c/")
foreach(source IN LISTS libraries)
  cmake_path(GET source STEM name)
  add_library(${name} MODULE "${source}")
  target_link_libraries(${name} PRIVATE gcnpasses::gcnpasses)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/api")
endforeach()

find_program(LIT NAMES lit llvm-lit HINTS "${LLVM_BINDIR}" DOC "The lit that tools/check runs")

# llc is not built with ASan, whose runtime must be the first library of a process.
set(sanitizer_runtime "")
if(GCN_SANITIZE)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
    message(FATAL_ERROR "The tests preload GCC's ASan runtime: use GCC with GCN_SANITIZE.")
  endif()
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so
    OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
