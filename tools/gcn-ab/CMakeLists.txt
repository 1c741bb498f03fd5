find_package(PkgConfig REQUIRED)
pkg_check_modules(GCN_AB_LIBRARIES REQUIRED IMPORTED_TARGET
  gio-2.0>=2.70 jansson>=2.11 libzstd zlib)
find_package(Threads REQUIRED)

# An installed gcn-ab finds the plugin by this relative path, so the prefix can be moved.
file(RELATIVE_PATH bindir_to_libdir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
configure_file(config.h.in config.h @ONLY)

add_subdirectory(page)

# The CPU that each machine number in an ELF header stands for, which LLVM-C does not tell.
get_target_property(llvm_includes llvm::headers INTERFACE_INCLUDE_DIRECTORIES)
set(machine "EF_AMDGPU_MACH_AMDGCN_(GFX[0-9A-Z_]+) *= *(0x[0-9a-f]+)")
file(STRINGS "${llvm_includes}/llvm/BinaryFormat/ELF.h" lines REGEX "${machine}")
set(cpu_names "")
foreach(line IN LISTS lines)
  string(REGEX MATCH "${machine}" line "${line}")
  string(TOLOWER "[${CMAKE_MATCH_2}] = \"${CMAKE_MATCH_1}\",\n" entry)
  string(REPLACE "_" "-" entry "${entry}")
  string(APPEND cpu_names "${entry}")
endforeach()
file(CONFIGURE OUTPUT cpu-names.inc CONTENT "${cpu_names}")

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_executable(gcn-ab ${sources})
target_compile_definitions(gcn-ab PRIVATE _GNU_SOURCE)
target_include_directories(gcn-ab PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(gcn-ab
  PRIVATE gcn-compare llvm::shared PkgConfig::GCN_AB_LIBRARIES Threads::Threads)
add_dependencies(gcn-ab gcn-run)
set_target_properties(gcn-ab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS gcn-ab RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
