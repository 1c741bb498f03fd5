/* What the stock passes behind ours assume without checking. An edit that breaks one of these
 * assumptions is right as it stands, and is miscompiled later. docs/guards.md lists them, and
 * test/guards runs each through the whole pipeline. */
#ifndef GCN_REWRITE_GUARDS_H
#define GCN_REWRITE_GUARDS_H

#include "core/rewrite/change.h"

/* The refusal, if the guard is broken; else NULL. */
#define GUARD(name, is_broken)                                                                     \
  ((is_broken) ? "a later pass would misread the code (guard " name ")" : NULL)

/* Before register allocation: any change, and a physical register that an instruction comes to
 * name. */
const char *guard_early_change(const struct proposal *edit, const struct change *change);
const char *guard_early_register(const struct proposal *edit, const struct difference *gain);
/* Afterwards: any change. */
const char *guard_late_change(const struct proposal *edit, const struct change *change);

static inline MIROperand operand_in(const struct operands *instr, enum role role) {
  int index = index_of_role(instr->opcode, role);
  return index < 0 ? NO_OPERAND : get_operand(instr, index);
}

static inline bool is_integer(MIROperand op, int64_t value) {
  return is_imm(op) && op.imm == value;
}

#endif
