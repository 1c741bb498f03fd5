/* Reading a value from another register than the one, or the literal, that an instruction names. */
#ifndef GCN_LATE_SUBSTITUTE_H
#define GCN_LATE_SUBSTITUTE_H

#include "passes/late/code.h"

/* Whether the step can read the register in place `holder` instead of its literal. */
bool can_replace_literal(const struct code *code, const struct step *step, unsigned holder);
void replace_literal(struct code *code, struct step *step, unsigned holder);

/* A temporary is the result of a one-dword move that is read only nearby in its block, and under
 * the same EXEC. Returns its last reader, or NULL for any other step. */
struct step *last_reader_of_temporary(struct step *move, const struct code *code);

/* Whether the readers of a temporary can all read `holder`, which nothing overwrites meanwhile. */
bool can_redirect_readers(const struct code *code, const struct step *move, const struct step *last,
                          unsigned holder);
/* Makes them do so, and debug values too. The caller erases or retargets the move. */
void redirect_readers(struct code *code, struct step *move, struct step *last, unsigned holder);

/* Makes the debug values behind these steps undefined, if they name the register in `place`. */
void drop_debug_values(const struct step *first, const struct step *last, unsigned place);

#endif
