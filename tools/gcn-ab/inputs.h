/* Turns the paths on the command line into a list of files. */
#ifndef GCN_AB_INPUTS_H
#define GCN_AB_INPUTS_H

#include <glib.h>

enum language { LANGUAGE_UNKNOWN, LANGUAGE_IR, LANGUAGE_OPENCL, LANGUAGE_HIP };

enum language input_language(const char *path);

/* Each file once, folders expanded in name order. A path that gives no input is a usage error. */
GPtrArray *inputs_collect(char **paths);

#endif
