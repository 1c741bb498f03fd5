/* The C API: the core's analyses. */
#include "core/analysis/cfg.h"
#include "core/analysis/free-registers.h"
#include "core/analysis/lanes.h"
#include "plugin/api/handles.h"

/* ---- Dominators and loops ---- */

bool GCNDominates(GCNFunctionRef F, GCNBlockRef Upper, GCNBlockRef Lower) {
  return dominates(block_of(F->fn, BLOCK(Upper)), block_of(F->fn, BLOCK(Lower)));
}

GCNLoopRef GCNGetLoop(GCNFunctionRef F, GCNBlockRef B) {
  return (GCNLoopRef)block_of(F->fn, BLOCK(B))->loop;
}

GCNLoopRef GCNGetParentLoop(GCNLoopRef L) {
  return (GCNLoopRef)((const struct loop *)L)->parent;
}

GCNBlockRef GCNGetLoopHeader(GCNLoopRef L) {
  return (GCNBlockRef)((const struct loop *)L)->header->ref;
}

unsigned GCNGetLoopDepth(GCNLoopRef L) {
  return L ? ((const struct loop *)L)->depth : 0;
}

/* ---- Values ---- */

/* The instruction in which a register operand stands, if there is exactly one. */
static MIRInstrRef owner_of(GCNOperandRef handle) {
  return handle && is_reg(handle->op) && !handle->from[1] ? handle->from[0] : NULL;
}

GCNInstrRef GCNGetDef(GCNFunctionRef F, GCNOperandRef Source) {
  MIRInstrRef user = owner_of(Source);
  return user && !Source->op.def && !Source->op.undef
             ? (GCNInstrRef)reaching_def(F->fn, user, Source->op)
             : NULL;
}

bool GCNGetConstant(GCNFunctionRef F, GCNOperandRef Source, int64_t *Value) {
  MIROperand op = unwrap_operand(Source), value = constant_in(F->fn, op);
  MIRInstrRef def = is_physical(op) ? INSTR(GCNGetDef(F, Source)) : NULL;
  if (def && is_present(moved_value(def)) && same_register(MIRGetOperand(def, 0), op) &&
      (is_sgpr(F->fn, op) || covers_lanes(F->fn, def, owner_of(Source))))
    value = moved_value(def);
  return GCNIsImmediate(wrap_operand(F, value, NULL), Value);
}

int GCNGetReaders(GCNFunctionRef F, GCNOperandRef Result, GCNInstrRef *Readers, unsigned Capacity) {
  MIRInstrRef def = owner_of(Result), *readers = call_memory(F, Capacity * sizeof *readers);
  unsigned count = def && Result->op.def ? find_readers(F->fn, def, Result->op, readers, Capacity)
                                         : UNKNOWN_READERS;
  if (count == UNKNOWN_READERS)
    return -1;
  for (unsigned i = 0; i < count; i++)
    Readers[i] = (GCNInstrRef)readers[i];
  return (int)count;
}

/* ---- Effects, liveness and lanes ---- */

bool GCNReads(GCNInstrRef I, GCNOperandRef Reg) {
  return is_reg(unwrap_operand(Reg)) && reads(INSTR(I), Reg->op);
}

bool GCNWrites(GCNInstrRef I, GCNOperandRef Reg) {
  return is_reg(unwrap_operand(Reg)) && writes(INSTR(I), Reg->op);
}

bool GCNIsPure(GCNInstrRef I) {
  return is_pure(INSTR(I));
}

bool GCNIsBarrier(GCNInstrRef I) {
  return is_barrier(MIRGetOpcode(INSTR(I)));
}

bool GCNIsDeadAfter(GCNFunctionRef F, GCNInstrRef I, GCNOperandRef Reg) {
  return is_physical(unwrap_operand(Reg)) && is_dead_after(F->fn, INSTR(I), Reg->op.reg);
}

GCNOperandRef GCNFindFreeRegister(GCNFunctionRef F, GCNInstrRef First, GCNInstrRef Last,
                                  GCNBank Bank, unsigned Bits) {
  if (!GCNIsAllocated(F) || (Bank != GCNSGPRs && Bank != GCNVGPRs) || (Bits != 32 && Bits != 64))
    return NULL;
  struct reg_set busy = {{0}};
  add_busy_between(F->fn, INSTR(First), INSTR(Last), &busy);
  add_slow_to_write(F->fn, INSTR(First), &busy);
  struct register_request request = {Bank == GCNSGPRs ? BANK_SGPR : BANK_VGPR, .bits = Bits};
  unsigned reg = find_free_register(F->fn, &busy, request);
  return reg ? wrap_operand(F, reg_operand(reg), NULL) : NULL;
}

bool GCNHaveSameLanes(GCNFunctionRef F, GCNInstrRef First, GCNInstrRef Second) {
  return same_lanes(F->fn, INSTR(First), INSTR(Second));
}

/* ---- Cost ---- */

static struct cost cost_at(GCNFunctionRef call, GCNInstrRef handle) {
  struct instr in;
  read_instr(call->fn, INSTR(handle), &in);
  return cost_of(call->fn, &in);
}

unsigned GCNGetSlots(GCNFunctionRef F, GCNInstrRef I) {
  struct cost cost = cost_at(F, I);
  return cost.vector_slots + cost.other_slots;
}

unsigned GCNGetBytes(GCNFunctionRef F, GCNInstrRef I) {
  return cost_at(F, I).bytes;
}
