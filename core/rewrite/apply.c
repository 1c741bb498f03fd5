/* Writing an edit that has passed its checks into the function. */
#include "core/analysis/lanes.h"
#include "core/rewrite/change.h"
#include "shim/mutators.h"

void narrow_class(const struct function *fn, unsigned opcode, unsigned index, MIROperand op) {
  if (!is_virtual(op) || index >= layout_of(opcode)->slot_count ||
      shortcut(slot_at(opcode, index)->takes_any_vgpr && is_any_vgpr(fn, op)))
    return;
  int wanted = MIRGetOperandClass(fn->ref, opcode, index);
  int narrowed = wanted == MIRNoClass ? MIRNoClass : narrowed_class(fn, op, wanted);
  if (narrowed != MIRNoClass && narrowed != MIRGetRegisterClass(fn->ref, op.reg))
    MIRSetRegisterClass(fn->ref, op.reg, narrowed);
}

static bool same_with_flags(MIROperand a, MIROperand b) {
  return same_operand(a, b) && a.kill == b.kill && a.dead == b.dead && a.undef == b.undef &&
         a.renamable == b.renamable;
}

/* Whether MIRSetOperand() can make one into the other, in an instruction of another shape. */
static bool can_become(const MIROperand *old, const MIROperand *new) {
  if (old->kind != new->kind || old->kind != MIRRegister)
    return old->kind == new->kind && old->kind == MIRImmediate;
  return old->def == new->def && old->implicit == new->implicit &&
         (old->def ? !old->early_clobber && !new->early_clobber : !old->tied && !new->tied);
}

/* A short form is its long form less a few operands, and LLVM drops one far quicker than it adds
 * one. */
static void reshape(MIRInstrRef ref, const struct change *change) {
  const struct operands *was = &change->was, *is = &change->is;
  bool may_keep = was->count <= 64 && !has_trait(was->opcode, IS_VARIADIC) &&
                  !has_trait(is->opcode, CLOBBERS_EARLY);
  const struct slot *slots = slot_at(is->opcode, 0);
  unsigned end = 0, slot_count = layout_of(is->opcode)->slot_count;
  while (end < slot_count && slots[end].tied_to < 0) /* LLVM ties an operand as it adds it */
    end++;
  end = !may_keep ? 0 : end < slot_count ? end : is->count;
  uint64_t kept = 0;
  unsigned to = 0;
  for (unsigned from = 0; from < was->count && to < end; from++) {
    const MIROperand *old = &was->list[from], *new = &is->list[to];
    if (!can_become(old, new))
      continue;
    if (!is_identical(old, new))
      MIRSetOperand(ref, from, *new);
    kept |= UINT64_C(1) << from;
    to++;
  }
  MIRSetInstr(ref, is->opcode, is->list, is->count, to, kept);
}

/* Writes only the operands that differ. */
void write_operands(const struct function *fn, MIRInstrRef ref, const struct change *change) {
  const struct operands *was = &change->was, *is = &change->is;
  bool keeps_shape = change->old && was->opcode == is->opcode && was->count == is->count;
  for (unsigned i = layout_of(is->opcode)->slot_count; keeps_shape && i < is->count; i++)
    keeps_shape = was->list[i].kind == is->list[i].kind && was->list[i].def == is->list[i].def;
  bool has_virtual = MIRGetNumVirtualRegisters(fn->ref);
  for (unsigned i = 0; i < is->count && (keeps_shape || has_virtual); i++) {
    if (keeps_shape && same_with_flags(was->list[i], is->list[i]))
      continue;
    if (is_virtual(is->list[i]))
      narrow_class(fn, is->opcode, i, is->list[i]);
    if (keeps_shape)
      MIRSetOperand(ref, i, is->list[i]);
  }
  if (!keeps_shape)
    reshape(ref, change);
  if (change->has_frame_access)
    MIRAddFrameAccess(ref, change->frame_object);
}

/* Behind the phis, and before a debug value, which may name what arrives. */
static MIRInstrRef place_after(struct proposal *edit, MIRInstrRef ref) {
  bool is_phi = MIRGetOpcode(ref) == PHI;
  if (is_phi && edit->last_phi && MIRGetInstrBlock(edit->last_phi) == MIRGetInstrBlock(ref))
    ref = edit->last_phi;
  MIRInstrRef next;
  while ((next = MIRGetNextInstr(ref)) && MIRGetOpcode(next) == PHI)
    ref = next;
  edit->last_phi = is_phi ? ref : edit->last_phi;
  return MIRGetNextDebugInstr(ref) ? MIRGetNextDebugInstr(ref) : next;
}

