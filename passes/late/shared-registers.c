/* Keeping a value in one spare register for all the instructions that repeat it.
 *
 *   v_and_b32 v0, 0xff, v4           ->  s_movk_i32 s4, 0xff
 *   v_and_b32 v1, 0xff, v5               v_and_b32 v0, s4, v4
 *                                        v_and_b32 v1, s4, v5
 *
 *   v_mov_b32 v1, s5                 ->  v_mov_b32 v7, s5
 *   v_addc_u32 v1, vcc, v1, v2, vcc      v_addc_u32 v1, vcc, v7, v2, vcc
 *   v_mov_b32 v3, s5                     v_addc_u32 v3, vcc, v7, v4, vcc
 *   v_addc_u32 v3, vcc, v3, v4, vcc
 *
 * The first commit of a group writes the register and serves one use. Each further use is a small
 * commit of its own. */
#include "core/analysis/budget.h"
#include "core/analysis/known-values.h"
#include "core/analysis/lanes.h"
#include "core/analysis/waits.h"
#include "passes/late/late.h"
#include "passes/late/repeated-values.h"

struct rule sharing_rules[] = {
    {"share-sgpr", "A constant that several instructions repeat goes into one spare SGPR",
     .group = EXTRA},
    {"share-vgpr", "Repeated moves and selects of one value share one spare VGPR", .group = EXTRA},
    END_OF_RULES};

enum {
  MAX_GAP = 8192,  /* the instructions that one more use may add to a group's stretch */
  MAX_MISSES = 6,  /* the uses in a row that a group may pass over */
  MAX_LEAD = 16,   /* the instructions by which a move may come early */
  SALU_LATENCY = 2 /* from gfx10 on, a sooner reader of an SGPR has to wait */
};
#define NOWHERE UINT32_MAX

struct sharing {
  struct stretches code;
  struct dword_set unaffordable; /* as far as that has been asked */
  struct use **members[2];       /* room for two groups */
};

/* Uses of one value, and the stretch over which one register would serve them. */
struct group {
  struct use **members;
  unsigned count;
  unsigned start, end; /* the register is written just before `start`, or by that instruction */
  bool keeps_move;     /* the first use's own move writes it */
  bool is_read_in_loop;
  struct dword_set busy;
  struct cost saving;
};

static struct rule *rule_for(const struct use *use) {
  return &sharing_rules[use->bank == BANK_VGPR];
}

/* ---- Where the move goes ---- */

/* A position at or before `latest` in its block that a move can go before, without breaking a
 * clause. */
static unsigned insertion_point(const struct stretches *code, unsigned latest) {
  unsigned lead = code->fn->generation >= GFX10 ? SALU_LATENCY : 0, best = NOWHERE;
  for (unsigned back = 0; back < MAX_LEAD && (best == NOWHERE || back <= lead); back++) {
    MIRInstrRef ref = code->positions[latest - back].ref;
    MIRInstrRef previous = ref ? MIRGetPreviousInstr(ref) : NULL;
    unsigned before = previous ? MIRGetOpcode(previous) : KILL;
    if (ref && !has_trait(before, IS_TERMINATOR) &&
        !(accesses_memory(before) && accesses_memory(MIRGetOpcode(ref))))
      best = latest - back;
    if (latest - back == code->starts[code->positions[latest].block->index])
      break;
  }
  return best;
}

/* The last point outside all loops that is on every path to the group and to `use`. */
static unsigned point_above(const struct stretches *code, const struct group *group,
                            const struct use *use) {
  const struct block *own = code->positions[group->start].block;
  for (const struct block *block = own; block; block = block->dominator) {
    unsigned end = block == own ? group->start + 1 : code->starts[block->index + 1];
    if (end + MAX_GAP < group->start)
      break;
    if (block->loop || end == code->starts[block->index] ||
        !dominates(block, code->positions[use->position].block))
      continue;
    unsigned point = block == own && group->count ? group->start : insertion_point(code, end - 1);
    if (point != NOWHERE)
      return point;
  }
  return NOWHERE;
}

/* ---- Forming a group ---- */

static struct dword_set with_registers(struct dword_set busy, const struct reg_set *set) {
  struct dword_set more = dwords_in(set);
  add_all(&busy, &more);
  return busy;
}

