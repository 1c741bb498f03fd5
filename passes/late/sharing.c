/* Keeping a value in one spare register for all the instructions that want it.
 *
 * v_and_b32 v0, 0xff, v4           ->  s_movk_i32 s4, 0xff
 * v_and_b32 v1, 0xff, v5               v_and_b32 v0, s4, v4
 *                                      v_and_b32 v1, s4, v5
 *
 * v_mov_b32 v1, s5                 ->  v_mov_b32 v7, s5
 * v_addc_u32 v1, vcc, v1, v2, vcc      v_addc_u32 v1, vcc, v7, v2, vcc
 * v_mov_b32 v3, s5                     v_addc_u32 v3, vcc, v7, v4, vcc
 * v_addc_u32 v3, vcc, v3, v4, vcc */
#include "passes/late/lanes.h"
#include "passes/late/spare.h"
#include "passes/late/stages.h"
#include "passes/late/wishes.h"

#include <stdlib.h>

enum { SHARE_SGPR, SHARE_VGPR };

struct rule sharing_rules[] = {
    {"share-sgpr", "A constant that several instructions repeat goes into one spare SGPR",
     .group = EXTRA},
    {"share-vgpr", "Repeated moves and selects of one value share one spare VGPR", .group = EXTRA},
    END_OF_RULES};

enum {
  MAX_GROWTH = 8192, /* the steps that one more wish may add to a group's stretch */
  MAX_MISSES = 6,    /* the wishes in a row that a group may pass over */
  MAX_LEAD = 16,     /* the steps by which a move may come early */
  SALU_LATENCY = 2   /* from gfx10 on, a sooner reader of an SGPR has to wait */
};

struct sharing {
  struct code *code;
  struct spares spares;
  bool vgprs;
  struct wish *wishes;
  unsigned wish_count;
  unsigned *group_of; /* for each wish, the number of the last group that took it */
  bool *granted;
  unsigned group_count;
  /* The moves that were added before a step, which has no room for them in the meantime. */
  struct added_move {
    unsigned step, place;
  } *added;
  unsigned added_count;
};

/* Wishes for one value, and the stretch of steps over which one register would serve them. */
struct group {
  unsigned number, first_wish, last_wish;
  unsigned start, end; /* the register is written just before `start`, or by that step */
  bool may_hoist;      /* or else the first wish's own move, or its place, is used */
  struct places free;
  unsigned bytes, temporaries;
};

/* ---- Forming a group ---- */

/* A step at or before `latest` in the block that a move can go before without breaking a clause.
 * Returns NO_INDEX if there is none nearby. */
static unsigned insertion_point(const struct code *code, const struct block *block,
                                unsigned latest) {
  unsigned lead = code->fn->generation >= GFX10 ? SALU_LATENCY : 0, best = NO_INDEX;
  for (unsigned back = 0; back <= latest - block->first && back < MAX_LEAD; back++) {
    unsigned i = latest - back;
    const struct step *step = &code->steps[i];
    bool has_previous = i > block->first;
    if (!step->ref || (has_previous && has_trait(step[-1].opcode, IS_TERMINATOR)) ||
        (has_previous && is_memory_access(step) && is_memory_access(step - 1)))
      continue;
    best = i;
    if (back >= lead)
      break;
  }
  return best;
}

/* The last point outside all loops that is on every path to both steps, or NO_INDEX. */
static unsigned point_above(const struct code *code, unsigned start, unsigned later) {
  unsigned own = code->steps[start].block, target = code->steps[later].block;
  for (unsigned b = own; start - code->blocks[b].first < MAX_GROWTH || b == own;) {
    const struct block *block = &code->blocks[b];
    if (block->nest_first == NO_INDEX && block->first < block->end && dominates(code, b, target)) {
      unsigned point = b == own && start != later
                           ? start
                           : insertion_point(code, block, b == own ? start : block->end - 1);
      if (point != NO_INDEX)
        return point;
    }
    if (b == 0)
      break;
    b = block->dominator;
  }
  return NO_INDEX;
}

/* A register that is read in a loop must last round it, unless its own block writes it first. */
static unsigned end_for(const struct code *code, unsigned start, unsigned last_step) {
  const struct block *block = &code->blocks[code->steps[last_step].block];
  if (block->nest_first == NO_INDEX || code->steps[start].block == code->steps[last_step].block)
    return last_step + 1;
  return code->blocks[block->nest_last].end;
}

