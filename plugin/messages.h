/* The plugin's own errors and warnings, which belong to no function of the input. */
#ifndef GCN_PLUGIN_MESSAGES_H
#define GCN_PLUGIN_MESSAGES_H

#include <stddef.h>

/* Prints "gcnpasses: error: " and the message, and ends the host with status 1. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Prints "gcnpasses: warning: " and the message. */
void give_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As realloc, for `count` items; but it never fails. */
void *resized(void *list, size_t count, size_t size);
/* Appends to `*text`, which is NULL or comes from malloc. */
void append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
