/* Values with one poison bit beside each bit, and the arithmetic that keeps track of them.
 *
 * A poisoned bit is one that the program has no right to rely on. Correct code moves such bits
 * about all the time (the high half of a 16-bit value, the inactive lanes of a mask), so each
 * operation poisons only the result bits that could really depend on one. */
#ifndef GCN_INTERP_VALUE_H
#define GCN_INTERP_VALUE_H

#include <stdbool.h>
#include <stdint.h>

struct value {
  uint64_t bits;
  uint64_t poison;
};

/* The possible outcomes of a comparison. A predicate is the set for which it holds. */
enum relation { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static inline uint64_t low_mask(unsigned width) {
  return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static inline struct value known(uint64_t bits) {
  return (struct value){bits, 0};
}

/* For a result of which every bit may depend on every input bit. */
static inline struct value tainted(uint64_t bits, uint64_t input_poison) {
  return (struct value){bits, input_poison ? UINT64_MAX : 0};
}

static inline uint64_t least(struct value a) {
  return a.bits & ~a.poison;
}

static inline uint64_t most(struct value a) {
  return a.bits | a.poison;
}

static inline struct value value_not(struct value a) {
  return (struct value){~a.bits, a.poison};
}

static inline struct value value_and(struct value a, struct value b) {
  return (struct value){a.bits & b.bits, (a.poison | b.poison) & most(a) & most(b)};
}

static inline struct value value_or(struct value a, struct value b) {
  return (struct value){a.bits | b.bits, (a.poison | b.poison) & ~least(a) & ~least(b)};
}

static inline struct value value_xor(struct value a, struct value b) {
  return (struct value){a.bits ^ b.bits, a.poison | b.poison};
}

static inline struct value value_shl(struct value a, unsigned amount) {
  return (struct value){a.bits << amount, a.poison << amount};
}

static inline struct value value_shr(struct value a, unsigned amount, bool is_signed) {
  if (is_signed)
    return (struct value){(int64_t)a.bits >> amount, (int64_t)a.poison >> amount};
  return (struct value){a.bits >> amount, a.poison >> amount};
}

/* The low `width` bits, 1 to 64, extended to 64. */
static inline struct value value_extend(struct value a, unsigned width, bool is_signed) {
  unsigned spare = (64 - width) % 64;
  return value_shr(value_shl(a, spare), spare, is_signed);
}

static inline struct value value_field(struct value a, unsigned offset, unsigned width) {
  return value_extend(value_shr(a, offset, false), width, false);
}

static inline struct value value_insert(struct value into, struct value field, unsigned offset,
                                        unsigned width) {
  uint64_t mask = low_mask(width) << offset;
  return (struct value){(into.bits & ~mask) | (field.bits << offset & mask),
                        (into.poison & ~mask) | (field.poison << offset & mask)};
}

/* A carry is in doubt exactly where the least and the greatest possible sums differ. */
static inline struct value value_add(struct value a, struct value b) {
  uint64_t carries = (least(a) + least(b)) ^ (most(a) + most(b));
  return (struct value){a.bits + b.bits, a.poison | b.poison | carries};
}

static inline struct value value_sub(struct value a, struct value b) {
  return value_not(value_add(value_not(a), b));
}

static inline bool is_known_power_of_two(struct value a) {
  return !a.poison && !(a.bits & (a.bits - 1));
}

/* The lowest doubtful bit of a product is a factor's lowest poisoned bit times the lowest bit
 * that the other factor may have set. A product that is a shift is as well defined as the shift. */
static inline struct value value_mul(struct value a, struct value b) {
  if (is_known_power_of_two(a) || is_known_power_of_two(b))
    return (struct value){a.bits * b.bits, a.poison * b.bits | b.poison * a.bits};
  uint64_t lowest =
      (a.poison & -a.poison) * (most(b) & -most(b)) | (b.poison & -b.poison) * (most(a) & -most(a));
  return (struct value){a.bits * b.bits, lowest | -lowest};
}

static inline struct value value_select(struct value condition, struct value yes, struct value no) {
  struct value chosen = condition.bits & 1 ? yes : no;
  if (condition.poison & 1)
    chosen.poison = yes.poison | no.poison | (yes.bits ^ no.bits);
  return chosen;
}

/* The same for each bit. The last term changes no value: it defines a bit set in both choices. */
static inline struct value value_blend(struct value mask, struct value yes, struct value no) {
  return value_or(value_or(value_and(mask, yes), value_and(value_not(mask), no)),
                  value_and(yes, no));
}

static inline struct value value_nonzero(struct value a) {
  return (struct value){a.bits != 0, a.poison && !least(a)};
}

/* One bit, which is defined if the predicate comes out the same whatever the poisoned bits are. */
static inline struct value value_compare(struct value a, struct value b, unsigned predicate,
                                         bool is_signed) {
  uint64_t bias = (uint64_t)is_signed << 63;
  a.bits ^= bias;
  b.bits ^= bias;
  unsigned possible = (least(a) < most(b) ? LESS : 0) | (most(a) > least(b) ? GREATER : 0) |
                      (least(value_xor(a, b)) ? 0 : EQUAL);
  return (struct value){(possible & predicate) != 0,
                        (possible & predicate) && (possible & ~predicate)};
}

/* Adds a value to a running hash, which stands in for an operation that is not modelled. */
static inline struct value value_hash(struct value hash, struct value a) {
  uint64_t mixed = (hash.bits + a.bits + 1) * UINT64_C(0x9e3779b97f4a7c15);
  mixed = (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
  return tainted(mixed ^ mixed >> 32, hash.poison | a.poison);
}

/* A dword of a hash that is a modest number as an f32 and as two f16. Arbitrary bits would soon
 * turn into infinities and NaNs, which hide the differences between their inputs. */
static inline struct value modest_dword(struct value hash) {
  uint32_t sign = hash.bits >> 62 ? 0 : UINT32_C(1) << 31;
  return value_field(tainted(sign | 0x3e000000 | (hash.bits & 0x01ffbfff), hash.poison), 0, 32);
}

#endif
