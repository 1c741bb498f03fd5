/* Image instructions out of the non-sequential address (NSA) form, which spends a byte on each
 * address register after the first.
 *
 *   image_sample v[0:3], [v4, v5, v6], ...  ->  image_sample v[0:3], v[4:6], ... */
#include "passes/shrink/shrink.h"

static bool sequential_image(struct edit *edit, struct instr *in) {
  const struct function *fn = edit->fn;
  unsigned sequential = related_opcode(in->opcode, TO_SEQUENTIAL_IMAGE);
  if (sequential == NO_OPCODE)
    return false;
  unsigned first = index_of_name(in->opcode, NAME_vaddr0);
  unsigned last = first + layout_of(in->opcode)->slot_count - layout_of(sequential)->slot_count;

  MIROperand lowest = part_of(fn, operand_at(in, first), 0, 32);
  int tuples = MIRGetOperandClass(fn->ref, sequential, first);
  MIROperand tuple = reg_operand(MIRGetSuperRegister(fn->ref, lowest.reg, SUB0, tuples));

  tuple.renamable = operand_at(in, first).renamable;
  tuple.undef = tuple.kill = true;
  unsigned offset = 0;
  for (unsigned index = first; index <= last; index++) {
    MIROperand address = operand_at(in, index);
    unsigned bits = bits_of(fn, address);
    if (!same_register(part_of(fn, address, 0, 32), part_of(fn, tuple, offset, 32)))
      return false;
    offset += bits;
    tuple.undef &= address.undef;
    tuple.kill &= address.kill;
  }
  /* A tuple that is longer than the addresses ends in registers that hold something else. */
  tuple.kill &= offset == bits_of(fn, tuple);

  for (unsigned index = first + 1; index <= last; index++)
    set_named_operand(in, slot_at(in->opcode, index)->name, NO_OPERAND);
  set_named_operand(in, NAME_vaddr0, tuple);
  in->opcode = sequential;
  add_cost(edit, in->ref, (struct cost){.bytes = -4}); /* LLVM gives both forms one size */
  return true;
}

struct rule shrink_image_rules[] = {
    {"sequential-image", "An image instruction with consecutive addresses leaves the NSA form",
     PARITY, .traits = IS_IMAGE, .wanted = is_allocated, .propose = sequential_image},
    END_OF_RULES,
};
