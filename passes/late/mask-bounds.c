/* Not clearing, or setting, the inactive lanes of a mask that has them so already.
 *
 *   s_mov_b64 s[4:5], 0                    s_mov_b64 s[4:5], 0
 *   s_and_saveexec_b64 s[6:7], vcc         s_and_saveexec_b64 s[6:7], vcc
 *   s_cbranch_execz join                   s_cbranch_execz join
 *   s_and_b64 s[4:5], s[8:9], exec    ->   s_and_b64 s[4:5], s[8:9], exec
 * join:                                  join:
 *   s_or_b64 exec, exec, s[6:7]            s_or_b64 exec, exec, s[6:7]
 *   s_and_b64 s[4:5], s[4:5], exec
 *
 * Stock masks a boolean anew at each join that it passes. */
#include "core/analysis/forward.h"
#include "core/analysis/memory.h"
#include "passes/late/late.h"
#include "passes/late/readers.h"

struct rule mask_bound_rules[] = {{"drop-repeated-masking",
                                   "Inactive lanes of a mask are not cleared or set a second time",
                                   .group = EXTRA},
                                  END_OF_RULES};

enum { NO_LANES = -1, MAX_BOUNDS = 56 };

/* Outside `lanes`, each bit of the register is `fill`. UNKNOWN_LANES says nothing. */
struct bound {
  unsigned reg;
  int lanes;
  bool fill;
};

struct bounds {
  unsigned count;
  struct bound *list; /* the oldest first */
};

static const struct bound unbounded = {.lanes = UNKNOWN_LANES};

/* ---- What an instruction makes of bounds ---- */

static bool implies(const struct function *fn, struct bound a, struct bound b) {
  return a.fill == b.fill &&
         (a.lanes == NO_LANES || (b.lanes != NO_LANES && lanes_within(fn, a.lanes, b.lanes)));
}

static struct bound weaker(const struct function *fn, struct bound a, struct bound b) {
  return implies(fn, a, b) ? b : implies(fn, b, a) ? a : unbounded;
}

static struct bound inverse(struct bound bound) {
  bound.fill = !bound.fill;
  return bound;
}

static struct bound bound_of(const struct bounds *known, unsigned reg) {
  for (unsigned i = 0; i < known->count; i++)
    if (known->list[i].reg == reg)
      return known->list[i];
  return unbounded;
}

static struct bound active_bound(struct function *fn, MIRInstrRef ref) {
  return (struct bound){.lanes = (int)active_lanes(fn, ref)};
}

static struct bound source_bound(struct function *fn, const struct bounds *known, MIRInstrRef ref,
                                 unsigned index) {
  MIROperand op = MIRGetOperand(ref, index);
  if (same_operand(op, imm_operand(0)) || same_operand(op, imm_operand(-1)))
    return (struct bound){.lanes = NO_LANES, .fill = op.imm};
  if (!is_reg(op) || op.undef)
    return unbounded;
  return op.reg == fn->exec ? active_bound(fn, ref) : bound_of(known, op.reg);
}

static struct bound conjunction(const struct function *fn, struct bound a, struct bound b) {
  if (b.lanes != UNKNOWN_LANES && !b.fill)
    return implies(fn, a, b) ? a : b;
  return a.fill ? weaker(fn, a, b) : a;
}

static unsigned or_not_opcode(const struct function *fn) {
  return fn->wave32 ? S_ORN2_B32 : S_ORN2_B64;
}

static struct bound logic_bound(struct function *fn, const struct bounds *known, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  if (opcode == mask_opcode(fn, MASK_MOVE))
    return source_bound(fn, known, ref, 1);
  if (opcode == mask_opcode(fn, MASK_XOR) && same_operand(MIRGetOperand(ref, 2), imm_operand(-1)))
    return inverse(source_bound(fn, known, ref, 1));
  bool is_or = opcode == mask_opcode(fn, MASK_OR) || opcode == or_not_opcode(fn);
  bool inverts = opcode == mask_opcode(fn, MASK_AND_NOT) || opcode == or_not_opcode(fn);
  if (!is_or && !inverts && opcode != mask_opcode(fn, MASK_AND))
    return unbounded;
  struct bound a = source_bound(fn, known, ref, 1), b = source_bound(fn, known, ref, 2);
  b = inverts ? inverse(b) : b;
  return is_or ? inverse(conjunction(fn, inverse(a), inverse(b))) : conjunction(fn, a, b);
}

static struct bound result_bound(struct function *fn, const struct bounds *known, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  struct bound bound = unbounded;
  if (is_compare(opcode)) {
    int index = index_of_role(opcode, ROLE_SDST);
    bound = active_bound(fn, ref);
    bound.reg = index >= 0 ? MIRGetRegister(ref, index) : has_trait(opcode, VCC_IS_SDST) * fn->vcc;
  } else if (has_trait(opcode, IS_SALU)) {
    bound = logic_bound(fn, known, ref);
    bound.reg = bound.lanes == UNKNOWN_LANES ? 0 : MIRGetRegister(ref, 0);
  }
  return bound.reg && !MIRIsReserved(fn->ref, bound.reg) ? bound : unbounded;
}

/* Uses that `inner` lies within `outer`, even where their numbers do not show it. */
static struct bound widened(const struct function *fn, struct bound bound, unsigned inner,
                            unsigned outer) {
  if (bound.lanes != NO_LANES && lanes_within(fn, bound.lanes, inner) &&
      !lanes_within(fn, bound.lanes, outer))
    bound.lanes = (int)outer;
  return bound;
}

