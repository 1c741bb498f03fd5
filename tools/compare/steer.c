#include "steer.h"

struct steering {
  const struct trail *trail;
  GRand *random;
  struct draw draw;
};

static unsigned below(const struct steering *steering, unsigned limit) {
  return g_rand_int(steering->random) % limit;
}

static uint64_t any_bits(const struct steering *steering) {
  return scramble(g_rand_int(steering->random), 0);
}

/* A number below `limit`, of which each power of two is equally likely. */
static unsigned mostly_small(const struct steering *steering, unsigned limit) {
  unsigned power = 1U << below(steering, g_bit_storage(limit) + 1);
  return below(steering, MIN(limit, power));
}

/* Choosing an input */

/* Finds the position of `value` among the bytes of a read, or returns -1. */
static int position_in(const struct read *read, uint32_t value, unsigned bits) {
  for (unsigned shift = 0; shift < 32; shift += bits)
    if ((read->value >> shift & low_mask(bits)) == value)
      return (int)shift;
  return -1;
}

/* One of the arguments and the latest reads that hold `value` in a field of `bits` bits, or one of
 * any value if `bits` is 0. */
static const struct read *choose_input(const struct steering *steering,
                                       const struct compare *compare, uint32_t value,
                                       unsigned bits) {
  enum { MAX_CANDIDATES = 64 };
  const struct read *candidates[2][MAX_CANDIDATES];
  unsigned counts[2] = {0, 0};
  const GArray *lists[2] = {steering->trail->arguments, steering->trail->reads};
  for (unsigned list = 0; list < 2; list++) {
    for (unsigned i = list ? compare->reads : lists[0]->len;
         i-- && counts[list] < MAX_CANDIDATES;) {
      const struct read *read = &g_array_index(lists[list], struct read, i);
      /* What scalar code reads counts as the first work-item's. */
      bool is_own = read->item == compare->item || read->item == 0;
      if (is_own && (!bits || position_in(read, value, bits) >= 0))
        candidates[list][counts[list]++] = read;
    }
  }
  if (counts[0] && (!counts[1] || below(steering, 2)))
    return candidates[0][below(steering, counts[0])];
  return counts[1] ? candidates[1][mostly_small(steering, counts[1])] : NULL;
}

/* The input that a dword of an operand comes from, or NULL. */
static const struct read *find_origin(const struct steering *steering,
                                      const struct compare *compare, unsigned operand,
                                      unsigned dword) {
  uint64_t address = compare->origins[operand][dword];
  const GArray *list = region_of(address) == region_of(ARGUMENT_INPUTS) ? steering->trail->arguments
                                                                        : steering->trail->reads;
  for (unsigned i = 0; address && i < list->len; i++)
    if (g_array_index(list, struct read, i).address == address)
      return &g_array_index(list, struct read, i);
  return NULL;
}

/* One of the inputs of a compare, or any that the run had read by then. */
static const struct read *likely_input(const struct steering *steering,
                                       const struct compare *compare) {
  const struct read *origin = find_origin(steering, compare, below(steering, 2), 0);
  return origin && below(steering, 3) ? origin : choose_input(steering, compare, 0, 0);
}

/* Changes */

static uint32_t rotate(uint32_t value, unsigned amount) {
  return value << amount % 32 | value >> (32 - amount) % 32;
}

/* If `own` has the bits of its input in another order, makes it `wanted`. */
static bool undo_shuffle(struct steering *steering, const struct read *read, uint32_t own,
                         uint32_t wanted) {
  for (unsigned amount = 0; amount < 32; amount++) {
    bool is_rotated = rotate(read->value, amount) == own;
    if (is_rotated || rotate(__builtin_bswap32(read->value), amount) == own) {
      uint32_t back = rotate(wanted, 32 - amount);
      change_input(&steering->draw, read->address, is_rotated ? back : __builtin_bswap32(back));
      return true;
    }
  }
  return false;
}

