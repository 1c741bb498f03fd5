/* Argument lists for the tools, and their spelling as shell lines. */
#ifndef GCN_AB_COMMAND_H
#define GCN_AB_COMMAND_H

#include <glib.h>

/* A command is an array of strings that it owns. Both functions take a list that ends in NULL. */
GPtrArray *command_new(const char *program, ...) G_GNUC_NULL_TERMINATED;
void command_add(GPtrArray *command, ...) G_GNUC_NULL_TERMINATED;
void command_add_joined(GPtrArray *command, const char *option, const char *value);
void command_add_all(GPtrArray *command, const GPtrArray *words);

char *command_line(const GPtrArray *command);
/* The same behind VARIABLE=value, unless the value is null. */
char *command_line_with(const GPtrArray *command, const char *variable, const char *value);

#endif
