/* Summing up each instruction as a step. */
#include "passes/late/lanes.h"
#include "passes/late/stages.h"

#include <stdlib.h>

/* ---- One instruction ---- */

static void read_register(struct step *step, unsigned reg, bool is_def) {
  struct places *set = is_def ? &step->writes : &step->reads;
  if (reg - VGPR0 < PLACE_COUNT - FIRST_VGPR_PLACE) {
    add_place(set, FIRST_VGPR_PLACE + reg - VGPR0); /* most are single VGPRs */
    return;
  }
  /* An undef read counts: a return reads its address that way. */
  struct run run = run_of(reg);
  add_run(set, run);
  /* A write of half a dword keeps the other half. */
  if (register_table[reg].unit_count == 1 && reg != SCC)
    add_run(&step->reads, run);
}

/* The width at which the operand is read if it is a literal, or else 0. */
static unsigned literal_bits(const struct code *code, unsigned opcode, unsigned index,
                             int64_t imm) {
  if (imm == 0 && has_trait(opcode, IS_VOP3))
    return 0; /* a modifier, most likely, and never a literal */
  if (index >= layout_of(opcode)->slot_count || index >= 32)
    return 0;
  const struct slot *slot = slot_at(opcode, index);
  if (!(slot->takes & TAKES_LITERAL) ||
      ((slot->takes & TAKES_INLINE) && is_inline_value(code->fn, imm, slot->type)))
    return 0;
  return type_bits(slot->type);
}

/* Returns whether the operand is a literal of more than 32 bits. */
static bool read_immediate(const struct code *code, struct step *step, unsigned index,
                           int64_t imm) {
  unsigned bits = literal_bits(code, step->opcode, index, imm);
  if (bits) {
    step->literal_operands |= 1U << index;
    step->literal = (int32_t)imm;
  }
  return bits > 32;
}

static void read_clobbers(struct step *step, MIROperand op) {
  if (op.kind == MIRRegisterMask) {
    struct places clobbered = clobbered_by(op);
    add_places(&step->writes, &clobbered);
  }
}

static void forget_step(struct code *code, struct step *step) {
  step->move_width = step->literal_operands = 0;
  step->reads = step->writes = (struct places){{0}};
  code->liveness_is_current = false;
}

static void read_step(struct code *code, struct step *step) {
  forget_step(code, step);
  step->opcode = MIRGetOpcode(step->ref);
  bool has_wide_literal = false;
  for (unsigned i = 0, count = MIRGetNumOperands(step->ref); i < count; i++) {
    MIRGlance op = MIRGlanceAtOperand(step->ref, i);
    if (op.is_use && op.value == EXEC)
      add_place(&step->reads, EXEC_PLACE);
    else if ((op.is_def || op.is_use) && op.value != MODE)
      read_register(step, op.value, op.is_def);
    else if (op.is_immediate)
      has_wide_literal |= read_immediate(code, step, i, op.value);
    else if (!op.is_def && !op.is_use)
      read_clobbers(step, MIRGetOperand(step->ref, i));
  }
  if (is_conditional_move(step->opcode))
    read_register(step, MIRGetOperand(step->ref, 0).reg, false);
  /* The literal would stay for the wide operand, and an SGPR beside it may overfill the bus. */
  if (has_wide_literal)
    step->literal_operands = 0;
  /* EXEC is reserved, so assembly that sets it seldom lists it as a clobber. A callee may
   * kill lanes. */
  if (step->opcode == INLINEASM || has_trait(step->opcode, IS_CALL))
    add_place(&step->writes, EXEC_PLACE);
  read_move(code, step);
}

void set_sources(struct code *code, struct step *step, uint32_t operands, unsigned old,
                 unsigned place) {
  for (; operands; operands &= operands - 1)
    MIRSetOperand(step->ref, __builtin_ctz(operands), register_in(place));
  note_change(code->fn, NULL);
  if (step->move_width) {
    read_step(code, step);
    return;
  }
  if (old == NO_PLACE)
    step->literal_operands = 0;
  else
    remove_place(&step->reads, old);
  add_place(&step->reads, place);
  code->liveness_is_current = false;
}

