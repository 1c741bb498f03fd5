/* What the rules of gcn-combine share. */
#ifndef GCN_COMBINE_COMBINE_H
#define GCN_COMBINE_COMBINE_H

#include "core/analysis/budget.h"
#include "core/analysis/cfg.h"
#include "core/analysis/known-bits.h"
#include "core/analysis/lanes.h"
#include "core/analysis/pressure.h"
#include "core/rewrite/edit.h"

extern struct rule bit_rules[], logic_rules[], integer_rules[], address_rules[], select_rules[],
    half_rules[], chain_rules[], float_bound_rules[], packed_pair_rules[], accumulator_rules[],
    sdwa_rules[];

/* What the pass keeps of a function, in `fn->state`. */
struct combine {
  unsigned feeders;   /* the first operators of what feeds the operation on offer, as a set */
  struct plan *plans; /* see logic.c */
};

/* Whether a rule may have more registers live at once, or live for longer. It may not in a function
 * that is likely to spill, where a reload costs more than the rule saves. */
bool has_registers_to_spare(struct function *fn);
/* Whether the function is not so far beyond its registers that any change deals its spills anew.
 * Every rule asks this last, through retire() or as part of has_registers_to_spare(). */
bool may_change(struct function *fn);
/* Whether the function needs most of the VGPRs that a wave has at full occupancy, or more. */
bool fills_its_share(struct function *fn);

/* Offers an instruction to the rules of bits.c, which share one trace of its result. */
bool move_bits(struct function *fn, MIRInstrRef ref);

/* The pass's last step, on chips with SDWA. */
void hide_from_sdwa(struct function *fn);

/* ---- Matching ---- */

/* Whether `first` comes shortly before `second` in one block, with no call between them, which more
 * values would have to outlive. */
bool is_shortly_before(MIRInstrRef first, MIRInstrRef second);
/* The instruction that computes `op` for `user` alone, shortly before it, so that it goes if `user`
 * reads its operands instead. NULL if there is none. */
MIRInstrRef feeder_of(const struct function *fn, MIRInstrRef user, MIROperand op);
/* The same, as an operation. */
bool read_feeder(const struct function *fn, MIRInstrRef user, MIROperand op,
                 struct operation *feeder);
/* The same, as an instruction that must have one of these opcodes. */
bool read_listed_feeder(const struct function *fn, MIRInstrRef user, MIROperand op,
                        const uint16_t *opcodes, struct instr *feeder);
/* The operation that writes `op`, wherever it is and whoever else reads it. Of logic on 64 bits
 * that may be a half, and of an add or a subtraction its carry. */
bool read_origin(const struct function *fn, MIROperand op, struct operation *origin);
/* Finds the vector operation kind(a, b) close to `ref`, on either side and in the same lanes. */
bool find_nearby(struct function *fn, MIRInstrRef ref, enum operator_kind kind, MIROperand a,
                 MIROperand b, struct operation *found);

static inline bool is_plain(const struct operation *op, enum operator_kind kind) {
  return op->first == kind && !op->second;
}
/* Whether a 32-bit operand holds this constant. */
bool holds(const struct function *fn, MIROperand op, uint32_t value);
/* Whether two operands of instructions in one block have one value. */
bool same_value(const struct function *fn, MIROperand a, MIROperand b);

/* False for the low half of a wider sum, which has to stay for its carry. */
bool may_go(const struct function *fn, MIRInstrRef ref);
/* The first operators of an operation's feeders, and of some that are too far away. */
unsigned operators_feeding(const struct function *fn, MIRInstrRef ref);
#define OPERATORS(first, last) ((2u << (last)) - (1u << (first)))
#define ANY_OPERATOR OPERATORS(OP_AND, OP_SELECT)
/* For prefilters: whether `ref`, which is on offer, may have a first operator out of `kinds` and a
 * feeder with one out of `feeders`. */
static inline bool may_be_fed(const struct function *fn, MIRInstrRef ref, unsigned kinds,
                              unsigned feeders) {
  return shortcut(((const struct combine *)fn->state)->feeders & feeders) &&
         shortcut(kinds >> first_operator_of(MIRGetOpcode(ref)) & 1);
}

/* Two that several rules share. The operators of both instructions may be part of a fused opcode,
 * or the feeder may be a shift. */
bool may_be_link(struct function *fn, MIRInstrRef ref);
bool is_fed_by_shift(struct function *fn, MIRInstrRef ref);

/* ---- Building ---- */

/* Inserts before `at`. A literal that does not encode gets a move of its own. */
bool build_instr(struct edit *edit, MIRInstrRef at, struct instr *in);
bool build_operation(struct edit *edit, MIRInstrRef at, const struct operation *op);
/* Inserts `dst = value`, of a register or an immediate. */
bool build_move(struct edit *edit, MIRInstrRef at, MIROperand dst, MIROperand value);
/* A register of this class with a constant that many instructions will want. LLVM merges such moves
 * and takes them out of loops, so this one counts for nothing. */
MIROperand shared_constant(struct edit *edit, MIRInstrRef at, int reg_class, uint32_t value);
/* Inserts an instruction that LLVM will merge with its like, or take out of its loop. */
bool build_shared(struct edit *edit, MIRInstrRef at, const struct instr *in);
/* Inserts `dst = a * b + addend`, where the factors are dwords and the others pairs. */
bool build_wide_product(struct edit *edit, MIRInstrRef at, bool is_signed, MIROperand dst,
                        MIROperand a, MIROperand b, MIROperand addend);
/* A new register for a result of this unit. */
MIROperand new_result(const struct function *fn, enum alu alu);
/* A new lane mask that nothing reads. */
MIROperand unused_carry(const struct function *fn);

/* Erases `ref`, and what only it has needed. This comes last in an edit. Returns may_change(). */
bool retire(struct edit *edit, MIRInstrRef ref);
/* Puts operations in the place of `root`, without root's flags. The last gets root's result. */
bool compute_in_steps(struct edit *edit, const struct operation *root, struct operation *steps,
                      unsigned count);
bool compute_instead(struct edit *edit, const struct operation *root, struct operation op);

/* ---- What later passes save anyway; see savings.c ---- */

/* What a vector instruction does, or NO_OPERATOR. SDWA takes a 16-bit shift by 8 as it does a
 * 32-bit one by 24. */
struct operation sdwa_operation(const struct function *fn, MIRInstrRef ref);
/* Whether that only picks a byte or a half of its source, or only shifts one to the top. */
bool selects_part(const struct function *fn, const struct operation *op);
bool places_part(const struct function *fn, const struct operation *op);
/* Whether LLVM will have `op` select a part of a source, and drop the instruction that does so. */
bool will_absorb(const struct function *fn, const struct operation *op);
/* Adds to the cost what later passes would have saved of `root` and its feeders, less that of the
 * steps. */
void count_savings(struct edit *edit, const struct operation *root, const struct operation *steps,
                   unsigned count);

#endif
