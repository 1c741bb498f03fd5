/* The shape of a kernel: its theme, size and modes, and the choice of each statement. */
#include "generate.h"
#include "generator.h"

#include <string.h>

enum { MAX_NESTING = 3 };

static const struct statement {
  void (*emit)(struct generator *g);
  unsigned needs;
  unsigned weights[THEME_COUNT];
} statements[] = {
    /* clang-format off */
    /*                                         integer float carry stack control bits */
    {emit_integer_arithmetic, 0,              {    200,   20,   80,   50,  160,   80}},
    {emit_bit_operation,      0,              {    160,   10,   20,   20,   70,  120}},
    {emit_scalar_short_forms, 0,              {     60,    0,   20,   15,   30,   10}},
    {emit_integer_intrinsic,  0,              {     70,    5,   10,    5,   20,   30}},
    {emit_integer_conversion, 0,              {     70,   10,   30,   10,   20,   50}},
    {emit_vector_shuffle,     0,              {     35,   40,    5,    5,   10,   30}},
    {emit_repeated_literal,   0,              {     50,   40,   10,   10,   25,   20}},
    {emit_bit_fields,         0,              {     30,    5,    5,    5,   15,  250}},
    {emit_operation_tree,     0,              {     30,    0,    5,    5,   15,  250}},
    {emit_idiom,              0,              {     50,   50,   15,    0,   20,  170}},
    {emit_condition,          0,              {     40,   30,   20,   10,   40,   10}},
    {emit_selects,            0,              {    110,  100,   40,   30,   70,   30}},
    {emit_float_arithmetic,   0,              {     10,  300,    5,    5,   30,    5}},
    {emit_output_modifier,    0,              {      0,  170,    0,    0,    5,    0}},
    {emit_float_conversion,   0,              {      5,   80,    0,    0,    5,   10}},
    {emit_float_division,     0,              {      0,    8,    1,    0,    1,    0}},
    {emit_parallel_chains,    0,              {      2,   35,    0,    0,    5,    0}},
    {emit_wide_arithmetic,    HOST,           {      5,    0,  130,   10,   10,    5}},
    {emit_carry_chain,        HOST,           {      5,    0,  110,   10,   10,    0}},
    {emit_overflow,           HOST,           {     25,    0,  220,   15,   30,    5}},
    {emit_division,           HOST | ROOM,    {      3,    0,   15,    1,    1,    0}},
    {emit_stack_object,       0,              {      2,    2,    2,   70,    5,    0}},
    {emit_dynamic_alloca,     HOST | ROOM,    {      0,    0,    0,   15,    1,    0}},
    {emit_lds_object,         0,              {      4,    2,    2,    8,    8,    2}},
    {emit_window_access,      0,              {      4,    2,    4,  160,   15,    4}},
    {emit_window_select,      HOST,           {      0,    0,    2,   90,    4,    0}},
    {emit_address_arithmetic, HOST,           {      0,    0,    5,  170,    4,    0}},
    {emit_indexed_loads,      0,              {     20,    5,   20,    5,   15,   70}},
    {emit_indexed_store,      0,              {     10,    2,   10,    5,   10,   20}},
    {emit_atomic,             0,              {     10,    2,    5,    5,   20,    5}},
    {emit_assembly,           0,              {     20,    5,   15,   15,   25,   10}},
    {emit_register_move,      0,              {     60,    5,   30,   10,   40,   20}},
    {emit_constant_stores,    0,              {     35,    5,    5,    5,   20,    5}},
    {emit_accumulator,        0,              {     20,    5,    5,    5,   25,    0}},
    {emit_indexed_reads,      ROOM,           {      6,    0,    2,    2,    6,    0}},
    {emit_mode_write,         0,              {      0,    4,    0,    0,    0,    0}},
    {emit_swap_loop,          0,              {      4,    2,    2,    2,   30,    0}},
    {emit_arithmetic_loop,    0,              {      8,   35,    2,    2,   20,   40}},
    {emit_untaken_trap,       HOST,           {      2,    0,   20,    2,    6,    0}},
    {emit_register_pressure,  NESTING | ROOM, {      4,    4,    3,   12,    3,    2}},
    {emit_live_values,        NESTING,        {      6,    6,    4,   10,    6,    6}},
    {emit_branch,             NESTING,        {     25,   20,   30,   30,  130,   30}},
    {emit_shared_condition,   NESTING,        {     20,   15,   10,    5,   50,    5}},
    {emit_loop,               NESTING,        {     12,   10,   15,   12,  130,   15}},
    {emit_call,               NESTING | ROOM, {      4,    4,    4,   20,   15,    2}},
    {emit_ballot,             WAVE,           {    130,   90,    0,    0,  150,   80}},
    {emit_permutation,        WAVE,           {    100,   70,    0,    0,  100,   80}},
    {emit_lane_access,        WAVE,           {     70,   50,    0,    0,   80,   50}},
    {emit_whole_wave,         WAVE,           {     40,   30,    0,    0,   50,   30}},
    {emit_shared_atomic,      WAVE,           {     15,   10,    0,    0,   20,   10}},
    {emit_kill,               QUADS,          {    110,   90,    0,    0,  150,   90}},
    {emit_derivative,         QUADS,          {    110,   90,    0,    0,  130,   90}},
    {emit_image_sample,       IMAGES,         {     60,   60,    0,    0,   70,   50}},
    /* clang-format on */
};

