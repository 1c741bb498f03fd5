/* Statements that steer values into register files, and that fill those files. */
#include "generator.h"

static LLVMValueRef read_first_lane(struct generator *g, LLVMValueRef uniform) {
  return INTRINSIC(g, "llvm.amdgcn.readfirstlane", uniform);
}

void emit_register_move(struct generator *g) {
  LLVMTypeRef type = chance(g, 70) ? g->i32 : g->i64;
  if (chance(g, 45)) {
    char file = target_has_agprs(g->target) && chance(g, 70) ? 'a' : 'v';
    LLVMValueRef pinned = pin(g, operand_or_constant(g, type, 40), file);
    g->traits.divergent = true;
    define(g, pinned);
    return;
  }
  /* All lanes hold the same value, so on the host readfirstlane is the identity. Around a constant
   * it hides the number from instruction selection and leaves the evaluation to the fold pass. */
  begin_statement(g, true);
  LLVMValueRef value = operand_or_constant(g, type, 55);
  if (chance(g, 25))
    value = pin(g, value, 'v');
  value = read_first_lane(g, value);
  LLVMValueRef hidden = LLVMGetOperand(value, 0);
  if (LLVMIsConstant(hidden) && chance(g, 15)) {
    g->scalar = false;
    value = LLVMBuildSelect(g->builder, condition(g), value, hidden, "");
  } else if (LLVMIsConstant(hidden) && chance(g, 70)) {
    static const LLVMOpcode logic[] = {LLVMAnd, LLVMOr, LLVMXor};
    g->scalar = chance(g, 50);
    LLVMValueRef other = operand_or_constant(g, type, 50);
    value = binary(g, ONE_OF(g, logic), value, other);
  }
  define(g, value);
}

/* Constants that must be materialised, in SGPRs or in VGPRs, often the same one twice. */
void emit_constant_stores(struct generator *g) {
  LLVMTypeRef type = chance(g, 70) ? g->i32 : g->i64;
  if (g->scalar) {
    /* Keeping to 32 bits avoids asm-64-bit-constant.ll. */
    define(g, pin(g, constant(g, g->i32), 's'));
    return;
  }
  LLVMValueRef elements[4];
  unsigned count = type == g->i32 ? 4 : 2;
  for (unsigned i = 0; i < count; i++)
    elements[i] = i > 0 && chance(g, 50) ? elements[i - 1] : constant(g, type);
  LLVMValueRef vector = LLVMConstVector(elements, count);
  observe(g, target_has_agprs(g->target) && chance(g, 40) ? pin(g, vector, 'a') : vector);
}

static LLVMValueRef some_element(struct generator *g, LLVMValueRef vector) {
  unsigned index = below(g, LLVMGetVectorSize(LLVMTypeOf(vector)));
  return LLVMBuildExtractElement(g->builder, vector, splat(g->i32, index), "");
}

/* Gathers a tuple from the elements of `source` and, sometimes, from constants. */
static LLVMValueRef regroup(struct generator *g, LLVMValueRef source) {
  LLVMValueRef tuple = LLVMGetPoison(LLVMTypeOf(source));
  unsigned constant_percent = chance(g, 50) ? 0 : 60;
  for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(source)); i++) {
    LLVMValueRef element =
        chance(g, constant_percent) ? constant(g, g->i32) : some_element(g, source);
    tuple = LLVMBuildInsertElement(g->builder, tuple, element, splat(g->i32, i), "");
  }
  return tuple;
}

static LLVMValueRef update_conditionally(struct generator *g, LLVMValueRef tuple, char file) {
  LLVMValueRef taken = condition(g), incoming[] = {tuple, NULL};
  LLVMBasicBlockRef blocks[] = {LLVMGetInsertBlock(g->builder), NULL};
  blocks[1] = new_block(g, "update");
  LLVMBasicBlockRef join = new_block(g, "join");
  LLVMBuildCondBr(g->builder, taken, blocks[1], join);
  LLVMPositionBuilderAtEnd(g->builder, blocks[1]);
  incoming[1] = pin(g, regroup(g, tuple), file);
  LLVMBuildBr(g->builder, join);
  LLVMPositionBuilderAtEnd(g->builder, join);
  LLVMValueRef phi = LLVMBuildPhi(g->builder, LLVMTypeOf(tuple), "");
  LLVMAddIncoming(phi, incoming, blocks, 2);
  return phi;
}

