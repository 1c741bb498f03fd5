/* The three instructions around the refinement steps of a division. */
#include "float-math.h"

static double fused_multiply_add(double a, double b, double addend,
                                 const struct float_format *format) {
  return format->bits == 32 ? fmaf((float)a, (float)b, (float)addend) : fma(a, b, addend);
}

static int division_scale(const struct float_format *format) {
  return format->bits == 32 ? 64 : 128;
}

/* Moves the numerator or the denominator, whichever source 0 is, away from the ends of the range,
 * where the refinement steps would lose bits. The flag says that the quotient has moved too. */
double scale_for_division(struct computation *c) {
  double number = c->src[0], denominator = c->src[1], numerator = c->src[2];
  const struct float_format *format = c->format;
  int scale = division_scale(c->format);
  if (numerator == 0 || denominator == 0)
    return NAN;
  int numerator_exponent = exponent_of(numerator, c->format);
  if (numerator_exponent - exponent_of(denominator, c->format) >=
      (c->format->bits == 32 ? 96 : 768)) {
    c->flag = true;
    return number == denominator ? ldexp(number, scale) : number;
  }
  if (is_denormal(denominator, c->format))
    return ldexp(number, scale);
  bool tiny_reciprocal = 1 / fabs(denominator) < smallest_normal(format);
  c->flag = fabs(numerator / denominator) < smallest_normal(format);
  if (tiny_reciprocal)
    return !c->flag || number == denominator ? ldexp(number, -scale) : number;
  if (c->flag)
    return number == numerator ? ldexp(number, scale) : number;
  bool tiny_numerator = numerator_exponent + format->bias <= format->fraction_bits + 1;
  return tiny_numerator ? ldexp(number, scale) : number;
}

/* The last refinement step, which undoes the quotient's scaling before it rounds. */
double finish_division(const struct computation *c) {
  double a = c->src[0], b = c->src[1], quotient = c->src[2];
  if (!source_bits(c, 3))
    return fused_multiply_add(a, b, quotient, c->format);
  int scale = division_scale(c->format);
  if (fabs(quotient) >= 1)
    return ldexp(fused_multiply_add(a, b, quotient, c->format), scale);
  /* What the first rounding lost must still break a tie between two denormals. */
  double sum = fma(a, b, quotient);
  double lost = fma(a, b, quotient - sum);
  long double nudge = lost == 0 ? 0 : copysignl(ldexpl(sum, -62), lost);
  long double result = ldexpl(sum + nudge, -scale);
  return c->format->bits == 32 ? (float)result : (double)result;
}

double fix_up_division(const struct computation *c) {
  double quotient = c->src[0], denominator = c->src[1], numerator = c->src[2];
  double plain = numerator / denominator;
  bool is_special =
      !isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0;
  if (is_special || round_to(plain, c->format) == 0)
    return plain;
  return copysign(isfinite(quotient) ? quotient : INFINITY, plain);
}
