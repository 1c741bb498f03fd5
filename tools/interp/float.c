/* Floating-point operations and conversions.
 *
 * They compute in double and then round to the result's format. For sums, products, quotients and
 * roots of f16 and f32 values, that equals rounding once. */
#include "evaluate.h"

#include <glib.h>
#include <math.h>

enum { KEEP_DENORMAL_INPUTS = 1, KEEP_DENORMAL_RESULTS = 2 };

struct format {
  int fraction_bits;
  int max_exponent;
  double smallest_normal;
};

static const struct format *format_of(unsigned width) {
  static const struct format formats[] = {
      {10, 15, 0x1p-14}, {23, 127, 0x1p-126}, {52, 1023, 0x1p-1022}};
  return &formats[width / 32];
}

union encoding {
  uint16_t b16;
  uint32_t b32;
  uint64_t b64;
  _Float16 f16;
  float f32;
  double f64;
};

double float_from_bits(uint64_t bits, unsigned width) {
  if (width == 16)
    return (union encoding){.b16 = bits}.f16;
  if (width == 32)
    return (union encoding){.b32 = bits}.f32;
  return (union encoding){.b64 = bits}.f64;
}

uint64_t float_to_bits(double number, unsigned width) {
  if (width == 16)
    return (union encoding){.f16 = (_Float16)number}.b16;
  if (width == 32)
    return (union encoding){.f32 = (float)number}.b32;
  return (union encoding){.f64 = number}.b64;
}

static double round_to(double number, unsigned width) {
  return float_from_bits(float_to_bits(number, width), width);
}

static bool is_denormal(double number, unsigned width) {
  return number != 0 && fabs(number) < format_of(width)->smallest_normal;
}

static double flush(double number, unsigned width) {
  return is_denormal(number, width) ? copysign(0, number) : number;
}

static uint64_t quiet_bit(unsigned width) {
  return UINT64_C(1) << (format_of(width)->fraction_bits - 1);
}

/* One operation in one lane. */
struct computation {
  const struct alu_part *part;
  const struct lane_inputs *inputs;
  unsigned width; /* Of the arithmetic. */
  double src[3];
  bool is_signalling[3];
  bool flag;
};

static bool has_trait(const struct computation *c, enum trait trait) {
  return c->part->opcode->traits & trait;
}

static unsigned denormal_mode(const struct computation *c, unsigned width) {
  enum operation operation = c->part->opcode->operation;
  /* Before gfx9, min and max pass an operand through untouched, unless they have to scale it. */
  bool only_selects =
      operation >= OP_FMIN && operation <= OP_FMAX_MIN && c->part->output_scale == 0;
  if (operation == OP_CLASS || (only_selects && c->inputs->generation < 9))
    return KEEP_DENORMAL_INPUTS | KEEP_DENORMAL_RESULTS;
  if (has_trait(c, FLUSHES) && width == c->width)
    return 0;
  return c->inputs->mode >> (width == 32 ? MODE_DENORMALS_F32_SHIFT : MODE_DENORMALS_F16_F64_SHIFT);
}

/* gfx12 has neither mode bit, and behaves as if IEEE were clear and DX10_CLAMP set. */
static bool is_ieee_mode(const struct computation *c) {
  return c->inputs->generation < 12 && (c->inputs->mode & MODE_IEEE);
}

static bool clamps_nan(const struct computation *c) {
  return c->inputs->generation >= 12 || (c->inputs->mode & MODE_DX10_CLAMP);
}

static void read_source(struct computation *c, unsigned index) {
  const struct type *type = c->part->src[index].type;
  uint64_t bits = c->inputs->src[index].bits;
  if (type->class != FLOAT) {
    c->src[index] = (double)(int64_t)bits;
    return;
  }
  double number = float_from_bits(bits, type->bits);
  c->is_signalling[index] = isnan(number) && !(bits & quiet_bit(type->bits));
  bool keep = denormal_mode(c, type->bits) & KEEP_DENORMAL_INPUTS;
  c->src[index] = keep ? number : flush(number, type->bits);
}

static unsigned relation(double a, double b) {
  if (isunordered(a, b))
    return UNORDERED;
  return a < b ? LESS : a > b ? GREATER : EQUAL;
}

