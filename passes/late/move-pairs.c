/* Two moves into the halves of an aligned pair of registers, as one 64-bit move. */
#include "passes/late/stages.h"

enum { PAIR_SCALAR_MOVES, PAIR_VECTOR_MOVES };

struct rule move_pair_rules[] = {
    {"pair-scalar-moves", "Two scalar moves into one register pair become s_mov_b64",
     .group = EXTRA},
    {"pair-vector-moves", "Two vector moves into one register pair become v_mov_b64",
     .group = EXTRA},
    END_OF_RULES};

enum { REACH = 16 };

static MIROperand pair_at(const struct function *fn, unsigned place) {
  int pairs = is_vgpr_place(place) ? RC_VReg_64_Align2 : RC_SGPR_64;
  unsigned reg = MIRGetSuperRegister(fn->ref, register_in(place).reg, SUB0, pairs);
  return reg ? reg_operand(reg) : NO_OPERAND;
}

static MIROperand joined_source(const struct function *fn, struct source low, struct source high) {
  if (low.place == NO_PLACE && high.place == NO_PLACE)
    return imm_operand((int64_t)((uint64_t)high.constant << 32 | (uint32_t)low.constant));
  bool is_pair = low.place % 2 == 0 && high.place == low.place + 1;
  return is_pair ? pair_at(fn, low.place) : NO_OPERAND;
}

static unsigned size_of(const struct step *move) {
  return move->literal_operands ? 8 : 4;
}

/* The move into the other half of `first`'s pair, if it can run as early as `first`. */
static struct step *find_partner(const struct code *code, struct step *first) {
  const struct step *end = end_of_block(code, first);
  struct run other = {first->move_to ^ 1, 1};
  struct step *step = first + 1;
  for (; step < end && !touches(step, other); step++)
    if (step - first == REACH || has_place(&step->writes, EXEC_PLACE) ||
        has_trait(step->opcode, HAS_SIDE_EFFECTS | IS_CALL))
      return NULL;
  if (step == end || step->move_width != 1 || step->move_to != other.first)
    return NULL;
  for (const struct step *earlier = first; earlier < step; earlier++)
    if (step->moved[0].place != NO_PLACE && has_place(&earlier->writes, step->moved[0].place))
      return NULL;
  return step;
}

/* s_mov_b32 s4, 0  ->  s_mov_b64 s[4:5], 0
 * s_mov_b32 s5, 0
 * and likewise v_mov_b64, on the chips that have it. */
static void pair_with_partner(struct code *code, struct step *first) {
  struct function *fn = code->fn;
  struct step *second = find_partner(code, first);
  if (!second)
    return;
  const struct step *low = first->move_to % 2 ? second : first;
  const struct step *high = first->move_to % 2 ? first : second;
  bool is_vector = is_vgpr_place(low->move_to);
  struct instr pair = {.opcode = is_vector ? V_MOV_B64_e32 : S_MOV_B64,
                       .src = {joined_source(fn, low->moved[0], high->moved[0])}};
  if (!is_present(pair.src[0]))
    return;
  pair.dst = pair_at(fn, low->move_to);
  if (decides_branch(code, first) || decides_branch(code, second) || !encodes(fn, &pair) ||
      instr_size(fn, &pair) >= size_of(low) + size_of(high) ||
      !rule_fires(fn, &move_pair_rules[is_vector ? PAIR_VECTOR_MOVES : PAIR_SCALAR_MOVES],
                  first->ref))
    return;
  erase_step(code, second);
  replace_step(code, first, &pair);
}

void pair_moves(struct code *code) {
  bool has_vector_pairs = has_opcode(code->fn, V_MOV_B64_e32);
  for (struct step *step = code->steps; step < code->steps + code->step_count; step++)
    if (step->move_width == 1 && (has_vector_pairs || !is_vgpr_place(step->move_to)))
      pair_with_partner(code, step);
}
