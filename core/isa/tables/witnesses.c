/* The backend numbers its flags, operand types, operand names and encoding families privately, and
 * renumbers them between releases. Each number is read off opcodes that are known to have it, and
 * the build stops if they do not single it out. */
#include "core/isa/tables/generator.h"

#include <string.h>

/* ---- Flags: the one bit that all of `with` have and none of `without` has ---- */

static struct {
  uint64_t trait;
  const char *with[3], *without[3];
  uint64_t flag;
} flags[] = {
    {IS_SALU, {"S_MOV_B32", "S_ADD_I32"}, {"V_MOV_B32_e32"}, 0},
    {IS_VALU, {"V_MOV_B32_e32", "V_ADD_F32_e32"}, {"S_MOV_B32"}, 0},
    {IS_SOPC, {"S_CMP_LT_I32"}, {"S_ADD_I32"}, 0},
    {IS_SOPK, {"S_ADDK_I32"}, {"S_FMAAK_F32"}, 0},
    {IS_VOP1, {"V_MOV_B32_e32"}, {"V_ADD_F32_e32"}, 0},
    {IS_VOP2, {"V_ADD_F32_e32"}, {"V_MOV_B32_e32"}, 0},
    {IS_VOPC, {"V_CMP_LT_F32_e32"}, {"V_ADD_F32_e32"}, 0},
    {IS_VOP3, {"V_CNDMASK_B32_e64"}, {"V_ADD_F32_e32"}, 0},
    {IS_VOP3P, {"V_PK_ADD_F32", "V_FMA_MIX_F32"}, {"V_ADD_F16_t16_e64"}, 0},
    {IS_SDWA, {"V_MOV_B32_sdwa"}, {"V_MOV_B32_e32"}, 0},
    {IS_DPP, {"V_MOV_B32_dpp"}, {"V_MOV_B32_e32"}, 0},
    {IS_BUFFER, {"BUFFER_LOAD_DWORD_OFFEN"}, {"TBUFFER_LOAD_FORMAT_X_OFFEN"}, 0},
    {IS_IMAGE, {"IMAGE_LOAD_V1_V1"}, {"BUFFER_LOAD_DWORD_OFFEN"}, 0},
    {IS_FLAT, {"SCRATCH_LOAD_DWORD", "GLOBAL_LOAD_DWORD"}, {"BUFFER_LOAD_DWORD_OFFEN"}, 0},
    {IS_SCRATCH, {"SCRATCH_LOAD_DWORD"}, {"GLOBAL_LOAD_DWORD"}, 0},
    {IS_GLOBAL, {"GLOBAL_LOAD_DWORD"}, {"FLAT_LOAD_DWORD"}, 0},
    {IS_LDS, {"DS_READ_B32"}, {"FLAT_LOAD_DWORD", "S_ADDK_I32"}, 0},
    {IS_PACKED,
     {"V_PK_ADD_F32", "V_DOT2_F16_F16_e64"},
     {"V_FMA_MIX_F32", "V_DOT2C_F32_F16_e64"},
     0},
    {IS_MFMA, {"V_MFMA_F32_4X4X1F32_e64"}, {"V_CNDMASK_B32_e64"}, 0},
    {IS_WMMA, {"V_WMMA_F32_16X16X16_F16_twoaddr_w32"}, {"V_PK_FMA_F16"}, 0},
    {IS_SWMMAC, {"V_SWMMAC_F32_16X16X32_F16_w32_twoaddr"}, {"V_PK_FMA_F16"}, 0},
    {IS_DOT, {"V_DOT2C_F32_F16_e64"}, {"V_ADD_F32_e64"}, 0},
    {IS_TRANSCENDENTAL, {"V_EXP_F32_e32"}, {"V_MOV_B32_e32"}, 0},
    {USES_DP_ROUNDING, {"V_ADD_F16_e32", "V_PK_FMA_F16"}, {"V_ADD_F32_e32", "V_PK_MAX_F16"}, 0},
    {CLAMPS_FLOAT, {"V_ADD_F32_e64"}, {"V_ADDC_U32_e64"}, 0},
    {CLAMPS_INTEGER, {"V_ADDC_U32_e64"}, {"V_ADD_F32_e64"}, 0},
    {CLAMPS_LOW, {"V_ADD_F32_e64", "V_ADDC_U32_e64"}, {"V_CNDMASK_B32_e64"}, 0},
    {CLAMPS_HIGH, {"V_PK_ADD_F32", "V_MAD_MIXHI_F16"}, {"V_MAD_MIXLO_F16"}, 0},
};

