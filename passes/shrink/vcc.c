/* Deals out VCC again after register allocation.
 *
 *   v_cmp_lt_f32_e64 s[4:5], v0, v1          ->  v_cmp_lt_f32_e32 vcc, v0, v1
 *   v_cndmask_b32_e64 v2, v3, v4, s[4:5]         v_cndmask_b32_e32 v2, v3, v4, vcc
 *   v_add_co_ci_u32_e64 v5, null, v6, v7, vcc    v_add_co_ci_u32_e32 v5, vcc, v6, v7, vcc
 *
 * The allocator gives VCC to whichever mask asks first, however few bytes that saves and however
 * many other masks it shuts out. Here each mask that lives inside one block is a range of
 * instructions with a worth, and VCC goes to the disjoint ranges of the greatest total worth. */
#include "core/analysis/dwords.h"
#include "core/analysis/free-registers.h"
#include "passes/shrink/shrink.h"

enum { CARRY_OUT_TO_VCC, MASK_TO_VCC, MASK_OUT_OF_VCC };

struct rule shrink_vcc_rules[] = {
    {"carry-out-to-vcc", "An unused carry-out goes to a dead VCC, so that the short form fits",
     .group = EXTRA},
    {"mask-to-vcc", "A mask moves into a free VCC, so that short forms fit", .group = EXTRA},
    {"mask-out-of-vcc", "A mask leaves VCC to others that save more bytes there", .group = EXTRA},
    END_OF_RULES,
};

/* The worth of a range. Among equal savings, the fewest renamings win. */
static const int64_t ONE_SHORT_FORM = INT64_C(1) << 10, CANNOT_LEAVE = INT64_C(1) << 38;
static const struct cost SHORT_FORM_TO_COME = {.bytes = -4};
enum { MAX_READERS = 64 };

/* One value in one register, from its def to its last use. They are numbered by their defs. */
struct range {
  MIRInstrRef def, last;
  unsigned reg, readers, short_forms;
  unsigned next;      /* the first range that starts where this one has ended */
  unsigned carry_out; /* if its last reader is an add with carry, that one's result */
  bool is_in_vcc, is_fixed, is_chosen;
  unsigned spare; /* where a range in VCC can go instead */

  int64_t total;     /* its own worth, and that of the best ranges behind it */
  unsigned follower; /* the first of those */
  unsigned best;     /* the range with the greatest total, from this one on */
};

struct ranges {
  struct function *fn;
  struct range *list; /* with room for one more */
  unsigned count;
  sgpr_set open;                     /* the dwords that hold a range here */
  unsigned in_dword[SGPR_COUNT + 2]; /* and which */
};

/* ---- Finding the ranges ---- */

static unsigned lowest(sgpr_set set) {
  return (uint64_t)set ? __builtin_ctzll(set) : 64 + __builtin_ctzll(set >> 64);
}

/* Whether the operand could as well name VCC, or any other SGPR. */
static bool is_renamable(MIRInstrRef ref, unsigned index) {
  unsigned opcode = MIRGetOpcode(ref);
  MIROperand op = MIRGetOperand(ref, index);
  return !op.implicit && !op.tied && !op.early_clobber && has_trait(opcode, IS_SALU | IS_VALU) &&
         !is_conditional_move(opcode) &&
         !has_trait(opcode, IS_VARIADIC | IS_CALL | IS_TERMINATOR | IS_SDWA);
}

static struct range *open_range(struct ranges *ranges, MIRInstrRef def, unsigned reg) {
  sgpr_set dwords = sgprs_of(reg);
  ranges->open |= dwords;
  for (sgpr_set left = dwords; left; left &= left - 1)
    ranges->in_dword[lowest(left)] = ranges->count;
  ranges->list = with_room(ranges->fn, ranges->list, ranges->count + 1, sizeof *ranges->list);
  struct range *range = &ranges->list[ranges->count++];
  *range = (struct range){def, def, reg, .is_in_vcc = dwords & sgprs_of(ranges->fn->vcc)};
  return range;
}

static struct range *range_in(struct ranges *ranges, unsigned reg) {
  sgpr_set dwords = sgprs_of(reg) & ranges->open;
  return dwords ? &ranges->list[ranges->in_dword[lowest(dwords)]] : NULL;
}

