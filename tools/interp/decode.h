/* From machine code, through the disassembler's text, to struct instr. */
#ifndef GCN_INTERP_DECODE_H
#define GCN_INTERP_DECODE_H

#include "object.h"
#include "syntax.h"

struct decoder *decoder_new(const struct gcn_object *object, unsigned wave_size);
void decoder_free(struct decoder *decoder);

/* Decodes on first need, and keeps the result. An instruction that is not understood faults only
 * when it is executed. Returns NULL for an address outside the code. */
const struct instr *decode(struct decoder *decoder, uint64_t address);
/* In bytes, and cheaper than decoding. 0 outside the code. */
unsigned instruction_size(struct decoder *decoder, uint64_t address);

/* What the decoders of the families share. */
struct decoding {
  struct statement statement;
  struct instr *instr;
  unsigned generation;
  enum family family;
  unsigned wave_size;
  uint32_t first_dword, last_dword;
  const char *bad_operand; /* Set for an operand that could not be parsed. */
  const char *illegality;  /* Set for a form that the disassembler accepts and the chip does not. */
};

struct operand decode_operand(struct decoding *decoding, unsigned index, const struct type *type);
/* Records the registers of an operand, or only the half that holds a field of up to 16 bits. */
void note_use(struct decoding *decoding, const struct operand *operand, enum use_kind kind);
void note_field_use(struct decoding *decoding, const struct operand *operand, unsigned offset,
                    unsigned width, enum use_kind kind);
/* Says that the instruction takes a place in a queue, which also delivers its result. */
void join_queue(struct decoding *decoding, enum queue queue);
/* Removes the modifiers that only steer caches. Returns whether an atomic's ask for the old value.
 */
bool take_cache_policy(struct statement *statement);

/* An instruction whose executor only needs its operands. */
struct plain_row {
  const char *mnemonic;
  void (*execute)(struct wave *wave, const struct instr *instr);
  /* For each operand `r` if it is read, `w` if written, `l` if loaded, or `-` to skip it. */
  const char *operands;
  enum queue queue;
};
/* The last row has no mnemonic. */
bool decode_plain(struct decoding *decoding, const struct plain_row *rows);

/* Each returns false if the statement is not of its family. decode_alu appends to the parts that
 * the instruction already has. */
bool decode_alu(struct decoding *decoding);
bool decode_wait(struct decoding *decoding);
bool decode_control(struct decoding *decoding);
bool decode_system(struct decoding *decoding);
bool decode_lanes(struct decoding *decoding);
bool decode_matrix(struct decoding *decoding);
bool decode_access(struct decoding *decoding);
bool decode_hashed(struct decoding *decoding);

/* Gives the instruction a permutation if it has DPP's modifiers, and returns whether it has. */
bool decode_dpp(struct decoding *decoding);
void decode_swizzle(struct decoding *decoding);
void await_queue(struct instr *instr, enum queue queue, unsigned left_waiting);

#endif
