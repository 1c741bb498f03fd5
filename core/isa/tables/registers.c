/* Physical registers, register classes and subregister indices. */
#include "core/isa/tables/generator.h"

#include <string.h>

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static enum bank bank_of(unsigned reg) {
  const char *name = BackendGetRegister(reg).name;
  return starts_with(name, "VGPR") ? BANK_VGPR : starts_with(name, "AGPR") ? BANK_AGPR : BANK_SGPR;
}

/* VGPR0 + n must be vn, and likewise in the other banks. */
static void check_numbering(const char *bank) {
  char name[32];
  snprintf(name, sizeof name, "%s0", bank);
  unsigned first = register_named(name);
  for (unsigned n = 0; n < 100; n++) {
    snprintf(name, sizeof name, "%s%u", bank, n);
    if (strcmp(BackendGetRegister(first + n).name, name) != 0)
      fail("%s is out of order", name);
  }
}

bool has_own_name(unsigned reg) {
  const char *name = BackendGetRegister(reg).name;
  bool numbered = strstr(name, "GPR") || starts_with(name, "TTMP");
  return !numbered || !strchr(name, '_') || starts_with(name, "SGPR_NULL");
}

static void write_physical_registers(struct output out) {
  check_numbering("SGPR");
  check_numbering("VGPR");
  check_numbering("AGPR");
  fputs("enum {\n", out.names);
  fputs("const struct register_info register_table[] = {\n{0,0,0},\n", out.tables);
  for (unsigned reg = 1; reg < BackendGetNumRegisters(); reg++) {
    BackendRegister info = BackendGetRegister(reg);
    /* A chip's own encodings of FLAT_SCR, such as FLAT_SCR_vi, never appear in Machine IR. */
    if (info.last_unit - info.first_unit + 1 != info.unit_count &&
        !starts_with(info.name, "FLAT_SCR_"))
      fail("the units of %s are not one run", info.name);
    if (has_own_name(reg))
      fprintf(out.names, "  %s = %u,\n", info.name, reg);
    fprintf(out.tables, "{%u,%u,%u},\n", info.first_unit, info.unit_count, bank_of(reg));
  }
  fprintf(out.names, "  REGISTER_COUNT = %u,\n  UNIT_COUNT = %u\n};\n", BackendGetNumRegisters(),
          BackendGetNumUnits());
  fputs("};\n", out.tables);
}

static BackendRegister meaning_of(BackendRegister info) {
  static const char *const reports[][2] = {
      {"SRC_SCC", "SCC"}, {"SRC_VCCZ", "VCC"}, {"SRC_EXECZ", "EXEC"}};
  for (size_t i = 0; i < COUNT_OF(reports); i++)
    if (strcmp(info.name, reports[i][0]) == 0)
      return BackendGetRegister(register_named(reports[i][1]));
  bool is_null = strcmp(info.name, "SGPR_NULL") == 0 || strcmp(info.name, "SGPR_NULL64") == 0;
  return is_null ? (BackendRegister){0} : info;
}

static void write_named_units(struct output out) {
  fputs("const struct named_units named_units[] = {\n{0,0,0,0,0,0},\n", out.tables);
  for (unsigned reg = 1; reg < BackendGetNumRegisters(); reg++) {
    BackendRegister info = meaning_of(BackendGetRegister(reg));
    unsigned first = info.first_unit, count = info.unit_count, end = first % 64 + count;
    fprintf(out.tables, "{%u,%u,%u,%u,%u,%#llx},\n", first, count, first + count, first / 64,
            end > 64 ? end - 64 : 0, count ? ~0ULL >> (64 - count) << first % 64 : 0);
  }
  fputs("};\n", out.tables);
}

static int find_class(const char *name) {
  for (unsigned id = 0; id < BackendGetNumClasses(); id++)
    if (strcmp(BackendGetClass(id).name, name) == 0)
      return (int)id;
  return -1;
}

/* VGPR_32, AReg_64 or VReg_128_Align2. */
static int plain_class(char bank, unsigned bits, bool aligned) {
  char name[32];
  if (bits <= 32)
    snprintf(name, sizeof name, "%cGPR_%u", bank, bits);
  else
    snprintf(name, sizeof name, "%cReg_%u%s", bank, bits, aligned ? "_Align2" : "");
  return find_class(name);
}

static void write_classes(struct output out) {
  fputs("enum {\n", out.names);
  fputs("const struct class_info class_table[] = {\n", out.tables);
  for (unsigned id = 0; id < BackendGetNumClasses(); id++) {
    BackendClass info = BackendGetClass(id);
    unsigned banks = 0;
    for (unsigned i = 0; i < info.register_count; i++)
      banks |= bank_of(info.registers[i]);
    if (!strstr(info.name, "_with_") && !strstr(info.name, "_and_"))
      fprintf(out.names, "  RC_%s = %u,\n", info.name, id);
    fprintf(out.tables, "{%u,%u,{%d,%d},{%d,%d}},\n", info.bits, banks,
            plain_class('V', info.bits, false), plain_class('V', info.bits, true),
            plain_class('A', info.bits, false), plain_class('A', info.bits, true));
  }
  fprintf(out.names, "  CLASS_COUNT = %u\n};\n", BackendGetNumClasses());
  fputs("};\n", out.tables);
}

/* The widest tuple has every subregister, and their units show where each one lies. */
static void write_subregisters(struct output out) {
  static const struct {
    const char *name;
    struct subreg_info place;
  } common[] = {{"LO16", {0, 16}}, {"HI16", {16, 16}}, {"SUB0", {0, 32}}, {"SUB1", {32, 32}}};
  int widest = find_class("VReg_1024");
  if (widest < 0)
    fail("this LLVM has no class VReg_1024");
  unsigned tuple = BackendGetClass(widest).registers[0];

  fputs("enum {\n", out.names);
  fputs("const struct subreg_info subreg_table[] = {\n{0,0},\n", out.tables);
  for (unsigned index = 1; index < BackendGetNumSubRegIndices(); index++) {
    unsigned part = BackendGetSubRegister(tuple, index);
    if (!part)
      fail("the widest tuple has no subregister %u", index);
    BackendRegister info = BackendGetRegister(part);
    unsigned offset = 16 * (info.first_unit - BackendGetRegister(tuple).first_unit);
    unsigned bits = 16 * info.unit_count;
    if (offset == 16 && !strstr(info.name, "HI16"))
      fail("a register's high half does not have its second unit");
    fprintf(out.tables, "{%u,%u},\n", offset, bits);
    for (size_t i = 0; i < COUNT_OF(common); i++)
      if (common[i].place.offset == offset && common[i].place.bits == bits)
        fprintf(out.names, "  %s = %u,\n", common[i].name, index);
  }
  fprintf(out.names, "  SUBREG_COUNT = %u\n};\n", BackendGetNumSubRegIndices());
  fputs("};\n", out.tables);
}

void write_registers(struct output out) {
  write_physical_registers(out);
  write_named_units(out);
  write_classes(out);
  write_subregisters(out);
}
