/* What the generator's files share.
 *
 * A kernel is a list of statements. A statement takes operands from the values in scope and defines
 * new ones. A value that nothing has used when its scope ends is stored to the output.
 *
 * One full expression makes at most one call that draws a number or builds an instruction, unless
 * the calls are nested: see boundaries.h.
 *
 * A comment that says "avoids FILE.ll" marks where the generator steers around a bug in stock LLVM
 * that lies outside our passes. The file is in test/gcn-fuzz/Inputs/stock-bugs. */
#ifndef FUZZ_GENERATOR_H
#define FUZZ_GENERATOR_H

#include "boundaries.h"
#include "launch.h"
#include "target.h"

#include <llvm-c/Core.h>

enum address_space {
  GLOBAL_SPACE = 1,
  LDS_SPACE = 3,
  CONSTANT_SPACE = 4,
  STACK_SPACE = 5,
  BUFFER_SPACE = 7
};

/* Half of the scratch that a lane can have on the smallest target. */
enum { MAX_STACK_BYTES = 65536 };

/* What is known about a value. A statement's result inherits the traits of its operands. */
struct traits {
  bool divergent;
  /* If the value is a float zero, LLVM does not fix its sign. */
  bool loose_zero;
  /* A bound on a float's binary digits after the point. It keeps denormals out of kernels that
   * flush them, since LLVM does not say which instructions do. */
  unsigned fraction_bits;
};

struct value {
  LLVMValueRef ir;
  struct traits traits;
  bool used;
};

/* A few initialised integers on the stack or in LDS that belong to this lane alone. */
struct window {
  LLVMValueRef pointer;
  LLVMTypeRef element;
  unsigned count; /* A power of two. */
  bool divergent; /* Of the pointer. */
};

struct function {
  LLVMValueRef ir;
  LLVMValueRef lane_id; /* NULL outside the kernel. */
  LLVMValueRef shared_input, lane_input, lane_output;
  GArray *values, *windows;
};

/* Each kernel dwells on one theme, which makes related instructions meet. */
enum theme {
  THEME_INTEGER,
  THEME_FLOAT,
  THEME_CARRY,
  THEME_STACK,
  THEME_CONTROL,
  THEME_BITS,
  THEME_COUNT
};

/* What a statement may need of its kernel. */
enum need {
  NESTING = 1 << 0, /* Room for statements of its own. */
  ROOM = 1 << 1,    /* As many registers as a call or a long tuple takes. */
  HOST = 1 << 2,  /* The host as the reference, because stock gets it wrong or it needs an input. */
  WAVE = 1 << 3,  /* Lanes that communicate. */
  QUADS = 1 << 4, /* The body of a pixel shader. */
  IMAGES = 1 << 5,
};

struct generator {
  struct numbers numbers;
  const struct target *target;
  unsigned generation, wave_size;
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  LLVMTypeRef i1, i8, i16, i32, i64, v2i16, v2i32, f16, f32, f64, v2f16, v2f32;

  /* The kernel. */
  const char *name;
  enum theme theme;
  unsigned convention;
  unsigned offers; /* Of enum need. */
  LLVMTypeRef main_integer, main_float;
  unsigned scalar_percent;
  bool flushes_denormals;
  bool global_isel;
  bool nest_is_due;      /* The next list of statements opens with a nest. */
  GPtrArray *attributes; /* For the kernel and all that it calls. */
  unsigned statements_left, nesting, symbol_count, output_offset, stack_bytes;
  struct function *function;

  /* The current statement. */
  bool scalar; /* Its operands have to be uniform. */
  struct traits traits;
  unsigned fraction_limit;
};

static inline unsigned below(struct generator *g, unsigned limit) {
  return random_below(g->numbers.random, limit);
}
static inline bool chance(struct generator *g, unsigned percent) {
  return below(g, 100) < percent;
}
#define ONE_OF(g, array) RANDOM_ITEM((g)->numbers.random, array)

/* ir.c: shorthands for LLVM-C, which make no random choice. */
LLVMTypeRef element_type(LLVMTypeRef type);
bool is_vector(LLVMTypeRef type);
bool is_float(LLVMTypeRef type);
unsigned element_bits(LLVMTypeRef type);
unsigned size_in_bytes(LLVMTypeRef type);
/* `element`, as a vector if `shape` is one. */
LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef element);
LLVMTypeRef integer_type_like(LLVMTypeRef type);
LLVMValueRef splat(LLVMTypeRef type, uint64_t pattern);
LLVMValueRef splat_float(LLVMTypeRef type, double number);
LLVMValueRef binary(struct generator *g, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef binary_with(struct generator *g, LLVMOpcode opcode, LLVMValueRef a, uint64_t b);
LLVMValueRef resize(struct generator *g, LLVMValueRef integer, LLVMTypeRef type);
LLVMValueRef overloaded_intrinsic(struct generator *g, const char *name, LLVMTypeRef *types,
                                  unsigned type_count, LLVMValueRef *arguments, unsigned count);
/* Calls an intrinsic. One that is overloaded takes the type of its first argument. */
LLVMValueRef intrinsic(struct generator *g, const char *name, LLVMValueRef *arguments,
                       unsigned count);
#define INTRINSIC(g, name, ...)                                                                    \
  intrinsic(g, name, (LLVMValueRef[]){__VA_ARGS__},                                                \
            sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef))
/* Its result has the type of its first argument. Without arguments it has none. */
LLVMValueRef inline_assembly(struct generator *g, const char *text, const char *constraints,
                             LLVMValueRef *arguments, unsigned count);
