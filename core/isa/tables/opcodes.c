/* The opcode enumeration, the opcode table and the relations between opcodes. */
#include "core/isa/tables/generator.h"

#include <string.h>

static unsigned or_none(int opcode) {
  return opcode < 0 ? NO_OPCODE : opcode;
}

static int commuted(unsigned opcode, const BackendOpcode *op) {
  if (!op->commutable)
    return -1;
  return op->reversed >= 0 ? op->reversed : op->original >= 0 ? op->original : (int)opcode;
}

/* V_CMP_LT_F32_e64 to V_CMP_NLT_F32_e64, and V_CMP_LT_I32_e64 to V_CMP_GE_I32_e64. */
static int inverse_compare(const char *name) {
  static const char *const integer[][2] = {
      {"LT", "GE"}, {"LE", "GT"}, {"EQ", "NE"}, {"EQ", "LG"}, {NULL, NULL}};
  static const char *const floating[][2] = {{"LT", "NLT"}, {"LE", "NLE"}, {"GT", "NGT"},
                                            {"GE", "NGE"}, {"EQ", "NEQ"}, {"LG", "NLG"},
                                            {"O", "U"},    {NULL, NULL}};
  char unit, kind[8], condition[8], rest[64], inverse[96];
  if (sscanf(name, "%c_%7[CMPK]_%7[A-Z]_%63s", &unit, kind, condition, rest) != 4 ||
      strncmp(kind, "CMP", 3) != 0)
    return -1;
  for (const char *const(*pair)[2] = rest[0] == 'F' ? floating : integer; **pair; pair++) {
    for (unsigned side = 0; side < 2; side++) {
      snprintf(inverse, sizeof inverse, "%c_%s_%s_%s", unit, kind, (*pair)[!side], rest);
      if (strcmp(condition, (*pair)[side]) == 0 && find_opcode(inverse) >= 0)
        return find_opcode(inverse);
    }
  }
  return -1;
}

/* V_CMP_LT_F32_e32 to V_CMPX_LT_F32_e32, with `infix` before the encoding. */
static int to_cmpx(const char *name, const char *infix) {
  char cmpx[96];
  const char *encoding = strrchr(name, '_');
  if (strncmp(name, "V_CMP_", 6) != 0 || strncmp(encoding, "_e", 2) != 0)
    return -1;
  snprintf(cmpx, sizeof cmpx, "V_CMPX%.*s%s%s", (int)(encoding - name - 5), name + 5, infix,
           encoding);
  return find_opcode(cmpx);
}

static int from_cmpx(const char *name) {
  char compare[96];
  const char *infix = strstr(name, "_nosdst_e");
  if (strncmp(name, "V_CMPX_", 7) != 0 || !infix)
    return -1;
  snprintf(compare, sizeof compare, "V_CMP%.*s%s", (int)(infix - name - 6), name + 6, infix + 7);
  return find_opcode(compare);
}

static int sequential_image(unsigned opcode) {
  BackendImage image = BackendGetImage(opcode);
  image.encoding = sequential_image_encoding(image.encoding);
  if (image.encoding < 0)
    return -1;
  /* Tuples come in every length up to 12, and then in 16. */
  if (image.address_dwords > 12)
    image.address_dwords = 16;
  return BackendFindImage(image);
}

static int related(unsigned opcode, enum relation relation) {
  BackendOpcode op = BackendGetOpcode(opcode);
  switch (relation) {
  case TO_LONG_FORM:
    return op.e64;
  case TO_INVERSE_COMPARE:
    return op.pseudo ? inverse_compare(op.name) : -1;
  case TO_CMPX:
  case TO_EXEC_ONLY_CMPX:
    return op.pseudo ? to_cmpx(op.name, relation == TO_CMPX ? "" : "_nosdst") : -1;
  case FROM_EXEC_ONLY_CMPX:
    return op.pseudo ? from_cmpx(op.name) : -1;
  case TO_UNTIED_MFMA:
    return op.untied_mfma;
  case TO_SEQUENTIAL_IMAGE:
    return sequential_image(opcode);
  case SCRATCH_VADDR_TO_SADDR:
    return op.scratch_ss_from_sv;
  case SCRATCH_SADDR_TO_VADDR:
    return op.scratch_sv_from_ss;
  case SCRATCH_DROP_SADDR:
    return op.scratch_st_from_ss >= 0 ? op.scratch_st_from_ss : op.scratch_sv_from_svs;
  }
  return -1;
}