static unsigned weight(const struct generator *g, const struct statement *statement) {
  bool may_nest = g->nesting < MAX_NESTING && g->statements_left >= 2;
  return statement->needs & ~(g->offers | may_nest * NESTING) ? 0 : statement->weights[g->theme];
}

static const struct statement *some_statement(struct generator *g) {
  unsigned total = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
    total += weight(g, &statements[i]);
  const struct statement *statement = statements;
  for (unsigned ticket = below(g, total); ticket >= weight(g, statement); statement++)
    ticket -= weight(g, statement);
  return statement;
}

void emit_statements(struct generator *g, unsigned count) {
  g->nesting++;
  if (g->nest_is_due) {
    g->nest_is_due = false;
    emit_nest(g);
  }
  for (; count > 0 && g->statements_left > 0; count--) {
    g->statements_left--;
    begin_statement(g, chance(g, g->scalar_percent));
    some_statement(g)->emit(g);
  }
  g->nesting--;
}

void enter_function(struct generator *g, struct function *function, const char *name,
                    LLVMTypeRef type) {
  *function = (struct function){.ir = LLVMAddFunction(g->module, name, type),
                                .values = g_array_new(false, false, sizeof(struct value)),
                                .windows = g_array_new(false, false, sizeof(struct window))};
  for (unsigned i = 0; i < g->attributes->len; i++)
    LLVMAddAttributeAtIndex(function->ir, LLVMAttributeFunctionIndex, g->attributes->pdata[i]);
  g->function = function;
  LLVMPositionBuilderAtEnd(g->builder, new_block(g, "entry"));
}

void leave_function(struct function *function) {
  g_array_unref(function->values);
  g_array_unref(function->windows);
}

static void add_attribute(struct generator *g, const char *name, const char *value) {
  g_ptr_array_add(g->attributes,
                  LLVMCreateStringAttribute(g->context, name, strlen(name), value, strlen(value)));
}

static void choose_float_mode(struct generator *g) {
  g->flushes_denormals = g->theme == THEME_FLOAT && chance(g, 40);
  if (g->flushes_denormals)
    add_attribute(g, chance(g, 70) ? "denormal-fp-math" : "denormal-fp-math-f32",
                  "preserve-sign,preserve-sign");
  if (chance(g, g->flushes_denormals ? 70 : 15))
    add_attribute(g, "amdgpu-ieee", "false");
}

static void limit_registers(struct generator *g) {
  static const char *const few_vgprs[] = {"12", "16", "20", "24", "32"};
  static const char *const few_sgprs[] = {"32", "40", "48"};
  if (chance(g, 70))
    g->offers &= ~ROOM;
  add_attribute(g, "amdgpu-num-vgpr", g->offers & ROOM ? "48" : ONE_OF(g, few_vgprs));
  add_attribute(g, "amdgpu-num-sgpr", g->offers & ROOM ? "64" : ONE_OF(g, few_sgprs));
}

static void choose_size_goal(struct generator *g) {
  const char *goal = target_has_modifier(g->target, "optsize")   ? "optsize"
                     : target_has_modifier(g->target, "minsize") ? "minsize"
                                                                 : NULL;
  if (!goal && chance(g, 15))
    goal = chance(g, 70) ? "optsize" : "minsize";
  if (goal)
    g_ptr_array_add(g->attributes, enum_attribute(g, goal, 0));
}

