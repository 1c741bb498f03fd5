/* Global memory: addresses of 64 bits, and atomics. A lane writes only its own row of the output.
 */
#include "generator.h"

/* Not `inbounds`, since an address may leave its buffer on the way. */
static LLVMValueRef advance(struct generator *g, LLVMValueRef pointer, unsigned stride,
                            LLVMValueRef index) {
  return LLVMBuildGEP2(g->builder, LLVMArrayType2(g->i8, stride), pointer, &index, 1, "");
}

/* A number from `first` to `first + mask`, extended to 64 bits before or after the sum. */
static LLVMValueRef some_index(struct generator *g, int first, unsigned mask) {
  LLVMValueRef index = operand(g, chance(g, 75) ? g->i32 : g->i64);
  index = binary_with(g, LLVMAnd, index, mask);
  if (chance(g, 30))
    index = resize(g, index, g->i64);
  index = binary_with(g, LLVMAdd, index, (int64_t)first);
  return LLVMBuildIntCast2(g->builder, index, g->i64, first < 0 || chance(g, 50), "");
}

/* Loads from a row of the input that an index chooses, at offsets around the limits of the
 * instructions' offset fields. Each buffer crosses a 4 GiB boundary, so a lost carry shows. */
void emit_indexed_loads(struct generator *g) {
  static const int64_t biases[] = {0, 0, 0, 2040, 4088, -2056, -4104, 1 << 23, INT64_C(1) << 32};
  enum { ROW = sizeof(struct input_row), ROWS = 32 };
  int64_t bias = ONE_OF(g, biases);
  int first = chance(g, 60) ? 0 : -ROWS / 2;
  LLVMValueRef base = g->function->shared_input;
  base = advance(g, base, 1, splat(g->i64, -bias - (int64_t)first * ROW));
  if (!g->scalar && chance(g, 30)) {
    base = pin(g, base, 'v');
    g->traits.divergent = true;
  } else if (bias != 0 || first != 0) { /* Or the bias would cancel out. */
    base = INTRINSIC(g, "llvm.amdgcn.readfirstlane", base);
  }
  base = advance(g, base, ROW, some_index(g, first, ROWS - 1));
  if (chance(g, 40)) {
    unsigned stride = 4 << below(g, 3);
    base = advance(g, base, stride, some_index(g, 0, 3));
  }
  for (unsigned count = 1 + below(g, 3); count > 0; count--) {
    int64_t offset = bias + 4 * below(g, 8);
    offset += chance(g, 30) ? ROW * below(g, ROWS) : 0;
    LLVMValueRef place = advance(g, base, 1, splat(g->i64, offset));
    LLVMValueRef load = LLVMBuildLoad2(g->builder, chance(g, 70) ? g->i32 : g->i64, place, "");
    LLVMSetAlignment(load, 4);
    define(g, load);
  }
}

void emit_indexed_store(struct generator *g) {
  LLVMValueRef cells = reserve_output(g, 16, 4);
  LLVMValueRef place = advance(g, cells, 4, some_index(g, 0, 3));
  if (g->convention == LLVMAMDGPUKERNELCallConv && chance(g, 25))
    place = LLVMBuildAddrSpaceCast(g->builder, place, LLVMPointerTypeInContext(g->context, 0), "");
  LLVMSetAlignment(LLVMBuildStore(g->builder, operand_or_constant(g, g->i32, 30), place), 4);
}

/* At system scope some chips do this in a loop of compare-and-swaps. */
LLVMValueRef atomic_update(struct generator *g, LLVMValueRef pointer, LLVMValueRef value) {
  static const LLVMAtomicRMWBinOp operations[] = {
      LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpSub,
      LLVMAtomicRMWBinOpAnd,  LLVMAtomicRMWBinOpOr,  LLVMAtomicRMWBinOpXor,
      LLVMAtomicRMWBinOpMax,  LLVMAtomicRMWBinOpMin, LLVMAtomicRMWBinOpUMax};
  LLVMAtomicOrdering order =
      chance(g, 75) ? LLVMAtomicOrderingMonotonic : LLVMAtomicOrderingSequentiallyConsistent;
  unsigned scope = LLVMGetSyncScopeID(g->context, "agent", chance(g, 70) ? sizeof "agent" - 1 : 0);
  g->traits.divergent = true;
  return LLVMBuildAtomicRMWSyncScope(g->builder, ONE_OF(g, operations), pointer, value, order,
                                     scope);
}

void emit_atomic(struct generator *g) {
  LLVMTypeRef type = chance(g, 70) ? g->i32 : g->i64;
  LLVMValueRef cell = reserve_output(g, size_in_bytes(type), size_in_bytes(type));
  LLVMValueRef first = operand_or_constant(g, type, 30);
  LLVMBuildStore(g->builder, first, cell);
  LLVMValueRef value = operand_or_constant(g, type, 40);
  if (chance(g, 70)) {
    LLVMValueRef old = atomic_update(g, cell, value);
    if (chance(g, 60))
      define(g, old);
    return;
  }
  LLVMValueRef expected = binary(g, LLVMXor, first, binary_with(g, LLVMAnd, operand(g, type), 1));
  LLVMValueRef pair =
      LLVMBuildAtomicCmpXchg(g->builder, cell, expected, value, LLVMAtomicOrderingMonotonic,
                             LLVMAtomicOrderingMonotonic, false);
  g->traits.divergent = true;
  define(g, LLVMBuildExtractValue(g->builder, pair, below(g, 2), ""));
}
