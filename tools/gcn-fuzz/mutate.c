#include "mutate.h"
#include "boundaries.h"
#include "launch.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

enum { INSTRUCTIONS_PER_CHANGE = 25 };

const char *original_of(const GPtrArray *originals, uint32_t seed) {
  /* The seed's remainder chooses the target, so its own would tie a module to a few targets. */
  g_autoptr(GRand) random = g_rand_new_with_seed(~seed);
  return originals->pdata[random_below(random, originals->len)];
}

static GPtrArray *defined_functions(LLVMModuleRef module) {
  GPtrArray *functions = g_ptr_array_new();
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (!LLVMIsDeclaration(function))
      g_ptr_array_add(functions, function);
  return functions;
}

bool can_mutate(LLVMModuleRef module) {
  g_autoptr(GPtrArray) functions = defined_functions(module);
  return functions->len > 0;
}

static GPtrArray *instructions_of(LLVMValueRef function) {
  GPtrArray *instructions = g_ptr_array_new();
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      g_ptr_array_add(instructions, at);
  return instructions;
}

/* ---- The function ---- */

static unsigned size_of(LLVMValueRef function) {
  g_autoptr(GPtrArray) instructions = instructions_of(function);
  return instructions->len;
}

/* The smaller of two, since llc's time is what limits a run. */
static LLVMValueRef choose_function(const GPtrArray *functions, GRand *random) {
  LLVMValueRef first = functions->pdata[random_below(random, functions->len)];
  LLVMValueRef second = functions->pdata[random_below(random, functions->len)];
  return size_of(first) <= size_of(second) ? first : second;
}

static void remove_attribute(LLVMValueRef function, const char *name) {
  LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

static void keep_one_function(LLVMModuleRef module, GRand *random, uint32_t seed) {
  g_autoptr(GPtrArray) functions = defined_functions(module);
  LLVMValueRef kept = choose_function(functions, random);
  g_autofree char *name = g_strdup_printf(KERNEL_PREFIX "%u", seed);
  LLVMValueRef namesake = LLVMGetNamedFunction(module, name);
  if (namesake)
    LLVMSetValueName2(namesake, "", 0);
  LLVMSetValueName2(kept, name, strlen(name));
  for (unsigned i = 0; i < functions->len; i++) {
    LLVMValueRef function = functions->pdata[i];
    LLVMSetComdat(function, NULL);
    LLVMSetLinkage(function, function == kept ? LLVMExternalLinkage : LLVMInternalLinkage);
    remove_attribute(function, "target-cpu");
    remove_attribute(function, "target-features");
  }
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMConsumeError(LLVMRunPasses(module, "globaldce", NULL, options));
  LLVMDisposePassBuilderOptions(options);
}

/* ---- Attributes ---- */

static bool has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                     LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

/* Every function gets it, since a caller and its callees must agree on modes and limits. */
static void change_attribute(LLVMModuleRef module, GRand *random) {
  static const struct attribute {
    const char *name, *value;
  } attributes[] = {
      {"optsize", NULL},
      {"optsize", NULL},
      {"minsize", NULL},
      {"amdgpu-num-vgpr", "48"},
      {"amdgpu-num-vgpr", "64"},
      {"amdgpu-num-sgpr", "56"},
      {"amdgpu-waves-per-eu", "8"},
      {"amdgpu-waves-per-eu", "1,2"},
      {"amdgpu-ieee", "false"},
      {"denormal-fp-math", "preserve-sign,preserve-sign"},
      {"denormal-fp-math-f32", "preserve-sign,preserve-sign"},
      {"denormal-fp-math-f32", "ieee,ieee"},
      {"frame-pointer", "all"},
  };
  struct attribute chosen = RANDOM_ITEM(random, attributes);
  LLVMContextRef context = LLVMGetModuleContext(module);
  unsigned length = strlen(chosen.name);
  LLVMAttributeRef attribute =
      chosen.value ? LLVMCreateStringAttribute(context, chosen.name, length, chosen.value,
                                               strlen(chosen.value))
                   : LLVMCreateEnumAttribute(
                         context, LLVMGetEnumAttributeKindForName(chosen.name, length), 0);
  g_autoptr(GPtrArray) functions = defined_functions(module);
  for (unsigned i = 0; i < functions->len; i++)
    if (!has_attribute(functions->pdata[i], "optnone"))
      LLVMAddAttributeAtIndex(functions->pdata[i], LLVMAttributeFunctionIndex, attribute);
}

/* ---- Instructions ---- */

static bool is_shift(LLVMOpcode opcode) {
  return opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
}

/* What was promised of the old values may be false of the new, and a rule may rely on it. */
static void drop_promises(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl ||
      opcode == LLVMTrunc) {
    LLVMSetNUW(instruction, false);
    LLVMSetNSW(instruction, false);
  } else if (is_shift(opcode) || opcode == LLVMUDiv || opcode == LLVMSDiv) {
    LLVMSetExact(instruction, false);
  } else if (opcode == LLVMOr) {
    LLVMSetIsDisjoint(instruction, false);
  } else if (opcode == LLVMZExt || opcode == LLVMUIToFP) {
    LLVMSetNNeg(instruction, false);
  } else if (opcode == LLVMICmp) {
    LLVMSetICmpSameSign(instruction, false);
  }
}