/* The lowest affordable register of the bank that is not busy, or 0. */
static unsigned first_spare(struct sharing *sharing, struct dword_set busy, enum bank bank) {
  add_all(&busy, &sharing->unaffordable);
  uint64_t sgprs[4] = {busy.sgprs, busy.sgprs >> 64 | UINT64_MAX << (SGPR_COUNT - 64), UINT64_MAX,
                       UINT64_MAX};
  const uint64_t *words = bank == BANK_SGPR ? sgprs : busy.vgprs;
  for (unsigned i = 0; i < 4; i++) {
    for (uint64_t spare = ~words[i]; spare; spare &= spare - 1) {
      unsigned reg = (bank == BANK_SGPR ? SGPR0 : VGPR0) + 64 * i + __builtin_ctzll(spare);
      if (is_affordable(sharing->code.fn, reg))
        return reg;
      add_dwords(&sharing->unaffordable, reg);
    }
  }
  return 0;
}

/* A VGPR must be written in all the lanes that read it, so its move stays where it is. */
static bool try_adding(struct sharing *sharing, struct group *group, struct use *use) {
  struct stretches *code = &sharing->code;
  bool is_vector = use->bank == BANK_VGPR;
  unsigned start = is_vector || group->keeps_move ? group->start : point_above(code, group, use);
  const struct position *at = &code->positions[use->position];
  if (start == NOWHERE || !dominates(code->positions[start].block, at->block))
    return false;
  unsigned end = end_of_stretch(code, start, use->last);
  end = end > group->end ? end : group->end;
  if (end - group->end > MAX_GAP ||
      (is_vector && !covers_lanes(code->fn, code->positions[start].ref, at->ref)))
    return false;
  struct dword_set written = {0}, busy = group->busy;
  add_written(code, start, group->start, &written);
  add_written(code, group->end, end, &written);
  add_all(&busy, &written);
  if (!group->count || start != group->start) {
    struct reg_set here = live_after(code->fn, code->positions[start].ref);
    add_effects(code->positions[start].ref, &here, &here);
    busy = with_registers(busy, &here);
  }
  if (!first_spare(sharing, busy, use->bank) ||
      (is_reg(use->value) && (written.sgprs & sgprs_of(use->value.reg))))
    return false;
  group->start = start;
  group->end = end;
  group->busy = busy;
  group->is_read_in_loop |= at->block->loop != NULL;
  if (group->count || !group->keeps_move)
    group->saving = add_costs(group->saving, use->saving, 1);
  group->members[group->count++] = use;
  return true;
}

static struct instr move_for(const struct function *fn, const struct use *use, unsigned reg) {
  bool is_vector = use->bank == BANK_VGPR;
  struct instr move = {.opcode = is_vector ? V_MOV_B32_e32 : S_MOV_B32,
                       .dst = reg_operand(reg),
                       .src = {use->value}};
  MIROperand reversed = imm32(reverse_bits(use->value.imm));
  if (!is_literal(fn, use->value, TYPE_I32))
    return move;
  if (!is_vector && fits_signed(use->value.imm, 16))
    move.opcode = S_MOVK_I32;
  else if (is_inline(fn, reversed, TYPE_I32))
    become(&move, is_vector ? V_BFREV_B32_e32 : S_BREV_B32, reversed, NO_OPERAND);
  return move;
}

/* Gathers the uses from `first` on that one register can serve, and returns the bytes saved. */
static int form_group(struct sharing *sharing, struct use *first, bool keeps_move,
                      struct group *group) {
  struct function *fn = sharing->code.fn;
  *group = (struct group){sharing->members[keeps_move], .start = first->position,
                          .end = first->position, .keeps_move = keeps_move};
  try_adding(sharing, group, first);
  if (shortcut(!group->count)) /* a later use would need the same stretch, and more */
    return 0;
  unsigned misses = 0;
  for (struct use *use = first->next; use && misses < MAX_MISSES; use = use->next)
    misses = use->saving.bytes > 0 && try_adding(sharing, group, use) ? 0 : misses + 1;
  if (keeps_move)
    return group->saving.bytes;
  struct instr move = move_for(fn, first, first->bank == BANK_VGPR ? VGPR0 : SGPR0);
  /* On gfx11, a reader that follows at once needs an s_delay_alu. */
  if (fn->generation >= GFX11 && group->start == first->position && !first->is_temporary)
    group->saving.bytes -= 4;
  struct cost more = add_costs(cost_of(fn, &move), group->saving, -1);
  bool in_loop = sharing->code.positions[group->start].block->loop;
  /* A new v_mov must replace another, unless size counts for more than speed. */
  bool is_slower = more.vector_slots > 0 && !optimizes_for_size(fn);
  return !is_slower && !in_loop && is_improvement(fn, more, 0) ? -more.bytes : 0;
}

/* ---- Serving it ---- */

