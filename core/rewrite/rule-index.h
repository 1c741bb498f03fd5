/* Which of a pass's rules want an opcode. */
#ifndef GCN_REWRITE_RULE_INDEX_H
#define GCN_REWRITE_RULE_INDEX_H

#include "core/rewrite/rule.h"

enum { RECENT_OPCODES = 512 };

struct rule_index {
  /* The opcodes that have been looked up lately, plus 1. A module has few different ones. */
  uint16_t recent_opcodes[RECENT_OPCODES];
  unsigned count, trait_sets, opcode_mask;

  /* The rest starts unset. */
  struct rule *rules[MAX_RULES]; /* those to which the driver offers instructions */
  uint64_t recent_rules[RECENT_OPCODES];
  /* A bit for each rule that wants one of these traits. */
  struct {
    uint64_t traits, rules;
  } by_traits[MAX_RULES];
  /* A hash table, at most a third full, with an entry for each opcode that a rule lists. */
  struct listed_opcode {
    uint16_t opcode;
    uint8_t rule;
    bool is_used;
  } by_opcode[];
};

/* The result is from malloc(). */
struct rule_index *index_rules(const struct pass *pass);

uint64_t find_rules(const struct rule_index *index, unsigned opcode);

/* A bit for each of `index->rules`. */
static inline uint64_t rules_for(struct rule_index *index, unsigned opcode) {
  unsigned i = opcode % RECENT_OPCODES;
  if (index->recent_opcodes[i] != opcode + 1) {
    index->recent_opcodes[i] = opcode + 1;
    index->recent_rules[i] = find_rules(index, opcode);
  }
  return index->recent_rules[i];
}

#endif
