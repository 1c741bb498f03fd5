/* From machine code, through the disassembler's text, to struct instr. */
#ifndef GCN_INTERP_DECODE_H
#define GCN_INTERP_DECODE_H

#include "object.h"
#include "syntax.h"

struct decoder *decoder_new(const struct gcn_object *object, unsigned wave_size);
void decoder_free(struct decoder *decoder);

/* Decodes on first need, so only an instruction that is reached has to be known. The decoder keeps
 * the result. Returns NULL on failure. */
const struct instr *decode(struct decoder *decoder, uint64_t address, char **error);

/* What the decoders of the three families share. */
struct decoding {
  struct statement statement;
  unsigned generation;
  unsigned wave_size;
  uint32_t first_dword, last_dword;
  const char *bad_operand; /* Set for an operand that could not be parsed. */
};

struct operand decode_operand(struct decoding *decoding, unsigned index, const struct type *type);

/* Each returns false if the statement is not of its family. decode_alu appends to the parts that
 * the instruction already has. */
bool decode_alu(struct decoding *decoding, struct instr *instr);
bool decode_access(struct decoding *decoding, struct instr *instr);
bool decode_control(struct decoding *decoding, struct instr *instr);

#endif
