/* Deals out VCC again after register allocation.
 *
 * A compare, a select or an add with carry is 4 bytes shorter when its masks are in VCC. The
 * allocator gives VCC to whichever mask asks first, however few bytes that saves and however many
 * other masks it shuts out. Here each mask that lives inside one block is a range of instructions
 * with a worth, and the ranges that get VCC are the disjoint set of the greatest worth. One
 * backward walk finds the ranges and, by dynamic programming, that set. */
#include "passes/shrink/shrink.h"

#include <stdlib.h>

enum { CARRY_OUT_TO_VCC, MASK_TO_VCC, MASK_OUT_OF_VCC };

struct rule shrink_vcc_rules[] = {
    [CARRY_OUT_TO_VCC] = {"carry-out-to-vcc",
                          "An unused carry-out goes to a dead VCC, so that the short form fits",
                          EXTRA},
    [MASK_TO_VCC] = {"mask-to-vcc", "A mask moves into a free VCC, so that short forms fit", EXTRA},
    [MASK_OUT_OF_VCC] = {"mask-out-of-vcc",
                         "A mask leaves VCC to others that save more bytes there", EXTRA},
    END_OF_RULES,
};

/* The worth of a range. Among equal savings, the fewest renamings win. */
static const int64_t ONE_SHORT_FORM = INT64_C(1) << 10, CANNOT_LEAVE = INT64_C(1) << 38;

/* One value in one register, from its def to its last use. Range 0 stands for none. */
struct range {
  MIRInstrRef def, last;
  unsigned reg;
  unsigned spare; /* where a range in VCC can go instead */
  int64_t worth;  /* its own, and that of the best ranges after it */
  unsigned next;  /* the first of those */
  bool pinned;    /* it cannot change its register */
  bool chosen;
};

/* A register that holds masks somewhere in the block. */
struct track {
  unsigned reg;
  bool is_open; /* it is live here, in `range` */
  struct range range;
  bool read, written, overwritten, awkward; /* what the current instruction does to it */
};

enum { MAX_TRACKS = 48 };

struct walk {
  struct function *fn;
  struct track tracks[MAX_TRACKS]; /* the first is VCC */
  unsigned track_count;
  struct range *ranges;
  unsigned range_count, range_capacity;
  unsigned best; /* the first of the best ranges that start after this point */
  /* Only a walk that looks for spare registers keeps the two sets. Any other assumes a spare. */
  bool finds_spares;
  struct reg_set live; /* after the current instruction */
  struct reg_set busy; /* anywhere in VCC's open range */
};

/* ---- Which registers hold masks ---- */

static struct track *track_of(struct walk *walk, unsigned reg) {
  for (unsigned i = 0; i < walk->track_count; i++)
    if (walk->tracks[i].reg == reg)
      return &walk->tracks[i];
  return NULL;
}

static void add_track(struct walk *walk, unsigned reg) {
  if (!reg || track_of(walk, reg) || walk->track_count == MAX_TRACKS)
    return;
  if (reg == walk->fn->vcc || reg == null_mask(walk->fn) ||
      (!MIRIsReserved(walk->fn->ref, reg) && !registers_overlap(reg, walk->fn->vcc)))
    walk->tracks[walk->track_count++] = (struct track){.reg = reg};
}

/* Returns whether any wish in the block is not met. */
static bool find_tracks(struct walk *walk, MIRBlockRef block) {
  walk->track_count = 0;
  add_track(walk, walk->fn->vcc);
  for (MIRInstrRef ref = MIRGetFirstInstr(block); ref; ref = MIRGetNextInstr(ref)) {
    struct wish wish = wish_of(walk->fn, ref);
    add_track(walk, wish.out);
    add_track(walk, wish.in);
  }
  return walk->track_count > 1;
}

/* ---- What one instruction does to the tracks ---- */

/* Whether the operand could as well name VCC, or any other SGPR. */
static bool is_renamable(const struct function *fn, MIRInstrRef ref, unsigned index,
                         MIROperand op) {
  unsigned opcode = MIRGetOpcode(ref);
  if (op.implicit || op.tied || op.early_clobber || MIRIsBundled(ref) ||
      !has_trait(opcode, IS_SALU | IS_VALU) || (op.def && is_conditional_move(opcode)) ||
      has_trait(opcode, IS_VARIADIC | IS_CALL | IS_TERMINATOR | IS_SDWA))
    return false;
  int wanted = MIRGetOperandClass(fn->ref, opcode, index);
  return wanted != MIRNoClass && MIRClassContains(fn->ref, wanted, fn->vcc);
}

static bool covers(unsigned outer, unsigned inner) {
  struct register_info a = register_table[outer], b = register_table[inner];
  return a.first_unit <= b.first_unit && a.first_unit + a.unit_count >= b.first_unit + b.unit_count;
}

