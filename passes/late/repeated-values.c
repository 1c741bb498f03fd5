#include "passes/late/repeated-values.h"
#include "core/analysis/known-values.h"
#include "passes/late/readers.h"

#include <stdlib.h>

/* ---- Listing ---- */

static int compare_repeats(const void *left, const void *right) {
  const struct repeated_value *a = *(struct repeated_value *const *)left;
  const struct repeated_value *b = *(struct repeated_value *const *)right;
  return (int)(a->first->bank != b->first->bank ? b->first->bank - a->first->bank
               : a->count != b->count           ? b->count - a->count
                                                : a->first->position - b->first->position);
}

/* The value for which an instruction could use a register of this bank, or NO_OPERAND. */
static MIROperand wanted_value(const struct function *fn, MIRInstrRef ref, enum bank bank) {
  unsigned opcode = MIRGetOpcode(ref);
  struct move move;
  if (has_trait(opcode, bank == BANK_VGPR ? IS_VALU : IS_SALU) && shortcut(may_be_move(opcode)) &&
      read_move(fn, ref, &move) && move.count == 1) {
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

/* Appends a copy of `use` to its value, in a hash table, and returns that. */
static struct repeated_value *add_use(struct function *fn, struct repeated_value **table,
                                      unsigned size, struct use use) {
  struct repeated_value **link = &table[((uint32_t)use.value.imm + use.value.reg) % size];
  while (*link &&
         ((*link)->first->bank != use.bank || !same_operand((*link)->first->value, use.value)))
    link = &(*link)->same_hash;
  struct repeated_value *value = *link = *link ? *link : NEW(fn, struct repeated_value, 1);
  struct use *copy = raw_memory(fn, sizeof use);
  *copy = use;
  *(value->count++ ? &value->last->next : &value->first) = copy;
  value->last = copy;
  return value;
}

unsigned find_repeated_values(struct stretches *code, struct repeated_value ***values) {
  struct function *fn = code->fn;
  unsigned size = code->count / 8 | 1, count = 0;
  struct repeated_value **table = NEW(fn, struct repeated_value *, size);
  *values = raw_memory(fn, (code->count + 1) * sizeof(struct repeated_value *));
  for (unsigned position = 0; position < code->count; position++) {
    for (enum bank bank = BANK_SGPR; bank <= BANK_VGPR; bank++) {
      MIROperand wanted = wanted_value(fn, code->positions[position].ref, bank);
      if (!is_present(wanted))
        continue;
      struct repeated_value *value =
          add_use(fn, table, size, (struct use){wanted, bank, .position = position});
      (*values)[count] = value;
      count += value->count == 2;
    }
  }
  qsort(*values, count, sizeof(struct repeated_value *), compare_repeats);
  return count;
}

/* ---- One use ---- */

/* v_cndmask_b32_e64 v0, 0, K, vcc  ->  v_cndmask_b32_e32 v0, 0, v4, vcc */
static void take_operand(const struct function *fn, const struct use *use, unsigned holder,
                         struct instr *in) {
  if (use->bank == BANK_SGPR) {
    read_from_register(fn, in, holder);
    return;
  }
  in->opcode = V_CNDMASK_B32_e32; /* a move has no mask, and will not encode as that */
  in->src[1] = reg_operand(holder);
}

bool read_holder(struct edit *edit, MIRInstrRef ref, const struct use *use, unsigned holder) {
  if (use->is_temporary)
    return redirect_readers(edit, ref, holder);
  struct instr in;
  read_instr(edit->fn, ref, &in);
  take_operand(edit->fn, use, holder, &in);
  return replace(edit, &in);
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
  if (last) {
    use->saving = cost;
    return;
  }
  /* A select into a reserved VGPR may run with all lanes on, when no other VGPR is spare. */
  bool has_operand = use->bank == BANK_SGPR ? same_operand(find_literal(fn, ref), use->value)
                                            : !MIRIsReserved(fn->ref, in.dst.reg);
  take_operand(fn, use, stand_in, &in);
  if (has_operand && encodes(fn, &in))
    use->saving = add_costs(cost, cost_of(fn, &in), -1);
}
