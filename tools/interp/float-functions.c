/* The float operations beyond arithmetic, comparison and plain conversion. */
#include "float-math.h"

#include <glib.h>

/* The bit of v_cmp_class's mask that describes source 0. */
static unsigned class_bit(const struct computation *c) {
  double number = c->src[0];
  if (isnan(number))
    return is_signalling(c, 0) ? 0 : 1;
  unsigned rank = isinf(number) ? 3 : number == 0 ? 0 : is_denormal(number, c->format) ? 1 : 2;
  return signbit(number) ? 5 - rank : 6 + rank;
}

static double byte_dot_product(const struct computation *c) {
  double sum = 0;
  for (unsigned offset = 0; offset < 32; offset += 8)
    sum += decode_float(source_bits(c, 0) >> offset, c->part->src[0].type->format) *
           decode_float(source_bits(c, 1) >> offset, c->part->src[1].type->format);
  return sum + c->src[2];
}

/* Maps -1 or 0 to 1 onto the range of an integer type. */
static double normalize(double number, const struct type *type) {
  bool is_signed = type->class == SIGNED;
  return nearbyint(CLAMP(number, is_signed ? -1 : 0, 1) * (double)low_mask(type->bits - is_signed));
}

/* Multiplies by an f32's power of two, or divides by it. */
static double scale(double number, double exponent_field, int direction) {
  return exponent_field == 255 ? NAN : ldexp(number, direction * ((int)exponent_field - 127));
}

static double fraction(double number, const struct float_format *format) {
  double below_one = 1 - power_of_two(-format->fraction_bits - 1);
  double result = number - floor(number);
  return result > below_one ? below_one : result;
}

/* 53 bits of 2/pi, from where they matter for reducing `number`. */
static double two_over_pi(double number, unsigned segment) {
  static const uint64_t digits[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
  int exponent = exponent_of(number, &format_f64) + format_f64.bias;
  unsigned first = 53 * segment + MAX(exponent - 1077, 0);
  uint64_t bits = 0;
  for (unsigned bit = first; bit < first + 53; bit++)
    bits = bits << 1 | (bit / 64 < G_N_ELEMENTS(digits) && digits[bit / 64] >> (63 - bit % 64) & 1);
  return ldexp((double)bits, (exponent >= 1968 ? 128 : 0) - 53 - (int)first);
}

struct cube_point {
  double face, s, t, major;
};

static struct cube_point project_on_cube(const double *direction) {
  double x = direction[0], y = direction[1], z = direction[2];
  if (fabs(z) >= fabs(x) && fabs(z) >= fabs(y))
    return (struct cube_point){4 + (z < 0), z < 0 ? -x : x, -y, 2 * z};
  if (fabs(y) >= fabs(x))
    return (struct cube_point){2 + (y < 0), x, y < 0 ? -z : z, 2 * y};
  return (struct cube_point){x < 0, x < 0 ? z : -z, -y, 2 * x};
}

double compute_function(struct computation *c) {
  double a = c->src[0], b = c->src[1];
  int exponent = 0;
  switch (c->part->opcode->operation) {
  case OP_CLASS:
    c->flag = source_bits(c, 1) >> class_bit(c) & 1;
    return 0;
  case OP_FDOT4:
    return byte_dot_product(c);
  case OP_SIXTEENTHS:
    return a / 16;
  case OP_NORMALIZE:
    return normalize(a, c->part->dst.type);
  case OP_SCALE_UP:
    return scale(a, b, 1);
  case OP_SCALE_DOWN:
    return scale(a, b, -1);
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
    return fraction(a, c->format);
  case OP_LDEXP:
    return ldexp(a, (int)(c->format->bits == 64 ? b : CLAMP(b, -512, 512)));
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
  case OP_TANH:
    return tanh(a);
  case OP_TWO_OVER_PI:
    return two_over_pi(a, source_bits(c, 1) & 31);
  case OP_CUBE_FACE:
    return project_on_cube(c->src).face;
  case OP_CUBE_S:
    return project_on_cube(c->src).s;
  case OP_CUBE_T:
    return project_on_cube(c->src).t;
  case OP_CUBE_MAJOR:
    return project_on_cube(c->src).major;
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
