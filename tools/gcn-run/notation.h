/* How gcn-run's command line and output write numbers. */
#ifndef GCN_INTERP_NOTATION_H
#define GCN_INTERP_NOTATION_H

#include "value.h"

#include <glib.h>

/* A letter and a size, such as u32: u is unsigned, i signed, x hexadecimal and f float. */
struct notation {
  char letter;
  unsigned bits;
};

bool parse_notation(const char *text, struct notation *notation, char **error);

/* Parses an integer, a float where the notation is one, or `poison`. 0x gives a float's bits. */
bool parse_value(const char *text, struct notation notation, struct value *value, char **error);

/* Hexadecimal shows a digit with poison as `?`. Otherwise any poison gives `poison`. */
void append_value(GString *line, struct value value, struct notation notation);

#endif
