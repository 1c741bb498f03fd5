/* Reading a function into lines, and moving them. */
#include "core/analysis/order.h"
#include "core/analysis/cfg.h"
#include "core/analysis/memory.h"

__attribute__((flatten)) static void read_touches(struct line *line) {
  line->opcode = MIRGetOpcode(line->ref);
  line->touch_count = line->reads = line->writes = 0;
  for (unsigned i = 0, count = MIRGetNumOperands(line->ref); i < count; i++) {
    struct touch touch = touch_at(line->ref, i);
    if (!touch.effect || !touch.units.count)
      continue;
    line->touches[line->touch_count++] = touch;
    line->reads |= touch.effect & READS ? hash_of(touch.units) : 0;
    line->writes |= touch.effect & WRITES ? hash_of(touch.units) : 0;
  }
  /* Frame directives and labels describe the instruction beside them. */
  line->is_barrier = is_barrier(line->opcode) || line->opcode == BUNDLE ||
                     (has_trait(line->opcode, IS_META) && !line->touch_count) ||
                     (MIRGetInstrFlags(line->ref) & (MIRFrameSetup | MIRFrameDestroy));
}

void reread_line(struct order *order, struct line *line) {
  line->touches = NEW(order->fn, struct touch, MIRGetNumOperands(line->ref));
  read_touches(line);
}

static void add_pairs(struct reg_set *set, struct reg_units units) {
  for (unsigned n = 0; n < units.count; n += 2) {
    unsigned reg = register_at(units.first + n);
    add_register(set, reg >= SGPR0 && reg <= SGPR105 ? SGPR0 + ((reg - SGPR0) ^ 1) : 0);
  }
  add_units(set, units, all_units(units));
}

static void note_sgprs(struct order *order, const struct line *line) {
  bool is_valu = has_trait(line->opcode, IS_VALU);
  order->leaves |= has_trait(line->opcode, IS_CALL | IS_RETURN) && line->opcode != S_ENDPGM;
  for (unsigned i = 0; i < line->touch_count && has_trait(line->opcode, IS_VALU | IS_SALU); i++) {
    struct touch touch = line->touches[i];
    if (touch.effect == (is_valu ? READS : WRITES) && is_numbered_sgpr_or_vcc(touch.units))
      add_pairs(is_valu ? &order->guarded : &order->salu_written, touch.units);
  }
}

/* Returns the start of the block's list. */
static struct line *read_block(struct order *order, MIRBlockRef block) {
  unsigned count = 2, operands = 0;
  bool is_grouped = false;
  FOR_EACH_INSTR(ref, block) {
    count++;
    operands += MIRGetNumOperands(ref);
    is_grouped |= MIRGetOpcode(ref) == SCHED_GROUP_BARRIER || MIRGetOpcode(ref) == IGLP_OPT;
  }
  struct line *lines = NEW(order->fn, struct line, count), *line = lines + 1;
  struct touch *touches = NEW(order->fn, struct touch, operands);
  FOR_EACH_INSTR(ref, block) {
    line->ref = ref;
    line->touches = touches;
    read_touches(line);
    if (order->fn->generation >= GFX12)
      note_sgprs(order, line);
    touches += line++->touch_count;
  }
  lines->is_barrier = line->is_barrier = true;
  lines->opcode = line->opcode = KILL;
  for (unsigned i = 1; i < count; i++) {
    lines[i - 1].next = &lines[i];
    lines[i].previous = &lines[i - 1];
  }
  return is_grouped ? NULL : lines;
}

struct order *read_order(struct function *fn) {
  struct order *order = NEW(fn, struct order, 1);
  order->fn = fn;
  order->starts = NEW(fn, struct line *, MIRGetNumBlockIDs(fn->ref));
  order->loading = NEW(fn, struct reg_set, MIRGetNumBlockIDs(fn->ref));
  order->writers = NEW(fn, struct line *, UNIT_COUNT);
  FOR_EACH_BLOCK(block, fn) {
    order->starts[MIRGetBlockNumber(block)] = read_block(order, block);
  }
  /* A callee takes every pair as guarded, and so does its caller from then on. */
  if (fn->generation >= GFX12 && order->leaves) {
    add_register(&order->guarded, VCC);
    for (unsigned reg = SGPR0; reg <= SGPR105; reg++)
      add_register(&order->guarded, reg);
  }
  /* The caller's own trace of a loop then knows what the last iteration left loading. */
  FOR_EACH_BLOCK(block, fn) {
    if (block_of(fn, block)->loop)
      trace_block(order, block);
  }
  return order;
}

