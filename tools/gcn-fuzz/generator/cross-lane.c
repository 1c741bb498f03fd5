/* Operations between lanes, which only stock's code can judge. None reads what LLVM leaves in an
 * inactive lane. */
#include "generator.h"

enum {
  DPP_ROW_SHL = 0x100,
  DPP_ROW_SHR = 0x110,
  DPP_ROW_ROR = 0x120,
  DPP_ROW_MIRROR = 0x140,
  ALL_ROWS = 0xf,
};

static LLVMValueRef ballot(struct generator *g, LLVMValueRef condition) {
  LLVMTypeRef mask = g->wave_size == 64 ? g->i64 : g->i32;
  return overloaded_intrinsic(g, "llvm.amdgcn.ballot", &mask, 1, &condition, 1);
}

LLVMValueRef lanes_below(struct generator *g, LLVMValueRef mask) {
  LLVMValueRef low = resize(g, mask, g->i32);
  LLVMValueRef count = INTRINSIC(g, "llvm.amdgcn.mbcnt.lo", low, splat(g->i32, 0));
  if (g->wave_size == 32)
    return count;
  LLVMValueRef high = resize(g, binary_with(g, LLVMLShr, mask, 32), g->i32);
  return INTRINSIC(g, "llvm.amdgcn.mbcnt.hi", high, count);
}

static LLVMValueRef last_active_lane(struct generator *g) {
  LLVMValueRef zeros = INTRINSIC(g, "llvm.ctlz", ballot(g, splat(g->i1, 1)), splat(g->i1, 0));
  return binary_with(g, LLVMXor, resize(g, zeros, g->i32), g->wave_size - 1);
}

/* A mask is read as a number, whose bits for inactive lanes must be zero, and is made of one. */
void emit_ballot(struct generator *g) {
  LLVMValueRef mask = ballot(g, condition(g));
  LLVMTypeRef type = LLVMTypeOf(mask);
  begin_statement(g, true);
  switch (below(g, 5)) {
  case 0:
    define(g, mask);
    break;
  case 1: { /* Any lane, or all. */
    LLVMValueRef other = chance(g, 50) ? splat(type, 0) : ballot(g, splat(g->i1, 1));
    define(g, LLVMBuildICmp(g->builder, LLVMIntEQ + below(g, 2), mask, other, ""));
    break;
  }
  case 2:
    define(g, INTRINSIC(g, "llvm.ctpop", mask));
    break;
  case 3:
    g->traits.divergent = true;
    define(g, lanes_below(g, mask));
    break;
  default: /* Such a mask has bits for inactive lanes too. */
    mask = binary(g, LLVMXor, mask, operand_or_constant(g, type, 60));
    g->traits.divergent = true;
    define(g, INTRINSIC(g, "llvm.amdgcn.inverse.ballot", mask));
  }
}

LLVMValueRef move_dpp(struct generator *g, LLVMValueRef old, LLVMValueRef value, unsigned control) {
  unsigned rows = chance(g, 80) ? ALL_ROWS : below(g, 16);
  unsigned banks = chance(g, 80) ? ALL_ROWS : below(g, 16);
  g->traits.divergent = true;
  return INTRINSIC(g, "llvm.amdgcn.update.dpp", old, value, splat(g->i32, control),
                   splat(g->i32, rows), splat(g->i32, banks), splat(g->i1, chance(g, 50)));
}

static unsigned some_dpp_control(struct generator *g) {
  static const unsigned shifts[] = {DPP_ROW_SHL, DPP_ROW_SHR, DPP_ROW_ROR};
  if (chance(g, 40))
    return chance(g, 75) ? below(g, 256) : DPP_ROW_MIRROR + below(g, 2);
  unsigned shift = ONE_OF(g, shifts);
  return shift + 1 + below(g, 15);
}

