# Finds the LLVM release that llvm-version.txt names, through its llvm-config, and defines:
#   LLVM_MAJOR, LLVM_FULL_VERSION, LLVM_BINDIR, LLVM_LIBDIR, LLVM_PREFIX
#   llvm::headers   its include directory
#   llvm::shared    its headers and libLLVM
# Choose another installation with -DLLVM_CONFIG=/path/to/llvm-config.

file(STRINGS "${PROJECT_SOURCE_DIR}/llvm-version.txt" LLVM_MAJOR LIMIT_COUNT 1)
string(CONCAT llvm_advice
  "Install LLVM ${LLVM_MAJOR} (on Debian: apt-get install llvm-${LLVM_MAJOR}-dev "
  "llvm-${LLVM_MAJOR}-tools), or pass -DLLVM_CONFIG=/path/to/its/llvm-config.")

find_program(LLVM_CONFIG NAMES llvm-config-${LLVM_MAJOR} llvm-config
  DOC "llvm-config of the LLVM to build against")

function(llvm_config result)
  execute_process(COMMAND "${LLVM_CONFIG}" ${ARGN}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
  if(failed)
    unset(LLVM_CONFIG CACHE)
    message(FATAL_ERROR "No working llvm-config was found. ${llvm_advice}")
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

llvm_config(LLVM_FULL_VERSION --version)
if(NOT LLVM_FULL_VERSION MATCHES "^${LLVM_MAJOR}\\.")
  set(wrong_llvm "${LLVM_CONFIG}")
  unset(LLVM_CONFIG CACHE)
  message(FATAL_ERROR "${wrong_llvm} is LLVM ${LLVM_FULL_VERSION}. ${llvm_advice}")
endif()

llvm_config(LLVM_PREFIX --prefix)
llvm_config(LLVM_BINDIR --bindir)
llvm_config(LLVM_LIBDIR --libdir)
llvm_config(llvm_includes --includedir)
if(NOT EXISTS "${llvm_includes}/llvm/CodeGen/MachineFunction.h")
  message(FATAL_ERROR "LLVM's headers are not in ${llvm_includes}. ${llvm_advice}")
endif()
llvm_config(llvm_library --link-shared --libfiles)

add_library(llvm::headers INTERFACE IMPORTED)
target_include_directories(llvm::headers INTERFACE "${llvm_includes}")
add_library(llvm::shared INTERFACE IMPORTED)
target_link_libraries(llvm::shared INTERFACE llvm::headers "${llvm_library}")
