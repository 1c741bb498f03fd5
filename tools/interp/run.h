/* Runs the waves of a workgroup, each up to its next barrier, and reports faults. */
#ifndef GCN_INTERP_RUN_H
#define GCN_INTERP_RUN_H

#include "machine.h"

bool machine_run(struct machine *machine, char **error);
/* The object's decoder for a wave size, which the object owns. */
struct decoder *object_decoder(struct gcn_object *object, unsigned wave_size);

#endif