static bool serves(const struct sharing *sharing, unsigned start, const struct wish *wish) {
  const struct code *code = sharing->code;
  const struct step *from = &code->steps[start], *to = &code->steps[wish->step];
  return dominates(code, from->block, to->block) &&
         (!sharing->vgprs || lanes_within(code, to->lanes, from->lanes));
}

static bool try_adding(struct sharing *sharing, struct group *group, unsigned index) {
  const struct code *code = sharing->code;
  const struct wish *wish = &sharing->wishes[index];
  unsigned start = group->may_hoist ? point_above(code, group->start, wish->step) : group->start;
  if (start == NO_INDEX || !serves(sharing, start, wish))
    return false;
  unsigned end = end_for(code, start, wish->last_step);
  end = end > group->end ? end : group->end;
  if (end - group->end > MAX_GROWTH)
    return false;
  unsigned source = wish->value.place;
  if (source != NO_PLACE && is_written(&sharing->spares, group->end, end, source))
    return false;
  struct places free = group->free;
  keep_free(&sharing->spares, start, group->start, &free);
  keep_free(&sharing->spares, group->end, end, &free);
  if (next_place(&free, 0) == NO_PLACE)
    return false;

  group->start = start;
  group->end = end;
  group->free = free;
  group->last_wish = index;
  group->bytes += wish->bytes;
  group->temporaries += wish->kind == WISH_TEMPORARY;
  sharing->group_of[index] = group->number;
  return true;
}

static bool starts_with_own_move(const struct sharing *sharing, const struct group *group) {
  const struct wish *first = &sharing->wishes[group->first_wish];
  return first->kind == WISH_TEMPORARY && !group->may_hoist;
}

/* The first reader of a new SGPR value needs an s_wait_alu on gfx12, and on gfx11 an s_delay_alu
 * if it comes at once. A temporary that goes had one too. */
static bool needs_wait(const struct sharing *sharing, const struct group *group) {
  enum generation generation = sharing->code->fn->generation;
  bool at_once = group->start == sharing->wishes[group->first_wish].step;
  return !sharing->vgprs && !group->temporaries &&
         (generation >= GFX12 || (generation == GFX11 && at_once));
}

static unsigned move_bytes(const struct sharing *sharing, const struct group *group) {
  const struct function *fn = sharing->code->fn;
  const struct wish *first = &sharing->wishes[group->first_wish];
  int32_t constant = first->value.constant;
  if (starts_with_own_move(sharing, group))
    return first->bytes;
  bool is_short = is_inline_value(fn, constant, TYPE_I32) ||
                  is_inline_value(fn, reverse_bits(constant), TYPE_I32) ||
                  (!sharing->vgprs && fits_signed(constant, 16));
  return (is_short ? 4 : 8) + (needs_wait(sharing, group) ? 4 : 0);
}

/* Gathers the wishes from `first` on that one register can serve, and returns the bytes saved. */
static int form_group(struct sharing *sharing, unsigned first, bool may_hoist,
                      struct group *group) {
  const struct wish *wishes = sharing->wishes;
  *group = (struct group){.number = ++sharing->group_count,
                          .first_wish = first,
                          .start = wishes[first].step,
                          .end = wishes[first].step,
                          .may_hoist = may_hoist,
                          .free = usable_registers(&sharing->spares, sharing->vgprs)};
  if (!try_adding(sharing, group, first))
    return 0;
  for (unsigned i = first + 1; i < sharing->wish_count && i - group->last_wish <= MAX_MISSES &&
                               same_source(wishes[i].value, wishes[first].value);
       i++)
    if (!sharing->granted[i])
      try_adding(sharing, group, i);
  return (int)group->bytes - (int)move_bytes(sharing, group);
}

/* ---- Granting its wishes ---- */

static void add_move(struct sharing *sharing, const struct group *group, unsigned place) {
  struct function *fn = sharing->code->fn;
  int32_t constant = sharing->wishes[group->first_wish].value.constant;
  struct instr move = {.opcode = sharing->vgprs ? V_MOV_B32_e32 : S_MOV_B32,
                       .dst = register_in(place),
                       .src = {imm_operand(constant)}};
  if (!sharing->vgprs && fits_signed(constant, 16) && is_literal(fn, move.src[0], TYPE_I32))
    move.opcode = S_MOVK_I32;
  apply_rules_at(fn, insert_before(fn, sharing->code->steps[group->start].ref, &move));
  sharing->added[sharing->added_count++] = (struct added_move){group->start, place};
}

