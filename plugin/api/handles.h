/* What stands behind the handles of gcnpasses.h. */
#ifndef GCN_PLUGIN_API_HANDLES_H
#define GCN_PLUGIN_API_HANDLES_H

#include "core/rewrite/edit.h"
#include "include/gcnpasses.h"

/* One call of a user's callback. */
struct GCNOpaqueFunction {
  struct function *fn;
  const char *pass_name;
  struct edit *edit; /* NULL while none is open */
  bool is_proposing;
  char *memory; /* for the handles of this call */
  size_t memory_left;
};

struct GCNOpaqueOperand {
  MIROperand op;
  MIRInstrRef from[2]; /* the instructions that it was taken from; a tuple has two */
};

struct GCNOpaqueRule {
  struct rule table[2]; /* the rule, and the end of its table */
  const char *pass_name;
  GCNPropose propose;
  void *data;
  uint16_t *opcodes;
  unsigned opcode_count;
};

void *call_memory(GCNFunctionRef call, size_t size);
/* NULL for NO_OPERAND. */
GCNOperandRef wrap_operand(GCNFunctionRef call, MIROperand op, MIRInstrRef from);

static inline MIROperand unwrap_operand(GCNOperandRef handle) {
  return handle ? handle->op : NO_OPERAND;
}
static inline unsigned unwrap_opcode(GCNOpcodeRef handle) {
  return (const struct opcode_info *)handle - opcode_table;
}

/* Instructions and blocks are LLVM's own. */
#define INSTR(handle) ((MIRInstrRef)(handle))
#define BLOCK(handle) ((MIRBlockRef)(handle))

/* The number that goes with a name. An unknown one ends the host. */
unsigned number_of_name(enum name_kind kind, const char *name);
uint64_t traits_of_kind(GCNKind kind);
/* The name of the operand that has one of the roles of memory instructions. */
enum operand_name name_of_role(GCNRole role);

#endif
