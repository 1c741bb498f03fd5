/* Executes the dense matrix instructions, in all lanes whatever EXEC is.
 *
 * A lane holds part of one row of A and of one column of B. The lanes that share a row split its
 * depth among them, in the same way for both factors, so the order within a lane does not matter.
 * Each sum is formed in double and rounded once. */
#include "execute.h"

#include <math.h>

enum { MAX_ITEMS = 64, MAX_RESULTS = 32 };

struct factor {
  double items[MAX_LANES][MAX_ITEMS];
  uint64_t poisoned_lanes;
};

struct product {
  const struct matrix *matrix;
  unsigned groups; /* Of lanes, which split the depth. */
  unsigned items;  /* Of a factor, in each lane. */
  struct factor factors[2];
};

/* Of one result. On gfx11 the block is the row of 16 lanes, each with its own copy of A and B. */
struct position {
  unsigned block, row, column;
};

static double to_number(struct value element, const struct type *type) {
  if (type->class == FLOAT)
    return decode_float(element.bits, type->format);
  return (double)(int64_t)value_extend(element, type->bits, type->class == SIGNED).bits;
}

static double scale_of(struct wave *wave, const struct operand *scale, unsigned lane,
                       uint64_t *poison) {
  if (scale->kind == OPERAND_ABSENT)
    return 1;
  struct value exponent = value_field(read_operand(wave, scale, lane), scale->offset, 8);
  *poison |= exponent.poison;
  return exponent.bits == 255 ? NAN : power_of_two((int)exponent.bits - 127);
}

static void read_factor(struct wave *wave, struct product *product, unsigned which) {
  const struct matrix *matrix = product->matrix;
  const struct operand *operand = &matrix->factors[which];
  struct factor *factor = &product->factors[which];
  unsigned bits = operand->type->bits;
  if (operand->dwords * 32U < product->items * bits)
    fault_illegal(wave, "a factor has too few registers for its format");
  factor->poisoned_lanes = 0;
  for (unsigned lane = 0; lane < wave->size; lane++) {
    uint64_t poison = 0;
    double scale = scale_of(wave, &matrix->scales[which], lane, &poison);
    for (unsigned item = 0; item < product->items; item++) {
      struct value element = read_bits(wave, operand, lane, item * bits, bits);
      double number = scale * to_number(element, operand->type);
      factor->items[lane][item] = matrix->negated[which] >> item % 2 & 1 ? -number : number;
      poison |= element.poison;
    }
    factor->poisoned_lanes |= (uint64_t)(poison != 0) << lane;
  }
}

/* A lane holds runs of four rows, or of one for f64. Successive runs go to the next lanes and then
 * to the next registers, and so do the blocks. */
static struct position mfma_position(const struct matrix *matrix, unsigned lane, unsigned item) {
  unsigned size = matrix->size, column = lane % size, group = lane / size;
  unsigned run = matrix->dst.type->bits == 64 ? 1 : 4;
  if (size == 4)
    return run == 1 ? (struct position){group % 4, group / 4, column}
                    : (struct position){group, item, column};
  unsigned row = item % run + run * (group + MAX_LANES / size * (item / run));
  return (struct position){row / size, row % size, column};
}

static struct position position_of(const struct matrix *matrix, unsigned wave_size, unsigned lane,
                                   unsigned item) {
  if (matrix->layout == LAYOUT_MFMA)
    return mfma_position(matrix, lane, item);
  if (matrix->layout == LAYOUT_GFX11)
    return (struct position){lane / 16, item * (wave_size / 16) + lane / 16, lane % 16};
  return (struct position){0, lane / 16 % 2 * 8 + lane / 32 * 4 + item, lane % 16};
}

