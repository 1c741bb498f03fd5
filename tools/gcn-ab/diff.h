/* Differences between listings, found by the diff program. */
#ifndef GCN_AB_DIFF_H
#define GCN_AB_DIFF_H

#include "summary.h"

/* Prints --diff's function for every file and target that has it. Returns whether any has. */
bool diff_print(const struct summary *summary);

/* Returns, for each of the unit's pairs, a string with one character a line: '=' for a line that
 * both listings have, '-' for one of A's own and '+' for one of B's own. The string is empty where
 * the two are the same, where a side lacks the function, and where diff has failed. */
GPtrArray *diff_edit_scripts(const struct unit *unit, bool ignore_registers);

#endif