/* The bit of v_cmp_class's mask that describes source 0. */
static unsigned class_bit(const struct computation *c) {
  double number = c->src[0];
  if (isnan(number))
    return c->is_signalling[0] ? 0 : 1;
  unsigned rank = isinf(number) ? 3 : number == 0 ? 0 : is_denormal(number, c->width) ? 1 : 2;
  return signbit(number) ? 5 - rank : 6 + rank;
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
  return pick(c, wanted, c->src[0], c->src[1], c->is_signalling[0] || c->is_signalling[1]);
}

static double pick_of_three(const struct computation *c, enum relation first, enum relation then) {
  return pick(c, then, pick_of_two(c, first), c->src[2], c->is_signalling[2]);
}

static double median(const struct computation *c) {
  if (isunordered(c->src[0], c->src[1]) || isnan(c->src[2]))
    return pick_of_three(c, LESS, LESS);
  return pick(c, GREATER, pick_of_two(c, LESS), pick_of_three(c, GREATER, LESS), false);
}

static double fused_multiply_add(double a, double b, double addend, unsigned width) {
  return width == 32 ? fmaf((float)a, (float)b, (float)addend) : fma(a, b, addend);
}

static double round_toward_zero(double number, unsigned width) {
  uint64_t bits = float_to_bits(number, width);
  return float_from_bits(bits - (fabs(float_from_bits(bits, width)) > fabs(number)), width);
}

static double fraction(double number, unsigned width) {
  double below_one = float_from_bits(float_to_bits(1, width) - 1, width);
  double result = number - floor(number);
  return result > below_one ? below_one : result;
}

/* The exponent field, less its bias. */
static int exponent_of(double number, unsigned width) {
  int limit = format_of(width)->max_exponent;
  return isfinite(number) ? MAX(ilogb(number), -limit) : limit + 1;
}

static int division_scale(unsigned width) {
  return width == 32 ? 64 : 128;
}

/* Moves the numerator or the denominator, whichever source 0 is, away from the ends of the range,
 * where the refinement steps would lose bits. The flag says that the quotient has moved too. */
static double scale_for_division(struct computation *c) {
  double number = c->src[0], denominator = c->src[1], numerator = c->src[2];
  const struct format *format = format_of(c->width);
  int scale = division_scale(c->width);
  if (numerator == 0 || denominator == 0)
    return NAN;
  int numerator_exponent = exponent_of(numerator, c->width);
  if (numerator_exponent - exponent_of(denominator, c->width) >= (c->width == 32 ? 96 : 768)) {
    c->flag = true;
    return number == denominator ? ldexp(number, scale) : number;
  }
  if (is_denormal(denominator, c->width))
    return ldexp(number, scale);
  bool tiny_reciprocal = 1 / fabs(denominator) < format->smallest_normal;
  c->flag = fabs(numerator / denominator) < format->smallest_normal;
  if (tiny_reciprocal)
    return !c->flag || number == denominator ? ldexp(number, -scale) : number;
  if (c->flag)
    return number == numerator ? ldexp(number, scale) : number;
  bool tiny_numerator = numerator_exponent + format->max_exponent <= format->fraction_bits + 1;
  return tiny_numerator ? ldexp(number, scale) : number;
}

/* The last refinement step, which undoes the quotient's scaling before it rounds. */
static double finish_division(const struct computation *c) {
  double a = c->src[0], b = c->src[1], quotient = c->src[2];
  if (!c->inputs->src[3].bits)
    return fused_multiply_add(a, b, quotient, c->width);
  int scale = division_scale(c->width);
  if (fabs(quotient) >= 1)
    return ldexp(fused_multiply_add(a, b, quotient, c->width), scale);
  /* What the first rounding lost must still break a tie between two denormals. */
  double sum = fma(a, b, quotient);
  double lost = fma(a, b, quotient - sum);
  long double nudge = lost == 0 ? 0 : copysignl(ldexpl(sum, -62), lost);
  long double result = ldexpl(sum + nudge, -scale);
  return c->width == 32 ? (float)result : (double)result;
}

static double fix_up_division(const struct computation *c) {
  double quotient = c->src[0], denominator = c->src[1], numerator = c->src[2];
  double plain = numerator / denominator;
  bool is_special =
      !isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0;
  if (is_special || round_to(plain, c->width) == 0)
    return plain;
  return copysign(isfinite(quotient) ? quotient : INFINITY, plain);
}

