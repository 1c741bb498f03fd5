/* Under optsize and minsize, lets masks take turns in VCC.
 *
 * The scheduler interleaves independent compares and carries to hide their latency, and then only
 * one of them can have VCC. A mask that is put in VCC before scheduling cannot be interleaved with
 * another. That saves 4 bytes in each of their instructions, and costs parallelism. */
#include "passes/shrink/shrink.h"

struct rule shrink_serialize_rules[] = {
    {"serialize-masks", "Under optsize, instructions are reordered so that masks share VCC", EXTRA,
     .opcodes = NULL},
    END_OF_RULES,
};

/* The most instructions from a mask's def to its last use, and the most uses. */
enum { MAX_SPAN = 48, MAX_USES = 16 };

struct span {
  MIRInstrRef instrs[MAX_SPAN]; /* the def comes first and the last use last */
  bool sinks[MAX_SPAN];
  unsigned count;
  MIRUse uses[MAX_USES];
  unsigned use_count;
};

/* The virtual mask that `ref` would like to write to VCC, or 0. */
static unsigned wished_result(const struct function *fn, MIRInstrRef ref) {
  unsigned mask = wish_of(fn, ref).out;
  return mask & MIR_VIRTUAL_REGISTER ? mask : 0;
}

/* Whether `use` is the mask operand of a select or of an add with carry. */
static bool is_mask_operand(MIRUse use) {
  unsigned opcode = MIRGetOpcode(use.instr), short_form = opcode_info(opcode)->short_form;
  return short_form != NO_OPCODE && has_trait(short_form, VCC_IS_SRC2) &&
         (int)use.index == index_of_role(opcode, ROLE_SRC2) &&
         !MIRGetOperand(use.instr, use.index).subreg;
}

static unsigned uses_in(const struct span *span, MIRInstrRef ref) {
  unsigned count = 0;
  for (unsigned i = 0; i < span->use_count; i++)
    count += span->uses[i].instr == ref;
  return count;
}

/* Fails unless all uses are mask operands soon after `def`, and VCC is free up to the last. */
static bool find_span(const struct function *fn, MIRInstrRef def, unsigned mask,
                      struct span *span) {
  span->use_count = MIRGetUses(fn->ref, mask, span->uses, MAX_USES);
  if (span->use_count == 0 || span->use_count == MAX_USES)
    return false;
  for (unsigned i = 0; i < span->use_count; i++)
    if (!is_mask_operand(span->uses[i]))
      return false;
  MIROperand vcc = reg_operand(fn->vcc);
  MIRInstrRef ref = def;
  span->instrs[0] = def;
  span->count = 1;
  for (unsigned found = 0; found < span->use_count; found += uses_in(span, ref)) {
    ref = MIRGetNextInstr(ref);
    if (!ref || span->count == MAX_SPAN || reads_or_writes(ref, vcc))
      return false;
    span->instrs[span->count++] = ref;
  }
  return true;
}

/* Whether `ref` only computes virtual registers, from others of them and from EXEC and MODE. */
static bool is_movable(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  if ((!has_trait(opcode, IS_VALU) && opcode != COPY && opcode != REG_SEQUENCE) ||
      has_trait(opcode, MAY_LOAD | MAY_STORE | HAS_SIDE_EFFECTS | IS_TERMINATOR) ||
      (has_trait(opcode, MAY_RAISE) && !(MIRGetInstrFlags(ref) & MIRNoFPExcept)))
    return false;
  for (unsigned index = MIRGetNumOperands(ref); index-- > 0;) {
    MIROperand op = MIRGetOperand(ref, index);
    if (is_physical(op) && (op.def || (op.reg != EXEC && op.reg != MODE)))
      return false;
  }
  return true;
}

/* Whether a movable instruction means the same on either side of `ref`. */
static bool can_be_passed(MIRInstrRef ref) {
  return !has_trait(MIRGetOpcode(ref), HAS_SIDE_EFFECTS | IS_CALL) &&
         !writes(ref, reg_operand(EXEC)) && !writes(ref, reg_operand(MODE));
}

static bool reads_sunk_result(const struct function *fn, const struct span *span, unsigned at) {
  for (unsigned index = MIRGetNumOperands(span->instrs[at]); index-- > 0;) {
    MIROperand op = MIRGetOperand(span->instrs[at], index);
    MIRInstrRef def = op.def ? NULL : def_of(fn, op);
    for (unsigned i = 1; def && i < at; i++)
      if (span->sinks[i] && span->instrs[i] == def)
        return true;
  }
  return false;
}

/* Marks the other masks' defs inside the span, and all that depends on them, to go below it.
 * Fails if any of these must stay, and then the masks compete for VCC after allocation. */
