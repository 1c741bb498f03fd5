/* Launches a trial's function with its draw's arguments. */
#ifndef GCN_COMPARE_ARGUMENTS_H
#define GCN_COMPARE_ARGUMENTS_H

#include "trial.h"

/* Returns NULL on failure. */
struct machine *start_function(struct trial *trial, char **error);

#endif
