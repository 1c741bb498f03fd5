/* Under optsize and minsize, lets masks take turns in VCC.
 *
 *   v_cmp_lt_f32 s[0:1], v0, v1              v_cmp_lt_f32 s[0:1], v0, v1
 *   v_cmp_lt_f32 s[2:3], v2, v3              v_cndmask_b32 v4, v3, v2, s[0:1]
 *   v_cndmask_b32 v4, v3, v2, s[0:1]    ->   v_cmp_lt_f32 s[2:3], v2, v3
 *   v_cndmask_b32 v5, v1, v0, s[2:3]         v_cndmask_b32 v5, v1, v0, s[2:3]
 *
 * The scheduler interleaves independent compares and carries to hide their latency, and then only
 * one of them can have VCC. Taking them apart saves 4 bytes in each of their instructions, and
 * costs parallelism. The registers are allocated and stay as they are, so it cannot cost a wave. */
#include "passes/shrink/shrink.h"

struct rule shrink_serialize_rules[] = {
    {"serialize-masks", "Under optsize, instructions are reordered so that masks share VCC", EXTRA,
     .prepares = true},
    END_OF_RULES,
};

/* The most instructions from a mask's def to its last use, and the most uses. */
enum { MAX_SPAN = 48, MAX_READERS = 16 };

static bool is_movable(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return has_trait(opcode, IS_VALU) && is_pure(ref) && !may_raise(ref);
}

static bool must_follow(MIRInstrRef later, const MIRInstrRef *earlier, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    for (unsigned index = MIRGetNumOperands(earlier[i]); index-- > 0;) {
      MIROperand op = MIRGetOperand(earlier[i], index);
      if (op.def ? reads_or_writes(later, op) : writes(later, op))
        return true;
    }
  }
  return false;
}

/* Sinks the defs of other masks, and all that depends on them, below the last use of this one. */
static void serialize(struct function *fn, MIRInstrRef def, MIROperand mask) {
  MIRInstrRef readers[MAX_READERS], sunk[MAX_SPAN];
  unsigned count = find_readers(fn, def, mask, readers, MAX_READERS), sunk_count = 0, span = 0;
  if (count == UNKNOWN_READERS)
    return;
  for (MIRInstrRef ref = def, *reader = readers; reader < readers + count;) {
    ref = MIRGetNextInstr(ref);
    struct masks masks = masks_of(fn, ref);
    bool is_reader = ref == *reader;
    bool sinks = (!is_reader && masks.out && !masks.in) || must_follow(ref, sunk, sunk_count);
    if (++span == MAX_SPAN ||
        (is_reader ? sinks || masks.in != mask.reg : sinks && !is_movable(ref)))
      return;
    reader += is_reader;
    if (sinks)
      sunk[sunk_count++] = ref;
  }
  struct edit *edit = begin_edit(fn, shrink_serialize_rules, def);
  for (unsigned i = 0; i < sunk_count; i++)
    move_after(edit, sunk[i], readers[count - 1]);
  if (sunk_count)
    commit(edit);
}

void serialize_masks(struct function *fn) {
  if (!optimizes_for_size(fn))
    return;
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      unsigned mask = masks_of(fn, ref).out;
      if (mask)
        serialize(fn, ref, reg_operand(mask));
    }
  }
}