static void note_operand(struct walk *walk, MIRInstrRef ref, unsigned index, MIROperand op) {
  for (struct track *track = walk->tracks; track < walk->tracks + walk->track_count; track++) {
    if (!registers_overlap(op.reg, track->reg) || (!op.def && op.reg == null_mask(walk->fn)))
      continue;
    /* An early result must not share a register with any source. */
    track->read |= !op.def || op.early_clobber || is_conditional_move(MIRGetOpcode(ref));
    track->written |= op.def;
    track->overwritten |= op.def && covers(op.reg, track->reg);
    track->awkward |= op.reg != track->reg || !is_renamable(walk->fn, ref, index, op);
  }
}

/* Returns whether `ref` names any scalar register but EXEC and MODE. */
static bool note_operands(struct walk *walk, MIRInstrRef ref) {
  bool any = false;
  for (unsigned index = MIRGetNumOperands(ref); index-- > 0;) {
    MIROperand op = MIRGetOperand(ref, index);
    if (is_physical(op) && register_table[op.reg].bank == BANK_SGPR && op.reg != EXEC &&
        op.reg != MODE) {
      note_operand(walk, ref, index, op);
      any = true;
    } else if (op.kind == MIRRegisterMask) {
      /* No mask is given VCC across a call, and none that has it there gives it up. */
      struct track *vcc = walk->tracks;
      vcc->written = vcc->awkward = any = true;
      vcc->overwritten |= writes(ref, reg_operand(vcc->reg));
    }
  }
  return any;
}

/* ---- Ranges ---- */

/* An SGPR that the function uses anyway, and that is free all through VCC's open range. */
static unsigned find_spare(const struct walk *walk) {
  const struct function *fn = walk->fn;
  if (shrink_vcc_rules[MASK_OUT_OF_VCC].disabled)
    return 0;
  if (!walk->finds_spares)
    return fn->vcc;
  for (unsigned first = SGPR0; first <= SGPR105; first += fn->wave32 ? 1 : 2) {
    if (has_register(&walk->busy, first))
      continue;
    unsigned reg = fn->wave32 ? first : MIRGetSuperRegister(fn->ref, first, SUB0, RC_SGPR_64);
    if (reg && !has_register(&walk->busy, reg) && !MIRIsReserved(fn->ref, reg) &&
        MIRIsRegisterUsed(fn->ref, first) && (fn->wave32 || MIRIsRegisterUsed(fn->ref, first + 1)))
      return reg;
  }
  return 0;
}

static void open_range(struct walk *walk, struct track *track, MIRInstrRef last, unsigned next) {
  track->is_open = true;
  track->range = (struct range){
      .last = last, .reg = track->reg, .next = next, .worth = walk->ranges[next].worth};
  if (track == walk->tracks && walk->finds_spares)
    walk->busy = walk->live;
}

static struct rule *rule_for(const struct function *fn, const struct range *range) {
  if (range->reg == fn->vcc)
    return &shrink_vcc_rules[MASK_OUT_OF_VCC];
  return &shrink_vcc_rules[range->def == range->last ? CARRY_OUT_TO_VCC : MASK_TO_VCC];
}

static unsigned add_range(struct walk *walk, const struct range *range) {
  if (walk->range_count == walk->range_capacity) {
    walk->range_capacity *= 2;
    struct range *grown = realloc(walk->ranges, walk->range_capacity * sizeof *grown);
    if (!grown)
      abort();
    walk->ranges = grown;
  }
  walk->ranges[walk->range_count] = *range;
  return walk->range_count++;
}

/* Returns the range's number, or 0 if it cannot have VCC. */
static unsigned close_range(struct walk *walk, struct track *track, MIRInstrRef def) {
  struct range *range = &track->range;
  track->is_open = false;
  range->def = def;
  if (range->reg == walk->fn->vcc) {
    range->spare = range->pinned ? 0 : find_spare(walk);
    range->worth += range->spare ? 1 : CANNOT_LEAVE;
  } else if (range->pinned || rule_for(walk->fn, range)->disabled) {
    return 0;
  } else {
    range->worth--;
  }
  unsigned number = add_range(walk, range);
  if (range->worth > walk->ranges[walk->best].worth)
    walk->best = number;
  return number;
}

/* Whatever an instruction in VCC's range names is no spare for it. */
static void mark_busy(struct walk *walk, const struct track *track, MIRInstrRef ref) {
  if (!walk->finds_spares || track != walk->tracks || !track->is_open)
    return;
  for (unsigned index = MIRGetNumOperands(ref); index-- > 0;) {
    MIROperand op = MIRGetOperand(ref, index);
    if (is_physical(op))
      add_register(&walk->busy, op.reg);
  }
}

/* Ends the ranges that `ref` defines. Returns the number of the one that it wishes in VCC. */
static unsigned step_over_defs(struct walk *walk, MIRInstrRef ref, struct wish wish) {
  unsigned best_after = walk->best, wished = 0;
  for (struct track *track = walk->tracks; track < walk->tracks + walk->track_count; track++) {
    if (track->written && !track->is_open)
      open_range(walk, track, ref, best_after);
    mark_busy(walk, track, ref);
    if (!track->written)
      continue;
    track->range.pinned |= track->awkward;
    if (track->reg == wish.out && !wish.in)
      track->range.worth += ONE_SHORT_FORM;
    unsigned number = track->overwritten ? close_range(walk, track, ref) : 0;
    if (track->reg == wish.out)
      wished = number;
  }
  return wished;
}

