/* Computing before a loop, into a spare register, what is the same in every iteration.
 *
 * loop:                                        v_cmp_lt_i32 s[8:9], 1, v4
 *   v_cmp_lt_i32 vcc, 1, v4                    s_getpc_b64 s[10:11] ...
 *   s_and_saveexec_b64 s[4:5], vcc       ->  loop:
 *   s_getpc_b64 s[6:7] ...                     s_and_saveexec_b64 s[4:5], s[8:9]
 *   s_swappc_b64 s[30:31], s[6:7]              s_swappc_b64 s[30:31], s[10:11]
 *
 * LLVM leaves cheap instructions in a loop for fear of spills, and compares because their masks
 * depend on EXEC. Here it is known which registers are spare, and which readers ignore the inactive
 * lanes. */
#include "core/analysis/forward.h"
#include "core/analysis/free-registers.h"
#include "core/analysis/lanes.h"
#include "passes/late/late.h"
#include "passes/late/loop-entry.h"
#include "passes/late/machine-cp.h"
#include "passes/late/readers.h"

#include <stdlib.h>

enum { HOIST_VALUE, HOIST_COMPARE };
/* To check an edit from one block to another takes time in proportion to their lengths. */
enum { MAX_REFUSALS = 16 };

struct rule invariant_rules[] = {
    {"hoist-invariant", "A value that a loop recomputes goes into a spare register before it",
     .group = EXTRA},
    {"hoist-compare", "So does a mask, if its readers ignore the inactive lanes", .group = EXTRA},
    END_OF_RULES};

struct invariant {
  MIRInstrRef ref;
  unsigned position;
  uint64_t hash;  /* of its operation and sources */
  unsigned count; /* of those with this hash */
  unsigned first; /* the lowest position among those */
};

struct hoisting {
  struct function *fn;
  const struct loop *loop;
  MIRInstrRef end;        /* of the entry block */
  struct reg_set varying; /* written in the loop, or still being loaded before it */
  struct reg_set busy;    /* for a new value */
  struct reg_set shared;  /* not one instruction's alone, from the entry on */
  unsigned refusals;
};

/* ---- One instruction ---- */

static bool is_cmpx(unsigned opcode) {
  return related_opcode(opcode, FROM_EXEC_ONLY_CMPX) != NO_OPCODE;
}

/* Reads it without its result, and a compare in the long form. Returns the result. */
static MIROperand read_operation(const struct function *fn, MIRInstrRef ref, struct instr *in) {
  read_instr(fn, ref, in);
  MIROperand result = is_present(in->dst) ? in->dst : in->sdst;
  if (!is_present(result))
    in->opcode = related_opcode(in->opcode, FROM_EXEC_ONLY_CMPX);
  if (has_trait(in->opcode, IS_VOPC))
    in->opcode = related_opcode(in->opcode, TO_LONG_FORM);
  for (unsigned n = 0; n < 3; n++)
    in->src[n] = as_source(in->src[n]);
  return result;
}

/* Some special registers change with no instruction that writes them. */
static bool varies(const struct hoisting *hoisting, unsigned reg) {
  return has_register(&hoisting->varying, reg) ||
         (reg != MODE && !register_at(register_table[reg].first_unit) &&
          !MIRIsConstantRegister(hoisting->fn->ref, reg));
}

static bool misleads_machine_cp(const struct hoisting *hoisting, MIRInstrRef ref) {
  struct function *fn = hoisting->fn;
  return widens_between_copies(fn, ref) ||
         (MIRGetOpcode(ref) == COPY && !is_sgpr(fn, MIRGetOperand(ref, 0)) &&
          widens_behind_copy(fn, hoisting->loop->entry->ref));
}

static bool is_invariant(const struct hoisting *hoisting, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref), results = 0;
  if (!(opcode == COPY || has_trait(opcode, IS_SALU | IS_VALU)))
    return false;
  for (unsigned i = 0; i < MIRGetNumOperands(ref); i++) {
    MIRGlance op = MIRGlanceAtOperand(ref, i);
    bool is_lanes = op.value == EXEC && i >= layout_of(opcode)->slot_count;
    if (op.is_use && !is_lanes && varies(hoisting, op.value))
      return false;
    results += op.is_def && !(op.value == SCC && op.is_last);
  }
  if (results != 1 || decides_branch(hoisting->fn, ref) || has_trait(opcode, IS_DPP | IS_SDWA) ||
      may_raise(ref) || misleads_machine_cp(hoisting, ref))
    return false;
  return opcode == COPY || is_compare(opcode) ||
         (index_of_role(opcode, ROLE_DST) == 0 && is_movable(ref));
}

