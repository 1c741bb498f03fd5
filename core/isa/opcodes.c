#include "core/isa/opcodes.h"

#include <stdlib.h>

int index_of_name(unsigned opcode, enum operand_name name) {
  for (int i = 0; i < layout_of(opcode)->slot_count; i++)
    if (slot_at(opcode, i)->name == name)
      return i;
  return -1;
}

bool opcode_in(unsigned opcode, const uint16_t *list) {
  for (; *list != NO_OPCODE; list++)
    if (*list == opcode)
      return true;
  return false;
}

static int compare_relations(const void *left, const void *right) {
  const struct relation_entry *a = left, *b = right;
  return a->relation != b->relation ? a->relation - b->relation : a->from - b->from;
}

unsigned related_opcode(unsigned opcode, enum relation relation) {
  struct relation_entry key = {.relation = relation, .from = opcode};
  const struct relation_entry *found =
      bsearch(&key, relation_table, RELATION_COUNT, sizeof key, compare_relations);
  return found ? found->to : NO_OPCODE;
}
