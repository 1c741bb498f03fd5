/* Rules, passes, and the driver that runs them.
 *
 * The contract for a rule:
 *  - It sees a private copy of one instruction, and returns false to decline. A rule that declines
 *    has changed nothing in the function.
 *  - An `edit` rule changes only the copy. The driver writes it back if it encodes.
 *  - A `rewrite` rule changes more than that. It makes all its checks, encodes() among them, then
 *    asks may_rewrite(), and only then touches the function, through core/rewrite/edit.h.
 *  - After a rule fires, the driver offers the instruction to all rules again. So each rule must
 *    lower the cost that its pass states, or the driver will not stop.
 *  - It looks a bounded distance around its instruction, so that passes take linear time. */
#ifndef GCN_DRIVER_RULE_H
#define GCN_DRIVER_RULE_H

#include "core/isa/legal.h"

#include <stdatomic.h>

enum rule_group {
  PARITY,  /* an optimisation that stock LLVM has too */
  EXTRA,   /* an optimisation that stock LLVM lacks */
  REQUIRED /* a lowering or a repair: it cannot be disabled, and no limit stops it */
};

struct rule {
  const char *name;
  const char *meaning; /* one line */
  enum rule_group group;

  /* The rule is offered the instructions that have one of these opcodes or one of these traits. */
  const uint16_t *opcodes;
  uint64_t traits;
  bool on_request; /* only apply_first_rule() offers it anything; then no filter means any opcode */
  bool (*wanted)(const struct function *fn); /* if set: whether it can fire in this function */
  /* If set: a first condition, cheap enough to ask before the instruction is read. Not for
   * `on_request` rules. */
  bool (*suspects)(const struct function *fn, MIRInstrRef ref);

  /* At most one of these. With neither, its pass's own code reports the rule with rule_fires(). */
  bool (*edit)(struct function *fn, struct instr *in);
  bool (*rewrite)(struct function *fn, struct instr *in);

  bool disabled;      /* set by the options */
  atomic_ulong fired; /* counted by the driver */
};

#define END_OF_RULES {.name = NULL}

struct pass {
  const char *name, *title;
  /* Tables that each end with END_OF_RULES, in order of priority, and then NULL. */
  struct rule *const *rules;
  void (*run)(struct function *fn); /* apply_rules, unless the pass has more to do */
  bool optional;                    /* skipped under optnone and -opt-bisect-limit */
  bool changes_cfg;
};

/* Runs `pass` over a function, and returns whether anything changed. */
bool run_pass(const struct pass *pass, MIRFunctionRef ref);

/* Offers every instruction, in layout order, to the running pass's rules. */
void apply_rules(struct function *fn);
/* Offers one instruction to the rules until none fires. Returns the instruction that follows it,
 * which is safe to use whatever the rules erased. */
MIRInstrRef apply_rules_at(struct function *fn, MIRInstrRef ref);

/* Whether the last call of apply_rules_at() erased its instruction. */
bool was_erased(const struct function *fn);
/* Offers `in` to each rule of a table until one fires. This is for `on_request` rules, whose pass
 * knows better when to ask them. */
bool apply_first_rule(struct function *fn, struct rule *table, const struct instr *in);

/* For a `rewrite` rule that is ready to act: whether it may. A yes counts as a firing. */
bool may_rewrite(struct function *fn, const struct instr *in);
/* The same, for a rule that the driver did not call. */
bool rule_fires(struct function *fn, struct rule *rule, MIRInstrRef at);

/* Allows only the first `limit` optional rewrites in this process, and prints the last. */
void limit_rewrites(unsigned long limit);

/* For core/rewrite/edit.c: the function changed, by erasing `erased` unless that is NULL. */
void note_change(struct function *fn, MIRInstrRef erased);

#endif