static bool ignores_inactive_lanes(const struct function *fn, MIRInstrRef ref, MIROperand mask) {
  struct instr in;
  read_instr(fn, ref, &in);
  if (in.opcode == V_CNDMASK_B32_e32 || in.opcode == V_CNDMASK_B32_e64)
    return !operands_overlap(in.src[0], mask) && !operands_overlap(in.src[1], mask);
  return in.opcode == mask_opcode(fn, MASK_AND_SAVEEXEC) ||
         (in.opcode == mask_opcode(fn, MASK_AND_NOT) && in.src[0].reg == fn->exec) ||
         anded_with_exec(fn, ref);
}

static bool takes_wider_mask(struct function *fn, MIRInstrRef compare, MIROperand mask) {
  MIRInstrRef readers[MAX_READERS];
  unsigned count = find_readers(fn, compare, mask, readers, MAX_READERS);
  if (count == UNKNOWN_READERS || !count || !same_lanes(fn, compare, readers[count - 1]))
    return false;
  while (count && ignores_inactive_lanes(fn, readers[count - 1], mask))
    count--;
  return !count;
}

/* s4 = COPY exec_lo  ->  s_and_saveexec_b32 s4, holder
 * v_cmpx_lt_i32 1, v4 */
static bool narrow_by_holder(struct edit *edit, MIRInstrRef cmpx, unsigned holder) {
  MIRInstrRef save = MIRGetPreviousInstr(cmpx);
  if (!save || !same_register(moved_value(save), reg_operand(edit->fn->exec)))
    return false;
  erase(edit, save);
  return replace(edit, &(struct instr){cmpx, mask_opcode(edit->fn, MASK_AND_SAVEEXEC),
                                       .dst = MIRGetOperand(save, 0), .src = {reg_operand(holder)},
                                       .scc_dead = true});
}

/* Describes the edit that has `holder` stand in for the instruction. */
static struct edit *serve(const struct hoisting *hoisting, MIRInstrRef ref, unsigned holder) {
  struct function *fn = hoisting->fn;
  unsigned opcode = MIRGetOpcode(ref);
  struct edit *edit =
      begin_edit(fn, &invariant_rules[is_compare(opcode) ? HOIST_COMPARE : HOIST_VALUE], ref);
  struct instr in;
  MIROperand result = read_operation(fn, ref, &in);
  if (!is_sgpr(fn, in.dst) &&
      !lanes_within(fn, active_lanes(fn, ref), lanes_at_end(fn, hoisting->loop->entry->ref)))
    return NULL;
  keeps_value(edit, EXEC);
  if (is_cmpx(opcode))
    return narrow_by_holder(edit, ref, holder) ? edit : NULL;
  erase(edit, ref);
  return (!is_compare(opcode) || takes_wider_mask(fn, ref, result)) &&
                 rename_readers(edit, ref, result, holder, NULL)
             ? edit
             : NULL;
}

/* ---- The instructions of one value ---- */

/* Two copies of one source may differ in the kind of their result. */
static bool computes(const struct function *fn, MIRInstrRef ref, const struct instr *value) {
  struct instr in;
  read_operation(fn, ref, &in);
  bool is_same = in.opcode == value->opcode && banks_of(fn, in.dst) == banks_of(fn, value->dst) &&
                 bits_of(fn, in.dst) == bits_of(fn, value->dst);
  for (unsigned i = 0; is_same && i < layout_of(in.opcode)->slot_count; i++)
    is_same =
        slot_at(in.opcode, i)->is_def || same_operand(operand_at(&in, i), operand_at(value, i));
  return is_same;
}

