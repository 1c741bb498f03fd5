#include "core/analysis/lanes.h"
#include "core/analysis/forward.h"
#include "core/analysis/lane-sets.h"
#include "core/analysis/memory.h"
#include "core/analysis/values.h"

/* Pairs further apart than NEAR are first judged by their block, and beyond FAR by nothing else. */
enum { NEAR = 24, FAR = 512 };

struct block_lanes {
  bool is_known, writes_exec, enables_whole_wave;
};

static bool writes_exec(MIRInstrRef ref) {
  return may_write_exec(ref) && writes(ref, reg_operand(EXEC));
}

/* To spill an SGPR to memory, LLVM gives EXEC a constant. With no SGPR to spare, it inverts it. */
static bool switches_all_lanes_on(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  if (is_assembly(opcode) ||
      opcode_in(opcode, OPCODES(ENTER_STRICT_WWM, ENTER_STRICT_WQM, S_NOT_B32, S_NOT_B64)))
    return true;
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0 && has_trait(opcode, IS_SALU);)
    if (is_imm(MIRGetOperand(ref, i)) && MIRGetOperand(ref, i).imm != 0)
      return !has_trait(opcode, IS_CALL);
  return false;
}

/* The results of whole-wave and whole-quad code get reserved VGPRs, as spilled SGPRs do. That shows
 * such code even where tail merging has left its switch in another block. */
static bool has_whole_wave_result(const struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref), reg = MIRGetNumOperands(ref) ? MIRGetRegister(ref, 0) : 0;
  return fn->is.no_virtual_registers && register_table[reg].bank == BANK_VGPR &&
         MIRIsReserved(fn->ref, reg) && !has_trait(opcode, IS_META) && opcode != V_WRITELANE_B32 &&
         opcode != SI_SPILL_S32_TO_VGPR;
}

static struct block_lanes *lanes_of(struct function *fn, MIRBlockRef block) {
  if (!fn->block_lanes)
    fn->block_lanes = NEW(fn, struct block_lanes, MIRGetNumBlockIDs(fn->ref));
  struct block_lanes *lanes = &fn->block_lanes[MIRGetBlockNumber(block)];
  for (MIRInstrRef ref = lanes->is_known ? NULL : MIRGetFirstInstr(block); ref;
       ref = MIRGetNextInstr(ref)) {
    lanes->enables_whole_wave |= has_whole_wave_result(fn, ref);
    if (!writes_exec(ref))
      continue;
    lanes->writes_exec |= !has_trait(MIRGetOpcode(ref), IS_TERMINATOR);
    lanes->enables_whole_wave |= switches_all_lanes_on(ref);
  }
  lanes->is_known = true;
  return lanes;
}

bool same_lanes(struct function *fn, MIRInstrRef first, MIRInstrRef second) {
  MIRBlockRef block = MIRGetInstrBlock(first);
  if (block != MIRGetInstrBlock(second))
    return false;
  for (unsigned distance = 0; first != second; first = MIRGetNextInstr(first), distance++) {
    if (distance == NEAR && !lanes_of(fn, block)->writes_exec &&
        !has_trait(MIRGetOpcode(second), IS_TERMINATOR))
      return true;
    if (!first || distance == FAR || writes_exec(first))
      return false;
  }
  return true;
}

bool covers_lanes(struct function *fn, MIRInstrRef first, MIRInstrRef second) {
  return same_lanes(fn, first, second) ||
         (fn->is.no_virtual_registers &&
          lanes_within(fn, active_lanes(fn, second), active_lanes(fn, first)));
}

bool is_whole_wave_function(const struct function *fn) {
  enum { AMDGPU_GFX_WHOLE_WAVE = 124 }; /* LLVM-C has no name for this calling convention */
  return LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref)) == AMDGPU_GFX_WHOLE_WAVE;
}

bool enables_whole_wave(struct function *fn, MIRBlockRef block) {
  return lanes_of(fn, block)->enables_whole_wave || is_whole_wave_function(fn);
}

bool leaves_divergent_loop(struct function *fn, MIRInstrRef from, MIRInstrRef to) {
  if (MIRGetInstrBlock(from) == MIRGetInstrBlock(to))
    return false;
  const struct block *outside = block_of(fn, MIRGetInstrBlock(to));
  for (const struct loop *loop = loop_of(fn, from); loop && !loop_contains(loop, outside);
       loop = loop->parent)
    if (loop->exits_divergently)
      return true;
  return false;
}

bool changes_in_divergent_loop(struct function *fn, MIROperand sgpr, MIRInstrRef user) {
  MIRInstrRef def = def_of(fn, sgpr);
  return def && leaves_divergent_loop(fn, def, user);
}

void forget_lanes(struct function *fn, MIRBlockRef block) {
  /* What was found stays true or is on the safe side, so only an added write needs a new look. */
  if (fn->block_lanes)
    fn->block_lanes[MIRGetBlockNumber(block)].is_known = false;
}