static void choose_attributes(struct generator *g) {
  /* What the attributor would infer. Otherwise every call passes all the implicit arguments on. */
  static const char *const unused_inputs[] = {
      "amdgpu-no-dispatch-id",    "amdgpu-no-dispatch-ptr",   "amdgpu-no-lds-kernel-id",
      "amdgpu-no-workgroup-id-x", "amdgpu-no-workgroup-id-y", "amdgpu-no-workgroup-id-z",
      "amdgpu-no-workitem-id-y",  "amdgpu-no-workitem-id-z",  "amdgpu-no-cluster-id-x",
      "amdgpu-no-cluster-id-y",   "amdgpu-no-cluster-id-z"};
  if (chance(g, 90)) {
    for (size_t i = 0; i < G_N_ELEMENTS(unused_inputs); i++)
      add_attribute(g, unused_inputs[i], "");
    /* On gfx8 a trap loads the queue's address from the implicit arguments. */
    if (g->generation > 8) {
      add_attribute(g, "amdgpu-no-implicitarg-ptr", "");
      add_attribute(g, "amdgpu-no-queue-ptr", "");
    }
  }
  g_ptr_array_add(g->attributes, enum_attribute(g, "nounwind", 0));
  if (!(g->offers & HOST))
    g_ptr_array_add(g->attributes, enum_attribute(g, "convergent", 0));
  choose_size_goal(g);
  if (target_has_modifier(g->target, "tight"))
    limit_registers(g);
  /* The default, a workgroup of up to 1024, allows far fewer VGPRs. Only the host's launch keeps to
   * MAX_LANES unasked. */
  if (!(g->offers & HOST) || chance(g, 85))
    add_attribute(g, "amdgpu-flat-work-group-size", "1,64");
  if (chance(g, 15))
    add_attribute(g, "frame-pointer", "all");
  choose_float_mode(g);
}

static void choose_convention(struct generator *g) {
  static const unsigned stages[] = {LLVMAMDGPUPSCallConv, LLVMAMDGPUPSCallConv,
                                    LLVMAMDGPUPSCallConv, LLVMAMDGPUPSCallConv,
                                    LLVMAMDGPUVSCallConv, LLVMAMDGPUCSCallConv};
  bool is_shader = target_has_modifier(g->target, "shader");
  g->convention = is_shader ? ONE_OF(g, stages) : LLVMAMDGPUKERNELCallConv;
  g->offers = ROOM;
  if (target_suits_host(g->target))
    g->offers |= HOST;
  else /* Whether helper lanes take part in a ballot is open. */
    g->offers |= g->convention == LLVMAMDGPUPSCallConv ? QUADS : WAVE;
  if (g->offers & QUADS && !target_has_agprs(g->target))
    g->offers |= IMAGES;
}

static void choose_character(struct generator *g) {
  /* The last ones need the host. */
  static const enum theme themes[] = {THEME_INTEGER, THEME_INTEGER, THEME_INTEGER, THEME_FLOAT,
                                      THEME_FLOAT,   THEME_FLOAT,   THEME_BITS,    THEME_BITS,
                                      THEME_CONTROL, THEME_CONTROL, THEME_CARRY,   THEME_CARRY,
                                      THEME_STACK,   THEME_STACK};
  enum { HOST_THEMES = 4 };
  static const unsigned scalar_percents[] = {5, 25, 50, 85};
  LLVMTypeRef integers[] = {g->i32, g->i32, g->i32, g->i32, g->i64, g->i64, g->i16, g->v2i16};
  LLVMTypeRef floats[] = {g->f32, g->f32, g->f32, g->f16, g->f16, g->f64, g->v2f16, g->v2f32};
  g->theme = themes[below(g, G_N_ELEMENTS(themes) - (g->offers & HOST ? 0 : HOST_THEMES))];
  g->scalar_percent = ONE_OF(g, scalar_percents);
  g->main_integer = ONE_OF(g, integers);
  g->main_float = ONE_OF(g, floats);
  /* llc's time is what limits a run, so few kernels are large. */
  unsigned size = below(g, 100);
  g->statements_left = size == 0  ? 40 + below(g, 60)
                       : size < 8 ? 12 + below(g, 16)
                                  : 3 + below(g, 7);
  g->nest_is_due = size >= 90;
}

static void init_types(struct generator *g) {
  g->i1 = LLVMInt1TypeInContext(g->context);
  g->i8 = LLVMInt8TypeInContext(g->context);
  g->i16 = LLVMInt16TypeInContext(g->context);
  g->i32 = LLVMInt32TypeInContext(g->context);
  g->i64 = LLVMInt64TypeInContext(g->context);
  g->f16 = LLVMHalfTypeInContext(g->context);
  g->f32 = LLVMFloatTypeInContext(g->context);
  g->f64 = LLVMDoubleTypeInContext(g->context);
  g->v2i16 = LLVMVectorType(g->i16, 2);
  g->v2i32 = LLVMVectorType(g->i32, 2);
  g->v2f16 = LLVMVectorType(g->f16, 2);
  g->v2f32 = LLVMVectorType(g->f32, 2);
}

