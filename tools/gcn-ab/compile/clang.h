/* The clang command that turns an OpenCL or HIP input into bitcode. */
#ifndef GCN_AB_CLANG_H
#define GCN_AB_CLANG_H

#include "input/input.h"
#include "options/options.h"

/* Whether the flags say where ROCm is, or the input is part of a build, which finds its own. */
bool clang_should_use_rocm(const struct input *input, const struct options *options);

/* It lacks only the output's name. */
GPtrArray *clang_command(const struct input *input, const struct target *target,
                         const struct options *options, bool uses_rocm);

#endif
