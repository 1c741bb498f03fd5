/* An edit as the files of the commit see it. */
#ifndef GCN_REWRITE_CHANGE_H
#define GCN_REWRITE_CHANGE_H

#include "core/rewrite/edit.h"

/* What happens to one instruction. */
struct change {
  MIRInstrRef old;         /* NULL for an inserted instruction */
  MIRInstrRef anchor;      /* where it ends up: `old` itself, beside another, or if erased NULL */
  bool is_after;           /* on which side of another */
  bool is_rewritten;       /* `is` may differ from `was` */
  struct operands was, is; /* without an instruction, these have no operands */
  struct cost cost;        /* of `is`, if it is rewritten and the rule must lower the cost */

  MIRInstrRef origin; /* lends an inserted instruction its flags */
  bool has_frame_access;
  int frame_object;

  /* An erased or replaced instruction and those inserted beside it have one identity: together
   * they are the new form of the old one. It is the first's change, or without one their own. */
  const struct change *identity;
  bool is_traced;    /* check-registers.c must look at it */
  MIRInstrRef made;  /* the instruction, once applied */
  MIRBlockRef block; /* where `old` stood, and what followed it there and stays */
  MIRInstrRef next;
};

static inline bool is_moved(const struct change *change) {
  return change->old && change->anchor && change->anchor != change->old;
}

/* The rule only takes operands from it. */
static inline bool is_unchanged(const struct change *change) {
  return change->old && change->anchor == change->old && !change->is_rewritten;
}

/* A register operand that an instruction gains or loses. A moved one loses and gains all. */
struct difference {
  struct change *change;
  MIROperand op;
  unsigned effect; /* READS and WRITES */
  bool is_gained;
  bool is_alone;       /* its identity does not do the same to the register on the other side */
  uint64_t taken_over; /* the units of a gained def that another instruction no longer writes */
};

/* `to` does work that `from` did: it reads what that read, or writes what that wrote. */
struct transfer {
  struct change *from, *to;
  bool is_forward; /* `from` comes first */
  bool takes_result;
};

enum adjustment_kind {
  REPLACE_USES,
  SET_CLASS,
  SET_HINT,
  KEEPS_VALUE,
  CHANGES_VALUE,
  DROP_NSZ,
  EXPAND
};

struct adjustment {
  enum adjustment_kind kind;
  unsigned reg, value;
  MIRInstrRef ref;
};

#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    unsigned count, capacity;                                                                      \
  }
// NOLINTBEGIN(bugprone-macro-parentheses): these are a type and a name that it declares.
#define FOR_EACH(type, item, list)                                                                 \
  for (type *item = (list).items, *item##_end = (list).count ? item + (list).count : item;         \
       item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)
/* The place for one more item. Earlier items may move. */
#define APPEND(fn, list)                                                                           \
  ((list).count == (list).capacity                                                                 \
       ? (void)((list).items = enlarged(fn, (list).items, &(list).capacity, sizeof *(list).items)) \
       : (void)0,                                                                                  \
   &(list).items[(list).count++])

void *enlarged(struct function *fn, void *items, unsigned *capacity, size_t size);

/* Most edits are of the last two kinds, about which the commit has little to ask. */
enum edit_kind {
  GENERAL,
  BUNDLES,  /* its first change is the header of a bundle of all that it inserts */
  BYPASSES, /* see bypass_move() */
  SHORTENS  /* see short-form.c */
};

struct proposal {
  struct edit edit; /* first, so that one converts to the other */
  struct function *fn;
  struct rule *rule;
  MIRInstrRef at;
  const struct instr *original; /* `at`, if the driver has read it */
  const char *refusal;          /* the first fault that describing met */

  LIST(struct change) changes;
  LIST(MIRInstrRef) sources;
  LIST(struct adjustment) adjustments;
  unsigned latest; /* the change that was described last */
  enum edit_kind kind;
  MIRInstrRef bypassed; /* these two are from bypass_move() */
  unsigned bypass_index;
  const struct instr *short_form; /* for SHORTENS, in place of a change if it is a plain one */
  struct cost added_cost;
  int added_loop_slots;

