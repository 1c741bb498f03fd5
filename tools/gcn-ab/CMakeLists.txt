find_package(PkgConfig REQUIRED)
pkg_check_modules(GCN_AB_LIBRARIES REQUIRED IMPORTED_TARGET gio-2.0>=2.70 jansson>=2.11)
find_package(Threads REQUIRED)

# An installed gcn-ab finds the plugin by this relative path, so the prefix can be moved.
file(RELATIVE_PATH bindir_to_libdir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
configure_file(config.h.in config.h @ONLY)

add_subdirectory(page)

add_executable(gcn-ab
  command.c compile.c cycles.c diff.c evaluate.c html.c inputs.c inspect.c json.c listing.c main.c
  model.c object.c options.c preflight.c process.c resources.c run.c source.c summary.c terminal.c)
target_compile_definitions(gcn-ab PRIVATE _GNU_SOURCE)
target_include_directories(gcn-ab PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(gcn-ab PRIVATE llvm::shared PkgConfig::GCN_AB_LIBRARIES Threads::Threads)
set_target_properties(gcn-ab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS gcn-ab RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
