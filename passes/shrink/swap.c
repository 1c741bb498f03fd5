/* Three moves that exchange two VGPRs, as v_swap.
 *
 *   v_mov_b32 v2, v0        v_mov_b32 v2, v0         t = x, the save
 *   v_mov_b32 v0, v1   ->   v_swap_b32 v0, v1        x = y, the middle
 *   v_mov_b32 v1, v2                                 y = t, the restore */
#include "passes/shrink/shrink.h"

/* How many instructions after the first move may hold the other two. */
enum { SWAP_WINDOW = 16 };

#define MOVES OPCODES(COPY, V_MOV_B32_e32, V_MOV_B16_t16_e32)

static bool moves_register(struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return (opcode == COPY || opcode == V_MOV_B32_e32 || opcode == V_MOV_B16_t16_e32) &&
         is_vgpr(fn, MIRGetOperand(ref, 1));
}

/* Whether one move soon writes the source, and a later one reads the saved value. */
static bool may_be_save(struct function *fn, MIRInstrRef ref) {
  if (!moves_register(fn, ref))
    return false;
  const unsigned wanted[] = {MIRGetRegister(ref, 1), MIRGetRegister(ref, 0)};
  unsigned found = 0;
  for (unsigned left = SWAP_WINDOW; left && found < 2 && (ref = MIRGetNextInstr(ref)); left--)
    found += has_trait(MIRGetOpcode(ref), IS_MOVE) && MIRGetRegister(ref, found) == wanted[found];
  return shortcut(found == 2);
}

/* The next move into `reg`, if nothing else writes that first and the move has no further result.
 */
static MIRInstrRef next_move(struct function *fn, MIRInstrRef ref, MIROperand reg, unsigned *left) {
  do
    ref = (*left)-- ? MIRGetNextInstr(ref) : NULL;
  while (ref && !writes(ref, reg));
  if (!ref || !moves_register(fn, ref) || !same_register(MIRGetOperand(ref, 0), reg))
    return NULL;
  for (unsigned index = 2; index < MIRGetNumOperands(ref); index++)
    if (!MIRGlanceAtOperand(ref, index).is_use)
      return NULL;
  return ref;
}

/* Whether `test` holds for any instruction strictly between the two. */
static bool any_between(MIRInstrRef first, MIRInstrRef last, bool (*test)(MIRInstrRef, MIROperand),
                        MIROperand op) {
  while ((first = MIRGetNextInstr(first)) != last)
    if (test(first, op))
      return true;
  return false;
}

/* One dword of a register, or all of a 16-bit one. */
static MIROperand piece(const struct function *fn, MIROperand op, unsigned offset) {
  MIROperand part = bits_of(fn, op) <= 32 ? op : part_of(fn, op, offset, 32);
  return (MIROperand){.kind = part.kind, .reg = part.reg, .subreg = part.subreg};
}

static void insert_swaps(struct edit *edit, MIRInstrRef at, MIROperand x, MIROperand y) {
  unsigned bits = bits_of(edit->fn, x);
  for (unsigned offset = 0; offset < bits; offset += 32) {
    struct instr swap = {.opcode = bits == 16 ? V_SWAP_B16 : V_SWAP_B32};
    swap.dst = swap.src[1] = piece(edit->fn, x, offset);
    swap.sdst = swap.src[0] = piece(edit->fn, y, offset);
    swap.src[0].undef = y.undef;
    swap.src[1].undef = x.undef;
    insert_before(edit, at, &swap);
  }
}

static bool exchange(struct edit *edit, const struct instr *save, bool passes_readers) {
  struct function *fn = edit->fn;
  MIROperand t = MIRGetOperand(save->ref, 0), x = MIRGetOperand(save->ref, 1);
  unsigned left = SWAP_WINDOW;
  MIRInstrRef middle = next_move(fn, save->ref, x, &left);
  MIROperand y = middle ? MIRGetOperand(middle, 1) : NO_OPERAND;
  MIRInstrRef restore = middle ? next_move(fn, middle, y, &left) : NULL;
  /* v_swap_b16 reaches only half of the VGPRs, which the allocator cannot be asked for. */
  if (!restore || !same_register(MIRGetOperand(restore, 1), t) || operands_overlap(x, y) ||
      operands_overlap(t, y) || bits_of(fn, x) != bits_of(fn, y) ||
      (bits_of(fn, x) == 16 && !is_allocated(fn)) || any_between(save->ref, restore, writes, t) ||
      any_between(save->ref, restore, writes, reg_operand(EXEC)))
    return false;
  bool y_is_read = any_between(middle, restore, reads, y);
  bool has_readers = y_is_read || any_between(middle, restore, reads_or_writes, x) ||
                     any_between(save->ref, middle, reads, x) ||
                     any_between(save->ref, middle, reads_or_writes, y);
  if (has_readers != passes_readers)
    return false;
  insert_swaps(edit, y_is_read ? restore : middle, x, y);
  erase(edit, middle);
  erase(edit, restore);
  if (!((is_virtual(t) || passes_readers) && erase_if_unused(edit, save->ref)))
    take_from(edit, save->ref);
  return true;
}

static bool swap(struct edit *edit, struct instr *save) {
  return exchange(edit, save, false);
}

/* v_mov_b32 v3, v0
 * ds_write_b32 v2, v1   ->   ds_write_b32 v2, v1
 * v_mov_b32 v0, v1           v_swap_b32 v0, v1
 * v_mov_b32 v1, v3 */
static bool swap_past_readers(struct edit *edit, struct instr *save) {
  return exchange(edit, save, true);
}

/* In SSA form no register is written twice, so none is exchanged. On gfx1250, LLVM 22 lets a swap's
 * second result overwrite the source of a transcendental that still runs. */
static bool can_swap(const struct function *fn) {
  return !fn->is.ssa && has_opcode(fn, V_SWAP_B32) && !has_feature(fn, FEATURE_gfx1250_insts);
}

/* Before allocation the cost takes a copy for free. */
struct rule shrink_swap_rules[] = {
    {"swap", "Three moves that exchange two VGPRs become v_swap", PARITY, MOVES, .wanted = can_swap,
     .prefilter = may_be_save, .propose = swap, .prepares = true},
    {"swap-past-readers", "Three moves become v_swap although their registers are read in between",
     EXTRA, MOVES, .wanted = can_swap, .prefilter = may_be_save, .propose = swap_past_readers},
    END_OF_RULES,
};
