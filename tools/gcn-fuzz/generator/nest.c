/* Deeply nested control flow around short arithmetic, which is where lane masks are saved and
 * restored next to each other.
 *
 * A nest updates a few variables, and every jump hands all of them to phis. Its literals come from
 * a small pool, so that they repeat across blocks. */
#include "generator.h"

enum { LANE_VARIABLES = 3, VARIABLES = LANE_VARIABLES + 2, LITERALS = 4 };
enum { MAX_DEPTH = 4, MAX_LOOPS = 2, MAX_CASES = 4 };

struct label {
  LLVMBasicBlockRef block;
  LLVMValueRef phis[VARIABLES];
};

struct nest {
  /* The last ones start uniform, and stay so until divergent control flow changes them. */
  LLVMValueRef variables[VARIABLES];
  LLVMValueRef literals[LITERALS];
  LLVMValueRef uniform; /* Never changes. */
  /* Where an early exit may go: the end of the nest, and the latch and end of each open loop. */
  const struct label *exits[1 + 2 * MAX_LOOPS];
  unsigned exit_count, depth, branches_left;
};

static struct label new_label(struct generator *g, const char *name) {
  LLVMBasicBlockRef here = LLVMGetInsertBlock(g->builder);
  struct label label = {.block = new_block(g, name)};
  LLVMPositionBuilderAtEnd(g->builder, label.block);
  for (unsigned i = 0; i < VARIABLES; i++)
    label.phis[i] = LLVMBuildPhi(g->builder, g->i32, "");
  LLVMPositionBuilderAtEnd(g->builder, here);
  return label;
}

/* Hands the variables to a label, and returns its block for the branch that follows. */
static LLVMBasicBlockRef edge_to(struct generator *g, const struct nest *nest,
                                 const struct label *label) {
  for (unsigned i = 0; i < VARIABLES; i++)
    add_incoming(label->phis[i], nest->variables[i], LLVMGetInsertBlock(g->builder));
  return label->block;
}

static void continue_at(struct generator *g, struct nest *nest, const struct label *label) {
  LLVMPositionBuilderAtEnd(g->builder, label->block);
  for (unsigned i = 0; i < VARIABLES; i++)
    nest->variables[i] = label->phis[i];
}

static void fall_into(struct generator *g, struct nest *nest, const struct label *label) {
  LLVMBuildBr(g->builder, edge_to(g, nest, label));
  continue_at(g, nest, label);
}

static void branch_to(struct generator *g, const struct nest *nest, LLVMValueRef taken,
                      const struct label *yes, const struct label *no) {
  edge_to(g, nest, yes);
  edge_to(g, nest, no);
  LLVMBuildCondBr(g->builder, taken, yes->block, no->block);
}

static unsigned some_variable(struct generator *g, bool scalar) {
  if (!scalar)
    return below(g, LANE_VARIABLES);
  return LANE_VARIABLES + below(g, VARIABLES - LANE_VARIABLES);
}

static void assign(struct generator *g, LLVMValueRef *variable, LLVMValueRef value) {
  /* Avoids gisel-divergent-phi-in-sgpr.ll. */
  *variable = g->global_isel ? pin(g, value, 'v') : value;
}

static LLVMValueRef read_variable(struct generator *g, const struct nest *nest, bool scalar) {
  if (scalar && chance(g, 40))
    return nest->uniform;
  return nest->variables[some_variable(g, scalar)];
}

static LLVMValueRef literal_or_variable(struct generator *g, const struct nest *nest, bool scalar) {
  return chance(g, 60) ? ONE_OF(g, nest->literals) : read_variable(g, nest, scalar);
}

/* Half of the tests are of one bit, which splits the lanes evenly and so reaches the inner arms. */
static LLVMValueRef some_test(struct generator *g, const struct nest *nest, bool scalar) {
  LLVMValueRef a = read_variable(g, nest, scalar);
  if (chance(g, 50)) {
    LLVMValueRef bit = binary_with(g, LLVMAnd, a, 1U << below(g, 6));
    return LLVMBuildICmp(g->builder, LLVMIntEQ + below(g, 2), bit, splat(g->i32, 0), "");
  }
  LLVMValueRef b = literal_or_variable(g, nest, scalar);
  return LLVMBuildICmp(g->builder, LLVMIntUGT + below(g, LLVMIntSLE - LLVMIntUGT + 1), a, b, "");
}