/* Makes a dword of two operands equal. Without a better clue, it takes one for a sum. */
static bool equalize(struct steering *steering, const struct compare *compare, unsigned dword) {
  const uint32_t values[] = {compare->operands[0] >> 32 * dword,
                             compare->operands[1] >> 32 * dword};
  const struct read *reads[] = {find_origin(steering, compare, 0, dword),
                                find_origin(steering, compare, 1, dword)};
  for (unsigned i = 0; i < 2; i++)
    if (reads[i] && undo_shuffle(steering, reads[i], values[i], values[!i]))
      return true;
  unsigned side = !reads[0] || (reads[1] && below(steering, 2));
  if (reads[side])
    change_input(&steering->draw, reads[side]->address,
                 reads[side]->value + values[!side] - values[side]);
  return reads[side];
}

static uint64_t near(const struct steering *steering, uint64_t value) {
  static const int8_t steps[] = {0, 0, 0, 1, 1, -1, -1, 2, 8, -4, 64};
  return value + steps[below(steering, G_N_ELEMENTS(steps))];
}

static uint64_t float_near(const struct steering *steering, uint64_t value, unsigned bits) {
  static const double factors[] = {1, 1, 1.001, 0.999, 2, 0.5, -1};
  double number = float_from_bits(value, bits);
  double factor = factors[below(steering, G_N_ELEMENTS(factors))];
  return float_to_bits(number == 0 ? factor - 1 : number * factor, bits);
}

static bool replace_operand(struct steering *steering, const struct compare *compare) {
  unsigned first = below(steering, 2);
  for (unsigned i = 0; i < 2; i++) {
    uint64_t own = compare->operands[first ^ i], other = compare->operands[first ^ i ^ 1];
    uint64_t wanted =
        compare->is_float ? float_near(steering, other, compare->bits) : near(steering, other);
    if (steering->trail->was_cut_off && below(steering, 2))
      wanted = 1 + below(steering, 3);
    unsigned bits = MIN(compare->bits, 32);
    if (!compare->is_float && (own | other) <= UINT8_MAX && below(steering, 4) == 0)
      bits = 8;
    /* A double is known by its high half. */
    unsigned skipped = compare->is_float && compare->bits == 64 ? 32 : 0;
    const struct read *read = find_origin(steering, compare, first ^ i, skipped / 32);
    if (!read || position_in(read, own >> skipped, bits) < 0)
      read = choose_input(steering, compare, own >> skipped, bits);
    if (!read && (own | other) <= UINT8_MAX)
      read = choose_input(steering, compare, own, bits = 8);
    if (!read)
      continue;
    uint64_t address = read->address - skipped / 8;
    struct value value = value_insert(known(read->value), known(wanted),
                                      position_in(read, own >> skipped, bits), bits);
    change_input(&steering->draw, address, value.bits);
    if (compare->bits == 64 && (skipped || own >> 32 != wanted >> 32))
      change_input(&steering->draw, address + 4, wanted >> 32);
    return true;
  }
  return false;
}

static void move_by_distance(struct steering *steering, const struct compare *compare,
                             const struct read *read) {
  uint32_t distance = near(steering, compare->operands[0] - compare->operands[1]);
  distance = below(steering, 2) ? distance : -distance;
  distance <<= below(steering, 4) ? 0 : below(steering, 4) << (below(steering, 2) ? 3 : 0);
  change_input(&steering->draw, read->address, read->value + distance);
}

static void redraw(struct steering *steering, const struct compare *compare,
                   const struct read *read) {
  enum style style = compare->is_float    ? STYLE_FLOATS + below(steering, 4)
                     : below(steering, 2) ? below(steering, 2)
                                          : below(steering, STYLE_COUNT);
  uint64_t hash = any_bits(steering);
  change_input(&steering->draw, read->address,
               below(steering, 8) ? styled_number(style, 32, hash, hash)
                                  : read->value ^ 1U << mostly_small(steering, 32));
}