static LLVMValueRef permute_rows(struct generator *g, LLVMValueRef value) {
  LLVMValueRef old = operand_or_constant(g, g->i32, 40);
  LLVMValueRef low = constant(g, g->i32);
  LLVMValueRef high = constant(g, g->i32);
  const char *name = chance(g, 50) ? "llvm.amdgcn.permlane16" : "llvm.amdgcn.permlanex16";
  return INTRINSIC(g, name, old, value, low, high, splat(g->i1, 0), splat(g->i1, chance(g, 50)));
}

static LLVMValueRef permute(struct generator *g, LLVMValueRef value) {
  switch (below(g, g->generation >= 10 ? 6 : 5)) {
  case 0:
    return INTRINSIC(g, "llvm.amdgcn.ds.swizzle", value, splat(g->i32, below(g, 0x8100)));
  case 1: {
    LLVMValueRef address = binary_with(g, LLVMShl, operand(g, g->i32), 2);
    return INTRINSIC(g, "llvm.amdgcn.ds.bpermute", address, value);
  }
  case 5:
    return permute_rows(g, value);
  default: {
    LLVMValueRef old = chance(g, 50) ? splat(g->i32, 0) : operand_or_constant(g, g->i32, 50);
    return move_dpp(g, old, value, some_dpp_control(g));
  }
  }
}

/* The user of a DPP move often takes it in. */
void emit_permutation(struct generator *g) {
  static const LLVMOpcode users[] = {LLVMAdd, LLVMSub, LLVMAnd, LLVMOr, LLVMXor};
  LLVMValueRef result = permute(g, operand(g, g->i32));
  if (chance(g, 60)) {
    LLVMValueRef other = operand_or_constant(g, g->i32, 25);
    result = binary(g, ONE_OF(g, users), result, other);
  }
  g->traits.divergent = true;
  define(g, result);
}

void emit_lane_access(struct generator *g) {
  static const char *const reductions[] = {"llvm.amdgcn.wave.reduce.umin",
                                           "llvm.amdgcn.wave.reduce.umax"};
  g->scalar = false;
  LLVMValueRef value = operand(g, g->i32);
  begin_statement(g, true);
  switch (below(g, 4)) {
  case 0:
    define(g, INTRINSIC(g, "llvm.amdgcn.readfirstlane", value));
    break;
  case 1:
    define(g, INTRINSIC(g, "llvm.amdgcn.readlane", value, last_active_lane(g)));
    break;
  case 2:
    define(g, INTRINSIC(g, ONE_OF(g, reductions), value, splat(g->i32, 0)));
    break;
  default: {
    LLVMValueRef written = operand_or_constant(g, g->i32, 40);
    g->traits.divergent = true;
    define(g, INTRINSIC(g, "llvm.amdgcn.writelane", written, last_active_lane(g), value));
  }
  }
}

/* A scan over all lanes, active or not. */
void emit_whole_wave(struct generator *g) {
  LLVMValueRef value = operand_or_constant(g, g->i32, 15);
  LLVMValueRef filler = constant(g, g->i32);
  value = INTRINSIC(g, "llvm.amdgcn.set.inactive", value, filler);
  for (unsigned steps = 1 + below(g, 3); steps > 0; steps--) {
    value = binary(g, LLVMAdd, value, move_dpp(g, filler, value, some_dpp_control(g)));
    if (chance(g, 30))
      value = binary(g, LLVMXor, value, constant(g, g->i32));
  }
  if (chance(g, 50))
    value = INTRINSIC(g, "llvm.amdgcn.readlane", value, splat(g->i32, below(g, g->wave_size)));
  define(g, INTRINSIC(g, "llvm.amdgcn.strict.wwm", value));
}

/* LLVM gathers the lanes' values in a loop, and lets one lane do the update. */
void emit_shared_atomic(struct generator *g) {
  LLVMValueRef cell = INTRINSIC(g, "llvm.amdgcn.readfirstlane", reserve_output(g, 4, 4));
  define(g, atomic_update(g, cell, operand_or_constant(g, g->i32, 25)));
}
