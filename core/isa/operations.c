#include "core/isa/operations.h"
#include "core/isa/constants.h"

/* How an opcode's sources differ from the arguments of its operation. */
enum shape {
  AS_IS,
  REVERSED,     /* the first two are swapped */
  PACKED_FIELD, /* the offset and the width share a source */
  WITH_ONES,    /* the second argument is -1, and not written */
  BYTE,         /* a field of 8 bits at 0 */
  WORD,         /* or of 16 */
  WITH_CARRY    /* it also writes a lane mask */
};

#define BOTH_FORMS(X, name, ...) X(name##_e64, __VA_ARGS__) X(name##_e32, __VA_ARGS__)
#define BOTH_WIDTHS(X, name, first, shape)                                                         \
  X(name##_B32, SCALAR, first, 0, shape) X(name##_B64, SCALAR_64, first, 0, shape)

/* Where several do the same, the first that the chip has is the one to make. */
#define FORMS(X)                                                                                   \
  BOTH_FORMS(X, V_AND_B32, VECTOR, OP_AND, 0, AS_IS)                                               \
  BOTH_FORMS(X, V_OR_B32, VECTOR, OP_OR, 0, AS_IS)                                                 \
  BOTH_FORMS(X, V_XOR_B32, VECTOR, OP_XOR, 0, AS_IS)                                               \
  BOTH_FORMS(X, V_XNOR_B32, VECTOR, OP_XNOR, 0, AS_IS)                                             \
  BOTH_FORMS(X, V_NOT_B32, VECTOR, OP_XOR, 0, WITH_ONES)                                           \
  BOTH_FORMS(X, V_LSHLREV_B32, VECTOR, OP_SHL, 0, REVERSED)                                        \
  BOTH_FORMS(X, V_LSHRREV_B32, VECTOR, OP_LSHR, 0, REVERSED)                                       \
  BOTH_FORMS(X, V_ASHRREV_I32, VECTOR, OP_ASHR, 0, REVERSED)                                       \
  BOTH_FORMS(X, V_ADD_U32, VECTOR, OP_ADD, 0, AS_IS)                                               \
  BOTH_FORMS(X, V_SUB_U32, VECTOR, OP_SUB, 0, AS_IS)                                               \
  BOTH_FORMS(X, V_SUBREV_U32, VECTOR, OP_SUB, 0, REVERSED)                                         \
  BOTH_FORMS(X, V_MUL_U32_U24, VECTOR, OP_MUL_U24, 0, AS_IS)                                       \
  BOTH_FORMS(X, V_MUL_I32_I24, VECTOR, OP_MUL_I24, 0, AS_IS)                                       \
  BOTH_FORMS(X, V_MIN_I32, VECTOR, OP_MIN_I, 0, AS_IS)                                             \
  BOTH_FORMS(X, V_MAX_I32, VECTOR, OP_MAX_I, 0, AS_IS)                                             \
  BOTH_FORMS(X, V_MIN_U32, VECTOR, OP_MIN_U, 0, AS_IS)                                             \
  BOTH_FORMS(X, V_MAX_U32, VECTOR, OP_MAX_U, 0, AS_IS)                                             \
  X(V_ADD_CO_U32_e64, VECTOR, OP_ADD, 0, WITH_CARRY)                                               \
  X(V_SUB_CO_U32_e64, VECTOR, OP_SUB, 0, WITH_CARRY)                                               \
  X(V_MUL_LO_U32_e64, VECTOR, OP_MUL, 0, AS_IS)                                                    \
  X(V_CNDMASK_B32_e64, VECTOR, OP_SELECT, 0, AS_IS)                                                \
  X(V_BFI_B32_e64, VECTOR, OP_INSERT, 0, AS_IS)                                                    \
  X(V_BITOP3_B32_e64, VECTOR, OP_TABLE, 0, AS_IS)                                                  \
  X(V_BFE_U32_e64, VECTOR, OP_FIELD, 0, AS_IS)                                                     \
  X(V_BFE_I32_e64, VECTOR, OP_SIGNED_FIELD, 0, AS_IS)                                              \
  X(V_ALIGNBIT_B32_t16_e64, VECTOR, OP_ALIGN, 0, AS_IS)                                            \
  X(V_ALIGNBIT_B32_fake16_e64, VECTOR, OP_ALIGN, 0, AS_IS)                                         \
  X(V_ALIGNBIT_B32_opsel_e64, VECTOR, OP_ALIGN, 0, AS_IS)                                          \
  X(V_ALIGNBIT_B32_e64, VECTOR, OP_ALIGN, 0, AS_IS)                                                \
  X(V_PERM_B32_e64, VECTOR, OP_PERMUTE, 0, AS_IS)                                                  \
  X(V_DOT4_U32_U8, VECTOR, OP_DOT, 0, AS_IS)                                                       \
  X(V_AND_OR_B32_e64, VECTOR, OP_AND, OP_OR, AS_IS)                                                \
  X(V_OR3_B32_e64, VECTOR, OP_OR, OP_OR, AS_IS)                                                    \
  X(V_XOR3_B32_e64, VECTOR, OP_XOR, OP_XOR, AS_IS)                                                 \
  X(V_XAD_U32_e64, VECTOR, OP_XOR, OP_ADD, AS_IS)                                                  \
  X(V_ADD3_U32_e64, VECTOR, OP_ADD, OP_ADD, AS_IS)                                                 \
  X(V_ADD_LSHL_U32_e64, VECTOR, OP_ADD, OP_SHL, AS_IS)                                             \
  X(V_LSHL_ADD_U32_e64, VECTOR, OP_SHL, OP_ADD, AS_IS)                                             \
  X(V_LSHL_OR_B32_e64, VECTOR, OP_SHL, OP_OR, AS_IS)                                               \
  X(V_MAD_U32_U24_e64, VECTOR, OP_MUL_U24, OP_ADD, AS_IS)                                          \
  X(V_MAD_I32_I24_e64, VECTOR, OP_MUL_I24, OP_ADD, AS_IS)                                          \
  X(V_MIN3_I32_e64, VECTOR, OP_MIN_I, OP_MIN_I, AS_IS)                                             \
  X(V_MAX3_I32_e64, VECTOR, OP_MAX_I, OP_MAX_I, AS_IS)                                             \
  X(V_MIN3_U32_e64, VECTOR, OP_MIN_U, OP_MIN_U, AS_IS)                                             \
  X(V_MAX3_U32_e64, VECTOR, OP_MAX_U, OP_MAX_U, AS_IS)                                             \
  X(V_MINMAX_I32_e64, VECTOR, OP_MIN_I, OP_MAX_I, AS_IS)                                           \
  X(V_MAXMIN_I32_e64, VECTOR, OP_MAX_I, OP_MIN_I, AS_IS)                                           \
  X(V_MINMAX_U32_e64, VECTOR, OP_MIN_U, OP_MAX_U, AS_IS)                                           \
  X(V_MAXMIN_U32_e64, VECTOR, OP_MAX_U, OP_MIN_U, AS_IS)                                           \
  BOTH_WIDTHS(X, S_AND, OP_AND, AS_IS)                                                             \
  BOTH_WIDTHS(X, S_OR, OP_OR, AS_IS)                                                               \
  BOTH_WIDTHS(X, S_XOR, OP_XOR, AS_IS)                                                             \
  BOTH_WIDTHS(X, S_NOT, OP_XOR, WITH_ONES)                                                         \
  BOTH_WIDTHS(X, S_ANDN2, OP_AND_NOT, AS_IS)                                                       \
  BOTH_WIDTHS(X, S_ORN2, OP_OR_NOT, AS_IS)                                                         \
  BOTH_WIDTHS(X, S_NAND, OP_NAND, AS_IS)                                                           \
  BOTH_WIDTHS(X, S_NOR, OP_NOR, AS_IS)                                                             \
  BOTH_WIDTHS(X, S_XNOR, OP_XNOR, AS_IS)                                                           \
  X(S_LSHL_B32, SCALAR, OP_SHL, 0, AS_IS)                                                          \
  X(S_LSHR_B32, SCALAR, OP_LSHR, 0, AS_IS)                                                         \
  X(S_ASHR_I32, SCALAR, OP_ASHR, 0, AS_IS)                                                         \
  X(S_BFE_U32, SCALAR, OP_FIELD, 0, PACKED_FIELD)                                                  \
  X(S_BFE_I32, SCALAR, OP_SIGNED_FIELD, 0, PACKED_FIELD)                                           \
  X(S_SEXT_I32_I8, SCALAR, OP_SIGNED_FIELD, 0, BYTE)                                               \
  X(S_SEXT_I32_I16, SCALAR, OP_SIGNED_FIELD, 0, WORD)                                              \
  X(S_PACK_LL_B32_B16, SCALAR, OP_JOIN, 0, AS_IS)                                                  \
  X(S_ADD_I32, SCALAR, OP_ADD, 0, AS_IS)                                                           \
  X(S_SUB_I32, SCALAR, OP_SUB, 0, AS_IS)                                                           \
  X(S_MUL_I32, SCALAR, OP_MUL, 0, AS_IS)                                                           \
  X(S_MIN_I32, SCALAR, OP_MIN_I, 0, AS_IS)                                                         \
  X(S_MAX_I32, SCALAR, OP_MAX_I, 0, AS_IS)                                                         \
  X(S_MIN_U32, SCALAR, OP_MIN_U, 0, AS_IS)                                                         \
  X(S_MAX_U32, SCALAR, OP_MAX_U, 0, AS_IS)

struct form {
  uint16_t opcode;
  uint8_t alu, first, second, shape;
};

#define AS_ROW(...) {__VA_ARGS__},
#define AS_CASE(opcode, ...)                                                                       \
  case opcode:                                                                                     \
    return (struct form){opcode, __VA_ARGS__};

static struct form form_of(unsigned opcode) {
  switch (opcode) {
    FORMS(AS_CASE)
  default:
    return (struct form){NO_OPCODE, 0, NO_OPERATOR, NO_OPERATOR, AS_IS};
  }
}

uint8_t apply_logic(enum operator_kind kind, uint8_t table, uint8_t a, uint8_t b, uint8_t c) {
  if (kind <= OP_XOR)
    return kind == OP_AND ? a & b : kind == OP_OR ? a | b : a ^ b;
  if (kind == OP_INSERT)
    return (a & b) | (~a & c);
  static const uint8_t tables[] = {
      [OP_AND_NOT] = 0x30, [OP_OR_NOT] = 0xf3, [OP_NAND] = 0x3f, [OP_NOR] = 0x03, [OP_XNOR] = 0xc3};
  unsigned result = 0;
  for (unsigned rows = kind == OP_TABLE ? table : tables[kind]; rows; rows &= rows - 1) {
    unsigned row = __builtin_ctz(rows);
    result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

/* ---- Reading ---- */

enum operator_kind first_operator_of(unsigned opcode) {
  return opcode == REG_SEQUENCE ? OP_JOIN : form_of(opcode).first;
}

/* With true16, a dword is made of its halves as a tuple is of its dwords. */
static bool read_halves(const struct function *fn, MIRInstrRef ref, struct operation *op) {
  if (MIRGetNumOperands(ref) != 5 || subreg_table[MIRGetOperand(ref, 2).imm].bits != 16)
    return false;
  bool is_reversed = subreg_table[MIRGetOperand(ref, 2).imm].offset;
  *op = (struct operation){OP_JOIN, .dst = MIRGetOperand(ref, 0), .ref = ref};
  op->arg[is_reversed] = MIRGetOperand(ref, 1);
  op->arg[!is_reversed] = MIRGetOperand(ref, 3);
  return is_vgpr(fn, op->dst) && bits_of(fn, op->dst) == 32;
}

static bool read_form(const struct function *fn, MIRInstrRef ref, struct operation *op) {
  struct form form = form_of(MIRGetOpcode(ref));
  if (!form.first)
    return false;
  struct instr in;
  read_instr(fn, ref, &in);
  for (unsigned n = 0; n < 3 && form.first == OP_DOT; n++)
    in.mods[n] ^= MOD_OP_SEL_HI;
  bool is_reversed = form.shape == REVERSED;
  *op = (struct operation){
      form.first,    form.second, form.alu,
      .dst = in.dst, .ref = ref,  .arg = {in.src[is_reversed], in.src[!is_reversed], in.src[2]}};
  if (form.first == OP_TABLE)
    op->table = named_operand(&in, NAME_bitop3)->imm;
  if (form.shape == WITH_ONES)
    op->arg[1] = imm_operand(-1);
  if (form.shape == BYTE || form.shape == WORD)
    in.src[1] = imm_operand(form.shape == BYTE ? 8 << 16 : 16 << 16);
  if (form.shape == BYTE || form.shape == WORD || form.shape == PACKED_FIELD) {
    /* The scalar width has seven bits, and the vector one five. */
    if (!is_imm(in.src[1]) || (in.src[1].imm >> 16 & 0x60))
      return false;
    op->arg[1] = imm_operand(in.src[1].imm & 31);
    op->arg[2] = imm_operand(in.src[1].imm >> 16 & 31);
  }
  /* These opcodes declare one implicit operand, EXEC or SCC, or none. */
  unsigned declared = layout_of(in.opcode)->slot_count + has_trait(in.opcode, IS_VALU | WRITES_SCC);
  return !has_modifiers(&in) && MIRGetNumOperands(ref) == declared;
}

bool read_operation(const struct function *fn, MIRInstrRef ref, struct operation *op) {
  if (!(MIRGetOpcode(ref) == REG_SEQUENCE ? read_halves : read_form)(fn, ref, op))
    return false;
  for (MIROperand *arg = op->arg; arg < op->arg + 3; arg++) {
    if (is_present(*arg) && !is_imm(*arg) && (!is_virtual(*arg) || arg->undef))
      return false;
    *arg = as_source(*arg);
  }
  return is_virtual(op->dst) && !op->dst.subreg;
}

/* ---- Making ---- */

static const struct form *form_for(const struct function *fn, const struct operation *op) {
  static const struct form forms[] = {FORMS(AS_ROW)};
  for (const struct form *form = forms; form < forms + sizeof forms / sizeof *forms; form++)
    if (form->first == op->first && form->second == op->second && form->alu == op->alu &&
        form->shape <= PACKED_FIELD && has_opcode(fn, form->opcode))
      return form;
  return NULL;
}

unsigned opcode_for(const struct function *fn, const struct operation *op) {
  const struct form *form = form_for(fn, op);
  return form ? form->opcode : NO_OPCODE;
}

bool make_instr(const struct function *fn, const struct operation *op, struct instr *in) {
  const struct form *form = form_for(fn, op);
  if (!form)
    return false;
  bool is_reversed = form->shape == REVERSED;
  *in = (struct instr){.opcode = form->opcode,
                       .dst = op->dst,
                       .scc_dead = true,
                       .src = {op->arg[is_reversed], op->arg[!is_reversed], op->arg[2]}};
  for (unsigned n = 0; n < 3 && op->first == OP_DOT; n++)
    in->mods[n] = MOD_OP_SEL_HI;
  if (op->first == OP_TABLE)
    set_named_operand(in, NAME_bitop3, imm_operand(op->table));
  if (form->shape != PACKED_FIELD)
    return true;
  in->src[1] = imm_operand((op->arg[2].imm & 31) << 16 | (op->arg[1].imm & 31));
  in->src[2] = NO_OPERAND;
  return is_imm(op->arg[1]) && is_imm(op->arg[2]);
}
