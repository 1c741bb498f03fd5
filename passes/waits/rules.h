/* The parts of gcn-avoid-waits. */
#ifndef GCN_WAITS_RULES_H
#define GCN_WAITS_RULES_H

#include "core/rewrite/rename.h"

extern struct rule shared_wait_rules[], overlap_rules[], gap_rules[], unguarded_rules[];

/* Each takes a traced block, and all but the last leave it traced. */
void rename_past_loads(struct order *order, MIRBlockRef block);
void share_waits(struct order *order, MIRBlockRef block);
void overlap_loads(struct order *order, MIRBlockRef block);
void fill_gaps(struct order *order, MIRBlockRef block);
void use_unguarded_sgprs(struct function *fn);

/* ---- hoist.c ---- */

/* The result that another register would free: the mask, if there is one. */
MIROperand result_of(const struct function *fn, const struct line *line);

/* A line on its way up. It is renamed if `plan.def` is set. */
struct hoist {
  struct line *line;
  bool stays;
  struct renaming plan;
};

enum naming { KEEP_NAME, RENAME_IF_NEEDED, RENAME };

/* Whether the line can stand before `place`, which may be the line itself. A new result is never
 * `taken`. */
bool plan_hoist(struct order *order, struct line *line, struct line *place, enum naming naming,
                unsigned taken, struct hoist *hoist);
/* With XNACK, the clause around `access` may be replayed, so none of it may write what any of it
 * reads. */
bool can_be_replayed(const struct order *order, const struct line *access,
                     const struct hoist *joining, unsigned count);
/* Whether the span would take less time than `limit` with these lines before `place`. */
bool is_quicker(struct order *order, struct span span, int limit, const struct hoist *hoists,
                unsigned count, struct line *place);
/* Commits the moves, as an edit that saves so many slots of waits or no-ops. */
bool commit_hoists(struct order *order, struct rule *rule, const struct hoist *hoists,
                   unsigned count, struct line *place, int saved);

#endif