static uint64_t flags_of(const char *name) {
  return BackendGetOpcode(opcode_named(name)).target_flags;
}

static void examine_flags(void) {
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    uint64_t flag = UINT64_MAX;
    for (const char **name = flags[i].with; *name; name++)
      flag &= flags_of(*name);
    for (const char **name = flags[i].without; *name; name++)
      flag &= ~flags_of(*name);
    if (__builtin_popcountll(flag) != 1)
      fail("%s against %s leaves the flags %#llx, not one bit", flags[i].with[0],
           flags[i].without[0], (unsigned long long)flag);
    flags[i].flag = flag;
  }
}

uint64_t traits_of_flags(uint64_t target_flags) {
  uint64_t traits = 0;
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    if (target_flags & flags[i].flag)
      traits |= flags[i].trait;
  return traits;
}

/* ---- Operand types. A type that is not listed takes no constant from us. ---- */

enum { ANY = TAKES_INLINE | TAKES_LITERAL };

static const struct {
  const char *opcode;
  unsigned operand;
  enum value_type type;
  unsigned takes;
} types[] = {
    {"V_ADD_U16_e32", 1, TYPE_I16, ANY},
    {"V_ADD_F16_e32", 1, TYPE_F16, ANY},
    {"V_COS_BF16_e32", 1, TYPE_BF16, ANY},
    {"V_MOV_B32_e32", 1, TYPE_I32, ANY},
    {"V_ADD_F32_e32", 1, TYPE_F32, ANY},
    {"S_MOV_B64", 1, TYPE_I64, ANY},
    {"V_ADD_F64_e64", 2, TYPE_F64, ANY},
    {"V_PK_ADD_U16", 2, TYPE_V2I16, ANY},
    {"V_PK_ADD_F16", 2, TYPE_V2F16, ANY},
    {"V_PK_ADD_BF16", 2, TYPE_V2BF16, ANY},
    {"V_PK_MOV_B32", 2, TYPE_V2B32, ANY},
    {"V_PK_ADD_F32", 2, TYPE_V2B32, ANY},
    {"V_CVT_PK_BF8_F16_gfx1250_e64", 2, TYPE_V2F16, TAKES_LITERAL},
    {"V_ADD_U16_sdwa", 2, TYPE_I16, TAKES_INLINE},
    {"V_ADD_F16_sdwa", 2, TYPE_F16, TAKES_INLINE},
    {"V_FMA_MIXLO_BF16", 2, TYPE_BF16, TAKES_INLINE},
    {"V_READLANE_B32", 2, TYPE_I32, TAKES_INLINE},
    {"V_ADD_F32_sdwa", 2, TYPE_F32, TAKES_INLINE},
    {"S_CBRANCH_G_FORK", 0, TYPE_I64, TAKES_INLINE},
    {"V_MFMA_F64_16X16X4F64_vgprcd_e64", 3, TYPE_F64, TAKES_INLINE},
    {"V_DOT2_F32_F16_dpp", 5, TYPE_V2F16, TAKES_INLINE},
    {"V_DOT2C_F32_BF16_e64_dpp", 5, TYPE_V2BF16, TAKES_INLINE},
    {"V_MFMA_I32_4X4X4I8_e64", 3, TYPE_I32, TAKES_INLINE},
    {"V_MFMA_F32_4X4X1F32_e64", 3, TYPE_F32, TAKES_INLINE},
    {"V_MFMA_F64_4X4X4F64_e64", 3, TYPE_F64, TAKES_INLINE},
    {"AV_MOV_B64_IMM_PSEUDO", 1, TYPE_I64, ANY},
    {"V_FMAAK_F16", 3, TYPE_F16, TAKES_LITERAL},
    {"V_FMAAK_F32", 3, TYPE_F32, TAKES_LITERAL},
    {"V_FMAAK_F64", 3, TYPE_F64, TAKES_LITERAL},
};

static struct slot slots_by_type[UINT8_MAX + 1];

static BackendOperand witness_operand(const char *name, unsigned index) {
  unsigned opcode = opcode_named(name);
  if (index >= BackendGetOpcode(opcode).operand_count)
    fail("%s has no operand %u", name, index);
  return BackendGetOperand(opcode, index);
}

static void examine_types(void) {
  int plain_register = witness_operand("V_MOV_B32_e32", 0).type;
  int plain_immediate = witness_operand("S_MOVK_I32", 1).type;
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    int type = witness_operand(types[i].opcode, types[i].operand).type;
    if (type == plain_register || type == plain_immediate || slots_by_type[type].type)
      fail("operand %u of %s has no type of its own", types[i].operand, types[i].opcode);
    slots_by_type[type] = (struct slot){.type = types[i].type, .takes = types[i].takes};
  }
}