static bool mark_rivals(const struct function *fn, struct span *span) {
  bool any_sinks = false;
  for (unsigned i = 1; i < span->count; i++) {
    MIRInstrRef ref = span->instrs[i];
    bool is_user = uses_in(span, ref);
    span->sinks[i] =
        (any_sinks && reads_sunk_result(fn, span, i)) || (!is_user && wished_result(fn, ref));
    if (span->sinks[i] ? is_user || !is_movable(ref) : any_sinks && !can_be_passed(ref))
      return false;
    any_sinks |= span->sinks[i];
  }
  return true;
}

/* Whether a debug instruction names a result of `def`. */
static bool describes(const struct function *fn, MIRInstrRef debug, MIRInstrRef def) {
  for (unsigned index = MIRGetNumOperands(debug); index-- > 0;)
    if (def_of(fn, MIRGetOperand(debug, index)) == def)
      return true;
  return false;
}

static void sink(struct function *fn, MIRInstrRef ref, MIRInstrRef before) {
  for (unsigned index = MIRGetNumOperands(ref); index-- > 0;) {
    MIROperand op = MIRGetOperand(ref, index);
    if (is_virtual(op) && !op.def)
      MIRClearKillFlags(fn->ref, op.reg);
  }
  MIRInstrRef debug = MIRGetNextDebugInstr(ref);
  MIRMoveInstr(ref, MIRGetInstrBlock(ref), before);
  for (MIRInstrRef next; debug; debug = next) {
    next = MIRGetNextDebugInstr(debug);
    if (describes(fn, debug, ref))
      MIRMoveInstr(debug, MIRGetInstrBlock(ref), before);
  }
}

static void put_in_vcc(const struct function *fn, MIRInstrRef ref, unsigned index) {
  MIRSetOperand(ref, index, reg_operand(fn->vcc));
}

/* %p = v_cmp_lt_f32 %a, %b             vcc = v_cmp_lt_f32 %a, %b
 * %q = v_cmp_lt_f32 %c, %d             %x = v_cndmask_b32 %d, %c, vcc
 * %x = v_cndmask_b32 %d, %c, %p   ->   %q = v_cmp_lt_f32 %c, %d
 * %y = v_cndmask_b32 %b, %a, %q        %y = v_cndmask_b32 %b, %a, %q
 *
 * Returns the mask's last use, or NULL if nothing changed. */
static MIRInstrRef serialize(struct function *fn, MIRInstrRef def) {
  struct span span;
  unsigned mask = wished_result(fn, def);
  if (!mask || !find_span(fn, def, mask, &span) || !mark_rivals(fn, &span) ||
      !rule_fires(fn, shrink_serialize_rules, def))
    return NULL;
  MIRInstrRef last = span.instrs[span.count - 1], below = MIRGetNextInstr(last);
  for (unsigned i = 1; i < span.count; i++)
    if (span.sinks[i])
      sink(fn, span.instrs[i], below);
  put_in_vcc(fn, def, index_of_role(MIRGetOpcode(def), ROLE_SDST));
  for (unsigned i = 0; i < span.use_count; i++)
    put_in_vcc(fn, span.uses[i].instr, span.uses[i].index);
  move_debug_values(fn, mask, NO_OPERAND);
  return last;
}

/* Whether VCC holds a value from `ref` up to the next instruction that touches it, `until`. */
static bool vcc_is_live(const struct function *fn, MIRInstrRef ref, MIRInstrRef *until) {
  MIROperand vcc = reg_operand(fn->vcc);
  while (ref && !reads_or_writes(ref, vcc))
    ref = MIRGetNextInstr(ref);
  *until = ref;
  return ref && !is_dead_before(fn, ref, fn->vcc);
}

static void serialize_block(struct function *fn, MIRBlockRef block) {
  for (MIRInstrRef ref = MIRGetFirstInstr(block), until; ref;) {
    bool is_taken = vcc_is_live(fn, ref, &until);
    while (ref != until) {
      /* The last use may be an add with carry, whose carry-out is next in turn. */
      MIRInstrRef last = is_taken ? NULL : serialize(fn, ref);
      ref = last ? last : MIRGetNextInstr(ref);
    }
    ref = ref ? MIRGetNextInstr(ref) : NULL;
  }
}

void serialize_masks(struct function *fn) {
  if (!fn->is.ssa || !fn->is.tracks_liveness || !optimizes_for_size(fn))
    return;
  for (MIRBlockRef block = MIRGetFirstBlock(fn->ref); block; block = MIRGetNextBlock(block)) {
    struct reg_set live = live_out(fn, block);
    if (!has_register(&live, fn->vcc))
      serialize_block(fn, block);
  }
}