static bool describes(const struct function *fn, MIRInstrRef debug, MIRInstrRef def) {
  for (unsigned i = MIRGetNumOperands(debug); i-- > 0;)
    if (def_of(fn, MIRGetOperand(debug, i)) == def)
      return true;
  return false;
}

static void arrive(const struct function *fn, struct change *change, MIRInstrRef before) {
  MIRBlockRef block = MIRGetInstrBlock(change->anchor);
  if (!change->old) {
    change->made = MIRCreateInstr(block, before, change->is.opcode,
                                  change->origin ? change->origin : change->anchor, change->origin);
    return;
  }
  if (before == change->old)
    return;
  MIRInstrRef debug = MIRGetNextDebugInstr(change->old);
  MIRMoveInstr(change->old, block, before);
  for (MIRInstrRef next; debug && debug != before; debug = next) {
    next = MIRGetNextDebugInstr(debug);
    if (describes(fn, debug, change->old))
      MIRMoveInstr(debug, block, before);
  }
}

static void adjust(struct proposal *edit, const struct adjustment *adjustment) {
  struct function *fn = edit->fn;
  MIROperand reg = reg_operand(adjustment->reg), value = reg_operand(adjustment->value);
  if (adjustment->kind == REPLACE_USES) {
    MIRSetRegisterClass(fn->ref, value.reg, narrowed_class(fn, value, class_of(fn, reg)));
    prepare_renaming(edit, reg.reg, value.reg);
    MIRReplaceRegister(fn->ref, reg.reg, value.reg);
  } else if (adjustment->kind == SET_CLASS) {
    MIRSetRegisterClass(fn->ref, reg.reg, (int)adjustment->value);
  } else if (adjustment->kind == SET_HINT) {
    MIRSetHint(fn->ref, reg.reg, value.reg);
  } else if (adjustment->kind == CHANGES_VALUE && adjustment->ref) {
    MIRDropPoisonFlags(adjustment->ref);
  } else if (adjustment->kind == DROP_NSZ) {
    MIRDropNoSignedZeros(adjustment->ref);
  } else if (adjustment->kind == EXPAND) {
    note_departure(fn, adjustment->ref, NULL);
    forget_liveness(fn);
    fn->cfg = NULL;
    fn->block_lanes = NULL;
    /* Behind a trap, a debug instruction would count as code, for which LLVM splits the block. */
    for (MIRInstrRef debug; (debug = MIRGetNextDebugInstr(adjustment->ref));)
      MIRMoveInstr(debug, MIRGetInstrBlock(debug), adjustment->ref);
    MIRExpandPseudo(adjustment->ref);
  }
}

/* From here on the header stands for the instructions, and hides what they read of each other. */
static void close_bundle(struct proposal *edit, struct change *header) {
  MIRInstrRef last = NULL;
  FOR_EACH(struct change, change, edit->changes) {
    last = change->old ? last : change->made;
  }
  header->made = MIRCloseBundle(header->made, last);
  FOR_EACH(struct difference, difference, edit->differences) {
    if (!difference->change->old) {
      difference->change->made = header->made;
      difference->effect &= ~READS;
    }
  }
}

static bool departs(const struct change *change) {
  return change && change->old && change->anchor != change->old;
}

void apply_changes(struct proposal *edit) {
  struct function *fn = edit->fn;
  FOR_EACH(struct change, change, edit->changes) {
    change->made = change->anchor ? change->old : NULL;
    change->next = change->old;
    while (change->next &&
           (change->next == change->old || departs(find_change(edit, change->next))))
      change->next = MIRGetNextInstr(change->next);
    if (change->old)
      change->block = MIRGetInstrBlock(change->old);
    if (departs(change))
      note_departure(fn, change->old, change->next);
  }
  FOR_EACH(struct change, change, edit->changes) {
    if (change->anchor && change->anchor != change->old && !change->is_after)
      arrive(fn, change, change->anchor);
  }
  /* Each goes directly behind its anchor, so the last goes first. */
  for (unsigned i = edit->changes.count; i-- > 0;) {
    struct change *change = &edit->changes.items[i];
    if (change->anchor && change->anchor != change->old && change->is_after)
      arrive(fn, change, place_after(edit, change->anchor));
  }
  FOR_EACH(const struct change, change, edit->changes) {
    if (change->made && change->is_rewritten)
      write_operands(fn, change->made, change);
  }
  FOR_EACH(const struct change, change, edit->changes) {
    if (change->made)
      continue;
    edit->last_phi = change->old == edit->last_phi ? NULL : edit->last_phi;
    MIREraseInstr(change->old);
  }
  if (edit->kind == BUNDLES)
    close_bundle(edit, edit->changes.items);
  FOR_EACH(const struct adjustment, adjustment, edit->adjustments) {
    adjust(edit, adjustment);
  }
}
