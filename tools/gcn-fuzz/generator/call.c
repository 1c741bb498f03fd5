/* Calls, and the functions that they call. A callee's frame is addressed from a register, unlike a
 * kernel's, and its arguments arrive in SGPRs, in VGPRs and on the stack. */
#include "generator.h"

#include <string.h>

enum { SHARED_INPUT, LANE_INPUT, LANE_OUTPUT, FIXED_PARAMETERS };
enum { MAX_PARAMETERS = FIXED_PARAMETERS + 6, ARGUMENT_VGPRS = 32 };
enum { GFX_CONVENTION = 100 }; /* amdgpu_gfx, for which LLVM-C has no name. */

struct parameter {
  enum { PLUMBING, VALUE, POINTER, BY_VALUE } kind;
  LLVMValueRef argument;
  bool in_sgpr;
  struct window window;
};

struct signature {
  struct parameter parameters[MAX_PARAMETERS];
  unsigned count;
  LLVMTypeRef result;
};

static struct parameter some_parameter(struct generator *g, bool may_use_sgprs) {
  struct parameter parameter = {.in_sgpr = may_use_sgprs && chance(g, 45)};
  if (chance(g, g->theme == THEME_STACK ? 35 : 10)) {
    parameter.kind = chance(g, 35) ? BY_VALUE : POINTER;
    parameter.window = some_stack_window(g);
    parameter.argument = parameter.window.pointer;
    parameter.in_sgpr &= parameter.kind == POINTER && !parameter.window.divergent;
    return parameter;
  }
  begin_statement(g, parameter.in_sgpr);
  parameter.kind = VALUE;
  parameter.argument = operand_or_constant(g, some_carried_type(g), 30);
  return parameter;
}

static struct signature some_signature(struct generator *g) {
  struct signature signature = {.count = FIXED_PARAMETERS};
  /* Avoids inreg-over-scratch-resource.ll. */
  bool may_use_sgprs = target_has_flat_scratch(g->target);
  signature.parameters[SHARED_INPUT].argument = g->function->shared_input;
  signature.parameters[SHARED_INPUT].in_sgpr = may_use_sgprs;
  signature.parameters[LANE_INPUT].argument = g->function->lane_input;
  signature.parameters[LANE_OUTPUT].argument = g->function->lane_output;
  if (chance(g, 25)) { /* Uses up the VGPRs, so that the other arguments go on the stack. */
    LLVMTypeRef filler = LLVMArrayType2(g->i32, ARGUMENT_VGPRS - 4 - below(g, 2));
    signature.parameters[signature.count++].argument = LLVMGetPoison(filler);
  }
  for (unsigned more = 1 + below(g, MAX_PARAMETERS - signature.count); more > 0; more--)
    signature.parameters[signature.count++] = some_parameter(g, may_use_sgprs);
  signature.result = some_carried_type(g);
  return signature;
}

/* The callee and the call each carry the same attributes. */
static void add_attributes(struct generator *g, const struct signature *signature,
                           LLVMValueRef owner,
                           void (*add)(LLVMValueRef, LLVMAttributeIndex, LLVMAttributeRef)) {
  for (unsigned i = 0; i < signature->count; i++) {
    const struct parameter *parameter = &signature->parameters[i];
    if (parameter->in_sgpr)
      add(owner, i + 1, enum_attribute(g, "inreg", 0));
    if (parameter->kind == BY_VALUE) {
      unsigned kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
      LLVMTypeRef type = LLVMArrayType2(parameter->window.element, parameter->window.count);
      add(owner, i + 1, LLVMCreateTypeAttribute(g->context, kind, type));
      add(owner, i + 1, enum_attribute(g, "align", size_in_bytes(parameter->window.element)));
    }
  }
}

static void receive_parameters(struct generator *g, const struct signature *signature) {
  struct function *function = g->function;
  function->shared_input = LLVMGetParam(function->ir, SHARED_INPUT);
  if (!signature->parameters[SHARED_INPUT].in_sgpr)
    function->shared_input = INTRINSIC(g, "llvm.amdgcn.readfirstlane", function->shared_input);
  function->lane_input = LLVMGetParam(function->ir, LANE_INPUT);
  function->lane_output = LLVMGetParam(function->ir, LANE_OUTPUT);
  for (unsigned i = 0; i < signature->count; i++) {
    const struct parameter *parameter = &signature->parameters[i];
    if (parameter->kind == VALUE) {
      g->traits = carried_traits(!parameter->in_sgpr);
      define(g, LLVMGetParam(function->ir, i));
    } else if (parameter->kind != PLUMBING) {
      struct window window = parameter->window;
      window.pointer = LLVMGetParam(function->ir, i);
      window.divergent = !parameter->in_sgpr;
      g_array_append_val(function->windows, window);
    }
  }
}

static LLVMValueRef generate_callee(struct generator *g, const struct signature *signature) {
  LLVMTypeRef types[MAX_PARAMETERS];
  for (unsigned i = 0; i < signature->count; i++)
    types[i] = LLVMTypeOf(signature->parameters[i].argument);
  struct function *caller = g->function, callee;
  LLVMBasicBlockRef call_site = LLVMGetInsertBlock(g->builder);
  g_autofree char *name = g_strdup_printf("%s.callee%u", g->name, g->symbol_count++);
  enter_function(g, &callee, name,
                 LLVMFunctionType(signature->result, types, signature->count, false));
  LLVMSetLinkage(callee.ir, LLVMInternalLinkage);
  if (g->convention != LLVMAMDGPUKERNELCallConv)
    LLVMSetFunctionCallConv(callee.ir, GFX_CONVENTION);
  unsigned offers = g->offers;
  g->offers &= ~(QUADS | IMAGES);
  add_attributes(g, signature, callee.ir, LLVMAddAttributeAtIndex);

  struct scope scope = open_scope(g);
  receive_parameters(g, signature);
  emit_statements(g, 3 + below(g, 8));
  begin_statement(g, false);
  LLVMValueRef result = operand(g, signature->result);
  close_scope(g, scope);
  LLVMBuildRet(g->builder, result);
  leave_function(&callee);

  g->function = caller;
  g->offers = offers;
  LLVMPositionBuilderAtEnd(g->builder, call_site);
  return callee.ir;
}

void emit_call(struct generator *g) {
  struct signature signature = some_signature(g);
  LLVMValueRef callee = generate_callee(g, &signature), arguments[MAX_PARAMETERS];
  for (unsigned i = 0; i < signature.count; i++)
    arguments[i] = signature.parameters[i].argument;
  LLVMValueRef call = LLVMBuildCall2(g->builder, LLVMGlobalGetValueType(callee), callee, arguments,
                                     signature.count, "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
  add_attributes(g, &signature, call, LLVMAddCallSiteAttribute);
  g->traits = carried_traits(true);
  define(g, call);
}