static LLVMValueRef lane_row(struct generator *g, LLVMValueRef rows, unsigned row_bytes,
                             const char *name) {
  LLVMTypeRef row = LLVMArrayType2(g->i8, row_bytes);
  return LLVMBuildInBoundsGEP2(g->builder, row, rows, &g->function->lane_id, 1, name);
}

/* LLVM keeps a pixel shader's helper lanes from storing to buffers, but not to global memory. */
static LLVMValueRef as_buffer(struct generator *g, LLVMValueRef base) {
  enum { GFX8_FORMAT = 0x27000, GFX10_FORMAT = 0x31016000 }; /* One dword, with raw bounds. */
  LLVMTypeRef types[] = {LLVMPointerTypeInContext(g->context, BUFFER_SPACE), LLVMTypeOf(base)};
  LLVMValueRef fields[] = {base, splat(g->i16, 0), splat(g->i64, sizeof(struct output)),
                           splat(g->i32, g->generation < 10 ? GFX8_FORMAT : GFX10_FORMAT)};
  return overloaded_intrinsic(g, "llvm.amdgcn.make.buffer.rsrc", types, 2, fields, 4);
}

static void enter_kernel(struct generator *g, struct function *kernel) {
  LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(g->context, GLOBAL_SPACE),
                              LLVMPointerTypeInContext(g->context, CONSTANT_SPACE)};
  enter_function(g, kernel, g->name,
                 LLVMFunctionType(LLVMVoidTypeInContext(g->context), parameters, 2, false));
  LLVMSetFunctionCallConv(kernel->ir, g->convention);
  if (g->convention == LLVMAMDGPUKERNELCallConv) {
    kernel->lane_id = intrinsic(g, "llvm.amdgcn.workitem.id.x", NULL, 0);
  } else {
    for (unsigned i = 0; i < G_N_ELEMENTS(parameters); i++)
      LLVMAddAttributeAtIndex(kernel->ir, i + 1, enum_attribute(g, "inreg", 0));
    kernel->lane_id = lanes_below(g, splat(g->i64, UINT64_MAX));
  }
  kernel->shared_input = LLVMGetParam(kernel->ir, 1);
  LLVMValueRef rows = byte_offset(g, kernel->shared_input, offsetof(struct input, lanes));
  kernel->lane_input = lane_row(g, rows, sizeof(struct input_row), "lane.input");
  LLVMValueRef output = LLVMGetParam(kernel->ir, 0);
  if (g->convention == LLVMAMDGPUPSCallConv)
    output = as_buffer(g, output);
  kernel->lane_output = lane_row(g, output, OUTPUT_ROW_BYTES, "lane.output");
}

void generate_kernel(LLVMModuleRef module, const struct target *target, uint32_t seed) {
  g_autofree char *name = g_strdup_printf(KERNEL_PREFIX "%u", seed);
  struct generator g = {.numbers = numbers_new(seed),
                        .target = target,
                        .generation = target_generation(target),
                        .wave_size = target_wave_size(target),
                        .context = LLVMGetModuleContext(module),
                        .module = module,
                        .name = name,
                        .global_isel = target_has_modifier(target, "gisel"),
                        .attributes = g_ptr_array_new()};
  g.builder = LLVMCreateBuilderInContext(g.context);
  init_types(&g);
  choose_convention(&g);
  choose_character(&g);
  choose_attributes(&g);

  struct function kernel;
  enter_kernel(&g, &kernel);
  struct scope scope = open_scope(&g);
  /* Most frame-index paths exist only in a callable function, and it has fewer spare registers. */
  if (g.offers & ROOM && chance(&g, g.nest_is_due ? 25 : g.theme == THEME_STACK ? 55 : 0))
    emit_call(&g);
  emit_statements(&g, g.statements_left);
  if (g.convention == LLVMAMDGPUPSCallConv || g.convention == LLVMAMDGPUVSCallConv)
    emit_export(&g);
  close_scope(&g, scope);
  LLVMBuildRetVoid(g.builder);
  leave_function(&kernel);

  LLVMDisposeBuilder(g.builder);
  g_ptr_array_unref(g.attributes);
  numbers_free(&g.numbers);
}