/* blgp: 1 and 2 repeat a half of the wave, 3 rotates by 16 lanes, and 4 to 7 repeat a quarter. */
static unsigned broadcast_lane(unsigned pattern, unsigned lane) {
  if (pattern == 0 || pattern == 3)
    return (lane + (pattern ? 16 : 0)) % MAX_LANES;
  return pattern < 3 ? lane % 32 + 32 * (pattern - 1) : lane % 16 + 16 * (pattern - 4);
}

static double multiply(const struct product *product, struct position at, uint64_t *poison) {
  const struct matrix *matrix = product->matrix;
  unsigned shared = low_mask(matrix->cbsz) & (matrix->blocks - 1);
  unsigned block_of_a = (at.block & ~shared) | (matrix->abid & shared);
  double sum = 0;
  for (unsigned group = 0; group < product->groups; group++) {
    unsigned a = at.row + matrix->size * (block_of_a + matrix->blocks * group);
    unsigned b = broadcast_lane(matrix->blgp,
                                at.column + matrix->size * (at.block + matrix->blocks * group));
    *poison |=
        (product->factors[0].poisoned_lanes >> a | product->factors[1].poisoned_lanes >> b) & 1;
    for (unsigned item = 0; item < product->items; item++)
      sum += product->factors[0].items[a][item] * product->factors[1].items[b][item];
  }
  return sum;
}

/* gfx11 gives each 16-bit sum a register of its own. */
static unsigned sum_offset(const struct matrix *matrix, const struct operand *sums, unsigned item) {
  return sums->offset + item * (matrix->layout == LAYOUT_GFX11 ? 32 : sums->type->bits);
}

/* An inline constant stands for every element. */
static double read_addend(struct wave *wave, const struct matrix *matrix, unsigned lane,
                          unsigned item, uint64_t *poison) {
  const struct operand *addend = &matrix->addend;
  struct value element = known(addend->constant);
  if (addend->dwords)
    element = read_bits(wave, addend, lane, sum_offset(matrix, addend, item), addend->type->bits);
  *poison |= element.poison;
  double number = to_number(element, addend->type);
  number = addend->absolute ? fabs(number) : number;
  return addend->negate ? -number : number;
}

static uint64_t encode_sum(const struct matrix *matrix, double sum) {
  const struct float_format *format = matrix->dst.type->format;
  if (format)
    return format == &format_f32 ? encode_f32(sum) : encode_float(sum, format, ROUND_NEAREST_EVEN);
  return (int64_t)(matrix->clamp ? CLAMP(sum, INT32_MIN, INT32_MAX) : sum);
}

static unsigned count_groups(const struct matrix *matrix, unsigned wave_size) {
  if (matrix->layout == LAYOUT_GFX11)
    return 1;
  unsigned groups = wave_size / (matrix->size * matrix->blocks);
  /* No lane holds less than a register. */
  return MIN(groups, matrix->depth * matrix->factors[0].type->bits / 32);
}

void execute_matrix(struct wave *wave, const struct instr *instr) {
  const struct matrix *matrix = &instr->matrix;
  struct product product;
  product.matrix = matrix;
  product.groups = count_groups(matrix, wave->size);
  product.items = matrix->depth / product.groups;
  read_factor(wave, &product, 0);
  read_factor(wave, &product, 1);

  unsigned count = matrix->blocks * matrix->size * matrix->size / wave->size;
  for (unsigned lane = 0; lane < wave->size; lane++) {
    /* The addend may overlap the result. */
    struct value results[MAX_RESULTS];
    for (unsigned item = 0; item < count; item++) {
      uint64_t poison = 0;
      double sum = multiply(&product, position_of(matrix, wave->size, lane, item), &poison);
      sum += read_addend(wave, matrix, lane, item, &poison);
      results[item] = tainted(encode_sum(matrix, sum), poison);
    }
    for (unsigned item = 0; item < count; item++)
      write_bits(wave, &matrix->dst, lane, sum_offset(matrix, &matrix->dst, item),
                 matrix->dst.type->bits, results[item]);
  }
}
