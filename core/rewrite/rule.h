/* Rules, passes, and the driver that runs them.
 *
 * A rule proposes; see edit.h. It looks a bounded distance around its instruction, so that passes
 * take linear time. After a rule has fired, the driver offers the instruction to all rules again.
 * That ends because each commit lowers the cost; rules that are exempt from this must see to it
 * themselves, or the driver stops them with an error. */
#ifndef GCN_REWRITE_RULE_H
#define GCN_REWRITE_RULE_H

#include "core/isa/legal.h"

#include <stdatomic.h>

struct edit;
struct rule_index;

enum rule_group {
  PARITY,  /* an optimisation that stock LLVM has too */
  EXTRA,   /* an optimisation that stock LLVM lacks */
  REQUIRED /* a lowering or a repair: no switch, limit or cost stops it, and a refusal is an error
            */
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
  /* If set: a first condition, cheap enough to ask before the instruction is read. */
  bool (*prefilter)(struct function *fn, MIRInstrRef ref);

  /* Gets a private copy of the instruction, and returns whether it has an edit to commit. If it has
   * described none, the edit is to replace the instruction with the copy. Without this function,
   * the rule's pass calls begin_edit() and commit() itself. */
  bool (*propose)(struct edit *edit, struct instr *in);
  /* The gain comes from the allocator, from another rule or in latency, so the commit asks for
   * none.
   */
  bool prepares;
  /* It adds what LLVM's waits will cost itself, which spares the commit that work. */
  bool prices_waits;

  bool is_off_by_default; /* until -gcn-enable-rules names it */
  bool disabled;          /* set by the options */
  atomic_ulong fired;     /* counted by the driver */
};

/* Marks a term of a condition that only saves compile time: the code comes out the same without it.
 */
static inline bool shortcut(bool term) {
  return term;
}

#define END_OF_RULES {.name = NULL}
enum { MAX_RULES = 64 }; /* that the driver offers instructions to, in one pass */

struct pass {
  const char *name, *title;
  /* Tables that each end with END_OF_RULES, in order of priority, and then NULL. */
  struct rule *const *rules;
  void (*run)(struct function *fn); /* apply_rules, unless the pass has more to do */
  bool optional;                    /* skipped under optnone and -opt-bisect-limit */
  bool changes_cfg;
};

/* Runs `pass` over a function, and returns whether anything changed. `*index` starts as NULL, and
 * serves one thread for any number of functions. Its owner then calls free() on it. */
bool run_pass(const struct pass *pass, MIRFunctionRef ref, struct rule_index **index);
const struct pass *running_pass(const struct function *fn);

/* Whether the switches and the function's attributes leave the rule on. */
bool is_enabled(const struct function *fn, const struct rule *rule);

/* Offers every instruction, in layout order, to the running pass's rules. */
void apply_rules(struct function *fn);
/* Offers one instruction to the rules until none fires. Returns the instruction that followed it,
 * which is safe to use whatever the rules erased or moved. */
MIRInstrRef apply_rules_at(struct function *fn, MIRInstrRef ref);
/* Whether the last call of apply_rules_at() erased or moved its instruction. */
bool was_erased(const struct function *fn);

/* Offers `in` to each rule of a table until one fires. This is for `on_request` rules, whose pass
 * knows better when to ask them. */
bool apply_first_rule(struct function *fn, struct rule *table, const struct instr *in);

/* Allows only the first `limit` optional rewrites in this process, and prints the last. */
void limit_rewrites(unsigned long limit);

#endif
