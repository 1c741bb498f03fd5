/* Layouts: an opcode's traits, implicit operands, and the role of each explicit operand. */
#include "core/isa/tables/generator.h"

#include <string.h>

enum { MAX_SLOTS = 40, MAX_LAYOUTS = 8192 };

static struct shape {
  struct layout layout;
  struct slot slots[MAX_SLOTS];
} shapes[MAX_LAYOUTS];
static unsigned shape_count;

static bool lists(const uint16_t *registers, unsigned count, unsigned reg) {
  for (unsigned i = 0; i < count; i++)
    if (registers[i] == reg)
      return true;
  return false;
}

static uint64_t implicit_traits(const BackendOpcode *op) {
  static unsigned scc, vcc;
  if (!scc) {
    scc = register_named("SCC");
    vcc = register_named("VCC");
  }
  bool is_short = op->e64 >= 0;
  return (lists(op->implicit_defs, op->implicit_def_count, scc) ? WRITES_SCC : 0) |
         (lists(op->implicit_uses, op->implicit_use_count, scc) ? READS_SCC : 0) |
         (is_short && lists(op->implicit_defs, op->implicit_def_count, vcc) ? VCC_IS_SDST : 0) |
         (is_short && lists(op->implicit_uses, op->implicit_use_count, vcc) ? VCC_IS_SRC2 : 0);
}

/* The first type in a mnemonic is that of the result, as in V_CVT_F16_F32. The first step of a
 * 16-bit interpolation is the exception: it makes an f32. */
static uint64_t result_traits(const char *name) {
  if (strncmp(name, "V_INTERP_P1", strlen("V_INTERP_P1")) == 0)
    return MAKES_F32;
  for (const char *word = strchr(name, '_'); word; word = strchr(word + 1, '_')) {
    char kind[3], bits[3];
    if (sscanf(word, "_%2[BFIU]%2[0-9]", kind, bits) != 2)
      continue;
    if (strcmp(kind, "F") == 0)
      return bits[0] == '1'   ? MAKES_F16
             : bits[0] == '3' ? MAKES_F32
             : bits[0] == '6' ? MAKES_F64
                              : 0;
    return strcmp(kind, "BF") == 0 && bits[0] == '1' ? MAKES_BF16 : 0;
  }
  return 0;
}

static uint64_t move_traits(const char *name) {
  static const char *const moves[] = {"COPY",
                                      "WWM_COPY",
                                      "S_MOV_B32",
                                      "S_MOV_B64",
                                      "S_MOV_B64_IMM_PSEUDO",
                                      "V_MOV_B16_t16_e32",
                                      "V_MOV_B16_t16_e64",
                                      "V_MOV_B32_e32",
                                      "V_MOV_B32_e64",
                                      "V_MOV_B64_e32",
                                      "V_MOV_B64_e64",
                                      "V_MOV_B64_PSEUDO",
                                      "V_ACCVGPR_MOV_B32",
                                      "V_ACCVGPR_READ_B32_e64",
                                      "V_ACCVGPR_WRITE_B32_e64",
                                      "AV_MOV_B32_IMM_PSEUDO",
                                      "AV_MOV_B64_IMM_PSEUDO"};
  for (size_t i = 0; i < COUNT_OF(moves); i++)
    if (strcmp(name, moves[i]) == 0)
      return IS_MOVE;
  return 0;
}

