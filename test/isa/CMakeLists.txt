# The plugin's own has_opcode, with chip.cpp in the place of the shim. The linker drops the rest of
# these files, which would need more of the shim.
set(isa "${PROJECT_SOURCE_DIR}/core/isa")
add_executable(gcn-opcodes gcn-opcodes.c chip.cpp ${isa}/chips.c ${isa}/function.c ${isa}/opcodes.c)
target_compile_options(gcn-opcodes PRIVATE -ffunction-sections)
target_link_options(gcn-opcodes PRIVATE LINKER:--gc-sections)
target_link_libraries(gcn-opcodes PRIVATE isa-tables isa-backend)
