/* What an instruction does: the registers that it reads and writes, whether its operands say so or
 * not, and what else keeps it in its place. */
#ifndef GCN_ANALYSIS_EFFECTS_H
#define GCN_ANALYSIS_EFFECTS_H

#include "core/analysis/units.h"

#define FOR_EACH_BLOCK(block, fn)                                                                  \
  for (MIRBlockRef block = MIRGetFirstBlock((fn)->ref); (block); (block) = MIRGetNextBlock(block))
#define FOR_EACH_INSTR(ref, block)                                                                 \
  for (MIRInstrRef ref = MIRGetFirstInstr(block); (ref); (ref) = MIRGetNextInstr(ref))

/* All operands of an instruction that is in the function (`ref`) or only proposed (`list`). */
struct operands {
  MIRInstrRef ref;
  MIROperand *list;
  unsigned opcode, count;
};

static inline struct operands operands_of(MIRInstrRef ref) {
  return (struct operands){ref, NULL, MIRGetOpcode(ref), MIRGetNumOperands(ref)};
}

static inline MIROperand get_operand(const struct operands *instr, unsigned index) {
  return instr->list ? instr->list[index] : MIRGetOperand(instr->ref, index);
}

/* ---- Registers ---- */

enum { READS = 1, WRITES = 2 };

/* What the instruction does to the register in `op`, its operand `index`. A write that may not
 * happen is a read too. */
unsigned effect_of(const struct operands *instr, unsigned index, MIROperand op);

struct touch {
  struct reg_units units;
  uint8_t effect; /* READS and WRITES */
  bool is_dead;
};

/* The same for a physical register, without the cost of a whole MIROperand. Any other operand has
 * no effect. */
struct touch touch_at(MIRInstrRef ref, unsigned index);

/* A bit for each of the units that were asked about. */
struct access {
  uint64_t read, written;
};

struct access access_in(const struct operands *instr, struct reg_units units);
struct access access_by(MIRInstrRef ref, struct reg_units units);
uint64_t units_written(MIRInstrRef ref, struct reg_units units);

/* Whether `ref` reads or writes any part of the register in `op`, virtual or physical. */
static inline bool reads(MIRInstrRef ref, MIROperand op) {
  return access_by(ref, units_of(op)).read;
}
static inline bool writes(MIRInstrRef ref, MIROperand op) {
  return units_written(ref, units_of(op));
}
static inline bool reads_or_writes(MIRInstrRef ref, MIROperand op) {
  struct access access = access_by(ref, units_of(op));
  return access.read | access.written;
}

/* Adds the physical registers that `ref` reads and writes to these sets, which may be one. */
void add_effects(MIRInstrRef ref, struct reg_set *read, struct reg_set *written);
/* Turns what is live after `ref` into what is live before it, EXEC and MODE aside. The first also
 * adds to `written`. */
void step_backward_writing(struct reg_set *live, MIRInstrRef ref, struct reg_set *written);
static inline void step_backward(struct reg_set *live, MIRInstrRef ref) {
  step_backward_writing(live, ref, NULL);
}

/* ---- Beyond registers ---- */

static inline bool is_assembly(unsigned opcode) {
  return opcode == INLINEASM || opcode == INLINEASM_BR;
}

/* A bundle counts: most are clauses. */
static inline bool accesses_memory(unsigned opcode) {
  return opcode == BUNDLE || has_trait(opcode, MAY_LOAD | MAY_STORE);
}

/* Whether `load` is a plain load that may change places with the access `other`. */
bool may_pass_access(MIRInstrRef load, MIRInstrRef other);

/* Whether it is strict arithmetic, whose exception flags count. */
static inline bool may_raise(MIRInstrRef ref) {
  return has_trait(MIRGetOpcode(ref), MAY_RAISE) && !(MIRGetInstrFlags(ref) & MIRNoFPExcept);
}

/* Whether nothing may move across the instruction. */
bool is_barrier(unsigned opcode);
/* Whether it is a barrier by which the user orders the code. */
bool fixes_order(unsigned opcode);
/* Whether all that it does is to write its registers. */
bool is_pure(MIRInstrRef ref);
/* Whether its result in one lane may depend on what other lanes hold, or on which are active. */
bool reads_other_lanes(unsigned opcode);

/* ---- The whole function ---- */

struct survey {
  bool changes_mode, fixes_order, has_debug_values;
  bool changes_rounding; /* si-mode-register will set the rounding mode for some instruction */
  /* Operands leave something out: an exit from the middle of a block, the rest of a bundle that has
   * no header, or an index that is added to the VGPRs of later instructions. */
  bool hides_effects;
  unsigned instr_count;
};

const struct survey *survey_of(struct function *fn);

#endif