struct slot slot_of_type(int backend_type) {
  return slots_by_type[backend_type];
}

/* ---- Operand names ---- */

static struct {
  const char *name, *opcode;
  unsigned operand;
  int number;
} names[] = {
    {"unnamed", "COPY", 0, 0},
    {"vdst", "V_MOV_B32_e32", 0, 0},
    {"sdst", "S_MOV_B32", 0, 0},
    {"sdst_in", "S_BITSET1_B32", 2, 0},
    {"src0_modifiers", "V_FMA_F32_e64", 1, 0},
    {"src0", "V_FMA_F32_e64", 2, 0},
    {"src1_modifiers", "V_FMA_F32_e64", 3, 0},
    {"src1", "V_FMA_F32_e64", 4, 0},
    {"src2_modifiers", "V_FMA_F32_e64", 5, 0},
    {"src2", "V_FMA_F32_e64", 6, 0},
    {"clamp", "V_FMA_F32_e64", 7, 0},
    {"omod", "V_FMA_F32_e64", 8, 0},
    {"op_sel", "V_PK_ADD_F32", 6, 0},
    {"op_sel_hi", "V_PK_ADD_F32", 7, 0},
    {"imm", "V_FMAAK_F32", 3, 0},
    {"simm16", "S_MOVK_I32", 1, 0},
    {"vdata", "BUFFER_LOAD_DWORD_OFFEN", 0, 0},
    {"vaddr", "BUFFER_LOAD_DWORD_OFFEN", 1, 0},
    {"srsrc", "BUFFER_LOAD_DWORD_OFFEN", 2, 0},
    {"soffset", "BUFFER_LOAD_DWORD_OFFEN", 3, 0},
    {"offset", "BUFFER_LOAD_DWORD_OFFEN", 4, 0},
    {"cpol", "BUFFER_LOAD_DWORD_OFFEN", 5, 0},
    {"saddr", "SCRATCH_LOAD_DWORD_SADDR", 1, 0},
    {"data0", "DS_WRITE2_B32", 1, 0},
    {"data1", "DS_WRITE2_B32", 2, 0},
    {"dst_sel", "V_ADD_F32_sdwa", 7, 0},
    {"dst_unused", "V_ADD_F32_sdwa", 8, 0},
    {"src0_sel", "V_ADD_F32_sdwa", 9, 0},
    {"src1_sel", "V_ADD_F32_sdwa", 10, 0},
    {"dpp_ctrl", "V_MOV_B32_dpp", 3, 0},
    {"bitop3", "V_BITOP3_B32_e64", 4, 0},
    {"vaddr0", "IMAGE_LOAD_V1_V2_nsa_gfx10", 1, 0},
};

static void examine_names(void) {
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    names[i].number = witness_operand(names[i].opcode, names[i].operand).name;
    for (size_t j = 0; j < i; j++)
      if (names[j].number == names[i].number)
        fail("the operand names %s and %s have one number", names[j].name, names[i].name);
  }
}

int backend_name(const char *name) {
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(names[i].name, name) == 0)
      return names[i].number;
  fail("the operand name %s has no witness", name);
}

int modified_source(int name) {
  static const char *const modifiers[] = {"src0_modifiers", "src1_modifiers", "src2_modifiers"};
  for (int n = 0; n < 3; n++)
    if (name == backend_name(modifiers[n]))
      return n;
  return -1;
}

void write_operand_names(FILE *file) {
  fputs("enum operand_name {\n", file);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    fprintf(file, "  NAME_%s = %d,\n", names[i].name, names[i].number);
  fputs("};\n", file);
}

/* ---- Image encodings ---- */

int sequential_image_encoding(int encoding) {
  static const char *const pairs[][2] = {
      {"IMAGE_LOAD_V1_V2_nsa_gfx10", "IMAGE_LOAD_V1_V2_gfx10"},
      {"IMAGE_LOAD_V1_V2_nsa_gfx11", "IMAGE_LOAD_V1_V2_gfx11"},
  };
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    if (BackendGetImage(opcode_named(pairs[i][0])).encoding == encoding)
      return BackendGetImage(opcode_named(pairs[i][1])).encoding;
  return -1;
}

void examine_witnesses(void) {
  examine_flags();
  examine_types();
  examine_names();
  examine_families();
}