static void add_read(struct ranges *ranges, MIRInstrRef ref, unsigned index, unsigned reg) {
  sgpr_set dwords = sgprs_of(reg);
  for (sgpr_set left = dwords & ranges->open; left; left &= left - 1) {
    struct range *range = &ranges->list[ranges->in_dword[lowest(left)]];
    range->is_fixed |= reg != range->reg || (dwords & ~ranges->open) ||
                       (range->last != ref && ++range->readers > MAX_READERS) ||
                       !is_renamable(ref, index);
    range->last = ref;
    range->next = ranges->count;
  }
}

/* A range for each write of VCC, and for each other mask that VCC would shorten. */
static void add_writes(struct ranges *ranges, MIRInstrRef ref, struct masks masks,
                       sgpr_set written) {
  struct function *fn = ranges->fn;
  unsigned first = ranges->count;
  const struct range *in = range_in(ranges, masks.in);
  ptrdiff_t carry_in = in ? in - ranges->list : -1; /* the list may move */
  ranges->open &= ~written;
  if ((written & sgprs_of(fn->vcc)) && masks.out != fn->vcc)
    open_range(ranges, ref, fn->vcc)->is_fixed =
        MIRGetRegister(ref, 0) != fn->vcc || !is_renamable(ref, 0);
  if (masks.out == null_mask(fn) || (sgprs_of(masks.out) && !MIRIsReserved(fn->ref, masks.out))) {
    if (carry_in >= 0)
      ranges->list[carry_in].carry_out = ranges->count;
    open_range(ranges, ref, masks.out)->short_forms = !masks.in;
  }
  while (first < ranges->count)
    ranges->list[first++].next = ranges->count;
}

static void add_instr(struct ranges *ranges, MIRInstrRef ref) {
  sgpr_set written = 0;
  for (unsigned index = MIRGetNumOperands(ref); index-- > 0;) {
    unsigned reg = MIRGetRegister(ref, index);
    if (register_table[reg].bank != BANK_SGPR || shortcut(reg == EXEC || reg == MODE))
      continue;
    if (!MIRIsDef(ref, index) || is_conditional_move(MIRGetOpcode(ref)))
      add_read(ranges, ref, index, reg);
    written |= MIRIsDef(ref, index) ? sgprs_of(reg) : 0;
  }
  /* No mask is given VCC across a call. */
  written |= has_trait(MIRGetOpcode(ref), IS_CALL) ? VCC_BITS : 0;
  struct masks masks = masks_of(ranges->fn, ref);
  struct range *selecting = masks.in && !masks.out ? range_in(ranges, masks.in) : NULL;
  if (selecting) {
    selecting->short_forms++;
    selecting->is_fixed |= selecting->is_in_vcc && may_pair_in_vcc(ranges->fn, masks);
  }
  if (written || masks.out)
    add_writes(ranges, ref, masks, written);
}

/* Whether some mask wants VCC and does not have it. */
static bool lacks_vcc(const struct function *fn, MIRBlockRef block) {
  FOR_EACH_INSTR(ref, block) {
    int index = index_of_role(MIRGetOpcode(ref), ROLE_SDST);
    if (index >= 0 && shortcut(MIRGetRegister(ref, index) != fn->vcc) &&
        shortcut(masks_of(fn, ref).out))
      return true;
  }
  return false;
}

static void find_ranges(struct ranges *ranges, MIRBlockRef block) {
  struct function *fn = ranges->fn;
  ranges->count = 0;
  ranges->open = 0;
  open_range(ranges, NULL, fn->vcc)->is_fixed = true;
  ranges->list->next = 1;
  FOR_EACH_INSTR(ref, block) {
    add_instr(ranges, ref);
  }
  for (; ranges->open; ranges->open &= ranges->open - 1) {
    struct range *range = &ranges->list[ranges->in_dword[lowest(ranges->open)]];
    if (listed_live_out(block, units_of_register(range->reg))) {
      range->is_fixed = true;
      range->next = ranges->count;
      range->carry_out = 0;
    }
  }
}

/* ---- Choosing among them ---- */

static struct rule *rule_for(const struct range *range) {
  return &shrink_vcc_rules[range->is_in_vcc ? MASK_OUT_OF_VCC
                           : range->readers ? MASK_TO_VCC
                                            : CARRY_OUT_TO_VCC];
}