/* Drops the masks that `ref` writes. It also makes room for one more. */
static void forget(struct bounds *known, MIRInstrRef ref) {
  struct dword_set written = {0};
  add_results(ref, &written);
  if (shortcut(!written.sgprs && known->count < MAX_BOUNDS))
    return;
  unsigned kept = 0;
  for (unsigned i = known->count == MAX_BOUNDS; i < known->count; i++)
    if (!(written.sgprs & sgprs_of(known->list[i].reg)))
      known->list[kept++] = known->list[i];
  known->count = kept;
}

static void step_forward(struct function *fn, struct bounds *known, MIRInstrRef ref) {
  struct bound result = result_bound(fn, known, ref);
  if (shortcut(known->count))
    forget(known, ref);
  if (MIRGetOpcode(ref) == mask_opcode(fn, MASK_OR) &&
      shortcut(MIRGetRegister(ref, 0) == fn->exec) && MIRGetRegister(ref, 1) == fn->exec) {
    MIRInstrRef next = MIRGetNextInstr(ref);
    unsigned before = active_lanes(fn, ref);
    unsigned after = next ? active_lanes(fn, next) : lanes_at_end(fn, MIRGetInstrBlock(ref));
    for (unsigned i = 0; i < known->count; i++)
      known->list[i] = widened(fn, known->list[i], before, after);
  }
  if (result.lanes != UNKNOWN_LANES)
    known->list[known->count++] = result;
}

/* ---- The rule ---- */

/* The index of m in `s_and d, m, exec` or `s_orn2 d, m, exec`, or 0. A branch on VCC needs its AND,
 * which sets VCCZ. */
static unsigned masked_index(const struct function *fn, MIRInstrRef ref) {
  unsigned index = MIRGetOpcode(ref) == or_not_opcode(fn) ? MIRGetRegister(ref, 2) == fn->exec
                                                          : anded_with_exec(fn, ref);
  if (!index || MIRGetRegister(ref, 0) == fn->vcc || shortcut(MIRGetRegister(ref, 0) == fn->exec))
    return 0;
  return index;
}

static bool drop_repeated_masking(struct function *fn, const struct bounds *known,
                                  MIRInstrRef ref) {
  unsigned index = masked_index(fn, ref);
  if (!index)
    return false;
  MIROperand result = MIRGetOperand(ref, 0), mask = MIRGetOperand(ref, index);
  struct bound wanted = active_bound(fn, ref);
  wanted.fill = MIRGetOpcode(ref) == or_not_opcode(fn);
  if (shortcut(!is_reg(mask)) || !implies(fn, source_bound(fn, known, ref, index), wanted))
    return false;
  struct edit *edit = begin_edit(fn, mask_bound_rules, ref);
  erase(edit, ref);
  if (mask.reg == result.reg)
    keeps_value(edit, mask.reg);
  return (mask.reg == result.reg || rename_readers(edit, ref, result, mask.reg, NULL)) &&
         commit(edit);
}

/* ---- The walk ---- */

static void copy_bounds(struct bounds *to, const struct bounds *from) {
  for (to->count = 0; to->count < from->count; to->count++)
    to->list[to->count] = from->list[to->count];
}

/* Round a loop, the same number may stand for other lanes. So nothing is known where a
 * predecessor is yet to be walked. */
static void join_predecessors(struct function *fn, const struct bounds *ends, MIRBlockRef block,
                              struct bounds *known) {
  for (unsigned n = 0; n < MIRGetNumPredecessors(block); n++) {
    MIRBlockRef from = MIRGetPredecessor(block, n);
    const struct bounds *end = &ends[MIRGetBlockNumber(from)];
    if (!n)
      copy_bounds(known, end);
    unsigned inner = lanes_at_end(fn, from), outer = lanes_at_start(fn, block), kept = 0;
    for (unsigned i = 0; i < known->count; i++) {
      struct bound there = widened(fn, bound_of(end, known->list[i].reg), inner, outer);
      struct bound bound = n ? weaker(fn, known->list[i], there) : there;
      if (bound.lanes != UNKNOWN_LANES)
        known->list[kept++] = bound;
    }
    known->count = kept;
  }
}

static bool has_masking(const struct function *fn) {
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      if (masked_index(fn, ref))
        return true;
    }
  }
  return false;
}

void drop_repeated_maskings(struct function *fn) {
  if (shortcut(!has_masking(fn)))
    return;
  struct bounds *ends = NEW(fn, struct bounds, MIRGetNumBlockIDs(fn->ref));
  for (unsigned i = 0; i < cfg_of(fn)->count; i++) {
    MIRBlockRef block = cfg_of(fn)->order[i]->ref;
    struct bound list[MAX_BOUNDS];
    struct bounds known = {0, list};
    join_predecessors(fn, ends, block, &known);
    for (MIRInstrRef ref = MIRGetFirstInstr(block), next; ref; ref = next) {
      next = MIRGetNextInstr(ref);
      if (!drop_repeated_masking(fn, &known, ref))
        step_forward(fn, &known, ref);
    }
    ends[MIRGetBlockNumber(block)].list = raw_memory(fn, known.count * sizeof *list);
    copy_bounds(&ends[MIRGetBlockNumber(block)], &known);
  }
}