static unsigned choose_register(struct sharing *sharing, const struct group *group) {
  const struct stretches *code = &sharing->code;
  struct function *fn = code->fn;
  MIRInstrRef at = code->positions[group->start].ref;
  enum bank bank = group->members[0]->bank;
  struct reg_set costly = {{0}};
  add_slow_to_write(fn, at, &costly);
  struct dword_set busy = with_registers(group->busy, &costly);
  add_guarded_sgprs(fn, at, &costly);
  unsigned reg = first_spare(sharing, with_registers(busy, &costly), bank);
  if (reg || !waits_for_pairs(fn))
    return reg;
  /* The s_wait_alu goes before the first reader on each path, which must not be in a loop. */
  bool is_read_at_once =
      code->positions[group->members[0]->position].block == code->positions[group->start].block;
  if (group->is_read_in_loop && !is_read_at_once && !optimizes_for_size(fn))
    return 0;
  return first_spare(sharing, busy, bank);
}

static void add_move(struct edit *edit, const struct stretches *code, const struct group *group,
                     unsigned reg) {
  MIRInstrRef at = code->positions[group->start].ref;
  struct instr move = move_for(edit->fn, group->members[0], reg);
  if (!group->keeps_move) {
    insert_before(edit, at, &move);
    return;
  }
  read_instr(edit->fn, at, &move);
  move.dst.reg = reg;
  replace(edit, &move);
}

/* The move, and the waits that the first read by the VALU brings, are paid for by all the uses. */
static bool serve_group(struct sharing *sharing, const struct group *group) {
  struct stretches *code = &sharing->code;
  unsigned reg = choose_register(sharing, group);
  if (shortcut(!reg))
    return false;
  struct cost to_come = add_costs((struct cost){0}, group->saving, -1);
  bool is_paid = false;
  for (unsigned i = 0; i < group->count; i++) {
    const struct use *use = group->members[i];
    MIRInstrRef *ref = &code->positions[use->position].ref;
    bool keeps_move = i == 0 && group->keeps_move, is_valu = has_trait(MIRGetOpcode(*ref), IS_VALU);
    bool is_erased = use->is_temporary && !keeps_move;
    struct edit *edit = begin_edit(code->fn, rule_for(use), *ref);
    to_come = add_costs(to_come, use->saving, !keeps_move);
    if (!is_paid)
      add_cost(edit, NULL, to_come);
    if (i == 0)
      add_move(edit, code, group, reg);
    if (is_erased)
      erase(edit, *ref);
    if (read_holder(edit, *ref, use, reg) && commit(edit)) {
      is_paid |= is_valu;
      *ref = is_erased ? NULL : *ref;
    } else if (i == 0) {
      return false;
    }
  }
  note_write(code, group->start, reg);
  return true;
}

static void share_value(struct sharing *sharing, const struct repeated_value *value) {
  enum { FEW = 8 };
  for (unsigned n = 0; n < 2; n++)
    sharing->members[n] = raw_memory(sharing->code.fn, value->count * sizeof(struct use *));
  for (struct use *use = value->first; use; use = use->next)
    weigh_use(&sharing->code, rule_for(use), use);
  for (struct use *first = value->first; first->next; first = first->next) {
    if (first->saving.bytes <= 0)
      continue;
    struct group group, in_place = {0};
    bool tries_both = first->is_temporary && first->bank == BANK_SGPR;
    int bytes = form_group(sharing, first, first->is_temporary && !tries_both, &group);
    int bytes_in_place = tries_both ? form_group(sharing, first, true, &in_place) : 0;
    const struct group *best = bytes_in_place && bytes_in_place >= bytes ? &in_place : &group;
    bool is_served = (bytes > 0 || bytes_in_place > 0) && serve_group(sharing, best);
    /* To try a long group again from each of its uses would take quadratic time. */
    if (!is_served && in_place.count > best->count)
      best = &in_place;
    for (unsigned i = 0; i < best->count && (is_served || best->count > FEW); i++)
      best->members[i]->saving.bytes = 0;
  }
}

/* Selects alone would need one more VALU instruction, and two literals do not pay for a move. */
static bool is_promising(const struct stretches *code, const struct repeated_value *value) {
  bool is_enough = value->first->bank == BANK_SGPR && value->count > 2;
  for (const struct use *use = value->first; use && !is_enough; use = use->next) {
    MIRInstrRef ref = code->positions[use->position].ref;
    is_enough = ref && may_be_move(MIRGetOpcode(ref));
  }
  return shortcut(is_enabled(code->fn, rule_for(value->first))) &&
         shortcut(is_enough || optimizes_for_size(code->fn));
}

void share_constants(struct function *fn) {
  struct sharing sharing = {.code = list_positions(fn)};
  struct repeated_value **values;
  unsigned count = find_repeated_values(&sharing.code, &values);
  for (unsigned i = 0; i < count; i++)
    if (shortcut(is_promising(&sharing.code, values[i])))
      share_value(&sharing, values[i]);
}