void commit_step(struct code *code, struct step *step, const struct instr *in) {
  commit(code->fn, in);
  read_step(code, step);
  struct block *block = &code->blocks[step->block];
  if (block->nest_first != NO_INDEX)
    add_places(&code->blocks[block->nest_first].nest_writes, &step->writes);
}

void erase_step(struct code *code, struct step *step) {
  /* The rest of a tuple whose life the instruction was said to begin now lives from earlier. */
  for (unsigned i = MIRGetNumOperands(step->ref); step->move_width && i-- > 1;) {
    MIROperand op = MIRGetOperand(step->ref, i);
    if (op.def)
      add_run(&code->prolonged, run_of(op.reg));
  }
  erase(code->fn, step->ref);
  forget_step(code, step);
  step->ref = NULL;
  step->opcode = KILL; /* no code, no effect */
}

void replace_step(struct code *code, struct step *step, const struct instr *in) {
  struct instr placed;
  copy_instr(&placed, in);
  placed.ref = insert_before(code->fn, step->ref, in);
  erase_step(code, step);
  step->ref = placed.ref;
  commit_step(code, step, &placed);
}

/* ---- The function ---- */

void *allocate_raw(size_t count, size_t size) {
  void *memory = malloc((count + 1) * size);
  if (!memory)
    abort();
  return memory;
}

static unsigned count_steps(const struct code *code) {
  unsigned count = 0;
  for (unsigned b = 0; b < code->block_count; b++)
    for (MIRInstrRef ref = MIRGetFirstInstr(code->blocks[b].ref); ref; ref = MIRGetNextInstr(ref))
      count++;
  return count;
}

/* Whether the operands leave something out: an exit from the middle of the block, the rest of a
 * bundle that has no summary, or an index that is added to the VGPRs of the steps behind it. */
static bool hides_effects(const struct step *step) {
  return step->opcode == INLINEASM_BR || step->opcode == S_SET_GPR_IDX_ON ||
         (step->opcode != BUNDLE && MIRIsBundled(step->ref));
}

/* Returns false if steps cannot describe the block. */
static bool read_block(struct code *code, unsigned index) {
  struct block *block = &code->blocks[index];
  block->first = code->step_count;
  for (MIRInstrRef ref = MIRGetFirstInstr(block->ref); ref; ref = MIRGetNextInstr(ref)) {
    struct step *step = &code->steps[code->step_count++];
    step->ref = ref;
    step->block = index;
    step->lanes = 0;
    step->literal = 0;
    read_step(code, step);
    if (hides_effects(step))
      return false;
    if (block->nest_first != NO_INDEX)
      add_places(&code->blocks[block->nest_first].nest_writes, &step->writes);
  }
  block->end = code->step_count;
  block->branch_test = find_branch_test(code, block);
  return true;
}

bool open_code(struct function *fn, struct code *code) {
  *code = (struct code){.fn = fn};
  if (!fn->is.no_virtual_registers || !fn->is.tracks_liveness || !MIRGetFirstBlock(fn->ref))
    return false;
  for (unsigned place = 0; place < PLACE_COUNT; place++)
    if ((place < SGPR_PLACES || is_vgpr_place(place)) &&
        MIRIsReserved(fn->ref, register_in(place).reg))
      add_place(&code->reserved, place);

  order_blocks(code);
  code->steps = allocate_raw(count_steps(code), sizeof *code->steps);
  for (unsigned b = 0; b < code->block_count; b++)
    if (!read_block(code, b))
      return false;
  return true;
}

void close_code(struct code *code) {
  free(code->steps);
  free(code->blocks);
  free(code->edges);
  free(code->outer_lanes);
}

void share_constants(struct function *fn) {
  struct code code;
  fn->state = &code;
  if (open_code(fn, &code)) {
    free(trace_lanes(&code).list);
    share_registers(&code);
    publish_liveness(&code);
  }
  close_code(&code);
  fn->state = NULL;
}
