#include "passes/late/repeated-values.h"
#include "core/analysis/known-values.h"
#include "passes/late/readers.h"

#include <stdlib.h>

/* ---- Listing ---- */

static int compare(int64_t a, int64_t b) {
  return (a > b) - (a < b);
}

static int compare_values(const struct use *a, const struct use *b) {
  return a->bank != b->bank             ? compare(a->bank, b->bank)
         : a->value.reg != b->value.reg ? compare(a->value.reg, b->value.reg)
                                        : compare(a->value.imm, b->value.imm);
}

static int compare_uses(const void *left, const void *right) {
  const struct use *a = left, *b = right;
  return compare_values(a, b) ? compare_values(a, b) : compare(a->position, b->position);
}

static int compare_repeats(const void *left, const void *right) {
  const struct repeated_value *a = left, *b = right;
  int order = compare(b->uses->bank, a->uses->bank);
  order = order ? order : compare(b->end - b->uses, a->end - a->uses);
  return order ? order : compare(a->uses->position, b->uses->position);
}

/* The value for which an instruction could use a register of this bank, or NO_OPERAND. */
static MIROperand wanted_value(const struct function *fn, MIRInstrRef ref, enum bank bank) {
  unsigned opcode = MIRGetOpcode(ref);
  struct move move;
  if (has_trait(opcode, bank == BANK_VGPR ? IS_VALU : IS_SALU) && read_move(fn, ref, &move) &&
      move.count == 1) {
    MIROperand value = move.values[0];
    /* LLVM folds a branch on a mask that its own block sets to 0 or -1, which saves more. */
    bool is_wanted = bank == BANK_VGPR ? !is_vgpr(fn, value)
                                       : is_imm(value) && value.imm != 0 && value.imm != -1;
    return is_wanted ? value : NO_OPERAND;
  }
  if (bank == BANK_SGPR)
    return find_literal(fn, ref);
  if (opcode != V_CNDMASK_B32_e64 ||
      MIRGetOperand(ref, index_of_role(opcode, ROLE_SRC2)).reg != fn->vcc)
    return NO_OPERAND;
  MIRGlance second = MIRGlanceAtOperand(ref, index_of_role(opcode, ROLE_SRC1));
  return second.is_immediate ? imm32(second.value) : NO_OPERAND;
}

unsigned find_repeated_values(struct stretches *code, struct repeated_value **values) {
  struct use *uses = NULL;
  unsigned use_count = 0, count = 0;
  for (unsigned position = 0; position < code->count; position++) {
    for (enum bank bank = BANK_SGPR; bank <= BANK_VGPR; bank++) {
      MIROperand value = wanted_value(code->fn, code->positions[position].ref, bank);
      if (!is_present(value))
        continue;
      uses = with_room(code->fn, uses, use_count, sizeof *uses);
      uses[use_count++] = (struct use){value, bank, .position = position};
    }
  }
  if (use_count < 2)
    return 0;
  qsort(uses, use_count, sizeof *uses, compare_uses);
  *values = NEW(code->fn, struct repeated_value, use_count / 2);
  for (struct use *first = uses, *end = uses; first < uses + use_count; first = end) {
    while (end < uses + use_count && !compare_values(first, end))
      end++;
    if (end - first > 1)
      (*values)[count++] = (struct repeated_value){first, end};
  }
  qsort(*values, count, sizeof **values, compare_repeats);
  return count;
}

/* ---- One use ---- */

/* v_cndmask_b32_e64 v0, 0, K, vcc  ->  v_cndmask_b32_e32 v0, 0, v4, vcc */
static bool take_operand(const struct function *fn, const struct use *use, unsigned holder,
                         struct instr *in) {
  if (use->bank == BANK_SGPR)
    return same_operand(find_literal(fn, in->ref), use->value) &&
           read_from_register(fn, in, holder);
  /* A select into a reserved VGPR may run with all lanes on, when no other VGPR is spare. */
  if (MIRIsReserved(fn->ref, in->dst.reg))
    return false;
  in->opcode = V_CNDMASK_B32_e32; /* a move has no mask, and will not encode as that */
  in->src[1] = reg_operand(holder);
  return encodes(fn, in);
}

bool read_holder(struct edit *edit, MIRInstrRef ref, const struct use *use, unsigned holder) {
  if (use->is_temporary)
    return redirect_readers(edit, ref, holder);
  struct instr in;
  read_instr(edit->fn, ref, &in);
  return take_operand(edit->fn, use, holder, &in) && replace(edit, &in);
}

/* The holder is not chosen yet, so a register that every encoding reaches stands in for it. */
void weigh_use(struct stretches *code, struct rule *rule, struct use *use) {
  struct function *fn = code->fn;
  MIRInstrRef ref = code->positions[use->position].ref, last = NULL;
  unsigned stand_in = use->bank == BANK_SGPR ? SGPR0 + 101 : VGPR0 + 127;
  if (!ref)
    return;
  struct instr in;
  read_instr(fn, ref, &in);
  struct cost cost = cost_of(fn, &in);
  struct move move;
  if (banks_of(fn, in.dst) == use->bank && read_move(fn, ref, &move) && !has_extra_operands(ref))
    last = redirect_readers(begin_edit(fn, rule, ref), ref, stand_in);
  use->is_temporary = last;
  for (use->last = use->position; last && code->positions[use->last].ref != last;)
    use->last++;
  if (last)
    use->saving = cost;
  else if (take_operand(fn, use, stand_in, &in))
    use->saving = add_costs(cost, cost_of(fn, &in), -1);
}
