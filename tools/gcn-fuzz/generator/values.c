/* Where operands come from, and how results reach the output. */
#include "generator.h"

/* With no more digits after the point than these, a nonzero number is normal. */
enum { F16_FRACTION_LIMIT = 14, F32_FRACTION_LIMIT = 126 };

void begin_statement(struct generator *g, bool scalar) {
  g->scalar = scalar;
  g->traits = (struct traits){0};
  g->fraction_limit = F32_FRACTION_LIMIT;
}

LLVMTypeRef some_integer_type(struct generator *g) {
  LLVMTypeRef types[] = {g->i32, g->i32, g->i32, g->i32,   g->i64,  g->i64,
                         g->i16, g->i16, g->i8,  g->v2i16, g->v2i32};
  return chance(g, 60) ? g->main_integer : ONE_OF(g, types);
}

LLVMTypeRef some_float_type(struct generator *g) {
  LLVMTypeRef types[] = {g->f32, g->f32, g->f16, g->f64, g->v2f16, g->v2f32};
  LLVMTypeRef type = chance(g, 75) ? g->main_float : ONE_OF(g, types);
  if (element_bits(type) == 16)
    g->fraction_limit = F16_FRACTION_LIMIT;
  return type;
}

LLVMTypeRef some_carried_type(struct generator *g) {
  if (!g->flushes_denormals && chance(g, g->theme == THEME_FLOAT ? 70 : 10))
    return some_float_type(g);
  /* gisel-divergent-phi-in-sgpr.ll befalls a boolean too. */
  return !g->global_isel && chance(g, 10) ? g->i1 : some_integer_type(g);
}

struct traits carried_traits(bool divergent) {
  return (struct traits){.divergent = divergent, .loose_zero = true};
}

static bool fraction_fits(const struct generator *g, unsigned fraction_bits) {
  /* One digit is kept in reserve for the halving of an output modifier. */
  return !g->flushes_denormals || fraction_bits == 0 ||
         g->traits.fraction_bits + fraction_bits < g->fraction_limit;
}

static LLVMValueRef scalar_constant(struct generator *g, LLVMTypeRef type) {
  unsigned bits = element_bits(type);
  if (!is_float(type))
    return splat(type, bits == 1 ? below(g, 2) : boundary_integer(&g->numbers, bits));
  uint64_t pattern;
  do
    pattern = boundary_float(&g->numbers, bits);
  while (!fraction_fits(g, float_fraction_bits(pattern, bits)));
  g->traits.fraction_bits += float_fraction_bits(pattern, bits);
  return splat(type, pattern);
}

LLVMValueRef constant(struct generator *g, LLVMTypeRef type) {
  LLVMValueRef first = scalar_constant(g, element_type(type));
  if (!is_vector(type))
    return first;
  LLVMValueRef halves[] = {first, first};
  if (chance(g, 50)) {
    unsigned other = below(g, 2);
    halves[other] =
        chance(g, 30) ? LLVMConstNull(element_type(type)) : scalar_constant(g, element_type(type));
  }
  return LLVMConstVector(halves, 2);
}

LLVMValueRef load_input(struct generator *g, LLVMTypeRef type, unsigned offset, bool divergent) {
  LLVMValueRef row = divergent ? g->function->lane_input : g->function->shared_input;
  LLVMValueRef load = LLVMBuildLoad2(g->builder, type, byte_offset(g, row, offset), "");
  LLVMSetAlignment(load, MIN(size_in_bytes(type), 8));
  g->traits.divergent |= divergent;
  return load;
}

static unsigned some_input_offset(struct generator *g, LLVMTypeRef type) {
  unsigned start = offsetof(struct input_row, integers), end = offsetof(struct input_row, zero);
  if (element_type(type) == g->f16) {
    start = offsetof(struct input_row, f16);
    end = offsetof(struct input_row, f32);
  } else if (element_type(type) == g->f32) {
    start = offsetof(struct input_row, f32);
    end = offsetof(struct input_row, f64);
  } else if (type == g->f64) {
    start = offsetof(struct input_row, f64);
    end = sizeof(struct input_row);
  }
  return start + size_in_bytes(type) * below(g, (end - start) / size_in_bytes(type));
}

LLVMValueRef some_lane_input(struct generator *g, LLVMTypeRef type) {
  return load_input(g, type, some_input_offset(g, type), true);
}

