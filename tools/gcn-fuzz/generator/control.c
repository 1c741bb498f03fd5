/* Branches, loops and traps. */
#include "generator.h"

enum { MAX_PHIS = 3 };

/* The values that the arms of a branch hand to the block where they join. */
struct join {
  LLVMBasicBlockRef block;
  unsigned count;
  LLVMValueRef phis[MAX_PHIS];
  bool divergent[MAX_PHIS];
  bool needs_vgprs; /* The next arm has to hand over VGPRs. */
};

static void feed_join(struct generator *g, struct join *join, bool scalar) {
  for (unsigned i = 0; i < join->count; i++) {
    begin_statement(g, scalar);
    LLVMTypeRef type = LLVMTypeOf(join->phis[i]);
    LLVMValueRef value =
        join->needs_vgprs ? some_lane_input(g, type) : operand_or_constant(g, type, 35);
    add_incoming(join->phis[i], value, LLVMGetInsertBlock(g->builder));
    join->divergent[i] |= g->traits.divergent;
  }
  join->needs_vgprs = false;
}

static void emit_arm(struct generator *g, LLVMBasicBlockRef block, struct join *join, bool scalar) {
  LLVMPositionBuilderAtEnd(g->builder, block);
  struct scope scope = open_scope(g);
  emit_statements(g, 1 + below(g, 3));
  feed_join(g, join, scalar);
  close_scope(g, scope);
  LLVMBuildBr(g->builder, join->block);
}

/* The current statement's traits are those of `taken`. */
static void branch_on(struct generator *g, LLVMValueRef taken) {
  bool scalar = g->scalar, divergent = g->traits.divergent, has_else = chance(g, 45);
  LLVMBasicBlockRef head = LLVMGetInsertBlock(g->builder), then = new_block(g, "then");
  LLVMBasicBlockRef otherwise = has_else ? new_block(g, "else") : NULL;
  struct join join = {.block = new_block(g, "join")};
  /* Avoids gisel-divergent-phi-in-sgpr.ll. */
  join.needs_vgprs = divergent && g->global_isel;
  join.count = below(g, MAX_PHIS + 1);
  LLVMPositionBuilderAtEnd(g->builder, join.block);
  for (unsigned i = 0; i < join.count; i++)
    join.phis[i] = LLVMBuildPhi(g->builder, some_carried_type(g), "");

  LLVMPositionBuilderAtEnd(g->builder, head);
  if (!has_else)
    feed_join(g, &join, scalar);
  LLVMBuildCondBr(g->builder, taken, then, has_else ? otherwise : join.block);
  emit_arm(g, then, &join, scalar);
  if (has_else)
    emit_arm(g, otherwise, &join, scalar);

  LLVMPositionBuilderAtEnd(g->builder, join.block);
  for (unsigned i = 0; i < join.count; i++) {
    g->traits = carried_traits(divergent || join.divergent[i]);
    define(g, join.phis[i]);
  }
}

void emit_branch(struct generator *g) {
  branch_on(g, condition(g));
}

static void use_condition(struct generator *g, LLVMValueRef boolean) {
  LLVMTypeRef type = chance(g, 75) ? g->i32 : g->i64;
  unsigned kind = below(g, 12);
  if (kind < 3) {
    observe(g, boolean);
  } else if (kind < 7) {
    LLVMValueRef arms[2];
    for (unsigned i = 0; i < 2; i++)
      arms[i] = operand_or_constant(g, type, 50);
    define(g, LLVMBuildSelect(g->builder, boolean, arms[0], arms[1], ""));
  } else if (kind < 9) {
    LLVMValueRef other = condition(g);
    define(g, binary(g, chance(g, 50) ? LLVMAnd : LLVMXor, boolean, other));
  } else if (kind < 11) {
    branch_on(g, boolean);
  } else {
    clobber_register(g);
  }
}

/* One boolean, or its inverse, is stored, selects and branches. So it is a mask and a number at
 * once, and outlives changes of EXEC. */