static double compute(struct computation *c) {
  double a = c->src[0], b = c->src[1];
  int exponent = 0;
  if (has_trait(c, ZERO_WINS) && (a == 0 || b == 0))
    a = b = 0;
  switch (c->part->opcode->operation) {
  case OP_CONVERT:
    return a;
  case OP_CONVERT_TOWARD_ZERO:
    return round_toward_zero(a, c->part->dst.type->bits);
  case OP_SIXTEENTHS:
    return a / 16;
  case OP_FADD:
    return a + b;
  case OP_FSUB:
    return a - b;
  case OP_FMUL:
    return a * b;
  case OP_FMA:
    return fused_multiply_add(a, b, c->src[2], c->width);
  case OP_FMAD:
    return round_to(flush(round_to(a * b, c->width), c->width) + c->src[2], c->width);
  case OP_FCOMPARE:
    c->flag = relation(a, b) & c->part->opcode->predicate;
    return 0;
  case OP_CLASS:
    c->flag = c->inputs->src[1].bits >> class_bit(c) & 1;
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
  case OP_FLOOR:
    return floor(a);
  case OP_CEIL:
    return ceil(a);
  case OP_TRUNC:
    return trunc(a);
  case OP_ROUND_EVEN:
    return nearbyint(a);
  case OP_ROUND_HALF_UP:
    return floor(a + 0.5);
  case OP_FRACT:
    return fraction(a, c->width);
  case OP_LDEXP:
    return ldexp(a, (int)b);
  case OP_MANTISSA:
    return frexp(a, &exponent);
  case OP_EXPONENT:
    return isfinite(frexp(a, &exponent)) ? exponent : 0;
  case OP_RCP:
    return 1 / a;
  case OP_RSQ:
    return 1 / sqrt(a);
  case OP_SQRT:
    return sqrt(a);
  case OP_EXP2:
    return exp2(a);
  case OP_LOG2:
    return log2(a);
  case OP_SIN:
    return sin(2 * G_PI * remainder(a, 1));
  case OP_COS:
    return cos(2 * G_PI * remainder(a, 1));
  case OP_DIV_SCALE:
    return scale_for_division(c);
  case OP_DIV_FMAS:
    return finish_division(c);
  case OP_DIV_FIXUP:
    return fix_up_division(c);
  default:
    g_assert_not_reached();
  }
}

static uint64_t encode_integer(double number, const struct type *type) {
  bool is_signed = type->class == SIGNED;
  double highest = (double)low_mask(type->bits - is_signed);
  double lowest = is_signed ? -highest - 1 : 0;
  return isnan(number) ? 0 : (int64_t)CLAMP(number, lowest, highest);
}

static uint64_t encode_float(const struct computation *c, double number, unsigned width) {
  bool keep_denormals = denormal_mode(c, width) & KEEP_DENORMAL_RESULTS;
  number = round_to(number, width);
  if (!keep_denormals)
    number = flush(number, width);
  /* The hardware ignores omod in IEEE mode and with denormal results. It turns -0 into +0. */
  if (c->part->output_scale != 0 && !keep_denormals && !is_ieee_mode(c))
    number = flush(round_to(number * c->part->output_scale, width), width) + 0.0;
  if (c->part->clamp && (!isnan(number) || clamps_nan(c)))
    number = number > 0 ? MIN(number, 1) : 0;
  if (!isnan(number))
    return float_to_bits(number, width);
  /* The sign of a new NaN would otherwise depend on the host. */
  bool inherited = isunordered(c->src[0], c->src[1]) || isnan(c->src[2]);
  return float_to_bits(inherited ? number : NAN, width) | quiet_bit(width);
}

struct outcome evaluate_float(const struct alu_part *part, const struct lane_inputs *inputs) {
  struct computation c = {.part = part, .inputs = inputs};
  c.width = has_trait(&c, MIXED) ? 32 : part->src[0].type->bits;
  for (unsigned i = 0; i < G_N_ELEMENTS(c.src) && part->src[i].type; i++)
    read_source(&c, i);
  double number = compute(&c);

  const struct type *type = part->dst.type;
  uint64_t bits = 0, poison = 0;
  if (type)
    bits =
        type->class == FLOAT ? encode_float(&c, number, type->bits) : encode_integer(number, type);
  for (unsigned i = 0; i < MAX_SOURCES; i++)
    poison |= inputs->src[i].poison;
  return (struct outcome){tainted(bits, poison), tainted(c.flag, poison)};
}