static void retarget(struct code *code, struct step *move, unsigned place) {
  struct instr in;
  read_instr(code->fn, move->ref, &in);
  in.dst = register_in(place);
  commit_step(code, move, &in);
}

static bool grant_group(struct sharing *sharing, const struct group *group) {
  struct code *code = sharing->code;
  unsigned place = next_place(&group->free, 0);
  for (unsigned i = group->first_wish; i <= group->last_wish; i++)
    if (sharing->group_of[i] == group->number && !can_grant(code, &sharing->wishes[i], place))
      return false;
  if (!rule_fires(code->fn, &sharing_rules[sharing->vgprs ? SHARE_VGPR : SHARE_SGPR],
                  code->steps[sharing->wishes[group->first_wish].step].ref))
    return false;

  claim(&sharing->spares, group->start, group->end, place);
  bool keeps_first = starts_with_own_move(sharing, group);
  if (!keeps_first)
    add_move(sharing, group, place);
  for (unsigned i = group->first_wish; i <= group->last_wish; i++) {
    const struct wish *wish = &sharing->wishes[i];
    if (sharing->group_of[i] != group->number)
      continue;
    sharing->granted[i] = true;
    grant(code, wish, place);
    if (keeps_first && i == group->first_wish)
      retarget(code, &code->steps[wish->step], place);
    else if (wish->kind == WISH_TEMPORARY)
      erase_step(code, &code->steps[wish->step]);
  }
  return true;
}

/* ---- Choosing groups ---- */

/* A new v_mov must replace another, unless size counts for more than speed. In a loop, so must a
 * new move of any kind, and there it takes the other's very place. */
static bool is_no_slower(const struct sharing *sharing, const struct group *group) {
  const struct code *code = sharing->code;
  if (starts_with_own_move(sharing, group))
    return true;
  return code->blocks[code->steps[group->start].block].nest_first == NO_INDEX &&
         (!sharing->vgprs || group->temporaries || optimizes_for_size(code->fn));
}

static int gain_of_group(struct sharing *sharing, unsigned first, bool may_hoist,
                         struct group *group) {
  int bytes = form_group(sharing, first, may_hoist, group);
  /* One more instruction to issue is not worth a single dword. */
  int least = group->temporaries || optimizes_for_size(sharing->code->fn) ? 4 : 8;
  return bytes >= least && is_no_slower(sharing, group) ? bytes : 0;
}

static void serve_wish(struct sharing *sharing, unsigned first) {
  const struct wish *wish = &sharing->wishes[first];
  struct group group;
  /* A VGPR must be written under an EXEC that covers its readers, so it stays where it is. */
  int bytes = gain_of_group(sharing, first, !sharing->vgprs, &group);
  if (!sharing->vgprs && wish->kind == WISH_TEMPORARY) {
    int in_place = gain_of_group(sharing, first, false, &group);
    bytes = in_place >= bytes ? in_place : gain_of_group(sharing, first, true, &group);
  }
  if (bytes > 0)
    grant_group(sharing, &group);
}

static void share_bank(struct sharing *sharing, bool vgprs) {
  sharing->vgprs = vgprs;
  sharing->wishes = list_wishes(sharing->code, vgprs, &sharing->wish_count);
  sharing->group_of = allocate(sharing->wish_count, sizeof *sharing->group_of);
  sharing->granted = allocate(sharing->wish_count, sizeof *sharing->granted);
  if (sharing->wish_count > 1 && !sharing->spares.code)
    open_spares(sharing->code, &sharing->spares);
  for (unsigned i = 0; i + 1 < sharing->wish_count; i++)
    if (!sharing->granted[i] && same_source(sharing->wishes[i].value, sharing->wishes[i + 1].value))
      serve_wish(sharing, i);
  free(sharing->wishes);
  free(sharing->group_of);
  free(sharing->granted);
}

void share_registers(struct code *code) {
  update_liveness(code);
  struct sharing sharing = {.code = code};
  sharing.added = allocate_raw(code->step_count, sizeof *sharing.added);
  share_bank(&sharing, true);
  share_bank(&sharing, false);
  /* For liveness, an added move is part of the step behind it. */
  for (unsigned i = 0; i < sharing.added_count; i++) {
    struct step *step = &code->steps[sharing.added[i].step];
    add_place(&step->writes, sharing.added[i].place);
    remove_place(&step->reads, sharing.added[i].place);
  }
  free(sharing.added);
  close_spares(&sharing.spares);
}
