# What another project needs to use the plugin: clang.cfg, the CMake package and the pkg-config file.
# Installed files name each other by relative paths, so the prefix can be moved.

include(CMakePackageConfigHelpers)
set(data_dir "${CMAKE_INSTALL_DATADIR}/gcnpasses")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gcnpasses")
set(staged "${PROJECT_BINARY_DIR}/to-install")

file(RELATIVE_PATH data_dir_to_libdir
  "${CMAKE_INSTALL_FULL_DATADIR}/gcnpasses" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH libdir_to_data_dir
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/gcnpasses")
file(RELATIVE_PATH libdir_to_includedir
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

# ---- In the build tree, and for a project that adds this one with FetchContent ----

set(plugin "<CFGDIR>/libgcnpasses.so")
configure_file(cmake/clang.cfg.in clang.cfg @ONLY)

include(cmake/gcnpassesEnable.cmake)
include(cmake/gcnpassesTests.cmake)
set(gcnpasses_CLANG_CONFIG "${PROJECT_BINARY_DIR}/clang.cfg" CACHE INTERNAL "For clang's --config")
set_property(GLOBAL PROPERTY GCNPASSES_CLANG_CONFIG "${gcnpasses_CLANG_CONFIG}")
set_property(GLOBAL PROPERTY GCNPASSES_PLUGIN "${PROJECT_BINARY_DIR}/libgcnpasses.so")
set_property(GLOBAL PROPERTY GCNPASSES_LLVM_MAJOR ${LLVM_MAJOR})
set_property(GLOBAL PROPERTY GCNPASSES_LLVM_BINDIR "${LLVM_BINDIR}")

# ---- Installed ----

set(plugin "<CFGDIR>/${data_dir_to_libdir}/libgcnpasses.so")
configure_file(cmake/clang.cfg.in "${staged}/clang.cfg" @ONLY)
install(FILES "${staged}/clang.cfg" DESTINATION "${data_dir}")

configure_package_config_file(cmake/gcnpassesConfig.cmake.in "${staged}/gcnpassesConfig.cmake"
  INSTALL_DESTINATION "${package_dir}" PATH_VARS data_dir CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file("${staged}/gcnpassesConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
install(FILES "${staged}/gcnpassesConfig.cmake" "${staged}/gcnpassesConfigVersion.cmake"
  cmake/gcnpassesEnable.cmake cmake/gcnpassesTests.cmake DESTINATION "${package_dir}")
install(EXPORT gcnpassesTargets NAMESPACE gcnpasses:: DESTINATION "${package_dir}")

configure_file(cmake/gcnpasses.pc.in "${staged}/gcnpasses.pc" @ONLY)
install(FILES "${staged}/gcnpasses.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
