#include "core/rewrite/rule-index.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned hash(unsigned opcode) {
  return opcode * 0x9e3779b1 >> 16;
}

__attribute__((noinline)) uint64_t find_rules(const struct rule_index *index, unsigned opcode) {
  uint64_t wanted = 0, traits = layout_of(opcode)->traits;
  const struct listed_opcode *table = index->by_opcode;
  for (unsigned i = hash(opcode); table[i &= index->opcode_mask].is_used; i++)
    if (table[i].opcode == opcode)
      wanted |= UINT64_C(1) << table[i].rule;
  for (unsigned i = 0; i < index->trait_sets; i++)
    if (traits & index->by_traits[i].traits)
      wanted |= index->by_traits[i].rules;
  return wanted;
}

static void add_rule(struct rule_index *index, struct rule *rule) {
  unsigned number = index->count++;
  index->rules[number] = rule;
  for (const uint16_t *opcode = rule->opcodes; opcode && *opcode != NO_OPCODE; opcode++) {
    unsigned i = hash(*opcode);
    while (index->by_opcode[i &= index->opcode_mask].is_used)
      i++;
    index->by_opcode[i] = (struct listed_opcode){*opcode, number, true};
  }
  if (!rule->traits)
    return;
  unsigned set = 0;
  while (set < index->trait_sets && index->by_traits[set].traits != rule->traits)
    set++;
  if (set == index->trait_sets)
    index->by_traits[index->trait_sets++].rules = 0;
  index->by_traits[set].traits = rule->traits;
  index->by_traits[set].rules |= UINT64_C(1) << number;
}

struct rule_index *index_rules(const struct pass *pass) {
  struct rule *rules[MAX_RULES];
  unsigned count = 0, opcode_count = 1;
  for (struct rule *const *table = pass->rules; *table; table++) {
    for (struct rule *rule = *table; rule->name; rule++) {
      if (rule->on_request || !(rule->opcodes || rule->traits))
        continue;
      if (count == MAX_RULES) {
        fprintf(stderr, "gcnpasses: %s has more than %d rules\n", pass->name, MAX_RULES);
        abort();
      }
      rules[count++] = rule;
      for (const uint16_t *opcode = rule->opcodes; opcode && *opcode != NO_OPCODE; opcode++)
        opcode_count++;
    }
  }
  unsigned mask = UINT_MAX >> __builtin_clz(3 * opcode_count);
  size_t table_bytes = (mask + 1) * sizeof(struct listed_opcode);
  struct rule_index *index = malloc(sizeof *index + table_bytes);
  if (!index)
    abort();
  memset(index, 0, offsetof(struct rule_index, rules));
  memset(index->by_opcode, 0, table_bytes);
  index->opcode_mask = mask;
  for (unsigned number = 0; number < count; number++)
    add_rule(index, rules[number]);
  return index;
}