/* Returns NULL for a type that has no boundary values. */
static LLVMValueRef boundary_constant(struct numbers *numbers, LLVMTypeRef type, bool is_amount) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMIntegerTypeKind) {
    unsigned bits = LLVMGetIntTypeWidth(type);
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
      return NULL;
    return LLVMConstInt(
        type, is_amount ? random_below(numbers->random, bits) : boundary_integer(numbers, bits), 0);
  }
  if (kind != LLVMHalfTypeKind && kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
    return NULL;
  unsigned bits = kind == LLVMHalfTypeKind ? 16 : kind == LLVMFloatTypeKind ? 32 : 64;
  LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetTypeContext(type), bits);
  return LLVMConstBitCast(LLVMConstInt(integer, boundary_float(numbers, bits), 0), type);
}

static bool takes_any_constant(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  bool divides =
      opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
  if (opcode == LLVMCall) {
    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetCalledValue(instruction), &length);
    return g_regex_match_simple("^llvm\\.(fma|fmuladd|m..num|[su]m..|fsh.)\\.", name, G_REGEX_RAW,
                                0);
  }
  return (LLVMIsABinaryOperator(instruction) && !divides) || LLVMIsACmpInst(instruction) ||
         opcode == LLVMSelect || opcode == LLVMStore;
}

/* Replaces a constant, or now and then another operand. */
static bool change_constant(struct numbers *numbers, LLVMValueRef instruction) {
  if (!takes_any_constant(instruction))
    return false;
  unsigned index = random_below(numbers->random, LLVMGetNumOperands(instruction));
  LLVMValueRef old = LLVMGetOperand(instruction, index);
  if (!LLVMIsConstant(old) && random_below(numbers->random, 8) > 0)
    return false;
  bool is_amount = index == 1 && is_shift(LLVMGetInstructionOpcode(instruction));
  LLVMValueRef constant = boundary_constant(numbers, LLVMTypeOf(old), is_amount);
  if (constant)
    LLVMSetOperand(instruction, index, constant);
  return constant;
}

/* Another operator that takes the same operands, or 0. */
static LLVMOpcode related_operator(GRand *random, LLVMOpcode opcode) {
  static const LLVMOpcode families[][3] = {{LLVMAnd, LLVMOr, LLVMXor},
                                           {LLVMAdd, LLVMSub, LLVMXor},
                                           {LLVMShl, LLVMLShr, LLVMAShr},
                                           {LLVMFAdd, LLVMFSub, LLVMFMul}};
  for (size_t family = 0; family < G_N_ELEMENTS(families); family++)
    for (unsigned i = 0; i < 3; i++)
      if (families[family][i] == opcode)
        return families[family][(i + 1 + random_below(random, 2)) % 3];
  return 0;
}

/* LLVM-C cannot change an operator or a predicate, so the old instruction is left without users. */
static bool change_operator(GRand *random, LLVMBuilderRef builder, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMOpcode other = related_operator(random, opcode);
  if (!other && !LLVMIsACmpInst(instruction))
    return false;
  LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1), changed;
  LLVMPositionBuilderBefore(builder, instruction);
  if (opcode == LLVMICmp)
    changed = LLVMBuildICmp(builder, LLVMIntEQ + random_below(random, 10), a, b, "");
  else if (opcode == LLVMFCmp)
    changed = LLVMBuildFCmp(builder, LLVMRealOEQ + random_below(random, 14), a, b, "");
  else
    changed = LLVMBuildBinOp(builder, other, a, b, "");
  LLVMReplaceAllUsesWith(instruction, changed);
  return true;
}

static void change_instructions(struct numbers *numbers, LLVMBuilderRef builder,
                                LLVMValueRef function) {
  enum { TRIES_PER_CHANGE = 20 };
  GRand *random = numbers->random;
  g_autoptr(GPtrArray) instructions = instructions_of(function);
  for (unsigned i = 0; i < instructions->len; i++)
    drop_promises(instructions->pdata[i]);
  unsigned left = 1 + random_below(random, 2 + instructions->len / INSTRUCTIONS_PER_CHANGE);
  for (unsigned tries = TRIES_PER_CHANGE * left; left > 0 && tries > 0; tries--) {
    LLVMValueRef instruction = instructions->pdata[random_below(random, instructions->len)];
    left -= random_below(random, 4) == 0 ? change_operator(random, builder, instruction)
                                         : change_constant(numbers, instruction);
  }
}

void mutate_module(LLVMModuleRef module, uint32_t seed) {
  struct numbers numbers = numbers_new(seed);
  keep_one_function(module, numbers.random, seed);
  for (unsigned count = random_below(numbers.random, 3); count > 0; count--)
    change_attribute(module, numbers.random);
  /* An OpenCL kernel only calls its body. */
  g_autoptr(GPtrArray) functions = defined_functions(module);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (unsigned i = 0; i < functions->len; i++)
    change_instructions(&numbers, builder, functions->pdata[i]);
  LLVMDisposeBuilder(builder);
  numbers_free(&numbers);
}
