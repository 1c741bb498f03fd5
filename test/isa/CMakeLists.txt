# Parts of core/isa, each with a few lines in the place of the shim. The linker drops the rest of
# these files, which would need more of it.
set(isa "${PROJECT_SOURCE_DIR}/core/isa")
add_executable(gcn-opcodes gcn-opcodes.c ${isa}/chips.c ${isa}/function.c)
target_link_libraries(gcn-opcodes PRIVATE isa-tables isa-backend)
add_executable(gcn-function-info gcn-function-info.c ${isa}/function-info.c)
target_link_libraries(gcn-function-info PRIVATE isa-tables llvm::headers)
foreach(program gcn-opcodes gcn-function-info)
  target_compile_options(${program} PRIVATE -ffunction-sections)
  target_link_options(${program} PRIVATE LINKER:--gc-sections)
endforeach()