/* An add with carry shrinks only if VCC passes from its carry-in to its carry-out. */
static void link_carries(struct walk *walk, struct range *carry_in, unsigned carry_out) {
  int64_t linked = walk->ranges[carry_out].worth + ONE_SHORT_FORM;
  if (carry_out && linked > carry_in->worth) {
    carry_in->worth = linked;
    carry_in->next = carry_out;
  }
}

static void step_over_operands(struct walk *walk, MIRInstrRef ref) {
  struct wish wish = wish_of(walk->fn, ref);
  unsigned carry_out = step_over_defs(walk, ref, wish);
  for (struct track *track = walk->tracks; track < walk->tracks + walk->track_count; track++) {
    if (!track->read)
      continue;
    if (!track->is_open) {
      open_range(walk, track, ref, walk->best);
      mark_busy(walk, track, ref);
      if (track->reg == wish.in && wish.out)
        link_carries(walk, &track->range, carry_out);
    }
    track->range.pinned |= track->awkward;
    track->range.pinned |= track == walk->tracks && may_pair_in_vcc(walk->fn, wish);
    if (track->reg == wish.in && !wish.out)
      track->range.worth += ONE_SHORT_FORM;
  }
  for (struct track *track = walk->tracks; track < walk->tracks + walk->track_count; track++)
    track->read = track->written = track->overwritten = track->awkward = false;
}

static void step_over(struct walk *walk, MIRInstrRef ref) {
  if (note_operands(walk, ref) || walk->finds_spares)
    step_over_operands(walk, ref);
  if (walk->finds_spares)
    step_backward(&walk->live, ref);
}

static void choose_ranges(struct walk *walk, MIRBlockRef block, bool finds_spares) {
  walk->finds_spares = finds_spares;
  struct track *tracks_end = walk->tracks + walk->track_count;
  walk->range_count = 1;
  walk->best = 0;
  walk->live = live_out(walk->fn, block);
  for (struct track *track = walk->tracks; track < tracks_end; track++) {
    if (track->reg != null_mask(walk->fn) && has_register(&walk->live, track->reg)) {
      open_range(walk, track, NULL, 0);
      track->range.pinned = true;
    }
  }
  for (MIRInstrRef ref = MIRGetLastInstr(block); ref; ref = MIRGetPreviousInstr(ref))
    step_over(walk, ref);
  for (struct track *track = walk->tracks; track < tracks_end; track++) {
    if (track->is_open) {
      track->range.pinned = true;
      close_range(walk, track, NULL);
    }
  }
  for (unsigned number = walk->best; number; number = walk->ranges[number].next)
    walk->ranges[number].chosen = true;
}

static bool is_evicted(const struct function *fn, const struct range *range) {
  return range->reg == fn->vcc && !range->chosen;
}

static bool evicts_any(const struct walk *walk) {
  for (unsigned number = 1; number < walk->range_count; number++)
    if (is_evicted(walk->fn, &walk->ranges[number]))
      return true;
  return false;
}

/* ---- Renaming ---- */

static void rename_operands(MIRInstrRef ref, const struct range *range, unsigned reg) {
  for (unsigned index = MIRGetNumOperands(ref); index-- > 0;) {
    MIROperand op = MIRGetOperand(ref, index);
    if (!is_reg(op) || op.reg != range->reg || op.def != (ref == range->def))
      continue;
    op.reg = reg;
    op.dead = range->def == range->last;
    MIRSetOperand(ref, index, op);
  }
}

static void rename_range(struct function *fn, const struct range *range, unsigned reg) {
  if (!rule_fires(fn, rule_for(fn, range), range->def))
    return;
  move_physical_debug_values(range->def, range->last, range->reg, reg_operand(reg));
  for (MIRInstrRef ref = range->def;; ref = MIRGetNextInstr(ref)) {
    rename_operands(ref, range, reg);
    if (ref == range->last)
      return;
  }
}

/* VCC is cleared first, so the code is right wherever -gcn-rule-limit stops this. */
static void rename_ranges(struct walk *walk) {
  struct range *end = walk->ranges + walk->range_count;
  for (struct range *range = walk->ranges + 1; range < end; range++)
    if (is_evicted(walk->fn, range))
      rename_range(walk->fn, range, range->spare);
  for (struct range *range = walk->ranges + 1; range < end; range++)
    if (range->reg != walk->fn->vcc && range->chosen)
      rename_range(walk->fn, range, walk->fn->vcc);
}

void reassign_vcc(struct function *fn) {
  if (!fn->is.tracks_liveness || !vcc_is_affordable(fn))
    return;
  struct walk walk = {.fn = fn, .range_capacity = 64};
  walk.ranges = allocate(walk.range_capacity, sizeof *walk.ranges);
  for (MIRBlockRef block = MIRGetFirstBlock(fn->ref); block; block = MIRGetNextBlock(block)) {
    if (!find_tracks(&walk, block))
      continue;
    choose_ranges(&walk, block, false);
    if (evicts_any(&walk))
      choose_ranges(&walk, block, true);
    rename_ranges(&walk);
  }
  free(walk.ranges);
}
