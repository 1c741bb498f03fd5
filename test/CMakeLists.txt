add_subdirectory(exec/interp)
add_subdirectory(exec/fuzz)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
