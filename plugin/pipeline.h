/* Putting the passes into the host's code generator. */
#ifndef GCN_PLUGIN_PIPELINE_H
#define GCN_PLUGIN_PIPELINE_H

#include "core/rewrite/rule.h"
#include "shim/host.h"

/* Makes their names known to -run-pass and its kin. */
void register_passes(void);
/* The same for one more, which has a placement. */
void register_pass(const struct pass *pass);
/* Inserts those that the options ask for. */
void place_passes(MIRPipelineRef pipeline);

#endif