/* LLVM leaves the mark off some instructions that read other lanes. */
static bool is_convergent(const BackendOpcode *op) {
  static const char *const prefixes[] = {"V_PERMLANE", "V_INTERP_", "V_CVT_SCALE_", "DS_ORDERED_",
                                         "V_MFMA_SCALE_"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(op->name, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return op->convergent;
}

static uint64_t traits_of(const BackendOpcode *op) {
  return (strstr(op->name, "_INDIRECT_REG_") ? INDEXES_REGISTERS : 0) | result_traits(op->name) |
         move_traits(op->name) | traits_of_flags(op->target_flags) | implicit_traits(op) |
         (op->true16 ? IS_TRUE16 : 0) | (op->commutable ? IS_COMMUTABLE : 0) |
         (op->variadic ? IS_VARIADIC : 0) | (op->meta ? IS_META : 0) | (op->call ? IS_CALL : 0) |
         (op->is_return ? IS_RETURN : 0) | (op->terminator ? IS_TERMINATOR : 0) |
         (is_convergent(op) ? IS_CONVERGENT : 0) | (op->may_load ? MAY_LOAD : 0) |
         (op->may_store ? MAY_STORE : 0) | (op->may_raise ? MAY_RAISE : 0) |
         (op->side_effects ? HAS_SIDE_EFFECTS : 0) | (op->move_immediate ? IS_MOVE_IMMEDIATE : 0) |
         (op->custom_inserter ? USES_CUSTOM_INSERTER : 0) |
         (op->may_load && strstr(op->name, "_D16") && !strstr(op->name, "_D16_XY") ? LOADS_HALF
                                                                                   : 0);
}

static bool named(const struct slot *slot, const char *name) {
  return slot->name == backend_name(name);
}

static bool is_source(const struct slot *slot, const BackendOpcode *op) {
  /* In s_setreg, simm16 selects the hardware register: it is no value. */
  return named(slot, "src0") || named(slot, "src1") || named(slot, "src2") || named(slot, "imm") ||
         named(slot, "sdst") || named(slot, "sdst_in") || named(slot, "unnamed") ||
         (named(slot, "simm16") && !strstr(op->name, "ETREG"));
}

/* Hands out the roles in operand order. `taken` has a bit for each that is gone. */
static enum role next_role(const struct slot *slot, const BackendOpcode *op, uint64_t traits,
                           unsigned taken) {
  static const struct {
    const char *name;
    enum role role;
  } modifiers[] = {{"src0_modifiers", ROLE_MODS0},
                   {"src1_modifiers", ROLE_MODS1},
                   {"src2_modifiers", ROLE_MODS2},
                   {"clamp", ROLE_CLAMP},
                   {"omod", ROLE_OMOD}};
  for (size_t i = 0; i < COUNT_OF(modifiers); i++)
    if (named(slot, modifiers[i].name))
      return modifiers[i].role;

  enum role first = ROLE_SRC0, last = ROLE_SRC2;
  if (slot->is_def) {
    first = (traits & IS_VALU) && named(slot, "sdst") ? ROLE_SDST : ROLE_DST;
    last = ROLE_SDST;
  } else if (!is_source(slot, op)) {
    return ROLE_OTHER;
  }
  for (enum role role = first; role <= last; role++)
    if (!(taken >> role & 1))
      return role;
  return ROLE_OTHER;
}

static bool has_every_vgpr(int reg_class) {
  static unsigned first, last;
  if (!first) {
    first = register_named("VGPR0");
    last = register_named("VGPR1023");
  }
  BackendClass info = reg_class < 0 ? (BackendClass){0} : BackendGetClass(reg_class);
  unsigned count = 0;
  for (unsigned i = 0; i < info.register_count; i++)
    count += info.registers[i] >= first && info.registers[i] <= last;
  return count == last + 1 - first;
}

static void fill_slots(struct shape *shape, unsigned opcode, const BackendOpcode *op) {
  uint64_t traits = shape->layout.traits;
  unsigned taken = 0;
  memset(shape->layout.index_of, -1, sizeof shape->layout.index_of);
  for (unsigned i = 0; i < shape->layout.slot_count; i++) {
    BackendOperand operand = BackendGetOperand(opcode, i);
    struct slot slot = slot_of_type(operand.type);
    slot.name = operand.name;
    slot.is_def = i < op->def_count;
    slot.tied_to = (int8_t)operand.tied_to;
    slot.takes_any_vgpr = has_every_vgpr(operand.reg_class);
    slot.role = next_role(&slot, op, traits, taken);
    taken |= 1u << slot.role;
    if ((traits & IS_SOPK) && named(&slot, "simm16") && slot.role != ROLE_OTHER)
      slot.type = strstr(op->name, "_U32") ? TYPE_UIMM16 : TYPE_SIMM16;
    if (slot.role >= ROLE_MODS0 && slot.role <= ROLE_MODS2)
      shape->layout.source_mods[slot.role - ROLE_MODS0] =
          encoded_modifiers(opcode, slot.role - ROLE_MODS0);
    if (operand.early_clobber)
      shape->layout.traits |= CLOBBERS_EARLY;
    if (slot.role != ROLE_OTHER)
      shape->layout.index_of[slot.role] = (int8_t)i;
    shape->slots[i] = slot;
  }
  shape->layout.roles = taken;
  if (taken >> ROLE_SDST & 1)
    shape->layout.traits |= NAMES_SDST;
  if ((traits & IS_VOP3) && op->e32 >= 0)
    shape->layout.traits |= HAS_SHORT_FORM;
}

static bool same_shape(const struct shape *a, const struct shape *b) {
  const struct layout *x = &a->layout, *y = &b->layout;
  return x->traits == y->traits && x->slot_count == y->slot_count && x->size == y->size &&
         memcmp(x->implicit_defs, y->implicit_defs, sizeof x->implicit_defs) == 0 &&
         memcmp(x->implicit_uses, y->implicit_uses, sizeof x->implicit_uses) == 0 &&
         memcmp(x->source_mods, y->source_mods, sizeof x->source_mods) == 0 &&
         memcmp(a->slots, b->slots, sizeof a->slots) == 0;
}

unsigned intern_layout(unsigned opcode) {
  BackendOpcode op = BackendGetOpcode(opcode);
  if (op.operand_count > MAX_SLOTS || op.implicit_def_count > MAX_IMPLICIT ||
      op.implicit_use_count > MAX_IMPLICIT || shape_count == MAX_LAYOUTS)
    fail("%s exceeds a limit of the tables", op.name);

  struct shape shape = {
      .layout = {.traits = traits_of(&op), .slot_count = op.operand_count, .size = op.size}};
  memcpy(shape.layout.implicit_defs, op.implicit_defs, op.implicit_def_count * sizeof(uint16_t));
  memcpy(shape.layout.implicit_uses, op.implicit_uses, op.implicit_use_count * sizeof(uint16_t));
  fill_slots(&shape, opcode, &op);

  for (unsigned i = shape_count; i-- > 0;)
    if (same_shape(&shapes[i], &shape))
      return i;
  shapes[shape_count] = shape;
  return shape_count++;
}

static void write_register_list(FILE *file, const uint16_t *registers) {
  fputs(",{", file);
  for (; *registers; registers++)
    fprintf(file, "%u,", *registers);
  fputs("0}", file);
}

uint64_t traits_of_layout(unsigned layout) {
  return shapes[layout].layout.traits;
}

void write_layouts(struct output out) {
  unsigned first_slot = 0, max_others = 0;
  fputs("const struct layout opcode_layouts[] = {\n", out.tables);
  for (const struct shape *shape = shapes; shape < shapes + shape_count; shape++) {
    const struct layout *layout = &shape->layout;
    fprintf(out.tables, "{%#llx,%u,%u,%u,%u", (unsigned long long)layout->traits, first_slot,
            layout->roles, layout->slot_count, layout->size);
    fprintf(out.tables, ",{%u,%u,%u},{", layout->source_mods[0], layout->source_mods[1],
            layout->source_mods[2]);
    for (enum role role = 0; role < ROLE_OTHER; role++)
      fprintf(out.tables, "%d,", layout->index_of[role]);
    fputc('}', out.tables);
    write_register_list(out.tables, layout->implicit_defs);
    write_register_list(out.tables, layout->implicit_uses);
    fputs("},\n", out.tables);
    first_slot += layout->slot_count;
  }
  if (first_slot > UINT16_MAX)
    fail("%u slots do not fit in 16 bits", first_slot);

  fputs("};\nconst struct slot layout_slots[] = {\n", out.tables);
  for (const struct shape *shape = shapes; shape < shapes + shape_count; shape++) {
    unsigned others = 0;
    for (const struct slot *s = shape->slots; s < shape->slots + shape->layout.slot_count; s++) {
      fprintf(out.tables, "{%u,%u,%u,%u,%u,%d,%u},\n", s->role, s->name, s->type, s->takes,
              s->is_def, s->tied_to, s->takes_any_vgpr);
      others += s->role == ROLE_OTHER;
    }
    max_others = others > max_others ? others : max_others;
  }
  fputs("};\n", out.tables);
  fprintf(out.names, "enum { MAX_OTHER_OPERANDS = %u };\n", max_others);
}