static void write_relations(struct output out) {
  unsigned count = 0;
  fputs("const struct relation_entry relation_table[] = {\n", out.tables);
  for (enum relation relation = 0; relation <= SCRATCH_DROP_SADDR; relation++) {
    for (unsigned from = 0; from < BackendGetNumOpcodes(); from++) {
      int to = related(from, relation);
      if (to < 0 || to == (int)from)
        continue;
      fprintf(out.tables, "{%u,%u,%d},\n", relation, from, to);
      count++;
    }
  }
  fputs("};\n", out.tables);
  fprintf(out.names, "enum { RELATION_COUNT = %u };\n", count);
}

/* V_DUAL_MUL_F32_e32_X_MOV_B32_e32_gfx11 joins V_MUL_F32_e32 and V_MOV_B32_e32. */
static void write_dual_issue(struct output out) {
  unsigned count = 0;
  fputs("const struct dual_entry dual_table[] = {\n", out.tables);
  for (unsigned opcode = pseudo_count(); opcode < BackendGetNumOpcodes(); opcode++) {
    const char *name = BackendGetOpcode(opcode).name, *x = name + strlen("V_DUAL");
    const char *y = strstr(name, "_X_"), *chip = strstr(name, "_gfx");
    if (strncmp(name, "V_DUAL_", strlen("V_DUAL_")) != 0 || strlen(chip) != strlen("_gfx11"))
      continue;
    char x_name[64], y_name[64];
    snprintf(x_name, sizeof x_name, "V%.*s", (int)(y - x), x);
    snprintf(y_name, sizeof y_name, "V%.*s", (int)(chip - y - 2), y + 2);
    fprintf(out.tables, "{%s,%u,%u,%u},\n", chip + strlen("_gfx"), opcode_named(x_name),
            opcode_named(y_name), opcode);
    count++;
  }
  fputs("};\n", out.tables);
  fprintf(out.names, "enum { DUAL_COUNT = %u };\n", count);
}

void write_opcodes(struct output out) {
  static uint16_t layouts[NO_OPCODE];
  fputs("enum {\n", out.names);
  fputs("const struct opcode_info opcode_table[] = {\n", out.tables);
  for (unsigned opcode = 0; opcode < BackendGetNumOpcodes(); opcode++) {
    BackendOpcode op = BackendGetOpcode(opcode);
    /* Machine passes see pseudos: a real opcode is chosen only when code is emitted. */
    if (op.pseudo)
      fprintf(out.names, "  %s = %u,\n", op.name, opcode);
    layouts[opcode] = intern_layout(opcode);
    fprintf(out.tables, "{%u,%u,%u,%u},\n", layouts[opcode], intern_availability(opcode),
            or_none(op.e32 >= 0 ? op.e32 : op.sopk), or_none(commuted(opcode, &op)));
  }
  fprintf(out.names, "  OPCODE_COUNT = %u\n};\n", BackendGetNumOpcodes());
  fputs("};\n", out.tables);
  fputs("const uint64_t opcode_traits[] = {\n", out.tables);
  for (unsigned opcode = 0; opcode < BackendGetNumOpcodes(); opcode++)
    fprintf(out.tables, "%#llx,\n", (unsigned long long)traits_of_layout(layouts[opcode]));
  fputs("};\n", out.tables);
  write_relations(out);
  write_dual_issue(out);
}
