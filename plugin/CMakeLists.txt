file(GLOB sources CONFIGURE_DEPENDS
  *.c *.cpp "${PROJECT_SOURCE_DIR}/passes/*/*.c"
  "${PROJECT_SOURCE_DIR}/core/analysis/*.c" "${PROJECT_SOURCE_DIR}/core/isa/*.c"
  "${PROJECT_SOURCE_DIR}/core/rewrite/*.c" "${PROJECT_SOURCE_DIR}/shim/*.cpp")

add_library(gcnpasses SHARED ${sources})
target_link_libraries(gcnpasses PRIVATE isa-tables llvm::shared ${CMAKE_DL_LIBS})
target_compile_definitions(gcnpasses PRIVATE GCN_VERSION="${PROJECT_VERSION}")
set_source_files_properties(host-checks.c options.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_compile_options(gcnpasses PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
target_link_options(gcnpasses PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-z,nodelete")
set_target_properties(gcnpasses PROPERTIES
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)

# Most of the shim's functions are a few instructions, which only link-time optimisation can inline.
option(GCN_LTO "Build the plugin with link-time optimisation" ON)
set_target_properties(gcnpasses PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${GCN_LTO})

option(GCN_SANITIZE "Build the plugin with ASan and UBSan" OFF)
if(GCN_SANITIZE)
  target_compile_options(gcnpasses PRIVATE
    -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  target_link_options(gcnpasses PRIVATE -fsanitize=address,undefined)
endif()

install(TARGETS gcnpasses LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
