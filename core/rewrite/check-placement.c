/* Whether instructions may go, and may stand where they end up: barriers, memory and lanes. */
#include "core/analysis/cfg.h"
#include "core/analysis/lanes.h"
#include "core/rewrite/change.h"

#include <stdlib.h>

/* ---- One instruction ---- */

#define BEHAVIOUR (MAY_LOAD | MAY_STORE | IS_CALL | IS_RETURN | IS_TERMINATOR)

static uint64_t behaviour_of(unsigned opcode) {
  return (layout_of(opcode)->traits & BEHAVIOUR) | (is_barrier(opcode) ? HAS_SIDE_EFFECTS : 0);
}

static bool loses_behaviour(const struct proposal *edit, const struct change *change) {
  uint64_t lost = behaviour_of(change->was.opcode);
  FOR_EACH(const struct change, other, edit->changes) {
    if (other->identity == change->identity)
      lost &= ~behaviour_of(other->is.opcode);
  }
  return lost;
}

static bool is_terminator(MIRInstrRef ref) {
  return ref && has_trait(MIRGetOpcode(ref), IS_TERMINATOR);
}

static bool has_room(const struct change *change) {
  if (change->anchor == change->old)
    return (change->was.opcode == PHI) == (change->is.opcode == PHI) &&
           has_trait(change->was.opcode, IS_TERMINATOR) ==
               has_trait(change->is.opcode, IS_TERMINATOR);
  if (change->is.opcode == PHI || has_trait(change->is.opcode, IS_TERMINATOR))
    return false;
  if (change->is_after)
    return !is_terminator(change->anchor);
  return MIRGetOpcode(change->anchor) != PHI &&
         !(is_terminator(change->anchor) && is_terminator(MIRGetPreviousInstr(change->anchor)));
}

const char *check_placement(const struct proposal *edit) {
  FOR_EACH(const struct change, change, edit->changes) {
    if (is_unchanged(change))
      continue;
    if (change->old && MIRIsBundled(change->old))
      return "a bundle is changed";
    if (change->anchor && !has_room(change))
      return "an instruction stands among the phis or the terminators";
    const struct change *host =
        change->anchor == change->old || !change->anchor ? NULL : find_change(edit, change->anchor);
    if (host && is_moved(host))
      return "an instruction is put beside one that moves";
    if (is_moved(change) && is_barrier(change->was.opcode))
      return "a barrier is moved";
    if (change->old && change->was.opcode != change->is.opcode && edit->rule->group != REQUIRED &&
        loses_behaviour(edit, change))
      return "a memory access or a side effect is lost";
  }
  return NULL;
}

/* ---- Work that passes from one place to another ---- */

/* In SSA form, arithmetic has no order but that of its operands, unless the user gives it one. */
static bool minds_barriers(const struct proposal *edit, const struct transfer *transfer) {
  const struct change *from = transfer->from;
  if (is_moved(from) || !edit->fn->is.ssa)
    return !is_unchanged(from);
  return !is_unchanged(from) && !has_trait(from->was.opcode, IS_MOVE | IS_VARIADIC) &&
         shortcut(survey_of(edit->fn)->fixes_order);
}

/* On gfx12 a load that is marked as the last use lets the cache drop its data unwritten, so another
 * load of the same place must stay before it. Only spill slots are told apart. */
static bool discards_data_of(const struct function *fn, MIRInstrRef ref, MIRInstrRef other) {
  struct instr last, load;
  if (fn->generation < GFX12 || index_of_name(MIRGetOpcode(ref), NAME_cpol) < 0 ||
      !has_trait(MIRGetOpcode(other), MAY_LOAD))
    return false;
  read_instr(fn, ref, &last);
  read_instr(fn, other, &load);
  if ((named_operand(&last, NAME_cpol)->imm & CPOL_TEMPORAL_HINT) != HINT_LAST_USE)
    return false;
  const MIROperand *base = named_operand(&last, NAME_saddr);
  return last.opcode != load.opcode || named_operand(&last, NAME_vaddr) ||
         !has_trait(last.opcode, IS_SCRATCH) ||
         (base && base->reg != named_operand(&load, NAME_saddr)->reg) ||
         8 * llabs(named_operand(&last, NAME_offset)->imm -
                   named_operand(&load, NAME_offset)->imm) <
             bits_of(fn, last.dst);
}

