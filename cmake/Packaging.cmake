# What `cmake --install` adds to the programs, and the Debian package that `cpack` makes.

install(DIRECTORY docs/ examples DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(SCRIPT cmake/InstallPages.cmake CODE "mend_links([[${CMAKE_INSTALL_DOCDIR}]])")

# The loader finds a library in /usr/local/lib by its bare name only once its cache lists it.
# Staged installs and private prefixes leave the cache alone.
install(CODE [[
  if("$ENV{DESTDIR}" STREQUAL "" AND CMAKE_INSTALL_PREFIX MATCHES "^/usr(/local)?/?$")
    find_program(ldconfig ldconfig PATHS /sbin /usr/sbin)
    execute_process(COMMAND "${ldconfig}" RESULT_VARIABLE failed)
    if(failed)
      message(WARNING "Run ldconfig as root, so that llc finds libgcnpasses.so by its bare name.")
    endif()
  endif()
]])

set(CPACK_GENERATOR DEB)
# Naming the only component keeps cpack from overwriting install_manifest.txt, which an uninstall
# reads and which root may own.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_CONTACT "The gcnpasses authors")
set(CPACK_PACKAGE_DESCRIPTION "\
A plugin for llc, clang and lld ${LLVM_MAJOR} that replaces operand folding,
instruction shrinking, frame-index lowering and carry lowering, and gcn-ab,
which compares the code from two compiler configurations.
Licence: ${GCN_LICENSE}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "llvm-${LLVM_MAJOR} (>= 1:${LLVM_FULL_VERSION}~), libllvm${LLVM_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "clang-${LLVM_MAJOR}, clang-tools-${LLVM_MAJOR}, lld-${LLVM_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
