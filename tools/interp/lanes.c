/* The instructions that move values between lanes. */
#include "decode.h"
#include "execute.h"

/* To and from scalars */

static unsigned lane_number(struct wave *wave, const struct operand *operand) {
  struct value lane = value_and(read_operand(wave, operand, 0), known(wave->size - 1));
  return require_defined(wave, lane, "a lane number");
}

static void read_lane(struct wave *wave, const struct instr *instr) {
  unsigned lane = lane_number(wave, &instr->operands[2]);
  write_operand(wave, &instr->operands[0], 0, read_operand(wave, &instr->operands[1], lane));
}

static void read_first_lane(struct wave *wave, const struct instr *instr) {
  uint64_t lanes = active_lanes(wave);
  unsigned lane = lanes ? take_lane(&lanes) : 0;
  write_operand(wave, &instr->operands[0], 0, read_operand(wave, &instr->operands[1], lane));
}

static void write_lane(struct wave *wave, const struct instr *instr) {
  unsigned lane = lane_number(wave, &instr->operands[2]);
  write_operand(wave, &instr->operands[0], lane, read_operand(wave, &instr->operands[1], 0));
}

/* Permutations */

uint64_t resolve_permutation(const struct permutation *permutation, uint64_t active,
                             uint8_t source_lanes[MAX_LANES]) {
  uint64_t writing = active & permutation->enabled;
  for (uint64_t left = writing; left;) {
    unsigned lane = take_lane(&left), source = permutation->source[lane];
    bool is_valid = source != NO_LANE && (permutation->reads_inactive || active >> source & 1);
    source_lanes[lane] = is_valid ? source : NO_LANE;
    if (!is_valid && !permutation->reads_zero)
      writing &= ~(UINT64_C(1) << lane);
  }
  return writing;
}

/* Operand 0 gets operand `src`. The `doubtful` lanes chose their source by poison. */
static void permute(struct wave *wave, const struct instr *instr, unsigned src,
                    const struct permutation *permutation, uint64_t doubtful) {
  uint8_t sources[MAX_LANES];
  uint64_t active = active_lanes(wave);
  uint64_t writing = resolve_permutation(permutation, active, sources) & ~doubtful;
  struct value values[MAX_LANES] = {0};
  for (uint64_t left = writing; left;) {
    unsigned lane = take_lane(&left);
    if (sources[lane] != NO_LANE)
      values[lane] = read_operand(wave, &instr->operands[src], sources[lane]);
  }
  for (uint64_t left = writing | (doubtful & active); left;) {
    unsigned lane = take_lane(&left);
    write_operand(wave, &instr->operands[0], lane,
                  doubtful >> lane & 1 ? tainted(0, 1) : values[lane]);
  }
}

static void swizzle_lanes(struct wave *wave, const struct instr *instr) {
  permute(wave, instr, 1, instr->permutation, 0);
}

static void exchange_halves(struct wave *wave, const struct instr *instr) {
  struct permutation permutation = {.enabled = wave->size == 64 ? UINT64_MAX : 0,
                                    .reads_inactive = true};
  for (unsigned lane = 0; lane < MAX_LANES; lane++)
    permutation.source[lane] = lane ^ 32;
  permute(wave, instr, 1, &permutation, 0);
}

/* Each lane has four bits of two scalars, or of its own in a VGPR, to choose within a row. The
 * immediate holds op_sel. */
static void permute_in_rows(struct wave *wave, const struct instr *instr, unsigned row_flip) {
  struct permutation permutation = {.enabled = UINT64_MAX,
                                    .reads_inactive = instr->immediate & 1,
                                    .reads_zero = instr->immediate & 2};
  bool is_per_lane = instr->operands[2].kind == OPERAND_VECTOR;
  uint64_t doubtful = 0;
  for (unsigned lane = 0; lane < wave->size; lane++) {
    struct value choices =
        read_operand(wave, &instr->operands[is_per_lane ? 2 : 2 + lane / 8 % 2], lane);
    struct value choice = value_field(choices, is_per_lane ? 0 : 4 * (lane % 8), 4);
    permutation.source[lane] = ((lane & ~15U) ^ row_flip) | choice.bits;
    doubtful |= (uint64_t)(choice.poison != 0) << lane;
  }
  permute(wave, instr, 1, &permutation, doubtful);
}

static void permute_own_row(struct wave *wave, const struct instr *instr) {
  permute_in_rows(wave, instr, 0);
}

static void permute_other_row(struct wave *wave, const struct instr *instr) {
  permute_in_rows(wave, instr, 16);
}

/* The upper `distance` lanes of each group in operand 0 change places with the lower in operand 1.
 */
