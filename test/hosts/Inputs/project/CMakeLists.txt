# A user's project. It takes the plugin from GCN_GIT_URL, from GCN_SOURCE, or from an installation.
cmake_minimum_required(VERSION 3.20)
project(user C)

include(FetchContent)
if(GCN_GIT_URL)
  FetchContent_Declare(gcnpasses GIT_REPOSITORY "${GCN_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(gcnpasses)
elseif(GCN_SOURCE)
  FetchContent_Declare(gcnpasses SOURCE_DIR "${GCN_SOURCE}")
  FetchContent_MakeAvailable(gcnpasses)
else()
  find_package(gcnpasses 0.1 REQUIRED)
endif()

# The device code of this library is generated when `app` is linked.
add_library(kernels OBJECT)
gcnpasses_enable(kernels OPTIONS ${OPTIONS})
target_sources(kernels PRIVATE ../twins.hip)
set_source_files_properties(../twins.hip PROPERTIES LANGUAGE C)
target_compile_options(kernels PRIVATE -xhip -std=c++17 -O2 -Werror -fPIC -fgpu-rdc
  --offload-arch=gfx1030 -nogpulib -nogpuinc -include "${NO_ROCM_H}")

add_library(app SHARED)
target_link_libraries(app PRIVATE kernels)
target_link_options(app PRIVATE -Werror --hip-link -fgpu-rdc --offload-arch=gfx1030 -no-hip-rt)

# Libraries that link the plugin.
add_library(extension MODULE extension.c)
target_link_libraries(extension PRIVATE gcnpasses::gcnpasses)
add_library(misspelt MODULE EXCLUDE_FROM_ALL extension.c)
target_compile_definitions(misspelt PRIVATE GCNGetPassByName=GCNGetPassByNane)
target_link_libraries(misspelt PRIVATE gcnpasses::gcnpasses)