static unsigned find_holder(const struct hoisting *hoisting, const struct instr *in) {
  struct function *fn = hoisting->fn;
  MIROperand result = is_compare(in->opcode) ? reg_operand(fn->vcc) : in->dst;
  struct register_request request = {banks_of(fn, result), .bits = bits_of(fn, result)};
  if (request.bank == BANK_AGPR || (request.bits != 32 && request.bits != 64))
    return 0;
  struct reg_set costly = hoisting->busy;
  add_guarded_sgprs(fn, hoisting->end, &costly);
  unsigned reg = find_free_register(fn, &costly, request);
  return reg ? reg : find_free_register(fn, &hoisting->busy, request);
}

static bool runs_in_every_iteration(struct function *fn, const struct loop *loop, MIRInstrRef ref) {
  for (unsigned i = MIRGetNumPredecessors(loop->header->ref); i-- > 0;) {
    const struct block *from = block_of(fn, MIRGetPredecessor(loop->header->ref, i));
    if (from != loop->entry && !dominates(block_of(fn, MIRGetInstrBlock(ref)), from))
      return false;
  }
  return true;
}

/* Commits an edit that puts the member's value behind `hoisting->end`. */
static bool commit_hoist(struct hoisting *hoisting, struct edit *edit,
                         const struct invariant *member) {
  if (hoisting->refusals == MAX_REFUSALS)
    return false;
  /* An outer loop runs less often than this one. */
  if (hoisting->loop->parent &&
      (member->count > 1 || runs_in_every_iteration(hoisting->fn, hoisting->loop, member->ref)))
    add_cost(edit, member->ref, (struct cost){.other_slots = -1});
  bool is_done = commit(edit);
  if (is_done)
    hoisting->end = MIRGetNextInstr(hoisting->end);
  hoisting->refusals += !is_done;
  return is_done;
}

/* An instruction that has its register to itself needs no spare one. A VGPR must be written in all
 * the lanes of the loop, or the others would lose what they hold. */
static bool hoist_in_place(struct hoisting *hoisting, const struct invariant *member) {
  struct function *fn = hoisting->fn;
  MIROperand result = MIRGetOperand(member->ref, 0);
  unsigned lanes = lanes_at_start(fn, hoisting->loop->header->ref);
  if (is_compare(MIRGetOpcode(member->ref)) || has_register(&hoisting->shared, result.reg) ||
      is_always_live(fn, units_of(result).first) ||
      (!is_sgpr(fn, result) &&
       (active_lanes(fn, member->ref) != lanes ||
        !lanes_within(fn, lanes, lanes_at_end(fn, hoisting->loop->entry->ref)))))
    return false;
  struct edit *edit = begin_edit(fn, &invariant_rules[HOIST_VALUE], member->ref);
  move_after(edit, member->ref, hoisting->end);
  keeps_value(edit, result.reg);
  keeps_value(edit, EXEC);
  return commit_hoist(hoisting, edit, member);
}

/* The first commit computes the value and serves one instruction. Returns whether there was one. */
static bool hoist(struct hoisting *hoisting, const struct invariant *group) {
  struct function *fn = hoisting->fn;
  struct instr value;
  read_operation(fn, group->ref, &value);
  unsigned holder = value.opcode == NO_OPCODE ? 0 : find_holder(hoisting, &value);
  bool is_hoisted = false;
  *(is_present(value.dst) ? &value.dst : &value.sdst) = reg_operand(holder);
  for (const struct invariant *member = group; holder && member < group + group->count; member++) {
    struct edit *edit =
        computes(fn, member->ref, &value) ? serve(hoisting, member->ref, holder) : NULL;
    value.ref = member->ref;
    if (edit && is_hoisted)
      commit(edit);
    else if (edit)
      is_hoisted =
          insert_after(edit, hoisting->end, &value) && commit_hoist(hoisting, edit, member);
  }
  if (is_hoisted)
    add_register(&hoisting->busy, holder);
  return is_hoisted;
}

/* ---- One loop ---- */

static uint64_t hash_of(const struct function *fn, MIRInstrRef ref) {
  struct instr in;
  read_operation(fn, ref, &in);
  uint64_t hash = in.opcode;
  for (unsigned i = in.opcode == NO_OPCODE ? 0 : layout_of(in.opcode)->slot_count; i-- > 1;)
    hash = (hash * 0x100000001b3 + operand_at(&in, i).reg) * 0x100000001b3 + operand_at(&in, i).imm;
  return hash;
}

