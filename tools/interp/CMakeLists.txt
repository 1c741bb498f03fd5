find_package(PkgConfig REQUIRED)
pkg_check_modules(INTERP_GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.70)

add_library(gcn-interp STATIC
  address.c alu.c bits.c columns.c control.c decode.c decode-access.c decode-alu.c decode-dpp.c
  decode-matrix.c division.c float.c float-functions.c float-table.c formats.c global.c hashed.c
  integer.c integer-table.c lanes.c load.c machine.c matrix.c memory.c object.c opcode-index.c
  run.c syntax.c system.c target.c trace.c waits.c)
target_sources(gcn-interp PRIVATE elf-loader.c launch-function.c launch-kernel.c workgroup.c)
target_include_directories(gcn-interp INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gcn-interp PRIVATE llvm::shared PkgConfig::INTERP_GLIB m)
# A multiply and an add must round separately, whatever the host offers.
target_compile_options(gcn-interp PRIVATE -ffp-contract=off)
# The lane loops are several times slower unless they are inlined and vectorised.
set_source_files_properties(alu.c columns.c float.c integer.c matrix.c memory.c
  PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3;-fno-trapping-math>")
