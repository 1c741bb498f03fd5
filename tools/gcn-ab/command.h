/* Argument lists for the tools, and their spelling as shell lines. */
#ifndef GCN_AB_COMMAND_H
#define GCN_AB_COMMAND_H

#include "options.h"

#define DEFAULT_TRIPLE "amdgcn-amd-amdhsa"

/* A command is an array of strings that it owns. Both functions take a list that ends in NULL. */
GPtrArray *command_new(const char *program, ...) G_GNUC_NULL_TERMINATED;
void command_add(GPtrArray *command, ...) G_GNUC_NULL_TERMINATED;
void command_add_joined(GPtrArray *command, const char *option, const char *value);
void command_add_all(GPtrArray *command, const GPtrArray *words);

/* llc with a side's plugin and flags. */
GPtrArray *command_for_side(const struct side_options *side);

/* The same, writing an object file for a target. A null triple keeps the module's own. */
GPtrArray *command_for_object(const struct side_options *side, const char *triple, const char *cpu);

char *command_line(const GPtrArray *command);

#endif
