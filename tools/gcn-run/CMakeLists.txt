add_executable(gcn-run gcn-run.c notation.c)
target_link_libraries(gcn-run PRIVATE gcn-interp PkgConfig::INTERP_GLIB)
