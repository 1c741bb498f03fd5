find_package(PkgConfig REQUIRED)
pkg_check_modules(COMPARE_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
pkg_check_modules(COMPARE_GIO REQUIRED IMPORTED_TARGET GLOBAL gio-2.0>=2.70)

add_library(gcn-compare STATIC
  arguments.c build.c calls.c compare.c definite.c difference.c draw.c effects.c inputs.c
  interface.c judge.c llvm-bridge.cpp memory.c origins.c pins.c probes.c races.c search.c
  signature.c steer.c styles.c subject.c trail.c trial-run.c types.c)
target_compile_definitions(gcn-compare PRIVATE STOCK_LLC="${LLVM_BINDIR}/llc")
# Users include "compare/compare.h", and see none of the other headers' short names.
target_include_directories(gcn-compare INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/..")
target_link_libraries(gcn-compare
  PUBLIC PkgConfig::INTERP_GLIB
  PRIVATE gcn-interp llvm::shared PkgConfig::COMPARE_JANSSON PkgConfig::COMPARE_GIO)