/* ---- Moving ---- */

static bool share_register(const struct line *upper, const struct line *lower, unsigned renamed) {
  if (!(upper->writes & (lower->reads | lower->writes)) && !(upper->reads & lower->writes))
    return false;
  for (unsigned i = 0; i < lower->touch_count; i++) {
    if (lower->touches[i].effect == WRITES &&
        shared_units(lower->touches[i].units, units_of_register(renamed)))
      continue;
    for (unsigned k = 0; k < upper->touch_count; k++) {
      struct touch a = upper->touches[k], b = lower->touches[i];
      if (((a.effect | b.effect) & WRITES) && shared_units(a.units, b.units) &&
          !(a.is_dead && b.is_dead && a.units.first == register_table[SCC].first_unit))
        return true;
    }
  }
  return false;
}

bool must_precede(const struct line *upper, const struct line *lower, unsigned renamed) {
  return upper->is_barrier || lower->is_barrier || lower->relies_on == upper ||
         share_register(upper, lower, renamed) ||
         (accesses_memory(lower->opcode) && accesses_memory(upper->opcode) &&
          !may_pass_access(lower->ref, upper->ref));
}

struct line *highest_place(struct line *line, const struct line *limit, unsigned renamed) {
  struct line *place = line;
  while (!line->waits && place != limit && !must_precede(place->previous, line, renamed))
    place = place->previous;
  return place;
}

static bool is_clause(const struct line *upper, const struct line *lower) {
  return accesses_memory(upper->opcode) && accesses_memory(lower->opcode) &&
         has_trait(upper->opcode, IS_LDS) == has_trait(lower->opcode, IS_LDS);
}

bool follows_store(const struct order *order, const struct line *line) {
  return order->fn->generation < GFX10 && has_trait(line->previous->opcode, MAY_STORE) &&
         has_trait(line->previous->opcode, IS_BUFFER);
}

/* Two accesses that come to be neighbours get an s_clause, or a no-op if they share a register. */
bool may_leave(const struct order *order, const struct line *line) {
  return !line->is_barrier && !follows_store(order, line) &&
         (!is_clause(line->previous, line->next) || has_trait(line->next->opcode, IS_LDS));
}

bool may_arrive_before(const struct order *order, const struct line *line) {
  return (line->ref || !line->next) && !follows_store(order, line) &&
         !is_clause(line->previous, line);
}

void move_line(struct line *line, struct line *before) {
  if (line == before)
    return;
  line->previous->next = line->next;
  line->next->previous = line->previous;
  line->previous = before->previous;
  line->next = before;
  line->previous->next = before->previous = line;
}

void add_touches(struct reg_set *set, const struct line *line, unsigned effect) {
  for (const struct touch *touch = line->touches; touch < line->touches + line->touch_count;
       touch++)
    if (touch->effect & effect)
      add_units(set, touch->units, all_units(touch->units));
}

void add_slow_registers(const struct order *order, const struct line *line, struct reg_set *set) {
  enum { REACH = 64, MFMA_SLOTS = 19, STORE_SLOTS = 2 };
  const struct line *above = line->previous;
  for (unsigned distance = 0; above->previous && distance < REACH;
       distance++, above = above->previous) {
    if (above->counter <= SMEM && (!above->awaited_by || above->awaited_by->number > line->number))
      add_touches(set, above, WRITES);
    if (order->fn->generation < GFX10 &&
        (distance < STORE_SLOTS ? has_trait(above->opcode, MAY_STORE | IS_MFMA)
                                : distance < MFMA_SLOTS && has_trait(above->opcode, IS_MFMA)))
      add_touches(set, above, READS | WRITES);
  }
  if (!above->previous)
    add_registers(set, &order->entering);
}
