/* What the plugin's own files share. */
#ifndef GCN_PLUGIN_H
#define GCN_PLUGIN_H

#include "passes/passes.h"
#include "shim/host.h"

enum alternative { FOLD = 1, SHRINK = 2, FRAME_INDEX = 4, CARRY = 8, ALL_ALTERNATIVES = 15 };

/* ---- options.c ---- */

void add_options(void);
bool is_on(unsigned alternatives);
/* With -gcn-stats, prints how often each rule fired since the last call. */
void report_stats(void);
/* Prints "gcnpasses: error: " and the message, and exits. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- pipeline.c ---- */

void register_passes(void);
void place_passes(MIRPipelineRef pipeline);

/* Calls `visit` once for each rule, in pipeline order, with the first pass that has it. */
void for_each_rule(void (*visit)(struct rule *rule, const struct pass *pass, void *context),
                   void *context);

#endif
