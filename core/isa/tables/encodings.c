/* From a pseudo opcode to the real one that a CPU gets, and to a sample of it that assembles. */
#include "core/isa/tables/generator.h"

#include <string.h>

/* ---- Encoding families: the column of the encoding table that leads from `pseudo` to `real` ----
 */

/* A CPU takes the first of its families that has the opcode. */
static struct family {
  const char *feature, *pseudo, *real;
  unsigned bit, column;
} families[] = {
    {"gfx1250-insts", "V_FMAAK_F64", "V_FMAAK_F64_gfx1250", 0, 0},
    {"gfx12", "S_MOV_B32", "S_MOV_B32_gfx12", 0, 0},
    {"gfx11", "S_MOV_B32", "S_MOV_B32_gfx11", 0, 0},
    {"gfx10", "S_MOV_B32", "S_MOV_B32_gfx10", 0, 0},
    {"gfx10", "V_MOV_B32_sdwa", "V_MOV_B32_sdwa_gfx10", 0, 0},
    {"gfx940-insts", "V_FMAAK_F32", "V_FMAAK_F32_gfx940", 0, 0},
    {"gfx90a-insts", "V_FMAC_F64_e32", "V_FMAC_F64_e32_gfx90a", 0, 0},
    {"gfx9", "V_ADD_U32_e32", "V_ADD_U32_e32_gfx9", 0, 0},
    {"gfx9", "S_MOV_B32", "S_MOV_B32_vi", 0, 0},
    {"gfx9", "V_MOV_B32_sdwa", "V_MOV_B32_sdwa_gfx9", 0, 0},
    {"unpacked-d16-vmem", "BUFFER_LOAD_FORMAT_D16_X_gfx80_OFFSET",
     "BUFFER_LOAD_FORMAT_D16_X_gfx80_OFFSET_gfx80", 0, 0},
    {"volcanic-islands", "S_MOV_B32", "S_MOV_B32_vi", 0, 0},
    {"volcanic-islands", "V_MOV_B32_sdwa", "V_MOV_B32_sdwa_vi", 0, 0},
    {"sea-islands", "S_MOV_B32", "S_MOV_B32_gfx6_gfx7", 0, 0},
    {"southern-islands", "S_MOV_B32", "S_MOV_B32_gfx6_gfx7", 0, 0},
};

void examine_families(void) {
  for (struct family *family = families; family < families + COUNT_OF(families); family++) {
    unsigned pseudo = opcode_named(family->pseudo), matches = 0;
    for (unsigned column = 0; BackendGetEncoding(pseudo, column) != -1; column++) {
      if (BackendGetEncoding(pseudo, column) == (int)opcode_named(family->real)) {
        family->column = column;
        matches++;
      }
    }
    if (matches != 1)
      fail("%u encoding families lead to %s", matches, family->real);
    family->bit = feature_named(family->feature);
  }
}

int real_opcode(BackendCPURef cpu, unsigned opcode) {
  for (const struct family *family = families; family < families + COUNT_OF(families); family++) {
    int real =
        BackendHasFeature(cpu, family->bit) ? BackendGetEncoding(opcode, family->column) : -1;
    if (real >= 0 && real != NO_OPCODE)
      return real;
  }
  return -1;
}

/* ---- Pseudos without an encoding of their own ---- */

/* The opcode named like `name`, but with `new` for the `length` characters at `place`; or -1. */
static int find_renamed(const char *name, const char *place, size_t length, const char *new) {
  char other[128];
  snprintf(other, sizeof other, "%.*s%s%s", (int)(place - name), name, new, place + length);
  return find_opcode(other);
}

