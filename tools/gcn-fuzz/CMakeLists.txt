find_package(PkgConfig REQUIRED)
pkg_check_modules(GIO REQUIRED IMPORTED_TARGET gio-2.0)

file(RELATIVE_PATH bindir_to_libdir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(GLOB sources CONFIGURE_DEPENDS *.c generator/*.c)
add_executable(gcn-fuzz ${sources})
target_include_directories(gcn-fuzz PRIVATE .)
target_compile_definitions(gcn-fuzz PRIVATE
  _POSIX_C_SOURCE=200809L
  DEFAULT_LLC="${LLVM_BINDIR}/llc"
  BINDIR_TO_LIBDIR="${bindir_to_libdir}")
target_link_libraries(gcn-fuzz PRIVATE gcn-compare gcn-interp llvm::shared PkgConfig::GIO)
set_target_properties(gcn-fuzz PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS gcn-fuzz RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
