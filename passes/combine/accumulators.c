/* A matrix product that starts from zero.
 *
 *   v_mov_b32 v0, 0  ...  v_mov_b32 v7, 0
 *   v_wmma_f32_16x16x16_f16 v[0:7], a, b, v[0:7]    ->    v_wmma_f32_16x16x16_f16 v[0:7], a, b, 0
 *
 * Selection does this from gfx12 on, and the fold for an MFMA. */
#include "passes/combine/combine.h"

/* The WMMAs of gfx11, but for those that write only half of each dword. */
#define PRODUCTS(form)                                                                             \
  V_WMMA_F32_16X16X16_F16_##form, V_WMMA_F32_16X16X16_BF16_##form, V_WMMA_I32_16X16X16_IU8_##form, \
      V_WMMA_I32_16X16X16_IU4_##form

static const uint16_t tied[] = {PRODUCTS(twoaddr_w32), PRODUCTS(twoaddr_w64), NO_OPCODE};
static const uint16_t untied[] = {PRODUCTS(threeaddr_w32), PRODUCTS(threeaddr_w64)};

static bool zero_accumulator(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  MIROperand tuple = in->src[2];
  for (unsigned offset = 0; offset < bits_of(fn, tuple); offset += 32)
    if (!holds(fn, part_of(fn, tuple, offset, 32), 0))
      return false;
  unsigned row = 0;
  while (tied[row] != in->opcode)
    row++;
  in->opcode = untied[row];
  in->src[2] = imm_operand(0);
  replace(edit, in);
  erase_if_unused(edit, def_of(fn, tuple));
  return may_change(fn);
}

/* The moves may only come with the allocator, as copies of one tuple of zeros. */
struct rule accumulator_rules[] = {
    {"zero-accumulator", "A WMMA reads an inline 0 instead of a tuple of zeros", EXTRA, tied,
     .propose = zero_accumulator, .prepares = true},
    END_OF_RULES,
};
