/* Register allocation hints: giving them, and taking back those for VCC that do more harm than
 * good. A register holds one hint, so the last that is asked for stands. */
#include "passes/shrink/shrink.h"

#include <stdlib.h>

static bool lacks_hint(const struct function *fn, MIROperand op, unsigned hint) {
  return is_virtual(op) && MIRGetHint(fn->ref, op.reg) != hint;
}

static void set_hint(const struct function *fn, MIROperand op, unsigned hint) {
  if (is_virtual(op))
    MIRSetHint(fn->ref, op.reg, hint);
}

/* A hint works only once its target has a register, and either may be allocated first. */
bool hint_same_register(struct function *fn, const struct instr *in, MIROperand src) {
  if (!is_virtual(in->dst) || !is_reg(src))
    return false;
  if (!lacks_hint(fn, in->dst, src.reg) && !lacks_hint(fn, src, in->dst.reg))
    return false;
  if (!may_rewrite(fn, in))
    return false;
  set_hint(fn, in->dst, src.reg);
  set_hint(fn, src, in->dst.reg);
  return true;
}

bool hint_vcc(struct function *fn, const struct instr *in, MIROperand a, MIROperand b) {
  if ((!lacks_hint(fn, a, fn->vcc) && !lacks_hint(fn, b, fn->vcc)) || !may_rewrite(fn, in))
    return false;
  set_hint(fn, a, fn->vcc);
  set_hint(fn, b, fn->vcc);
  return true;
}

/* ---- Masks that would hold VCC for too long ---- */

struct rule shrink_hint_rules[] = {
    {"unhint-long-mask", "A mask that outlives its block leaves VCC to the masks in between", EXTRA,
     .opcodes = NULL},
    END_OF_RULES,
};

/* Another hint changes much of the allocation, so a few short forms are not worth it. */
enum { MIN_GAIN = 8 };

struct mask {
  MIRInstrRef def;
  MIRBlockRef last_block;
  bool leaves_block, may_pair;
  unsigned wishes; /* the instructions that VCC would shorten */
  /* How many wishes of masks that stay in their blocks precede its def, and its last use. */
  unsigned rivals_before, rivals_through;
};

static struct mask *mask_of(const struct function *fn, struct mask *masks, unsigned reg) {
  bool is_hinted = (reg & MIR_VIRTUAL_REGISTER) && MIRGetHint(fn->ref, reg) == fn->vcc;
  return is_hinted ? &masks[reg & ~MIR_VIRTUAL_REGISTER] : NULL;
}

/* Returns whether any hinted mask is used outside the block that defines it. */
static bool find_long_masks(const struct function *fn, struct mask *masks) {
  bool found = false;
  for (unsigned index = MIRGetNumVirtualRegisters(fn->ref); index-- > 0;) {
    unsigned reg = index | MIR_VIRTUAL_REGISTER, count;
    struct mask *mask = mask_of(fn, masks, reg);
    if (!mask)
      continue;
    mask->def = MIRGetUniqueDef(fn->ref, reg);
    if (!mask->def)
      continue;
    MIRUse *uses = all_uses(fn, reg, &count);
    for (unsigned i = 0; i < count; i++)
      mask->leaves_block |= MIRGetInstrBlock(uses[i].instr) != MIRGetInstrBlock(mask->def);
    free(uses);
    found |= mask->leaves_block;
  }
  return found;
}

/* Returns whether the wish is that of a mask that stays in its block. */
static bool count_wish(struct mask *mask) {
  if (mask)
    mask->wishes++;
  return mask && !mask->leaves_block;
}

/* `rivals_at_exit` gets the count at the end of each loop, by the number of its header. */
static void count_rivals(const struct function *fn, struct mask *masks, MIRCyclesRef loops,
                         unsigned *rivals_at_exit) {
  unsigned rivals = 0;
  for (MIRBlockRef block = MIRGetFirstBlock(fn->ref); block; block = MIRGetNextBlock(block)) {
    for (MIRInstrRef ref = MIRGetFirstInstr(block); ref; ref = MIRGetNextInstr(ref)) {
      struct wish wish = wish_of(fn, ref);
      struct mask *in = mask_of(fn, masks, wish.in);
      bool out_is_rival = count_wish(mask_of(fn, masks, wish.out));
      rivals += count_wish(in) || out_is_rival;
      if (in)
        in->may_pair |= may_pair_in_vcc(fn, wish);
      for (unsigned index = MIRGetNumOperands(ref); index-- > 0;) {
        MIROperand op = MIRGetOperand(ref, index);
        struct mask *mask = is_reg(op) ? mask_of(fn, masks, op.reg) : NULL;
        if (mask && op.def)
          mask->rivals_before = rivals;
        if (mask) {
          mask->rivals_through = rivals;
          mask->last_block = block;
        }
      }
    }
    for (MIRCycleRef loop = MIRGetCycle(loops, block); loop; loop = MIRGetParentCycle(loop))
      rivals_at_exit[MIRGetBlockNumber(MIRGetCycleHeader(loop))] = rivals;
  }
}

/* A mask that comes from outside a loop and is used inside lives through all of it. */
static unsigned rivals_of(const struct mask *mask, MIRCyclesRef loops,
                          const unsigned *rivals_at_exit) {
  unsigned through = mask->rivals_through;
  for (MIRCycleRef loop = MIRGetCycle(loops, mask->last_block);
       loop && !MIRCycleContains(loop, MIRGetInstrBlock(mask->def)); loop = MIRGetParentCycle(loop))
    through = rivals_at_exit[MIRGetBlockNumber(MIRGetCycleHeader(loop))];
  return through - mask->rivals_before;
}

static void unhint_outnumbered(struct function *fn, struct mask *masks) {
  MIRCyclesRef loops = MIRCreateCycles(fn->ref);
  unsigned *rivals_at_exit = allocate(MIRGetNumBlockIDs(fn->ref), sizeof *rivals_at_exit);
  count_rivals(fn, masks, loops, rivals_at_exit);
  for (unsigned index = 0; index < MIRGetNumVirtualRegisters(fn->ref); index++) {
    const struct mask *mask = &masks[index];
    if (mask->leaves_block && !mask->may_pair &&
        rivals_of(mask, loops, rivals_at_exit) >= mask->wishes + MIN_GAIN &&
        rule_fires(fn, shrink_hint_rules, mask->def))
      MIRSetHint(fn->ref, index | MIR_VIRTUAL_REGISTER, 0);
  }
  free(rivals_at_exit);
  MIRDisposeCycles(loops);
}

/* The allocator serves the longest lives first, so one mask that leaves its block shuts all others
 * out of VCC until its last use. Inside a block, reassign_vcc() puts that right afterwards. */
void unhint_long_masks(struct function *fn) {
  if (!fn->is.ssa || shrink_hint_rules->disabled)
    return;
  struct mask *masks = allocate(MIRGetNumVirtualRegisters(fn->ref), sizeof *masks);
  if (find_long_masks(fn, masks))
    unhint_outnumbered(fn, masks);
  free(masks);
}