void emit_shared_condition(struct generator *g) {
  LLVMValueRef boolean = condition(g);
  bool scalar = g->scalar, divergent = g->traits.divergent;
  for (unsigned users = 3 + below(g, 3); users > 0; users--) {
    begin_statement(g, scalar);
    g->traits.divergent = divergent;
    use_condition(g, chance(g, 20) ? LLVMBuildNot(g->builder, boolean, "") : boolean);
  }
}

struct loop {
  LLVMBasicBlockRef header, exit;
  struct scope body;
  LLVMValueRef counter, last_iteration;
  bool divergent; /* Lanes leave in different iterations. */
  bool rotates;   /* The phis take each other's values, which is how swaps arise. */
  unsigned count;
  LLVMValueRef phis[MAX_PHIS];
  bool scalar[MAX_PHIS];
};

static void choose_trip_count(struct generator *g, struct loop *loop) {
  g->scalar |= g->global_isel; /* Avoids gisel-value-after-divergent-loop.ll. */
  loop->last_iteration = binary_with(g, LLVMAnd, operand(g, g->i32), 3);
  loop->divergent = g->traits.divergent;
}

static void enter_loop(struct generator *g, struct loop *loop, const LLVMValueRef *initial) {
  LLVMBasicBlockRef preheader = LLVMGetInsertBlock(g->builder);
  loop->header = new_block(g, "loop");
  loop->exit = new_block(g, "exit");
  loop->body = open_scope(g);
  LLVMBuildBr(g->builder, loop->header);
  LLVMPositionBuilderAtEnd(g->builder, loop->header);
  loop->counter = LLVMBuildPhi(g->builder, g->i32, "");
  add_incoming(loop->counter, splat(g->i32, 0), preheader);
  begin_statement(g, true);
  define(g, loop->counter);
  for (unsigned i = 0; i < loop->count; i++) {
    loop->phis[i] = LLVMBuildPhi(g->builder, LLVMTypeOf(initial[i]), "");
    add_incoming(loop->phis[i], initial[i], preheader);
    g->traits = carried_traits(!loop->scalar[i]);
    define(g, loop->phis[i]);
  }
}

static void emit_early_exit(struct generator *g, struct loop *loop) {
  begin_statement(g, g->global_isel || chance(g, 40));
  LLVMValueRef leaves = condition(g);
  loop->divergent |= g->traits.divergent;
  LLVMBasicBlockRef rest = new_block(g, "stay");
  LLVMBuildCondBr(g->builder, leaves, loop->exit, rest);
  LLVMPositionBuilderAtEnd(g->builder, rest);
}

static void emit_latch(struct generator *g, struct loop *loop, unsigned statement_count) {
  struct scope scope = open_scope(g);
  emit_statements(g, statement_count);
  for (unsigned i = 0; i < loop->count; i++) {
    begin_statement(g, loop->scalar[i]);
    LLVMValueRef next =
        loop->rotates ? loop->phis[(i + 1) % loop->count] : operand(g, LLVMTypeOf(loop->phis[i]));
    add_incoming(loop->phis[i], next, LLVMGetInsertBlock(g->builder));
  }
  close_scope(g, scope);
  add_incoming(loop->counter, binary_with(g, LLVMAdd, loop->counter, 1),
               LLVMGetInsertBlock(g->builder));
  LLVMValueRef again =
      LLVMBuildICmp(g->builder, LLVMIntULT, loop->counter, loop->last_iteration, "");
  LLVMBuildCondBr(g->builder, again, loop->header, loop->exit);
}

/* The body's values stay in scope after the loop. Where lanes leave at different times, each must
 * keep its own last copy of a value that was uniform inside. */
