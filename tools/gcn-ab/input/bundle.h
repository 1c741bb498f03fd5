/* Finds the device code in a code object, an offload bundle, a host object or a library. */
#ifndef GCN_AB_BUNDLE_H
#define GCN_AB_BUNDLE_H

#include <glib.h>
#include <stdbool.h>

struct device_code {
  char *target;
  GBytes *bytes;
  bool is_bitcode;
};

/* Returns an array of struct device_code, and sets *problem if the file is damaged. */
GArray *bundle_unpack(GBytes *file, const char **problem);

bool is_bitcode(GBytes *file);

#endif