static void change_setting(struct steering *steering, const struct read *read) {
  struct draw *draw = &steering->draw;
  unsigned choice = below(steering, 8);
  if (choice < 4 && read && region_of(read->address) != region_of(ARGUMENT_INPUTS))
    change_input(draw, style_address(read->address),
                 choice == 0 ? STYLE_ONES : below(steering, STYLE_COUNT));
  else if (choice == 4)
    change_input(draw, setting_address(SETTING_SHAPE), mostly_small(steering, SHAPE_COUNT));
  else if (choice == 5)
    change_input(draw, setting_address(SETTING_GROUP), below(steering, 2) ? any_bits(steering) : 0);
  else if (choice == 6)
    change_input(draw, setting_address(SETTING_INTEGERS), below(steering, STYLE_BITS));
  else
    change_input(draw, setting_address(SETTING_FLOATS), STYLE_FLOATS + below(steering, 4));
}

/* The condition is mostly one of the latest compares, but a uniform one may be hoisted far. */
static const struct compare *choose_compare(const struct steering *steering,
                                            const struct turning *turning) {
  const struct compare *recent = &turning->recent[mostly_small(steering, RECENT_COMPARES)];
  if (turning->compares && below(steering, 5) == 0)
    return &g_array_index(steering->trail->compares, struct compare,
                          below(steering, turning->compares));
  return recent->bits ? recent : &turning->recent[0];
}

static void change_once(struct steering *steering, const struct turning *turning) {
  struct compare compare = *choose_compare(steering, turning);
  if (!compare.bits)
    compare.reads = steering->trail->reads->len;
  unsigned choice = below(steering, 10);
  if (choice < 6 && compare.bits && replace_operand(steering, &compare))
    return;
  const struct read *read = likely_input(steering, &compare);
  choice = below(steering, 10);
  if (!read || choice < 3)
    change_setting(steering, read);
  else if (choice < 6 && !compare.is_float)
    move_by_distance(steering, &compare, read);
  else
    redraw(steering, &compare, read);
}

struct draw steer(const struct trail *trail, const struct turning *turning, GRand *random) {
  struct steering steering = {trail, random, draw_copy(&trail->draw)};
  for (unsigned left = 1 + mostly_small(&steering, 4); left > 0; left--)
    change_once(&steering, turning);
  return steering.draw;
}

/* Loop counters and flags are left alone. */
static bool is_mismatch(const struct compare *compare) {
  return compare->is_equality && !compare->is_float && compare->bits >= 32 &&
         (compare->operands[0] ^ compare->operands[1]) > UINT16_MAX;
}

bool steer_to_match(const struct trail *trail, const struct turning *turning, GRand *random,
                    struct draw *draw) {
  struct steering steering = {trail, random, draw_copy(&trail->draw)};
  bool has_changed = false;
  for (unsigned i = 0; i < RECENT_COMPARES; i++) {
    const struct compare *compare = &turning->recent[i];
    for (unsigned dword = 0; is_mismatch(compare) && dword < compare->bits / 32U; dword++)
      has_changed |= equalize(&steering, compare, dword);
  }
  if (has_changed)
    *draw = steering.draw;
  else
    draw_clear(&steering.draw);
  return has_changed;
}

struct draw steer_to_edge(const struct trail *trail, GRand *random) {
  struct steering steering = {trail, random, draw_copy(&trail->draw)};
  for (unsigned left = 1 + below(&steering, 3); left > 0 && trail->compares->len; left--) {
    const struct compare *compare =
        &g_array_index(trail->compares, struct compare, below(&steering, trail->compares->len));
    const struct read *read = likely_input(&steering, compare);
    if (!replace_operand(&steering, compare) && read)
      (compare->is_float ? redraw : move_by_distance)(&steering, compare, read);
  }
  return steering.draw;
}

struct draw wait_longer(const struct trail *trail, unsigned patience, enum shape shape) {
  struct draw draw = draw_copy(&trail->draw);
  change_input(&draw, setting_address(SETTING_PATIENCE), patience);
  change_input(&draw, setting_address(SETTING_SHAPE), shape);
  return draw;
}

void make_small(struct draw *draw) {
  change_input(draw, setting_address(SETTING_INTEGERS), STYLE_SMALL);
  change_input(draw, setting_address(SETTING_DATA), STYLE_SMALL);
}