/* Makes a value of a type for which nothing in scope will do. */
static LLVMValueRef fresh_value(struct generator *g, LLVMTypeRef type) {
  if (type == g->i1)
    return integer_compare(g);
  if (is_float(type) && g->flushes_denormals) {
    /* Small multiples of 1/8 fall on both sides of a clamp. */
    LLVMValueRef source = operand(g, type == g->f64 ? g->i32 : integer_type_like(type));
    LLVMValueRef whole = binary_with(g, LLVMSub, binary_with(g, LLVMAnd, source, 15), 5);
    LLVMValueRef number = LLVMBuildSIToFP(g->builder, whole, type, "");
    if (!fraction_fits(g, 3))
      return number;
    g->traits.fraction_bits += 3;
    return binary(g, LLVMFMul, number, splat_float(type, 0.125));
  }
  if (!g->scalar && chance(g, 75))
    return some_lane_input(g, type);
  if (size_in_bytes(type) < 4) {
    /* Before gfx12 a narrower load would go to a VGPR. */
    LLVMValueRef word = load_input(g, g->i32, some_input_offset(g, type) & ~3U, false);
    return LLVMBuildBitCast(g->builder, resize(g, word, integer_type_like(type)), type, "");
  }
  return load_input(g, type, some_input_offset(g, type), false);
}

static void inherit(struct generator *g, struct traits traits) {
  g->traits.divergent |= traits.divergent;
  g->traits.loose_zero |= traits.loose_zero;
  g->traits.fraction_bits += traits.fraction_bits;
}

static void add_value(struct generator *g, LLVMValueRef ir, bool used) {
  struct value value = {ir, g->traits, used};
  if (!is_float(LLVMTypeOf(ir)))
    value.traits = (struct traits){.divergent = g->traits.divergent};
  g_array_append_val(g->function->values, value);
}

LLVMValueRef operand(struct generator *g, LLVMTypeRef type) {
  /* Recent results that are still unused are the likeliest, which builds chains. */
  GArray *values = g->function->values;
  for (unsigned i = values->len; i-- > 0;) {
    struct value *value = &g_array_index(values, struct value, i);
    if (LLVMTypeOf(value->ir) != type || (g->scalar && value->traits.divergent) ||
        !fraction_fits(g, value->traits.fraction_bits) || !chance(g, value->used ? 40 : 70))
      continue;
    value->used = true;
    inherit(g, value->traits);
    return value->ir;
  }
  struct traits earlier = g->traits;
  g->traits = (struct traits){.fraction_bits = earlier.fraction_bits};
  LLVMValueRef fresh = fresh_value(g, type);
  g->traits.fraction_bits -= earlier.fraction_bits;
  add_value(g, fresh, true);
  inherit(g, earlier);
  return fresh;
}

LLVMValueRef operand_or_constant(struct generator *g, LLVMTypeRef type, unsigned constant_percent) {
  return chance(g, constant_percent) ? constant(g, type) : operand(g, type);
}

void define(struct generator *g, LLVMValueRef result) {
  add_value(g, result, false);
}

LLVMValueRef reserve_output(struct generator *g, unsigned size, unsigned alignment) {
  unsigned offset = (g->output_offset + alignment - 1) / alignment * alignment;
  /* Only the very largest kernels wrap around and overwrite their first results. */
  if (offset + size > OUTPUT_ROW_BYTES)
    offset = 0;
  g->output_offset = offset + size;
  return byte_offset(g, g->function->lane_output, offset);
}

static void store_output(struct generator *g, LLVMValueRef result, bool loose_zero) {
  if (is_float(LLVMTypeOf(result)))
    result = comparable_bits(g, result, loose_zero);
  else if (LLVMTypeOf(result) == g->i1) /* The sign avoids gisel-carry-copied-into-tuple.ll. */
    result = LLVMBuildIntCast2(g->builder, result, g->i32, g->global_isel || chance(g, 30), "");
  LLVMValueRef place = reserve_output(g, size_in_bytes(LLVMTypeOf(result)), 4);
  LLVMSetAlignment(LLVMBuildStore(g->builder, result, place), 4);
}

void observe(struct generator *g, LLVMValueRef result) {
  store_output(g, result, g->traits.loose_zero);
}

struct scope open_scope(struct generator *g) {
  return (struct scope){g->function->values->len, g->function->windows->len};
}

void close_scope(struct generator *g, struct scope scope) {
  GArray *values = g->function->values, *windows = g->function->windows;
  for (unsigned i = scope.first_value; i < values->len; i++) {
    struct value value = g_array_index(values, struct value, i);
    /* A user may have masked a wrong value, so some that were used are stored as well. */
    if (!value.used || (!LLVMIsALoadInst(value.ir) && chance(g, 10)))
      store_output(g, value.ir, value.traits.loose_zero);
  }
  for (unsigned i = scope.first_window; i < windows->len; i++)
    observe_window(g, g_array_index(windows, struct window, i));
  g_array_set_size(values, scope.first_value);
  g_array_set_size(windows, scope.first_window);
}
