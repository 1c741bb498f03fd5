find_package(PkgConfig REQUIRED)
pkg_check_modules(INTERP_GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.70)

add_library(gcn-interp STATIC
  alu.c control.c decode.c decode-access.c decode-alu.c float.c global.c integer.c
  machine.c memory.c object.c opcode-table.c opcodes.c syntax.c target.c)
target_sources(gcn-interp PRIVATE elf-loader.c launch-function.c launch-kernel.c workgroup.c)
target_include_directories(gcn-interp INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(gcn-interp PRIVATE llvm::shared PkgConfig::INTERP_GLIB m)
# A multiply and an add must round separately, whatever the host offers.
target_compile_options(gcn-interp PRIVATE -ffp-contract=off)