static void leave_loop(struct generator *g, const struct loop *loop) {
  GArray *values = g->function->values, *windows = g->function->windows;
  LLVMPositionBuilderAtEnd(g->builder, loop->exit);
  for (unsigned i = loop->body.first_value; i < values->len; i++) {
    struct value *value = &g_array_index(values, struct value, i);
    value->traits.divergent |= loop->divergent;
    if (chance(g, 25))
      value->used = false;
  }
  for (unsigned i = loop->body.first_window; i < windows->len; i++)
    g_array_index(windows, struct window, i).divergent |= loop->divergent;
}

void emit_loop(struct generator *g) {
  struct loop loop = {.rotates = chance(g, 20)};
  choose_trip_count(g, &loop);
  loop.count = loop.rotates ? 2 + below(g, 2) : 1 + below(g, MAX_PHIS);
  LLVMValueRef initial[MAX_PHIS];
  for (unsigned i = 0; i < loop.count; i++) {
    bool like_first = loop.rotates && i > 0;
    loop.scalar[i] = like_first ? loop.scalar[0] : chance(g, 50);
    begin_statement(g, loop.scalar[i]);
    LLVMTypeRef type = like_first ? LLVMTypeOf(initial[0]) : some_carried_type(g);
    initial[i] = operand_or_constant(g, type, 30);
  }
  enter_loop(g, &loop, initial);
  emit_statements(g, 1 + below(g, 4));
  if (chance(g, 25))
    emit_early_exit(g, &loop);
  emit_latch(g, &loop, below(g, 2));
  leave_loop(g, &loop);
}

/* A hot loop, where the passes put issue slots before bytes. */
void emit_arithmetic_loop(struct generator *g) {
  bool has_floats = !g->flushes_denormals && chance(g, g->theme == THEME_BITS ? 20 : 80);
  struct loop loop = {.count = MAX_PHIS};
  g->scalar |= chance(g, 70);
  choose_trip_count(g, &loop);
  LLVMValueRef initial[MAX_PHIS];
  for (unsigned i = 0; i < loop.count; i++)
    initial[i] = some_lane_input(g, has_floats ? g->f32 : g->i32);
  enter_loop(g, &loop, initial);
  void (*const others[])(struct generator *) = {
      emit_bit_fields, emit_operation_tree, emit_indexed_loads, emit_repeated_literal, emit_idiom};
  for (unsigned count = 1 + below(g, 3); count > 0; count--) {
    begin_statement(g, false);
    (has_floats && count == 1 ? emit_parallel_chains : ONE_OF(g, others))(g);
  }
  emit_latch(g, &loop, 0);
  leave_loop(g, &loop);
}

/* A loop that only exchanges two VGPRs, which leaves the three moves of a swap. */
void emit_swap_loop(struct generator *g) {
  LLVMTypeRef types[] = {g->i32, g->i32, g->i32, g->i64, g->i16};
  struct loop loop = {.rotates = true, .count = 2};
  choose_trip_count(g, &loop);
  LLVMTypeRef type = ONE_OF(g, types);
  LLVMValueRef initial[MAX_PHIS];
  for (unsigned i = 0; i < loop.count; i++)
    initial[i] = pin(g, operand(g, type), 'v');
  enter_loop(g, &loop, initial);
  emit_latch(g, &loop, 0);
  leave_loop(g, &loop);
}

/* Expanding a trap splits its block, and the pseudos that follow still have to be lowered. */
void emit_untaken_trap(struct generator *g) {
  LLVMValueRef zero = load_input(g, g->i32, offsetof(struct input_row, zero), !g->scalar);
  LLVMValueRef never = LLVMBuildIsNotNull(g->builder, zero, "");
  LLVMBasicBlockRef trap = new_block(g, "trap"), rest = new_block(g, "rest");
  LLVMBuildCondBr(g->builder, never, trap, rest);
  LLVMPositionBuilderAtEnd(g->builder, trap);
  intrinsic(g, "llvm.trap", NULL, 0);
  if (chance(g, 70))
    LLVMBuildUnreachable(g->builder);
  else
    LLVMBuildBr(g->builder, rest);
  LLVMPositionBuilderAtEnd(g->builder, rest);
}