static LLVMValueRef branch_test(struct generator *g, const struct nest *nest, bool scalar) {
  LLVMValueRef test = some_test(g, nest, scalar);
  if (!chance(g, 15))
    return test;
  LLVMValueRef other = some_test(g, nest, scalar);
  return binary(g, chance(g, 50) ? LLVMAnd : LLVMOr, test, other);
}

static void update_variable(struct generator *g, struct nest *nest) {
  static const LLVMOpcode opcodes[] = {LLVMAnd, LLVMOr, LLVMXor, LLVMAdd, LLVMSub, LLVMMul};
  bool scalar = chance(g, 20);
  LLVMValueRef *variable = &nest->variables[some_variable(g, scalar)];
  LLVMValueRef term = ONE_OF(g, nest->literals);
  unsigned kind = below(g, 10);
  if (kind == 0) {
    assign(g, variable, term);
    return;
  }
  if (kind < 4) {
    LLVMValueRef other = literal_or_variable(g, nest, scalar);
    term = LLVMBuildSelect(g->builder, some_test(g, nest, scalar), term, other, "");
  } else {
    LLVMValueRef other = read_variable(g, nest, scalar);
    term = binary(g, ONE_OF(g, opcodes), other, term);
  }
  assign(g, variable, binary(g, chance(g, 50) ? LLVMAdd : LLVMXor, *variable, term));
}

/* Calls a function, which takes some arguments from the variables and adds its result to one. */
static void call_with_variables(struct generator *g, struct nest *nest) {
  struct scope scope = open_scope(g);
  LLVMValueRef *variable = &nest->variables[some_variable(g, false)];
  g->traits = carried_traits(true);
  define(g, *variable);
  emit_call(g);
  begin_statement(g, false);
  assign(g, variable, binary(g, LLVMAdd, *variable, operand(g, g->i32)));
  close_scope(g, scope);
}

static void kill_some_lanes(struct generator *g, const struct nest *nest) {
  LLVMValueRef stays = some_test(g, nest, false);
  INTRINSIC(g, chance(g, 50) ? "llvm.amdgcn.kill" : "llvm.amdgcn.wqm.demote", stays);
}

static void emit_plain_code(struct generator *g, struct nest *nest) {
  unsigned kind = below(g, 100);
  if (kind < 4 && g->offers & ROOM)
    call_with_variables(g, nest);
  else if (kind >= 90 && g->offers & QUADS)
    kill_some_lanes(g, nest);
  else if (kind < 30) /* A store also keeps the arm from becoming a select. */
    observe(g, literal_or_variable(g, nest, false));
  else
    update_variable(g, nest);
}

static void emit_body(struct generator *g, struct nest *nest);

static void emit_if(struct generator *g, struct nest *nest) {
  bool has_else = chance(g, 65), scalar = chance(g, 20);
  struct label then = new_label(g, "then"), otherwise = new_label(g, "else");
  branch_to(g, nest, branch_test(g, nest, scalar), &then, &otherwise);
  continue_at(g, nest, &then);
  emit_body(g, nest);
  if (!has_else) {
    fall_into(g, nest, &otherwise);
    return;
  }
  struct label join = new_label(g, "join");
  LLVMBuildBr(g->builder, edge_to(g, nest, &join));
  continue_at(g, nest, &otherwise);
  emit_body(g, nest);
  fall_into(g, nest, &join);
}

static void emit_switch(struct generator *g, struct nest *nest) {
  unsigned count = 2 + below(g, MAX_CASES - 1);
  LLVMValueRef selector = binary_with(g, LLVMAnd, read_variable(g, nest, chance(g, 20)), 7);
  struct label cases[MAX_CASES], end = new_label(g, "switch.end");
  LLVMValueRef jump = LLVMBuildSwitch(g->builder, selector, edge_to(g, nest, &end), count);
  for (unsigned i = 0; i < count; i++) {
    cases[i] = new_label(g, "case");
    LLVMAddCase(jump, splat(g->i32, i), edge_to(g, nest, &cases[i]));
  }
  for (unsigned i = 0; i < count; i++) {
    continue_at(g, nest, &cases[i]);
    emit_body(g, nest);
    bool falls_through = i + 1 < count && chance(g, 15);
    LLVMBuildBr(g->builder, edge_to(g, nest, falls_through ? &cases[i + 1] : &end));
  }
  continue_at(g, nest, &end);
}

