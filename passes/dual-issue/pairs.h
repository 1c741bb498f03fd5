/* What the rules share that make one instruction of two. */
#ifndef GCN_DUAL_ISSUE_PAIRS_H
#define GCN_DUAL_ISSUE_PAIRS_H

#include "core/rewrite/rename.h"

enum { WINDOW = 32 }; /* how many lines apart the two may be */

/* Whether the first can sink and the second can rise far enough. With `renamed`, `second` gets
 * another result. */
bool can_meet(const struct line *first, struct line *second, bool renamed);
/* The line before which both can stand, at no cost in time, or NULL. That is `first` if it stays,
 * and the line behind `second` if that stays. */
struct line *meeting_place(struct order *order, struct line *first, struct line *second,
                           bool renamed);

/* Commits an edit that puts `pair` there instead of the two. */
bool join_lines(struct order *order, struct rule *rule, struct line *first, struct line *second,
                struct line *place, struct instr *pair);

extern struct rule vopd_rules[], pair_f32_rules[];

void pair_for_vopd(struct order *order, MIRBlockRef block);
void pair_for_packed_f32(struct order *order, MIRBlockRef block);

#endif
