file(GLOB sources CONFIGURE_DEPENDS
  *.c *.cpp api/*.c "${PROJECT_SOURCE_DIR}/passes/*/*.c"
  "${PROJECT_SOURCE_DIR}/core/analysis/*.c" "${PROJECT_SOURCE_DIR}/core/isa/*.c"
  "${PROJECT_SOURCE_DIR}/core/rewrite/*.c" "${PROJECT_SOURCE_DIR}/shim/*.cpp")

# A host opens it, and a user's library of rules links it.
add_library(gcnpasses SHARED ${sources})
add_library(gcnpasses::gcnpasses ALIAS gcnpasses)
target_include_directories(gcnpasses INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_options(gcnpasses INTERFACE "LINKER:--no-undefined")
target_link_libraries(gcnpasses PRIVATE isa-tables llvm::shared ${CMAKE_DL_LIBS})
target_compile_definitions(gcnpasses PRIVATE GCN_VERSION="${PROJECT_VERSION}")
# shim/mutators.h compiles nowhere else.
file(GLOB mutating "${PROJECT_SOURCE_DIR}/core/rewrite/*.c" "${PROJECT_SOURCE_DIR}/shim/mutators.cpp")
set_source_files_properties(${mutating} PROPERTIES COMPILE_DEFINITIONS GCN_MAY_MUTATE)
set_source_files_properties(host-checks.c options.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_compile_options(gcnpasses PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
target_link_options(gcnpasses PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" "LINKER:-z,nodelete")
set_target_properties(gcnpasses PROPERTIES
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
# clang.cfg names the file, so it must not move into a folder for each configuration.
set_target_properties(gcnpasses PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>" DEBUG_POSTFIX "")

# Most of the shim's functions are a few instructions, which only link-time optimisation can inline.
# It needs C and C++ compilers of one family, which another project may not have chosen.
option(GCN_LTO "Build the plugin with link-time optimisation, unless for Debug" ${GCN_IS_TOP_LEVEL})
set_target_properties(gcnpasses PROPERTIES
  INTERPROCEDURAL_OPTIMIZATION ${GCN_LTO} INTERPROCEDURAL_OPTIMIZATION_DEBUG OFF)
if(GCN_LTO)
  # With the tables in sight, what they say of a named register or opcode is a constant.
  target_sources(gcnpasses PRIVATE "${PROJECT_BINARY_DIR}/isa-tables.c")
  # The core is many small functions too. At its own limits GCC inlines few, which costs 9% of its instructions.
  set(limits max-inline-insns-auto=300 max-inline-insns-single=600 inline-unit-growth=900
    large-function-growth=400 large-stack-frame-growth=4000)
  list(TRANSFORM limits PREPEND --param=)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # GCC would clear structures of 100 to 400 bytes with `rep stos`, which is slow to start.
    list(APPEND limits -mstringop-strategy=libcall -mtune=skylake)
  endif()
  target_compile_options(gcnpasses PRIVATE -fno-plt "$<$<C_COMPILER_ID:GNU>:${limits}>")
  target_link_options(gcnpasses PRIVATE "$<$<C_COMPILER_ID:GNU>:${limits}>")
endif()

option(GCN_SANITIZE "Build the plugin with ASan and UBSan" OFF)
if(GCN_SANITIZE)
  target_compile_options(gcnpasses PRIVATE
    -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  target_link_options(gcnpasses PRIVATE -fsanitize=address,undefined)
endif()

install(TARGETS gcnpasses EXPORT gcnpassesTargets LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/include/gcnpasses.h" TYPE INCLUDE)
