# The generator links the backend's static libraries. The plugin must not: they would register
# LLVM's options a second time.
llvm_config(backend_libraries --link-static --libfiles amdgpuasmparser amdgpudesc amdgpuutils amdgpuinfo)
separate_arguments(backend_libraries)
find_library(ZLIB_LIBRARY z HINTS "${LLVM_LIBDIR}" REQUIRED)
find_library(ZSTD_LIBRARY zstd HINTS "${LLVM_LIBDIR}" REQUIRED)

add_library(isa-backend STATIC assembler.cpp backend.cpp encodings.c lookup.c witnesses.c)
target_include_directories(isa-backend PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(isa-backend PUBLIC
  llvm::headers ${backend_libraries} "${ZLIB_LIBRARY}" "${ZSTD_LIBRARY}")

add_executable(gcn-isa-tables cpus.c layouts.c main.c names.c opcodes.c registers.c)
target_link_libraries(gcn-isa-tables PRIVATE isa-backend)
set_target_properties(gcn-isa-tables PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(generated "${PROJECT_BINARY_DIR}/isa-names.h" "${PROJECT_BINARY_DIR}/isa-tables.c")
add_custom_command(OUTPUT ${generated} COMMAND gcn-isa-tables ${generated}
  DEPENDS gcn-isa-tables COMMENT "Reading the ISA tables of LLVM ${LLVM_FULL_VERSION}" VERBATIM)

add_library(isa-tables STATIC ${generated})
target_include_directories(isa-tables PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
set_target_properties(isa-tables PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
