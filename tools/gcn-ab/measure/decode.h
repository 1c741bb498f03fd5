/* Turns a function's bytes into instructions. */
#ifndef GCN_AB_DECODE_H
#define GCN_AB_DECODE_H

#include "measure/object.h"
#include "model/target.h"

enum { WORD_BYTES = 4, NO_TARGET = -1 };

struct instruction {
  char *text;
  uint64_t offset; /* in the function */
  unsigned size;
  int64_t target; /* the offset that it jumps to, or NO_TARGET */
  /* The offset that its last operand stands for, or NO_TARGET. The text then stops before that
   * operand, and the listing adds a label and the suffix. */
  int64_t label;
  const char *label_suffix;
  unsigned line; /* in the listing, from 1 */
};

struct code {
  GArray *instructions; /* of struct instruction */
  bool is_decoded;      /* false if they are mere words */
  bool has_targets;     /* false if the branches could not be followed */
};

/* False for gfx6 and gfx7, whose objects then need -mattr=+DumpCode. */
bool decoder_has_disassembler(const char *cpu);

struct decoder *decoder_new(const struct object *object, const struct target *target);
void decoder_free(struct decoder *decoder);

/* Call it for the object's functions in order, and unref the instructions. */
struct code decode_function(struct decoder *decoder, const struct symbol *function, bool wave64);

#endif
