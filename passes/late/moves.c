/* Recognising moves, in all the spellings that the shrinking passes give them. */
#include "passes/late/code.h"

#include <string.h>

static uint32_t float_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static bool evaluate_to(uint32_t bits, int32_t *constant) {
  *constant = (int32_t)bits;
  return true;
}

/* The low dword that the opcode makes of its immediates. Returns false if it spells no move. */
static bool evaluate(unsigned opcode, uint32_t a, uint32_t b, int32_t *constant) {
  switch (opcode) {
  case S_MOV_B32:
  case S_MOV_B64:
  case V_MOV_B32_e32:
  case V_MOV_B64_e32:
    return evaluate_to(a, constant);
  case S_MOVK_I32:
    return evaluate_to(sign_extend(a, 16), constant);
  case S_BREV_B32:
  case V_BFREV_B32_e32:
    return evaluate_to(reverse_bits(a), constant);
  case V_NOT_B32_e32:
    return evaluate_to(~a, constant);
  case S_BFM_B32:
    return evaluate_to(((1U << a % 32) - 1) << b % 32, constant);
  case S_PACK_LL_B32_B16:
    return evaluate_to((a & 0xffff) | b << 16, constant);
  case V_CVT_F32_I32_e32:
    return evaluate_to(float_bits((float)(int32_t)a), constant);
  default:
    return false;
  }
}

static bool is_copy(unsigned opcode) {
  return opcode == S_MOV_B32 || opcode == V_MOV_B32_e32 || opcode == S_MOV_B64 ||
         opcode == V_MOV_B64_e32;
}

static bool read_constant(const struct code *code, struct step *step, unsigned width,
                          MIROperand first) {
  MIROperand second =
      layout_of(step->opcode)->slot_count > 2 ? MIRGetOperand(step->ref, 2) : imm_operand(0);
  /* Chips differ on how they widen a literal whose top bit is set. */
  if (width == 2 && is_literal(code->fn, first, TYPE_I64) && !fits_unsigned(first.imm, 31))
    return false;
  if (step->opcode == V_CVT_F32_I32_e32 && !fits_signed(first.imm, 24))
    return false; /* it would round */
  step->moved[0] = constant_source(0);
  step->moved[1] = constant_source((int32_t)(first.imm >> 32));
  return is_imm(second) && !first.reg && !second.reg &&
         evaluate(step->opcode, first.imm, second.imm, &step->moved[0].constant);
}

static bool read_moved(const struct code *code, struct step *step, unsigned width) {
  MIROperand from = MIRGetOperand(step->ref, 1);
  if (is_imm(from))
    return read_constant(code, step, width, from);
  unsigned place = place_of(from, width);
  /* A reserved VGPR holds values in its inactive lanes too. */
  if (!is_copy(step->opcode) || place == NO_PLACE || from.undef ||
      (is_vgpr_place(place) && has_any_of(&code->reserved, (struct run){place, width})))
    return false;
  for (unsigned i = 0; i < width; i++)
    step->moved[i] = (struct source){place + i, 0};
  return true;
}

void read_move(const struct code *code, struct step *step) {
  unsigned opcode = step->opcode;
  int32_t ignored;
  if (!evaluate(opcode, 0, 0, &ignored))
    return;
  unsigned width = opcode == S_MOV_B64 || opcode == V_MOV_B64_e32 ? 2 : 1;
  struct run to = {place_of(MIRGetOperand(step->ref, 0), width), width};
  if (to.first == NO_PLACE || has_any_of(&code->reserved, to) || !read_moved(code, step, width))
    return;
  step->move_width = width;
  step->move_to = to.first;
  /* The first move of a tuple names the whole tuple as a result, but writes only its own part. */
  step->writes = (struct places){{0}};
  add_run(&step->writes, to);
}

struct step *find_branch_test(const struct code *code, const struct block *block) {
  bool is_tested = false;
  for (unsigned i = block->end; i-- > block->first;) {
    struct step *step = &code->steps[i];
    if (has_place(&step->writes, VCC_PLACE))
      return is_tested && has_trait(step->opcode, IS_SALU) ? step : NULL;
    is_tested |= step->opcode == S_CBRANCH_VCCZ || step->opcode == S_CBRANCH_VCCNZ;
  }
  return NULL;
}

bool decides_branch(const struct code *code, const struct step *move) {
  const struct step *test = code->blocks[move->block].branch_test;
  return test && test > move && has_place(&test->reads, move->move_to);
}