/* The life of a matrix accumulator, with inline assembly in the place of the matrix instruction: it
 * is loaded or put together, merged by a phi, and stored. It sits in AGPRs where there are any. */
void emit_accumulator(struct generator *g) {
  char file = target_has_agprs(g->target) ? 'a' : 'v';
  LLVMValueRef tuple = some_lane_input(g, LLVMVectorType(g->i32, chance(g, 50) ? 2 : 4));
  tuple = pin(g, chance(g, 40) ? regroup(g, tuple) : tuple, file);
  if (chance(g, 50))
    tuple = update_conditionally(g, tuple, file);
  if (chance(g, 50))
    tuple = pin(g, tuple, file);
  observe(g, chance(g, 60) ? regroup(g, tuple) : tuple);
}

/* Reads with a uniform index into a long vector go through M0. */
void emit_indexed_reads(struct generator *g) {
  enum { ELEMENTS = 16 };
  begin_statement(g, true);
  LLVMValueRef index = binary_with(g, LLVMAnd, operand(g, g->i32), ELEMENTS - 1);
  for (unsigned i = 0; i < 2; i++) {
    LLVMTypeRef type = LLVMVectorType(g->i32, ELEMENTS);
    LLVMValueRef vector = load_input(g, type, i * sizeof(uint64_t), chance(g, 50));
    /* Without the pin, only the one element would be loaded. */
    vector = pin(g, vector, g->traits.divergent ? 'v' : 's');
    define(g, LLVMBuildExtractElement(g->builder, vector, index, ""));
  }
}

/* Keeps blocks of 16 registers live across some statements. That leaves few or no registers free,
 * forces spills, and pushes other values past the VGPRs that short true16 encodings reach. */
void emit_register_pressure(struct generator *g) {
  enum { BLOCK = 16, MAX_SGPR_BLOCKS = 6, MAX_VGPR_BLOCKS = 9 };
  LLVMTypeRef type = LLVMVectorType(g->i32, BLOCK);
  bool scalar = g->scalar;
  char file = scalar ? 's' : 'v';
  unsigned count = (scalar ? MAX_SGPR_BLOCKS : MAX_VGPR_BLOCKS) - below(g, 3);
  if (!scalar && !g->function->lane_id) /* A callee would save most of them first. */
    count = 2;
  LLVMValueRef blocks[MAX_VGPR_BLOCKS];
  for (unsigned i = 0; i < count; i++)
    blocks[i] = pin(g, load_input(g, type, i * sizeof(uint64_t), !scalar), file);
  emit_statements(g, 3 + below(g, 5));
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef block = pin(g, blocks[i], file);
    /* A register is most often borrowed from the start or the end of a block. */
    unsigned index = chance(g, 60) ? (BLOCK - 1) * below(g, 2) : below(g, BLOCK);
    observe(g,
            i == 0 ? block : LLVMBuildExtractElement(g->builder, block, splat(g->i32, index), ""));
  }
}

/* The same with single registers, which takes a kernel to the edge of a tight limit or of a step in
 * occupancy. */
void emit_live_values(struct generator *g) {
  enum { MAX_VALUES = 22 };
  bool scalar = g->scalar;
  char file = scalar ? 's' : 'v';
  unsigned count = 4 + below(g, MAX_VALUES - 3);
  LLVMValueRef values[MAX_VALUES];
  for (unsigned i = 0; i < count; i++)
    values[i] = pin(g, splat(g->i32, g_rand_int(g->numbers.random)), file);
  emit_statements(g, 2 + below(g, 4));
  LLVMValueRef sum = splat(g->i32, 0);
  for (unsigned i = 0; i < count; i++)
    sum = binary(g, LLVMSub, pin(g, values[i], file), sum);
  observe(g, sum);
}

/* Selects round-to-nearest, the mode already in force. Any other value changes float results. */
void emit_mode_write(struct generator *g) {
  enum { MODE_REGISTER = 1, ROUNDING_FIELDS = MODE_REGISTER | (4 - 1) << 11 };
  /* The bits above the field are ignored. */
  LLVMValueRef value = splat(g->i32, below(g, 4096) << 4);
  INTRINSIC(g, "llvm.amdgcn.s.setreg", splat(g->i32, ROUNDING_FIELDS), value);
}
