/* On gfx120x, once the VALU has read a pair of SGPRs, an s_wait_alu stands between each later write
 * of it and the read that follows, even if both are scalar. So values that the VALU never reads
 * move to pairs of their own.
 *
 *   v_cndmask_b32 v0, v1, v2, s0        v_cndmask_b32 v0, v1, v2, s0
 *   s_add_co_i32 s1, s1, 64        ->   s_add_co_i32 s40, s40, 64
 *   s_wait_alu depctr_sa_sdst(0)        s_cmp_lt_i32 s40, s8
 *   s_cmp_lt_i32 s1, s8
 *
 * A web is the defs and uses that have to share a register. Those of one SGPR never overlap, so
 * they can all move to the same twin, which the function has not used so far. */
#include "core/analysis/budget.h"
#include "core/analysis/cfg.h"
#include "passes/waits/rules.h"

struct rule unguarded_rules[] = {
    {"unguarded-sgpr", "A scalar value moves out of an SGPR pair that costs an s_wait_alu",
     .group = EXTRA, .prices_waits = true},
    END_OF_RULES};

enum { SGPRS = SGPR105 - SGPR0 + 1, MAX_MENTIONS = 32 };

struct mention {
  struct mention *next;
  MIRInstrRef ref;
  unsigned index;
};

struct web {
  struct web *parent; /* once it has become a part of that */
  struct web *next;
  struct mention own, *mentions, *last;
  unsigned number, count; /* of its SGPR, and of its mentions */
  bool is_fixed, salu_writes;
  bool salu_reads; /* in a loop */
};

struct webs {
  struct function *fn;
  struct web *all;
  struct web *(*entering)[SGPRS]; /* by block number */
  bool is_guarded[SGPRS / 2];
};

static struct web *new_web(struct webs *webs, unsigned number) {
  struct web *web = NEW(webs->fn, struct web, 1);
  *web = (struct web){.next = webs->all, .number = number};
  return webs->all = web;
}

static struct web *root_of(struct web *web) {
  for (; web->parent; web = web->parent)
    web->parent = web->parent->parent ? web->parent->parent : web->parent;
  return web;
}

static void join_webs(struct web *a, struct web *b) {
  a = root_of(a);
  b = root_of(b);
  if (a == b)
    return;
  b->parent = a;
  if (b->mentions) {
    *(a->mentions ? &a->last->next : &a->mentions) = b->mentions;
    a->last = b->last;
  }
  a->count += b->count;
  a->is_fixed |= b->is_fixed;
  a->salu_writes |= b->salu_writes;
  a->salu_reads |= b->salu_reads;
}

static void add_mention(struct webs *webs, struct web **current, MIRInstrRef ref, unsigned index,
                        MIROperand op) {
  struct operands instr = operands_of(ref);
  struct reg_units units = units_of(op);
  bool is_salu = has_trait(instr.opcode, IS_SALU), is_valu = has_trait(instr.opcode, IS_VALU);
  unsigned first = (units.first - register_table[SGPR0].first_unit) / 2;
  for (unsigned n = first; n < first + (units.count + 1) / 2; n++) {
    struct web *part = new_web(webs, n);
    part->mentions = part->last = &part->own;
    *part->last = (struct mention){NULL, ref, index};
    part->count = 1;
    part->is_fixed = units.count != 2 || op.implicit || op.undef || (is_valu && !op.def) ||
                     instr.opcode == BUNDLE || has_trait(instr.opcode, IS_VARIADIC);
    part->salu_writes = is_salu && op.def;
    part->salu_reads = is_salu && !op.def && loop_of(webs->fn, ref);
    webs->is_guarded[n / 2] |= is_valu && !op.def;
    if (current[n] && (op.tied || effect_of(&instr, index, op) != WRITES))
      join_webs(current[n], part);
    else
      current[n] = part;
  }
}

static struct web *entering(struct webs *webs, MIRBlockRef block, unsigned number) {
  struct web **web = &webs->entering[MIRGetBlockNumber(block)][number];
  return *web ? *web : (*web = new_web(webs, number));
}

/* Returns false at a call, behind which every pair is guarded. */
static bool read_block(struct webs *webs, MIRBlockRef block, unsigned used) {
  struct web *current[SGPRS] = {0};
  struct reg_set live = live_in(webs->fn, block);
  for (unsigned n = 0; n < used; n++)
    if (has_register(&live, SGPR0 + n))
      root_of(current[n] = entering(webs, block, n))->is_fixed |=
          block == MIRGetFirstBlock(webs->fn->ref);
  FOR_EACH_INSTR(ref, block) {
    if (has_trait(MIRGetOpcode(ref), IS_CALL | INDEXES_REGISTERS) || is_assembly(MIRGetOpcode(ref)))
      return false;
    for (unsigned i = MIRGetNumOperands(ref), defs = 0; defs < 2;
         defs++, i = MIRGetNumOperands(ref))
      while (i-- > 0) {
        MIRGlance op = MIRGlanceAtOperand(ref, i);
        if ((defs ? op.is_def : op.is_use) && is_numbered_sgpr(units_of_register(op.value)))
          add_mention(webs, current, ref, i, MIRGetOperand(ref, i));
      }
  }
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;) {
    live = live_in(webs->fn, MIRGetSuccessor(block, i));
    for (unsigned n = 0; n < used; n++)
      if (has_register(&live, SGPR0 + n))
        join_webs(entering(webs, MIRGetSuccessor(block, i), n),
                  current[n] ? current[n] : entering(webs, block, n));
  }
  return true;
}

static void move_web(struct function *fn, const struct web *web, unsigned twin) {
  struct edit *edit = begin_edit(fn, unguarded_rules, web->mentions->ref);
  for (const struct mention *mention = web->mentions; mention; mention = mention->next) {
    struct instr in;
    read_instr(fn, mention->ref, &in);
    for (const struct mention *other = web->mentions; other; other = other->next) {
      if (other->ref != mention->ref)
        continue;
      MIROperand op = MIRGetOperand(other->ref, other->index);
      op.reg = twin;
      set_operand_at(&in, other->index, op);
    }
    replace(edit, &in);
  }
  keeps_value(edit, SGPR0 + web->number); /* its other readers belong to other webs */
  changes_value(edit, NULL, reg_operand(SGPR0 + web->number));
  add_cost(edit, web->mentions->ref, (struct cost){0, -1, 0});
  commit(edit);
}

void use_unguarded_sgprs(struct function *fn) {
  unsigned used = SGPRS, twins[SGPRS] = {0};
  while (used && !MIRIsRegisterUsed(fn->ref, SGPR0 + used - 1))
    used--;
  struct webs webs = {fn, .entering =
                              pass_memory(fn, MIRGetNumBlockIDs(fn->ref), sizeof *webs.entering)};
  FOR_EACH_BLOCK(block, fn) {
    if (!read_block(&webs, block, used))
      return;
  }
  unsigned spare = SGPR0 + used + used % 2;
  for (const struct web *web = webs.all; web; web = web->next) {
    if (web->parent || web->is_fixed || !web->salu_writes || !web->salu_reads ||
        web->count > MAX_MENTIONS || !webs.is_guarded[web->number / 2])
      continue;
    if (!twins[web->number] && is_affordable(fn, spare))
      twins[web->number] = spare++;
    if (twins[web->number])
      move_web(fn, web, twins[web->number]);
  }
}
