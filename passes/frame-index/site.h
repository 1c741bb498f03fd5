/* The place where one instruction's addresses are built: what is live there, which registers may
 * serve as temporaries, and where new instructions go. */
#ifndef GCN_FRAME_INDEX_SITE_H
#define GCN_FRAME_INDEX_SITE_H

#include "passes/frame-index/holders.h"
#include "passes/frame-index/parking.h"

/* A live register that holds an address for the length of one instruction. */
struct loan {
  enum { FROM_FRAME_REGISTER, THROUGH_MEMORY, THROUGH_VGPR } kind;
  unsigned reg;
  struct address address; /* FROM_FRAME_REGISTER: what it holds meanwhile */
  unsigned keeper;        /* THROUGH_VGPR: where its own value is meanwhile */
};

struct site {
  struct function *fn;
  struct edit *edit;
  const struct frame *frame;
  struct holders *holders;

  MIRInstrRef user;
  bool past_user; /* new instructions go after `user`, and not before it */
  /* The latest instruction waits here, since it may yet take the user's place. */
  bool has_last;
  struct instr last;

  struct reg_set live; /* where the next instruction goes */
  struct reg_set live_after;
  struct reg_set taken;   /* the temporaries */
  struct reg_set written; /* by the instructions emitted so far */
  bool whole_wave;        /* EXEC includes lanes that liveness does not speak for */

  unsigned loan_count;
  struct loan loans[2 * MAX_PENDING]; /* an SGPR's keeper may itself be borrowed */
};

static inline bool scc_is_live(const struct site *site) {
  return has_register(&site->live, SCC);
}

/* Whether `reg` can be overwritten here. The user's own result can, unless it is also a source. */
bool is_free(const struct site *site, unsigned reg);
/* A free SGPR or VGPR, or 0. */
unsigned find_free(const struct site *site, enum bank bank);
/* The same, but not one that the user writes. */
unsigned find_spare(const struct site *site, enum bank bank);
/* A spare one that the function uses elsewhere, and that so adds nothing to its register count. */
unsigned find_idle(const struct site *site, enum bank bank);
/* VCC if it is free, else a free SGPR pair, else 0. For chips before gfx9, which are wave64. */
unsigned find_carry(const struct site *site);
/* A register that the user does not touch, live or not, or 0. */
unsigned find_bystander(const struct site *site, enum bank bank);

static inline MIROperand take(struct site *site, unsigned reg) {
  add_register(&site->taken, reg);
  return reg_operand(reg);
}

void emit_instr(struct site *site, const struct instr *in);
/* Emits `dst = opcode src0, src1`. An SCC result is marked dead unless SCC is live here. */
void emit(struct site *site, unsigned opcode, MIROperand dst, MIROperand src0, MIROperand src1);

/* Adds the latest instruction to the edit. */
void flush(struct site *site);

/* Gives the user its final form. From then on, instructions are emitted after it. */
void replace_user(struct site *site, const struct instr *in);

void report_no_register(const struct site *site);

#endif