/* A break or continue of any open loop, a jump to the end of the nest, or the kernel's return. */
static void emit_exit(struct generator *g, struct nest *nest) {
  LLVMValueRef taken = branch_test(g, nest, chance(g, 20));
  struct label stay = new_label(g, "stay");
  if (g->function->lane_id && chance(g, 15)) {
    struct label leave = new_label(g, "return");
    branch_to(g, nest, taken, &leave, &stay);
    continue_at(g, nest, &leave);
    observe(g, read_variable(g, nest, false));
    LLVMBuildRetVoid(g->builder);
  } else {
    branch_to(g, nest, taken, nest->exits[below(g, nest->exit_count)], &stay);
  }
  continue_at(g, nest, &stay);
}

static void emit_counted_loop(struct generator *g, struct nest *nest) {
  LLVMValueRef first = binary_with(g, LLVMAnd, read_variable(g, nest, chance(g, 40)), 3);
  LLVMBasicBlockRef preheader = LLVMGetInsertBlock(g->builder);
  struct label header = new_label(g, "loop"), latch = new_label(g, "latch");
  struct label end = new_label(g, "loop.end");
  fall_into(g, nest, &header);
  LLVMValueRef counter = LLVMBuildPhi(g->builder, g->i32, "");
  add_incoming(counter, first, preheader);
  nest->exits[nest->exit_count++] = &latch;
  nest->exits[nest->exit_count++] = &end;
  emit_body(g, nest);
  nest->exit_count -= 2;
  fall_into(g, nest, &latch);
  add_incoming(counter, binary_with(g, LLVMSub, counter, 1), latch.block);
  branch_to(g, nest, LLVMBuildIsNotNull(g->builder, counter, ""), &header, &end);
  continue_at(g, nest, &end);
}

static void emit_control_flow(struct generator *g, struct nest *nest) {
  nest->branches_left--;
  unsigned kind = below(g, 100);
  bool in_loop = nest->exit_count > 1;
  if (kind < 15 && nest->exit_count < G_N_ELEMENTS(nest->exits))
    emit_counted_loop(g, nest);
  else if (kind < (in_loop ? 45 : 25))
    emit_exit(g, nest);
  else if (kind < 88)
    emit_if(g, nest);
  else
    emit_switch(g, nest);
}

/* A body often ends in a branch, whose restore of EXEC then meets that of the branch around it. */
static void emit_body(struct generator *g, struct nest *nest) {
  nest->depth++;
  for (unsigned count = 1 + below(g, 2); count > 0; count--)
    emit_plain_code(g, nest);
  if (nest->depth < MAX_DEPTH && nest->branches_left > 0 && chance(g, 55)) {
    emit_control_flow(g, nest);
    if (chance(g, 25))
      emit_plain_code(g, nest);
  }
  nest->depth--;
}

void emit_nest(struct generator *g) {
  struct label end = new_label(g, "nest.end");
  struct nest nest = {.exits = {&end}, .exit_count = 1, .branches_left = 3 + below(g, 6)};
  for (unsigned i = 0; i < LITERALS; i++)
    nest.literals[i] = constant(g, g->i32);
  begin_statement(g, true);
  nest.uniform = operand(g, g->i32);
  for (unsigned i = 0; i < VARIABLES; i++) {
    LLVMValueRef first = i < LANE_VARIABLES ? some_lane_input(g, g->i32) : operand(g, g->i32);
    assign(g, &nest.variables[i], first);
  }
  while (nest.branches_left > 0)
    emit_control_flow(g, &nest);
  fall_into(g, &nest, &end);
  g->traits = carried_traits(true);
  for (unsigned i = 0; i < VARIABLES; i++)
    define(g, nest.variables[i]);
}