/* Passes a value through empty inline assembly, in a register of the class 's', 'v' or 'a'. */
LLVMValueRef pin(struct generator *g, LLVMValueRef value, char register_class);
LLVMValueRef byte_offset(struct generator *g, LLVMValueRef pointer, unsigned offset);
LLVMBasicBlockRef new_block(struct generator *g, const char *name);
void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block);
LLVMAttributeRef enum_attribute(struct generator *g, const char *name, uint64_t value);

/* values.c: operands, results and scopes. */
void begin_statement(struct generator *g, bool scalar);
LLVMTypeRef some_integer_type(struct generator *g);
LLVMTypeRef some_float_type(struct generator *g);
/* A type for a value that crosses a phi or a call, and the traits that it has on the far side. */
LLVMTypeRef some_carried_type(struct generator *g);
struct traits carried_traits(bool divergent);
LLVMValueRef constant(struct generator *g, LLVMTypeRef type);
LLVMValueRef operand(struct generator *g, LLVMTypeRef type);
LLVMValueRef operand_or_constant(struct generator *g, LLVMTypeRef type, unsigned constant_percent);
LLVMValueRef load_input(struct generator *g, LLVMTypeRef type, unsigned offset, bool divergent);
LLVMValueRef some_lane_input(struct generator *g, LLVMTypeRef type);
void define(struct generator *g, LLVMValueRef result);
void observe(struct generator *g, LLVMValueRef result);
/* The address of the next bytes of the lane's output. */
LLVMValueRef reserve_output(struct generator *g, unsigned size, unsigned alignment);

struct scope {
  unsigned first_value, first_window;
};
struct scope open_scope(struct generator *g);
void close_scope(struct generator *g, struct scope scope);

/* generate.c */
void emit_statements(struct generator *g, unsigned count);
/* Adds a function with the kernel's attributes, and moves the builder into it. */
void enter_function(struct generator *g, struct function *function, const char *name,
                    LLVMTypeRef type);
void leave_function(struct function *function);

/* integer.c */
LLVMValueRef integer_compare(struct generator *g);
LLVMValueRef condition(struct generator *g);
void emit_integer_arithmetic(struct generator *g);
void emit_bit_operation(struct generator *g);
void emit_scalar_short_forms(struct generator *g);
void emit_integer_intrinsic(struct generator *g);
void emit_integer_conversion(struct generator *g);
void emit_vector_shuffle(struct generator *g);
void emit_repeated_literal(struct generator *g);
void emit_condition(struct generator *g);
void emit_selects(struct generator *g);

/* bits.c */
void emit_bit_fields(struct generator *g);
void emit_operation_tree(struct generator *g);

/* idioms.c */
void emit_idiom(struct generator *g);

/* float.c */
LLVMValueRef float_compare(struct generator *g);
/* The float's bits, with one pattern for every NaN and, if the sign is loose, for both zeros. */
LLVMValueRef comparable_bits(struct generator *g, LLVMValueRef number, bool loose_zero);
void emit_float_arithmetic(struct generator *g);
void emit_output_modifier(struct generator *g);
void emit_float_conversion(struct generator *g);
void emit_float_division(struct generator *g);
void emit_parallel_chains(struct generator *g);

/* carry.c */
void emit_wide_arithmetic(struct generator *g);
void emit_carry_chain(struct generator *g);
void emit_overflow(struct generator *g);
void emit_division(struct generator *g);

/* memory.c */
struct window some_stack_window(struct generator *g);
void observe_window(struct generator *g, struct window window);
void emit_stack_object(struct generator *g);
void emit_dynamic_alloca(struct generator *g);
void emit_lds_object(struct generator *g);
void emit_window_access(struct generator *g);
void emit_window_select(struct generator *g);
void emit_address_arithmetic(struct generator *g);

/* global.c */
LLVMValueRef atomic_update(struct generator *g, LLVMValueRef pointer, LLVMValueRef value);
void emit_indexed_loads(struct generator *g);
void emit_indexed_store(struct generator *g);
void emit_atomic(struct generator *g);

/* control.c */
void emit_branch(struct generator *g);
void emit_loop(struct generator *g);
void emit_shared_condition(struct generator *g);
void emit_arithmetic_loop(struct generator *g);
void emit_swap_loop(struct generator *g);
void emit_untaken_trap(struct generator *g);

/* nest.c */
void emit_nest(struct generator *g);

/* call.c */
void emit_call(struct generator *g);

/* registers.c */
void emit_register_move(struct generator *g);
void emit_constant_stores(struct generator *g);
void emit_accumulator(struct generator *g);
void emit_indexed_reads(struct generator *g);
void emit_register_pressure(struct generator *g);
void emit_live_values(struct generator *g);
void emit_mode_write(struct generator *g);

/* assembly.c */
void clobber_register(struct generator *g);
void emit_assembly(struct generator *g);

/* cross-lane.c */
/* How many of the mask's bits belong to lower lanes. */
LLVMValueRef lanes_below(struct generator *g, LLVMValueRef mask);
LLVMValueRef move_dpp(struct generator *g, LLVMValueRef old, LLVMValueRef value, unsigned control);
void emit_ballot(struct generator *g);
void emit_permutation(struct generator *g);
void emit_lane_access(struct generator *g);
void emit_whole_wave(struct generator *g);
void emit_shared_atomic(struct generator *g);

/* shader.c */
void emit_kill(struct generator *g);
void emit_derivative(struct generator *g);
void emit_image_sample(struct generator *g);
void emit_export(struct generator *g);

#endif