unsigned emitted_opcode(unsigned opcode) {
  BackendOpcode op = BackendGetOpcode(opcode);
  const char *term = strstr(op.name, "_term"), *formats = strstr(op.name, "F8F6F4_f");
  if (op.for_low_half >= 0)
    return op.for_low_half;
  if (op.untied_mfma >= 0)
    return emitted_opcode(op.untied_mfma);
  /* One matrix instruction has an opcode for each pair of formats, and a sample says f8. */
  int other = formats ? find_renamed(op.name, formats, strlen("F8F6F4_f8_f8"), "F8F6F4_f8_f8")
              : term  ? find_renamed(op.name, term, strlen("_term"), "")
                      : -1;
  return other < 0 ? opcode : (unsigned)other;
}

bool is_on_every_cpu(unsigned opcode) {
  static const char *const expanded[] = {"WWM_COPY",
                                         "S_MOV_B64_IMM_PSEUDO",
                                         "V_MOV_B64_PSEUDO",
                                         "AV_MOV_B32_IMM_PSEUDO",
                                         "AV_MOV_B64_IMM_PSEUDO",
                                         "V_CNDMASK_B64_PSEUDO",
                                         "S_ADD_U64_PSEUDO",
                                         "S_SUB_U64_PSEUDO",
                                         "S_UADDO_PSEUDO",
                                         "S_USUBO_PSEUDO",
                                         "S_ADD_CO_PSEUDO",
                                         "S_SUB_CO_PSEUDO",
                                         "V_ADD_U64_PSEUDO",
                                         "V_SUB_U64_PSEUDO"};
  const char *name = BackendGetOpcode(opcode).name;
  for (size_t i = 0; i < COUNT_OF(expanded); i++)
    if (strcmp(name, expanded[i]) == 0)
      return true;
  return opcode <= opcode_named("BUNDLE"); /* these belong to no target */
}

/* ---- Samples ---- */

/* A register of the class that starts at `unit` or later. It is a VGPR if the class has any. */
static unsigned sample_register(int reg_class, unsigned *next_vgpr_unit) {
  BackendClass members = BackendGetClass(reg_class);
  for (unsigned i = 0; i < members.register_count; i++) {
    BackendRegister reg = BackendGetRegister(members.registers[i]);
    if (strncmp(reg.name, "VGPR", strlen("VGPR")) == 0 && reg.first_unit >= *next_vgpr_unit &&
        !strstr(reg.name, "HI16")) {
      *next_vgpr_unit = reg.last_unit + 1;
      return members.registers[i];
    }
  }
  return members.registers[0];
}

/* 64-bit operations take only a broadcast within a row, which the first chips with DPP lack. */
static int dpp_control_for_any_width(BackendCPURef cpu) {
  enum { QUAD_PERM = 0, ROW_SHARE = 0x151 };
  return BackendHasFeature(cpu, feature_named("gfx90a-insts")) ||
                 BackendHasFeature(cpu, feature_named("gfx10-insts"))
             ? ROW_SHARE
             : QUAD_PERM;
}

BackendInstr sample_of(BackendCPURef cpu, unsigned real) {
  BackendOpcode op = BackendGetOpcode(real);
  BackendInstr sample = {.opcode = real};
  uint64_t traits = traits_of_flags(op.target_flags);
  unsigned next_vgpr_unit = 0;
  for (unsigned i = 0; i < op.operand_count; i++) {
    BackendOperand operand = BackendGetOperand(real, i);
    int reg_class = BackendGetOperandClass(cpu, real, i);
    if (operand.tied_to >= 0)
      sample.operands[i] = sample.operands[operand.tied_to];
    else if (reg_class >= 0)
      sample.operands[i].reg = sample_register(reg_class, &next_vgpr_unit);
    else if (operand.name == backend_name("dst_sel"))
      sample.operands[i].imm = SDWA_DWORD;
    else if (operand.name == backend_name("cpol"))
      sample.operands[i].imm = op.def_count && op.may_store; /* an atomic's "return" bit */
    else if (operand.name == backend_name("dpp_ctrl"))
      sample.operands[i].imm = dpp_control_for_any_width(cpu);
    else if (modified_source(operand.name) >= 0 && (traits & IS_VOP3P))
      sample.operands[i].imm = MOD_OP_SEL_HI;
  }
  return sample;
}
