/* Floating-point operations and conversions, a column of lanes at a time.
 *
 * They compute in double and then round to the result's format. For sums, products, quotients and
 * roots of narrower values, that equals rounding once. Every NaN result is the default one, so that
 * the order of commuting operands never shows. */
#include "float-math.h"

#include <fenv.h>
#include <glib.h>

enum { KEEP_DENORMAL_INPUTS = 1, KEEP_DENORMAL_RESULTS = 2 };

static bool has_trait(const struct computation *c, enum trait trait) {
  return c->part->opcode->traits & trait;
}

/* MODE */

static unsigned denormal_mode(const struct computation *c, const struct float_format *format) {
  enum operation operation = c->part->opcode->operation;
  /* Before gfx9, min and max pass an operand through untouched, unless they have to scale it. */
  bool only_selects =
      operation >= OP_FMIN && operation <= OP_FMAX_MIN && c->part->output_scale == 0;
  bool has_mode = format == &format_f32 || format == &format_f16 || format == &format_f64;
  if (!has_mode || operation == OP_CLASS || (only_selects && c->batch->generation < 9))
    return KEEP_DENORMAL_INPUTS | KEEP_DENORMAL_RESULTS;
  if (has_trait(c, FLUSHES) && format == c->format)
    return 0;
  return c->batch->mode >>
         (format == &format_f32 ? MODE_DENORMALS_F32_SHIFT : MODE_DENORMALS_F16_F64_SHIFT);
}

static enum rounding rounding_mode(const struct computation *c) {
  enum operation operation = c->part->opcode->operation;
  const struct float_format *format = c->part->dst.type ? c->part->dst.type->format : NULL;
  if (has_trait(c, TRUNCATES))
    return ROUND_TOWARD_ZERO;
  if (operation > OP_FMAD && operation != OP_LDEXP)
    return ROUND_NEAREST_EVEN;
  if (format == &format_f32)
    return c->batch->mode >> MODE_ROUNDING_F32_SHIFT & 3;
  if (format == &format_f16 || format == &format_f64)
    return c->batch->mode >> MODE_ROUNDING_F16_F64_SHIFT & 3;
  return ROUND_NEAREST_EVEN;
}

/* gfx12 has neither mode bit, and behaves as if IEEE were clear and DX10_CLAMP set. */
static bool is_ieee_mode(const struct computation *c) {
  return c->batch->generation < 12 && (c->batch->mode & MODE_IEEE);
}

static bool clamps_nan(const struct computation *c) {
  return c->batch->generation >= 12 || (c->batch->mode & MODE_DX10_CLAMP);
}

/* Operations */

static double flush_below(double number, double limit) {
  return fabs(number) < limit ? copysign(0, number) : number;
}

static unsigned relation(double a, double b) {
  if (isunordered(a, b))
    return UNORDERED;
  return a < b ? LESS : a > b ? GREATER : EQUAL;
}

/* The lesser or greater of two, with -0 below +0. */
static double pick(const struct computation *c, enum relation wanted, double a, double b,
                   bool any_signalling) {
  if (isunordered(a, b)) {
    bool nan_wins = has_trait(c, NAN_WINS) || (any_signalling && is_ieee_mode(c));
    return (isnan(a) != 0) == nan_wins ? a : b;
  }
  unsigned found = a == b ? relation(copysign(1, a), copysign(1, b)) : relation(a, b);
  return found == wanted ? a : b;
}

static double pick_of_two(const struct computation *c, enum relation wanted) {
  return pick(c, wanted, c->src[0], c->src[1], is_signalling(c, 0) || is_signalling(c, 1));
}

static double pick_of_three(const struct computation *c, enum relation first, enum relation then) {
  return pick(c, then, pick_of_two(c, first), c->src[2], is_signalling(c, 2));
}

static double median(const struct computation *c) {
  if (isunordered(c->src[0], c->src[1]) || isnan(c->src[2]))
    return pick_of_three(c, LESS, LESS);
  return pick(c, GREATER, pick_of_two(c, LESS), pick_of_three(c, GREATER, LESS), false);
}

/* An inexact sum gets an odd last bit, so that a second rounding cannot mistake it for a tie. */
static double sum_rounded_to_odd(double a, double b) {
  double sum = a + b, part_of_b = sum - a;
  double lost = (a - (sum - part_of_b)) + (b - part_of_b);
  uint64_t bits = double_bits(sum);
  uint64_t toward_zero = bits - ((bits ^ double_bits(lost)) >> 63);
  return bits_double(fabs(lost) > 0 ? toward_zero | 1 : bits);
}

