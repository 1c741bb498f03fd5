/* The report for people, and the pieces of it that --diff shares. */
#ifndef GCN_AB_TERMINAL_H
#define GCN_AB_TERMINAL_H

#include "report/summary.h"

#include <stdio.h>

enum style { STYLE_PLAIN, STYLE_HEADING, STYLE_BETTER, STYLE_WORSE };

/* In colour on a terminal only, and through text_printable. */
void terminal_print(FILE *stream, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void terminal_print_indented(FILE *stream, const char *text);
/* Three columns: A, B and the change. */
void terminal_print_change(enum figure figure, int64_t a, int64_t b);

void terminal_print_heading(const struct summary *summary);
/* Warnings, failures, and the functions that compute something else. */
void terminal_print_problems(FILE *stream, const struct summary *summary, unsigned top);
/* Each list has at most `top` entries. */
void terminal_print_report(const struct summary *summary, unsigned top);

#endif
