/* The report for people, and the pieces of it that --diff shares. */
#ifndef GCN_AB_TERMINAL_H
#define GCN_AB_TERMINAL_H

#include "summary.h"

#include <stdio.h>

enum style { STYLE_PLAIN, STYLE_HEADING, STYLE_BETTER, STYLE_WORSE };

/* In colour on a terminal only. Control characters other than newlines are printed as escapes, so
 * that a name or a tool's message cannot drive the terminal. */
void terminal_print(FILE *stream, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

void terminal_print_report(const struct summary *summary);
void terminal_print_failures(FILE *stream, const struct summary *summary);

#endif
