find_package(PkgConfig REQUIRED)
pkg_check_modules(GIO REQUIRED IMPORTED_TARGET gio-2.0)

add_executable(gcn-fuzz
  batch.c boundaries.c compare.c device.c host.c launch.c llc.c main.c options.c
  report.c rules.c target.c
  generator/call.c generator/carry.c generator/control.c generator/float.c generator/generate.c
  generator/integer.c generator/ir.c generator/memory.c generator/nest.c generator/registers.c
  generator/values.c)
target_include_directories(gcn-fuzz PRIVATE .)
file(RELATIVE_PATH bindir_to_libdir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(gcn-fuzz PRIVATE
  _POSIX_C_SOURCE=200809L
  DEFAULT_LLC="${LLVM_BINDIR}/llc"
  BINDIR_TO_LIBDIR="${bindir_to_libdir}"
  PLUGIN_NAME="libgcnpasses.so")
target_link_libraries(gcn-fuzz PRIVATE gcn-interp llvm::shared PkgConfig::GIO)
set_target_properties(gcn-fuzz PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS gcn-fuzz RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