static void choose_ranges(struct ranges *ranges) {
  struct range *list = ranges->list;
  list[ranges->count] = (struct range){.best = ranges->count};
  for (unsigned number = ranges->count; number-- > 0;) {
    struct range *range = &list[number];
    bool is_fixed = range->is_fixed || !is_enabled(ranges->fn, rule_for(range));
    range->is_chosen = false;
    range->follower = list[range->next].best;
    range->total = list[range->follower].total;
    /* An add with carry shrinks only if VCC passes from its carry-in to its carry-out. */
    if (range->carry_out >= range->next &&
        list[range->carry_out].total + ONE_SHORT_FORM > range->total) {
      range->follower = range->carry_out;
      range->total = list[range->carry_out].total + ONE_SHORT_FORM;
    }
    range->total += ONE_SHORT_FORM * range->short_forms + (range->is_in_vcc ? 1 : -1);
    if (is_fixed)
      range->total = range->is_in_vcc ? range->total + CANNOT_LEAVE : -CANNOT_LEAVE;
    range->best = range->total > list[range[1].best].total ? number : range[1].best;
  }
  for (unsigned number = list->best; number < ranges->count; number = list[number].follower)
    list[number].is_chosen = true;
}

static unsigned find_spare(struct function *fn, const struct range *range) {
  struct register_request request = {BANK_SGPR, .bits = fn->wave32 ? 32 : 64};
  struct reg_set busy = {{0}};
  add_busy_between(fn, range->def, range->last, &busy);
  add_slow_to_write(fn, range->def, &busy);
  struct reg_set costly = busy;
  add_guarded_sgprs(fn, range->def, &costly);
  unsigned spare = find_free_register(fn, &costly, request);
  return spare ? spare : find_free_register(fn, &busy, request);
}

/* Returns false if a range that should leave VCC has nowhere to go, and fixes it there. */
static bool find_spares(struct ranges *ranges) {
  bool found_all = true;
  for (struct range *range = ranges->list; range < ranges->list + ranges->count; range++) {
    if (!range->is_in_vcc || range->is_chosen)
      continue;
    range->spare = find_spare(ranges->fn, range);
    range->is_fixed = !range->spare;
    found_all &= !range->is_fixed;
  }
  return found_all;
}

/* ---- Renaming ---- */

static void rename_in(struct edit *edit, const struct range *range, MIRInstrRef ref, unsigned reg) {
  struct instr in;
  read_instr(edit->fn, ref, &in);
  for (unsigned role = 0; role < ROLE_MODS0; role++) {
    MIROperand *op = &in.by_role[role];
    if (same_register(*op, reg_operand(range->reg)) && op->def == (ref == range->def)) {
      op->reg = reg;
      op->dead = !range->readers;
    }
  }
  shorten(edit->fn, &in);
  replace(edit, &in);
}

/* `prepares` says that the gain lies with another range. The commit still counts the waits. */
static void rename_range(struct function *fn, const struct range *range, unsigned reg,
                         bool prepares) {
  struct edit *edit = begin_edit(fn, rule_for(range), range->def);
  rename_in(edit, range, range->def, reg);
  for (MIRInstrRef ref = range->def; ref != range->last;) {
    ref = MIRGetNextInstr(ref);
    if (reads(ref, reg_operand(range->reg)))
      rename_in(edit, range, ref, reg);
  }
  if (prepares)
    add_cost(edit, range->def, SHORT_FORM_TO_COME);
  commit(edit);
}

void reassign_vcc(struct function *fn) {
  enum { MAX_ROUNDS = 3 };
  struct ranges ranges = {.fn = fn};
  FOR_EACH_BLOCK(block, fn) {
    if (shortcut(!lacks_vcc(fn, block)))
      continue;
    find_ranges(&ranges, block);
    unsigned rounds = 0;
    do
      choose_ranges(&ranges);
    while (!find_spares(&ranges) && ++rounds < MAX_ROUNDS);
    const struct range *end = ranges.list + ranges.count;
    for (const struct range *range = ranges.list; range < end; range++)
      if (range->spare && !range->is_chosen)
        rename_range(fn, range, range->spare, true);
    for (const struct range *range = ranges.list; range < end; range++)
      if (!range->is_in_vcc && range->is_chosen)
        rename_range(fn, range, fn->vcc,
                     range->follower == range->carry_out &&
                         !ranges.list[range->follower].is_in_vcc);
  }
}
