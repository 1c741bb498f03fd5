/* Looks into each input for the targets that it names, and for damage that shows at once. */
#ifndef GCN_AB_SURVEY_H
#define GCN_AB_SURVEY_H

#include "input/input.h"
#include "options/options.h"

/* Fills in the inputs' targets or failures. IR is parsed only where there is no --mcpu. */
void survey_inputs(GPtrArray *inputs, const struct options *options);

/* What follows a directive of an assembly file, up to the end of its line; or null. */
char *assembly_directive(GBytes *file, const char *directive);
/* The triple and target ID that it names, in quotes; or null. */
char *assembly_target_name(GBytes *file);

#endif
