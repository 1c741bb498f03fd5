/* The disassembler's text, split into a mnemonic, operands and modifiers. */
#ifndef GCN_INTERP_SYNTAX_H
#define GCN_INTERP_SYNTAX_H

#include "instr.h"

enum { MAX_WORDS = 32 };

struct statement {
  const char *mnemonic; /* Without _e32, _e64, _sdwa or _dpp. */
  const char *operands[MAX_WORDS];
  unsigned operand_count;
  const char *modifiers[MAX_WORDS]; /* Those that no decoder has taken yet. */
  unsigned modifier_count;
};

/* Cuts `text` up in place. Returns false if it has more words than any valid instruction. The
 * registers of a list, as in an image's address, become operands of their own. */
bool split_statement(char *text, struct statement *statement);

/* An export's first operand is its target. */
bool is_export(const struct statement *statement);

/* Removes the modifier `name` or `name:VALUE`. Returns VALUE, or "", or NULL if it is not there. */
const char *take_modifier(struct statement *statement, const char *name);
int64_t take_number(struct statement *statement, const char *name);

/* `name:[1,0,1]` as a set of bits, the first in bit 0. `length` is 0 if it is not there. */
struct bit_list {
  unsigned bits;
  unsigned length;
};
struct bit_list take_bit_list(struct statement *statement, const char *name);

/* Parses a register name at the start of `text`. Returns what follows it, or NULL. */
const char *parse_register(const char *text, struct operand *operand);
/* The name of one dword of a register file. The caller frees it. */
char *register_name(enum operand_kind kind, unsigned reg);

/* Parses an operand with its modifiers. `type` decides which bits a constant stands for. */
bool parse_operand(const char *text, const struct type *type, struct operand *operand);

#endif
