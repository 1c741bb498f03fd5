/* Takes back the hint for VCC from a mask that outlives its block.
 *
 *   v_cmp_lt_i32 vcc, v0, v1                  v_cmp_lt_i32 s[8:9], v0, v1
 * loop:                                     loop:
 *   v_cmp_eq_u32 s[0:1], v2, v3        ->     v_cmp_eq_u32 vcc, v2, v3
 *   v_cndmask_b32 v4, v4, v5, s[0:1]          v_cndmask_b32 v4, v4, v5, vcc
 *   s_and_saveexec_b64 s[2:3], vcc            s_and_saveexec_b64 s[2:3], s[8:9]
 *
 * The allocator serves the longest lives first, so such a mask shuts all others out of VCC until
 * its last use. The same values are live either way, so the pressure stays as it is. */
#include "core/analysis/cfg.h"
#include "core/analysis/pressure.h"
#include "passes/shrink/shrink.h"

struct rule shrink_long_mask_rules[] = {
    {"unhint-long-mask", "A mask that outlives its block leaves VCC to the masks in between", EXTRA,
     .prepares = true},
    END_OF_RULES,
};

/* Another hint changes much of the allocation, so a few short forms are not worth it. */
enum { MIN_GAIN = 8, MAX_USES = 32 };
/* Beyond this SGPRs may spill, and another allocation may spill more. */
enum { MAX_SGPRS_LIVE = 100 };

struct long_mask {
  MIRInstrRef def, last;
  bool may_pair;
  unsigned short_forms;
  /* The short forms that masks which stay in their blocks would allow, up to its def and its end.
   */
  unsigned others_before, others_through;
};

static bool wants_vcc(const struct function *fn, unsigned reg) {
  return (reg & MIR_VIRTUAL_REGISTER) && MIRGetHint(fn->ref, reg) == fn->vcc;
}

static bool leaves_block(const struct function *fn, unsigned reg) {
  MIRInstrRef def = def_of(fn, reg_operand(reg));
  MIRUse uses[MAX_USES];
  for (unsigned i = def ? MIRGetUses(fn->ref, reg, uses, MAX_USES) : 0; i-- > 0;)
    if (MIRGetInstrBlock(uses[i].instr) != MIRGetInstrBlock(def))
      return true;
  return false;
}

/* The table is by virtual register, with NULL for any that is no long mask. */
static struct long_mask *find(struct long_mask **table, unsigned reg) {
  return reg & MIR_VIRTUAL_REGISTER ? table[reg & ~MIR_VIRTUAL_REGISTER] : NULL;
}

/* Returns whether `reg` is one of the other masks. */
static bool count_short_form(const struct function *fn, struct long_mask **table, unsigned reg) {
  struct long_mask *mask = find(table, reg);
  if (mask)
    mask->short_forms++;
  return !mask && wants_vcc(fn, reg);
}

/* `at_exit` gets the count at the end of each loop, by the index of its header. */
static void count_others(struct function *fn, struct long_mask **table, unsigned *at_exit) {
  unsigned others = 0;
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      struct masks masks = masks_of(fn, ref);
      others += count_short_form(fn, table, masks.out) + count_short_form(fn, table, masks.in) > 0;
      if (find(table, masks.in))
        find(table, masks.in)->may_pair |= may_pair_in_vcc(fn, masks);
      for (unsigned index = MIRGetNumOperands(ref); index-- > 0;) {
        struct long_mask *mask = find(table, MIRGetRegister(ref, index));
        if (!mask)
          continue;
        mask->others_before = ref == mask->def ? others : mask->others_before;
        mask->others_through = others;
        mask->last = ref;
      }
    }
    for (const struct loop *loop = block_of(fn, block)->loop; loop; loop = loop->parent)
      at_exit[loop->header->index] = others;
  }
}

/* A mask that comes from outside a loop and is used inside lives through all of it. */
static unsigned others_within(struct function *fn, const struct long_mask *mask,
                              const unsigned *at_exit) {
  unsigned through = mask->others_through;
  for (const struct loop *loop = loop_of(fn, mask->last);
       loop && !loop_contains(loop, block_of(fn, MIRGetInstrBlock(mask->def))); loop = loop->parent)
    through = at_exit[loop->header->index];
  return through - mask->others_before;
}

void unhint_long_masks(struct function *fn) {
  if (shortcut(!is_enabled(fn, shrink_long_mask_rules)) ||
      shortcut(MIRGetNumBlockIDs(fn->ref) == 1))
    return;
  unsigned count = MIRGetNumVirtualRegisters(fn->ref);
  struct long_mask **table = NULL;
  for (unsigned index = 0; index < count; index++) {
    unsigned reg = index | MIR_VIRTUAL_REGISTER;
    if (wants_vcc(fn, reg) && leaves_block(fn, reg)) {
      table = table ? table : NEW(fn, struct long_mask *, count);
      table[index] = NEW(fn, struct long_mask, 1);
      table[index]->def = def_of(fn, reg_operand(reg));
    }
  }
  if (!table)
    return;
  unsigned *at_exit = NEW(fn, unsigned, cfg_of(fn)->count);
  count_others(fn, table, at_exit);
  unsigned pressure = 0;
  for (unsigned index = 0; index < count; index++) {
    const struct long_mask *mask = table[index];
    if (!mask || mask->may_pair || others_within(fn, mask, at_exit) < mask->short_forms + MIN_GAIN)
      continue;
    pressure = pressure ? pressure : estimate_pressure(fn, BANK_SGPR);
    if (pressure > MAX_SGPRS_LIVE)
      return;
    struct edit *edit = begin_edit(fn, shrink_long_mask_rules, mask->def);
    set_hint(edit, index | MIR_VIRTUAL_REGISTER, 0);
    commit(edit);
  }
}