static int by_hash(const void *left, const void *right) {
  const struct invariant *a = left, *b = right;
  return a->hash != b->hash ? (a->hash > b->hash ? 1 : -1) : (int)(a->position - b->position);
}

/* A hash may hold an address, so it must not decide the order. */
static int by_count(const void *left, const void *right) {
  const struct invariant *a = left, *b = right;
  return (int)(a->count != b->count   ? b->count - a->count
               : a->first != b->first ? a->first - b->first
                                      : a->position - b->position);
}

/* The user's order rules out all. */
static unsigned list_invariants(const struct hoisting *hoisting, struct invariant **found) {
  struct invariant *list = NULL;
  unsigned count = 0;
  for (unsigned i = 0; i < hoisting->loop->count; i++) {
    FOR_EACH_INSTR(ref, hoisting->loop->blocks[i]->ref) {
      if (fixes_order(MIRGetOpcode(ref)))
        return 0;
      if (!is_invariant(hoisting, ref))
        continue;
      list = with_room(hoisting->fn, list, count, sizeof *list);
      list[count] = (struct invariant){ref, count, .hash = hash_of(hoisting->fn, ref)};
      count++;
    }
  }
  *found = list;
  return count;
}

/* The values that the loop computes most often come first. */
static void group_by_value(struct invariant *list, unsigned count) {
  qsort(list, count, sizeof *list, by_hash);
  for (unsigned first = 0, end = 0; first < count; first = end) {
    while (end < count && list[end].hash == list[first].hash)
      end++;
    for (unsigned i = first; i < end; i++) {
      list[i].count = end - first;
      list[i].first = list[first].position;
    }
  }
  qsort(list, count, sizeof *list, by_count);
}

static void add_written_twice(const struct loop *loop, struct reg_set *twice) {
  struct reg_set once = {{0}}, ignored = {{0}};
  for (unsigned i = 0; i < loop->count; i++) {
    FOR_EACH_INSTR(ref, loop->blocks[i]->ref) {
      if (has_trait(MIRGetOpcode(ref), IS_CALL))
        add_effects(ref, &ignored, twice);
      for (unsigned n = MIRGetNumOperands(ref); n-- > 0;) {
        if (!MIRGetRegister(ref, n) || !MIRIsDef(ref, n))
          continue;
        struct reg_units units = units_of_register(MIRGetRegister(ref, n));
        add_units(twice, units, units_in(&once, units));
        add_units(&once, units, all_units(units));
      }
    }
  }
}

static bool hoist_from(struct function *fn, const struct loop *loop) {
  struct hoisting hoisting = {fn, loop, end_of_entry(loop), .varying = written_in_loop(fn, loop)};
  struct invariant *list;
  unsigned count = hoisting.end ? list_invariants(&hoisting, &list) : 0;
  if (!count)
    return false;
  group_by_value(list, count);
  MIRInstrRef start = MIRGetFirstInstr(loop->header->ref);
  add_busy_between(fn, hoisting.end, MIRGetLastInstr(loop->entry->ref), &hoisting.busy);
  /* To read a value that is still being loaded would bring its wait forward. */
  struct reg_set loading = {{0}};
  if (start)
    add_slow_to_write(fn, start, &loading);
  add_registers(&hoisting.varying, &loading);
  add_registers(&hoisting.busy, &loading);
  hoisting.shared = hoisting.busy;
  add_written_twice(loop, &hoisting.shared);
  add_busy_in_loop(fn, loop, &hoisting.busy);
  bool changed = false;
  for (unsigned i = 0; i < count; i += list[i].count)
    changed |=
        is_invariant(&hoisting, list[i].ref) &&
        ((list[i].count == 1 && hoist_in_place(&hoisting, &list[i])) || hoist(&hoisting, &list[i]));
  return changed;
}

/* Outer loops come first. A second round takes what depends on the first, in a spare register. */
void hoist_invariants(struct function *fn) {
  for (unsigned i = 0; i < cfg_of(fn)->count; i++) {
    const struct block *block = cfg_of(fn)->order[i];
    const struct loop *loop = block->loop;
    if (loop && loop->header == block && loop->entry && hoist_from(fn, loop))
      hoist_from(fn, loop);
  }
}
