add_executable(gcn-run compare-command.c gcn-run.c notation.c)
target_link_libraries(gcn-run PRIVATE gcn-compare gcn-interp PkgConfig::COMPARE_JANSSON)
set_target_properties(gcn-run PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS gcn-run RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