static double multiply_add(const struct computation *c, double a, double b, bool is_directed) {
  if (c->format == &format_f64)
    return fma(a, b, c->src[2]);
  /* The product is exact, and two roundings in one direction equal one. */
  double sum = is_directed ? a * b + c->src[2] : sum_rounded_to_odd(a * b, c->src[2]);
  return has_trait(c, MIXED) ? round_to(sum, &format_f32) : sum;
}

static double compute(struct computation *c, enum operation operation, bool is_directed) {
  double a = c->src[0], b = c->src[1];
  if (has_trait(c, ZERO_WINS) && (a == 0 || b == 0))
    a = b = 0;
  switch (operation) {
  case OP_CONVERT:
    return a;
  case OP_FADD:
    return a + b;
  case OP_FSUB:
    return a - b;
  case OP_FMUL:
    return a * b;
  case OP_FMA:
    return multiply_add(c, a, b, is_directed);
  case OP_FMAD:
    return round_to(flush_below(round_to(a * b, c->format), smallest_normal(c->format)) + c->src[2],
                    c->format);
  case OP_FDOT2:
    return a * b + c->src[3] * c->src[4] + c->src[2];
  case OP_FCOMPARE:
    c->flag = relation(a, b) & c->part->opcode->predicate;
    return 0;
  case OP_FMIN:
    return pick_of_two(c, LESS);
  case OP_FMAX:
    return pick_of_two(c, GREATER);
  case OP_FMIN3:
    return pick_of_three(c, LESS, LESS);
  case OP_FMAX3:
    return pick_of_three(c, GREATER, GREATER);
  case OP_FMED3:
    return median(c);
  case OP_FMIN_MAX:
    return pick_of_three(c, LESS, GREATER);
  case OP_FMAX_MIN:
    return pick_of_three(c, GREATER, LESS);
  default: {
    struct computation copy = *c;
    double result = compute_function(&copy);
    c->flag = copy.flag;
    return result;
  }
  }
}

/* Columns */

static void decode_column(const struct computation *c, unsigned source, double *restrict numbers) {
  const struct type *type = c->part->src[source].type;
  const uint64_t *bits = c->batch->src[source]->bits;
  unsigned count = c->batch->count;
  if (type->class != FLOAT) {
    for (unsigned i = 0; i < count; i++)
      numbers[i] = (double)(int64_t)bits[i];
    return;
  }
  for (unsigned i = 0; i < count; i++)
    numbers[i] =
        type->format == &format_f32 ? decode_f32(bits[i]) : decode_float(bits[i], type->format);
  double limit = smallest_normal(type->format);
  if (!(denormal_mode(c, type->format) & KEEP_DENORMAL_INPUTS))
    for (unsigned i = 0; i < count; i++)
      numbers[i] = flush_below(numbers[i], limit);
}

static void compute_lanes(struct computation c, enum operation operation, bool is_directed,
                          const double *const *sources, double *restrict results,
                          uint64_t *restrict flags) {
  for (unsigned i = 0, count = c.batch->count; i < count; i++) {
    for (unsigned source = 0; source < MAX_SOURCES; source++)
      c.src[source] = sources[source][i];
    c.index = i;
    c.flag = false;
    results[i] = compute(&c, operation, is_directed);
    flags[i] = c.flag;
  }
}

/* The common operations get a loop each, with no switch inside. */
__attribute__((flatten, noinline)) static void compute_column(const struct computation *c,
                                                              bool is_directed,
                                                              const double *const *sources,
                                                              double *results, uint64_t *flags) {
#define LOOP_FOR(OPERATION)                                                                        \
  case OPERATION:                                                                                  \
    compute_lanes(*c, OPERATION, is_directed, sources, results, flags);                            \
    break;
  switch (c->part->opcode->operation) {
    LOOP_FOR(OP_FADD)
    LOOP_FOR(OP_FSUB)
    LOOP_FOR(OP_FMUL)
    LOOP_FOR(OP_FMA)
    LOOP_FOR(OP_FCOMPARE)
  default:
    compute_lanes(*c, c->part->opcode->operation, is_directed, sources, results, flags);
  }
}

static uint64_t encode_integer(double number, const struct type *type) {
  bool is_signed = type->class == SIGNED;
  double highest = (double)low_mask(type->bits - is_signed);
  double lowest = is_signed ? -highest - 1 : 0;
  return isnan(number) ? 0 : (int64_t)CLAMP(number, lowest, highest);
}

