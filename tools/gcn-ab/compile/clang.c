#include "compile/clang.h"

#include "base/command.h"

bool clang_should_use_rocm(const struct input *input, const struct options *options) {
  for (unsigned i = 0; i < options->clang_flags->len; i++)
    if (g_str_has_prefix(options->clang_flags->pdata[i], "--rocm-path"))
      return true;
  return input->database;
}

static void add_hip_flags(GPtrArray *command, const struct target *target, bool uses_rocm) {
  command_add(command, "-x", "hip", "--cuda-device-only", "--no-gpu-bundle-output", NULL);
  command_add_joined(command, "--offload-arch=", target->id);
  if (!uses_rocm)
    command_add(command, "-nogpuinc", "-D__global__=__attribute__((global))",
                "-D__device__=__attribute__((device))", "-D__host__=__attribute__((host))",
                "-D__shared__=__attribute__((shared))", "-D__constant__=__attribute__((constant))",
                NULL);
}

GPtrArray *clang_command(const struct input *input, const struct target *target,
                         const struct options *options, bool uses_rocm) {
  GPtrArray *command = command_new(options->clang, input->database ? NULL : "-O3", NULL);
  command_add(command, "-fno-crash-diagnostics", NULL);
  if (input->kind == INPUT_HIP) {
    add_hip_flags(command, target, uses_rocm);
  } else {
    command_add(command, "-x", "cl", NULL);
    command_add_joined(command, "--target=", options->triple ? options->triple : DEFAULT_TRIPLE);
    command_add_joined(command, "-mcpu=", target->id);
  }
  if (!uses_rocm)
    command_add(command, "-nogpulib", NULL);
  if (options->device_library) {
    /* A build's entry is compiled in its own folder. */
    g_autofree char *library = input->database
                                   ? g_canonicalize_filename(options->device_library, NULL)
                                   : g_strdup(options->device_library);
    command_add(command, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library, NULL);
  }
  if (input->database)
    command_add_all(command, input->clang_arguments);
  command_add_all(command, options->clang_flags);
  command_add(command, "-emit-llvm", "-c", input->database ? NULL : input->path, NULL);
  return command;
}
