/* The plugin's options, from the host's command line and from GCN_OPTIONS. */
#ifndef GCN_PLUGIN_OPTIONS_H
#define GCN_PLUGIN_OPTIONS_H

#include <stdbool.h>

/* Adds them to LLVM's, and reads GCN_OPTIONS. */
void add_options(void);
/* Call before any rule runs, on any thread: applies what had to wait for the command line. */
void settle_options(void);

/* Whether one of these is on. See enum alternative. */
bool is_on(unsigned alternatives);
bool wants_mark(void);
/* Appends, each after a space, the options in force that change the code. */
void append_options(char **text);
/* With -gcn-stats, prints how often each rule fired since the last call. */
void report_stats(void);

#endif
