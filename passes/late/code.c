/* Summing up each instruction as a step. */
#include "passes/late/code.h"

#include <stdlib.h>

/* ---- One instruction ---- */

static void read_register(struct step *step, MIROperand op) {
  struct run run = run_of(op.reg);
  /* An undef read counts: a return reads its address that way. A write of half a dword keeps the
   * other half. */
  if (!op.def || (register_table[op.reg].unit_count == 1 && op.reg != SCC))
    add_run(&step->reads, run);
  if (op.def)
    add_run(&step->writes, run);
}

static void read_immediate(const struct code *code, struct step *step, unsigned index,
                           MIROperand op) {
  if (index >= layout_of(step->opcode)->slot_count || op.reg)
    return;
  const struct slot *slot = slot_at(step->opcode, index);
  if ((slot->takes & TAKES_LITERAL) && type_bits(slot->type) <= 32 &&
      (!(slot->takes & TAKES_INLINE) || is_literal(code->fn, op, slot->type))) {
    step->has_literal = true;
    step->literal = (int32_t)op.imm;
  }
}

static void read_step(const struct code *code, struct step *step) {
  step->opcode = MIRGetOpcode(step->ref);
  for (unsigned i = 0, count = MIRGetNumOperands(step->ref); i < count; i++) {
    MIROperand op = MIRGetOperand(step->ref, i);
    if (is_reg(op)) {
      read_register(step, op);
    } else if (is_imm(op)) {
      read_immediate(code, step, i, op);
    } else if (op.kind == MIRRegisterMask) {
      struct places clobbered = clobbered_by(op);
      add_places(&step->writes, &clobbered);
    }
  }
  read_move(code, step);
}

static void forget_step(struct code *code, struct step *step) {
  step->move_width = 0;
  step->has_literal = false;
  step->reads = step->writes = (struct places){{0}};
  code->liveness_is_current = false;
}

void commit_step(struct code *code, struct step *step, const struct instr *in) {
  commit(code->fn, in);
  forget_step(code, step);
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

static unsigned count_steps(const struct code *code) {
  unsigned count = 0;
  for (unsigned b = 0; b < code->block_count; b++)
    for (MIRInstrRef ref = MIRGetFirstInstr(code->blocks[b].ref); ref; ref = MIRGetNextInstr(ref))
      count++;
  return count;
}

/* Returns false if the block can be left from its middle, or has a bundle without a summary. */
static bool read_block(struct code *code, unsigned index) {
  struct block *block = &code->blocks[index];
  block->first = code->step_count;
  for (MIRInstrRef ref = MIRGetFirstInstr(block->ref); ref; ref = MIRGetNextInstr(ref)) {
    struct step *step = &code->steps[code->step_count++];
    step->ref = ref;
    step->block = index;
    read_step(code, step);
    if (step->opcode == INLINEASM_BR || (step->opcode != BUNDLE && MIRIsBundled(ref)))
      return false;
    if (block->nest_first != NO_INDEX)
      add_places(&code->blocks[block->nest_first].nest_writes, &step->writes);
  }
  block->end = code->step_count;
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
  code->steps = allocate(count_steps(code), sizeof *code->steps);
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