static const char *check_way(const struct proposal *edit, const struct transfer *transfer) {
  MIRInstrRef from = transfer->from->old, to = transfer->to->anchor;
  bool is_access = accesses_memory(transfer->from->was.opcode) && !is_unchanged(transfer->from);
  if (!is_access && !minds_barriers(edit, transfer))
    return NULL;
  if (MIRGetInstrBlock(from) != MIRGetInstrBlock(to))
    return is_access ? "a memory access leaves its block" : NULL;
  bool is_ordered = is_moved(transfer->from) || !edit->fn->is.ssa;
  bool passes_anchor = to != transfer->to->old && transfer->to->is_after == transfer->is_forward;
  for (MIRInstrRef ref = from; ref != to;) {
    ref = transfer->is_forward ? MIRGetNextInstr(ref) : MIRGetPreviousInstr(ref);
    unsigned opcode = MIRGetOpcode(ref);
    if (ref == to && !passes_anchor)
      break;
    if (is_ordered ? is_barrier(opcode) : fixes_order(opcode))
      return "an instruction crosses a barrier";
    MIRInstrRef rises = transfer->is_forward ? ref : from,
                sinks = transfer->is_forward ? from : ref;
    if (is_access && accesses_memory(opcode) &&
        !(is_moved(transfer->from) && may_pass_access(from, ref) &&
          !discards_data_of(edit->fn, rises, sinks)))
      return "a memory access crosses another";
  }
  return NULL;
}

/* Whether each lane's result is the same whichever other lanes are active. A compare's is not: its
 * mask is 0 in the inactive lanes. */
static bool works_lane_by_lane(const struct function *fn, const struct operands *instr) {
  for (unsigned i = 0; i < instr->count; i++) {
    MIROperand op = instr->list[i];
    if (op.def && is_sgpr(fn, op) && !op.dead && units_of(op).count &&
        !(is_virtual(op) && is_unused(fn, op.reg)))
      return false;
  }
  return !reads_other_lanes(instr->opcode);
}

static bool takes_sgpr(const struct proposal *edit, const struct transfer *transfer) {
  FOR_EACH(const struct difference, gain, edit->differences) {
    if (gain->change == transfer->to && gain->is_gained && !gain->op.def &&
        is_sgpr(edit->fn, gain->op) && access_in(&transfer->from->was, units_of(gain->op)).read)
      return true;
  }
  return false;
}

static bool lanes_agree(const struct proposal *edit, const struct transfer *transfer) {
  struct function *fn = edit->fn;
  const struct operands *source = &transfer->from->was;
  bool names_exec = access_in(source, units_of_register(EXEC)).read;
  bool is_vector_copy = source->opcode == COPY && !is_sgpr(fn, source->list[0]);
  if ((!names_exec && !is_vector_copy) || is_kept(edit, units_of_register(EXEC)))
    return true;
  MIRInstrRef from = transfer->from->old, to = transfer->to->anchor;
  MIRInstrRef first = transfer->is_forward ? from : to, second = transfer->is_forward ? to : from;
  if (to != transfer->to->old && transfer->to->is_after && writes(to, reg_operand(EXEC)) &&
      transfer->is_forward)
    return false;
  if (!transfer->is_forward && to != transfer->to->old && transfer->to->is_after)
    first = MIRGetNextInstr(to) ? MIRGetNextInstr(to) : to;

  bool needs_same = (names_exec && (!works_lane_by_lane(fn, source) ||
                                    reads_other_lanes(transfer->to->is.opcode))) ||
                    (transfer->takes_result && !fn->is.ssa);
  /* A copy into a VGPR latches an SGPR's value in the lanes of that moment. Between blocks,
   * check_virtual_registers() sees to that. */
  if (fn->is.ssa && !needs_same)
    return MIRGetInstrBlock(from) != MIRGetInstrBlock(to) || !takes_sgpr(edit, transfer) ||
           same_lanes(fn, first, second);
  return needs_same ? same_lanes(fn, first, second) : covers_lanes(fn, first, second);
}

const char *check_transfers(const struct proposal *edit) {
  FOR_EACH(const struct transfer, transfer, edit->transfers) {
    const char *refusal = check_way(edit, transfer);
    if (refusal)
      return refusal;
    if (!lanes_agree(edit, transfer))
      return "other lanes may be active at the new place";
  }
  return NULL;
}