  /* The commit derives these. */
  LIST(struct difference) differences;
  LIST(struct transfer) transfers;

  char *scratch;
  size_t scratch_used, scratch_size;
  LIST(bool) has_no_kills; /* by virtual register */
  bool doubts_live_ins;    /* these two are repair.c's */
  unsigned doubted_blocks;
  MIRInstrRef last_phi; /* of the block that last got an instruction behind its phis */
};

static inline struct proposal *proposal_of(struct edit *edit) {
  return (struct proposal *)edit;
}

static inline bool must_lower_cost(const struct rule *rule) {
  return rule->group != REQUIRED && !rule->prepares;
}

/* ---- describe.c ---- */

/* Memory, not zeroed, that lasts as long as the edit. */
void *scratch(struct proposal *edit, size_t size);
struct change *find_change(const struct proposal *edit, MIRInstrRef ref);
/* The same, but adds one that leaves the instruction as it is if there is none. */
struct change *change_for(struct proposal *edit, MIRInstrRef ref);
/* For a rule that has changed only its copy of the instruction on offer. */
void replace_unless_described(struct proposal *edit, const struct instr *in);
const struct adjustment *find_adjustment(const struct proposal *edit, enum adjustment_kind kind,
                                         unsigned reg);
/* Whether the rule has said keeps_value() of any of these units. */
bool is_kept(const struct proposal *edit, struct reg_units units);
/* Whether, once the edit is applied, any instruction reads virtual register `reg`. */
bool is_still_read(const struct proposal *edit, unsigned reg);

/* ---- The commit, in its order. A check returns why it refuses, or NULL. ---- */

void find_differences(struct proposal *edit);
/* Whether the new side of `first` runs before that of `second`, on every path to it. */
bool arrives_before(const struct proposal *edit, const struct change *first,
                    const struct change *second);
/* Whether any instruction of this identity reads or writes the units, before or after the edit. */
struct access access_of_identity(const struct proposal *edit, const struct change *identity,
                                 bool after, struct reg_units units);

const char *check_placement(const struct proposal *edit);
const char *check_virtual_registers(const struct proposal *edit);
const char *check_transfers(const struct proposal *edit);
const char *check_registers(struct proposal *edit);
const char *check_guards(const struct proposal *edit);
const char *check_cost(const struct proposal *edit);

void update_debug_values(const struct proposal *edit);
void apply_changes(struct proposal *edit);
/* The part of that which gives one instruction its new opcode and operands. */
void write_operands(const struct function *fn, MIRInstrRef ref, const struct change *change);
/* Sees to the kill flags, just before the readers of `reg` come to read `with`. */
void prepare_renaming(struct proposal *edit, unsigned reg, unsigned with);
void repair_liveness(struct proposal *edit);

/* In place of all the above but check_guards(), for the edit of bypass_move(). */
const char *check_bypass(const struct proposal *edit);
void apply_bypass(struct proposal *edit);
/* The parts that it shares with them. */
void redirect_debug_values(const struct function *fn, unsigned reg, MIROperand value);
void narrow_class(const struct function *fn, unsigned opcode, unsigned index, MIROperand op);
void clear_all_kills(struct proposal *edit, unsigned reg);

/* If `in` is the short form of the instruction on offer, describes that edit and returns true. */
bool describe_short_form(struct proposal *edit, const struct instr *in);
void apply_short_form(struct proposal *edit);

/* ---- driver.c ---- */

/* Asks the switches and the limit, and on a yes counts and remarks the rule. */
bool fire(struct function *fn, struct rule *rule, MIRInstrRef at);
void report_refusal(const struct proposal *edit, const char *reason);
/* `ref` is about to be erased or moved, and `next` stays behind its place. */
void note_departure(struct function *fn, MIRInstrRef ref, MIRInstrRef next);

#endif