static uint64_t encode_result(const struct computation *c, double number, enum rounding rounding) {
  const struct float_format *format = c->part->dst.type->format;
  bool keep_denormals = denormal_mode(c, format) & KEEP_DENORMAL_RESULTS;
  double limit = keep_denormals ? 0 : smallest_normal(format);
  if ((c->batch->mode & MODE_FP16_OVERFLOW) && format->bits <= 16 && isfinite(number))
    number = CLAMP(number, -largest_finite(format), largest_finite(format));
  number = flush_below(decode_float(encode_float(number, format, rounding), format), limit);
  /* The hardware ignores omod in IEEE mode and with denormal results. It turns -0 into +0. */
  if (c->part->output_scale != 0 && !keep_denormals && !is_ieee_mode(c))
    number = flush_below(round_to(number * c->part->output_scale, format), limit) + 0.0;
  if (c->part->clamp && (!isnan(number) || clamps_nan(c)))
    number = number > 0 ? MIN(number, 1) : 0;
  return encode_float(number, format, ROUND_NEAREST_EVEN);
}

static void encode_column(const struct computation *c, const double *numbers,
                          enum rounding rounding, uint64_t *restrict bits) {
  const struct type *type = c->part->dst.type;
  unsigned count = c->batch->count;
  if (type->class != FLOAT) {
    for (unsigned i = 0; i < count; i++)
      bits[i] = encode_integer(numbers[i], type);
    return;
  }
  const struct float_format *format = type->format;
  bool keep_denormals = denormal_mode(c, format) & KEEP_DENORMAL_RESULTS;
  bool is_plain = !c->part->clamp && c->part->output_scale == 0 && rounding == ROUND_NEAREST_EVEN;
  if (is_plain && format == &format_f32) {
    uint32_t kept = keep_denormals ? UINT32_MAX : UINT32_C(1) << 31;
    for (unsigned i = 0; i < count; i++) {
      uint32_t encoded = encode_f32(numbers[i]);
      bits[i] = encoded & 0x7f800000 ? encoded : encoded & kept;
    }
  } else if (is_plain && keep_denormals && !(c->batch->mode & MODE_FP16_OVERFLOW)) {
    for (unsigned i = 0; i < count; i++)
      bits[i] = encode_float(numbers[i], format, rounding);
  } else {
    for (unsigned i = 0; i < count; i++)
      bits[i] = encode_result(c, numbers[i], rounding);
  }
}

static void spread_poison(struct batch *batch) {
  batch->result.has_poison = batch->flag.has_poison = batch->has_poison;
  for (unsigned i = 0; batch->has_poison && i < batch->count; i++) {
    uint64_t poison = 0;
    for (unsigned source = 0; source < MAX_SOURCES; source++)
      poison |= column_get(batch->src[source], i).poison;
    batch->result.poison[i] = batch->flag.poison[i] = poison ? UINT64_MAX : 0;
  }
}

void evaluate_floats(const struct alu_part *part, struct batch *batch) {
  static const double zeros[MAX_LANES];
  static const int host_roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  struct computation c = {.part = part, .batch = batch};
  c.format = has_trait(&c, MIXED) ? &format_f32 : part->src[0].type->format;
  double numbers[MAX_SOURCES][MAX_LANES], results[MAX_LANES];
  const double *sources[MAX_SOURCES];
  for (unsigned source = 0; source < MAX_SOURCES; source++) {
    sources[source] = part->src[source].type ? numbers[source] : zeros;
    if (part->src[source].type)
      decode_column(&c, source, numbers[source]);
  }

  enum rounding rounding = rounding_mode(&c);
  bool is_directed = rounding != ROUND_NEAREST_EVEN && part->opcode->operation != OP_CONVERT;
  if (is_directed)
    fesetround(host_roundings[rounding]);
  compute_column(&c, is_directed, sources, results, batch->flag.bits);
  if (is_directed)
    fesetround(FE_TONEAREST);

  if (part->dst.type)
    encode_column(&c, results, rounding, batch->result.bits);
  spread_poison(batch);
}

struct outcome evaluate_float(const struct alu_part *part, const struct lane_inputs *inputs) {
  struct column sources[MAX_SOURCES];
  struct batch batch;
  batch.count = 1;
  batch.generation = inputs->generation;
  batch.mode = inputs->mode;
  batch.has_poison = true;
  batch.result.bits[0] = 0;
  for (unsigned source = 0; source < MAX_SOURCES; source++) {
    sources[source].has_poison = true;
    column_set(&sources[source], 0, inputs->src[source]);
    batch.src[source] = &sources[source];
  }
  evaluate_floats(part, &batch);
  return (struct outcome){column_get(&batch.result, 0), column_get(&batch.flag, 0)};
}
