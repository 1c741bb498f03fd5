/* Strings and files that come from the user or from a tool. */
#ifndef GCN_AB_TEXT_H
#define GCN_AB_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* With \XX for each byte that is not UTF-8 and each control character but newline and tab, so that
 * a name or a tool's message can neither drive a terminal nor spoil a report's encoding. */
char *text_printable(const char *text);

/* What is wrong with the encoding of a text file that starts with these bytes, or null. */
const char *text_encoding_problem(GBytes *start);

/* The lines without their newlines. Unlike g_strsplit, it makes no line of a final newline. */
GPtrArray *text_lines(const char *text);

GPtrArray *strings_new(void);
bool strings_contain(const GPtrArray *strings, const char *text);
/* Adds a copy, unless the list has the text. For short lists. */
void strings_add_once(GPtrArray *strings, const char *text);
char *strings_join(const GPtrArray *strings, const char *separator);
/* For g_ptr_array_sort. */
int strings_compare(const void *left, const void *right);

/* Maps the file into memory. Returns null and sets *error if it cannot. */
GBytes *file_read(const char *path, char **error);
bool bytes_have_prefix(GBytes *bytes, const char *prefix);

#endif
