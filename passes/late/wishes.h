/* The instructions that would be smaller, or gone, if a spare register held some value. */
#ifndef GCN_LATE_WISHES_H
#define GCN_LATE_WISHES_H

#include "passes/late/code.h"

enum wish_kind {
  WISH_LITERAL,   /* it would read the register instead of a literal */
  WISH_TEMPORARY, /* a move, whose readers would read the register */
  WISH_SELECT     /* a v_cndmask that would have a VGPR for src1, as its short form needs */
};

struct wish {
  enum wish_kind kind;
  struct source value;
  unsigned step, last_step; /* the register must hold the value from one to the other */
  unsigned bytes;           /* saved */
  unsigned next;            /* while they are listed, the next wish for this value */
};

/* Lists the wishes for SGPRs or for VGPRs. Those for one value are together and in the order of
 * their steps, and the values that save most come first. Release the list with free(). */
struct wish *list_wishes(struct code *code, bool vgprs, unsigned *count);

/* Whether the wish can be granted with this register, given that it is free. */
bool can_grant(const struct code *code, const struct wish *wish, unsigned place);
/* Rewrites the readers. The move of a temporary is left for the caller. */
void grant(struct code *code, const struct wish *wish, unsigned place);

#endif