static void swap_lanes(struct wave *wave, const struct instr *instr, unsigned distance) {
  struct value values[MAX_LANES];
  for (unsigned lane = 0; lane < MAX_LANES; lane++)
    values[lane] = read_operand(wave, &instr->operands[!(lane & distance)], lane);
  for (uint64_t lanes = active_lanes(wave); lanes;) {
    unsigned lane = take_lane(&lanes);
    write_operand(wave, &instr->operands[!(lane & distance)], lane, values[lane ^ distance]);
  }
}

static void swap_rows(struct wave *wave, const struct instr *instr) {
  swap_lanes(wave, instr, 16);
}

static void swap_halves(struct wave *wave, const struct instr *instr) {
  swap_lanes(wave, instr, 32);
}

/* The lane that a byte address names. On gfx10 and gfx11 each half of a wave keeps to itself. */
static struct value addressed_lane(struct wave *wave, const struct instr *instr, unsigned lane) {
  unsigned generation = wave->machine->generation;
  unsigned reach = generation == 10 || generation == 11 ? 32 : wave->size;
  struct value address =
      value_add(read_operand(wave, &instr->operands[1], lane), known(instr->immediate));
  return value_or(value_and(value_shr(address, 2, false), known(reach - 1)),
                  known(lane & ~(reach - 1)));
}

static void pull_lanes(struct wave *wave, const struct instr *instr, bool reads_inactive) {
  struct permutation permutation = {
      .enabled = UINT64_MAX, .reads_inactive = reads_inactive, .reads_zero = true};
  uint64_t doubtful = 0;
  for (unsigned lane = 0; lane < wave->size; lane++) {
    struct value source = addressed_lane(wave, instr, lane);
    permutation.source[lane] = source.bits;
    doubtful |= (uint64_t)(source.poison != 0) << lane;
  }
  permute(wave, instr, 2, &permutation, doubtful);
}

static void pull_active_lanes(struct wave *wave, const struct instr *instr) {
  pull_lanes(wave, instr, false);
}

static void pull_any_lanes(struct wave *wave, const struct instr *instr) {
  pull_lanes(wave, instr, true);
}

/* Of several lanes that send to one, the highest wins. */
static void push_lanes(struct wave *wave, const struct instr *instr) {
  struct permutation permutation = {.enabled = UINT64_MAX, .reads_zero = true};
  memset(permutation.source, NO_LANE, sizeof permutation.source);
  uint64_t poison = 0;
  for (uint64_t lanes = active_lanes(wave); lanes;) {
    unsigned lane = take_lane(&lanes);
    struct value target = addressed_lane(wave, instr, lane);
    permutation.source[target.bits] = lane;
    poison |= target.poison;
  }
  permute(wave, instr, 2, &permutation, poison ? UINT64_MAX : 0);
}

/* Decoding */

static const struct plain_row rows[] = {
    {"v_readlane_b32", read_lane, "wrr", QUEUE_NONE},
    {"v_readfirstlane_b32", read_first_lane, "wr", QUEUE_NONE},
    {"v_writelane_b32", write_lane, "wrr", QUEUE_NONE},
    {"v_permlane64_b32", exchange_halves, "wr", QUEUE_NONE},
    {"v_permlane16_b32", permute_own_row, "wrrr", QUEUE_NONE},
    {"v_permlanex16_b32", permute_other_row, "wrrr", QUEUE_NONE},
    {"v_permlane16_var_b32", permute_own_row, "wrr", QUEUE_NONE},
    {"v_permlanex16_var_b32", permute_other_row, "wrr", QUEUE_NONE},
    {"v_permlane16_swap_b32", swap_rows, "ww", QUEUE_NONE},
    {"v_permlane32_swap_b32", swap_halves, "ww", QUEUE_NONE},
    {"ds_swizzle_b32", swizzle_lanes, "lr", QUEUE_LDS},
    {"ds_permute_b32", push_lanes, "lrr", QUEUE_LDS},
    {"ds_bpermute_b32", pull_active_lanes, "lrr", QUEUE_LDS},
    {"ds_bpermute_fi_b32", pull_any_lanes, "lrr", QUEUE_LDS},
    {0},
};

bool decode_lanes(struct decoding *decoding) {
  if (!decode_plain(decoding, rows))
    return false;
  struct statement *statement = &decoding->statement;
  struct instr *instr = decoding->instr;
  /* The immediate already holds an LDS instruction's offset. */
  if (instr->queue == QUEUE_LDS)
    take_modifier(statement, "offset");
  else
    instr->immediate = take_bit_list(statement, "op_sel").bits;
  if (instr->execute == swizzle_lanes)
    decode_swizzle(decoding);
  take_modifier(statement, "fi");
  take_modifier(statement, "bound_ctrl");
  return true;
}
