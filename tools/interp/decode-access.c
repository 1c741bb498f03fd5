/* Decodes loads, stores and atomics, whose mnemonics spell out the address space, the direction
 * and the size. */
#include "decode.h"
#include "execute.h"

#include <string.h>

static const struct {
  const char *prefix;
  enum address_space space;
} spaces[] = {
    {"s_buffer_", SPACE_SCALAR_BUFFER},
    {"tbuffer_", SPACE_BUFFER},
    {"s_", SPACE_SCALAR},
    {"flat_", SPACE_FLAT},
    {"global_", SPACE_GLOBAL},
    {"scratch_", SPACE_SCRATCH},
    {"buffer_", SPACE_BUFFER},
    {"ds_", SPACE_LDS},
};

/* Each size has a name up to gfx10, and one from gfx11 on that LDS has always used. */
static const struct {
  const char *names[2];
  unsigned bytes;
  bool is_signed;
} sizes[] = {
    {{"byte", "b8"}, 1, false},       {{"ubyte", "u8"}, 1, false},
    {{"sbyte", "i8"}, 1, true},       {{"short", "b16"}, 2, false},
    {{"ushort", "u16"}, 2, false},    {{"sshort", "i16"}, 2, true},
    {{"dword", "b32"}, 4, false},     {{"dwordx2", "b64"}, 8, false},
    {{"dwordx3", "b96"}, 12, false},  {{"dwordx4", "b128"}, 16, false},
    {{"dwordx8", "b256"}, 32, false}, {{"dwordx16", "b512"}, 64, false},
};

/* Older names of atomics. `#` is 32, or 64 for a name that ends in _x2. */
static const char *const atomic_aliases[][2] = {
    {"swap", "swap_b#"}, {"cmpswap", "cmpswap_b#"}, {"add", "add_u#"},  {"sub", "sub_u#"},
    {"smin", "min_i#"},  {"umin", "min_u#"},        {"smax", "max_i#"}, {"umax", "max_u#"},
    {"and", "and_b#"},   {"or", "or_b#"},           {"xor", "xor_b#"},  {"inc", "inc_u#"},
    {"dec", "dec_u#"},   {"fmin", "min_f#"},        {"fmax", "max_f#"}, {"csub", "csub_u#"},
};

/* Loads whose lanes exchange their elements, under their names without the address space. */
static const struct {
  const char *name;
  unsigned bytes, element_bits, lanes;
} transposes[] = {
    {"read_b64_tr_b16", 8, 16, 16}, {"read_b64_tr_b8", 8, 8, 16}, {"read_b64_tr_b4", 8, 4, 16},
    {"read_b96_tr_b6", 12, 6, 16},  {"load_tr_b128", 16, 16, 8},  {"load_tr_b64", 8, 8, 8},
    {"load_tr16_b128", 16, 16, 8},  {"load_tr8_b64", 8, 8, 8},
};

static bool remove_text(GString *name, const char *text) {
  return g_string_replace(name, text, "", 1) > 0;
}

/* gfx12's forms for wave64 load half as much, and are not modelled. */
static bool parse_transpose(const struct decoding *decoding, const char *name,
                            struct access *access) {
  for (size_t i = 0; i < G_N_ELEMENTS(transposes); i++) {
    if (strcmp(name, transposes[i].name) != 0)
      continue;
    access->bytes = transposes[i].bytes;
    access->transposed_bits = transposes[i].element_bits;
    access->transposed_lanes = transposes[i].lanes;
    return decoding->generation < 12 || decoding->wave_size == 32;
  }
  return false;
}

/* Parses a name such as load_d16_hi_u8 or write2st64_b32. Gives the unit of the two offsets of an
 * LDS access that has two. */
static bool parse_transfer(GString *name, struct access *access, unsigned *offset_unit) {
  if (remove_text(name, "store") || remove_text(name, "write"))
    access->kind = ACCESS_STORE;
  else if (!remove_text(name, "load") && !remove_text(name, "read"))
    return false;
  bool is_strided = remove_text(name, "st64") || remove_text(name, "_stride64");
  if (remove_text(name, "_2addr") || (name->str[0] == '2' && remove_text(name, "2")))
    access->count = 2;
  access->is_d16 = remove_text(name, "_d16");
  access->half_offset = remove_text(name, "_hi") ? 16 : 0;
  access->to_lds = remove_text(name, "_lds");
  bool is_formatted = remove_text(name, "_format");
  remove_text(name, "_");
  if (is_formatted) {
    access->components = name->len;
    access->bytes = 1;
    return true;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    if (strcmp(name->str, sizes[i].names[0]) == 0 || strcmp(name->str, sizes[i].names[1]) == 0) {
      access->bytes = sizes[i].bytes;
      access->is_signed = sizes[i].is_signed;
      *offset_unit = access->bytes * (is_strided ? 64 : 1);
      return true;
    }
  }
  return false;
}

/* Rewrites an atomic's name to the form that the opcode table has. */
static bool parse_atomic(GString *name, struct access *access) {
  if (access->space != SPACE_LDS && !remove_text(name, "atomic_"))
    return false;
  remove_text(name, "_rtn");
  const char *width = remove_text(name, "_x2") ? "64" : "32";
  for (size_t i = 0; i < G_N_ELEMENTS(atomic_aliases); i++)
    if (strcmp(name->str, atomic_aliases[i][0]) == 0)
      g_string_assign(name, atomic_aliases[i][1]);
  g_string_replace(name, "#", width, 1);
  if (remove_text(name, "cmpstore") || remove_text(name, "cmpst"))
    g_string_prepend(name, "cmpswap");
  if (remove_text(name, "wrxchg") || remove_text(name, "storexchg"))
    g_string_prepend(name, "swap");
  g_string_prepend(name, "atomic_");

  const struct opcode *opcode = find_opcode(name->str, 3);
  if (!opcode)
    opcode = find_opcode(name->str, 4);
  if (!opcode)
    return false;
  access->kind = ACCESS_ATOMIC;
  access->bytes = MAX(opcode->dst.type->bits, 32) / 8;
  access->update.clamp = opcode->traits & SATURATES;
  access->update.opcode = opcode;
  access->update.dst.type = opcode->dst.type;
  for (unsigned i = 0; i < MAX_SOURCES; i++)
    access->update.src[i].type = opcode->src[i].type;
  return true;
}

static bool compares(const struct access *access) {
  return access->kind == ACCESS_ATOMIC && access->update.opcode->operation == OP_COMPARE_SWAP;
}

/* Lists an access's operands in the order of the assembly, and returns their number. */
static unsigned list_operands(struct access *access, bool returns, struct operand **list) {
  struct operand **next = list;
  bool has_data = access->kind != ACCESS_LOAD;
  bool data_is_first = access->space == SPACE_BUFFER || is_scalar_access(access);
  if (has_data && data_is_first)
    *next++ = &access->data[0];
  else if (returns)
    *next++ = &access->dst;
  if (!is_scalar_access(access))
    *next++ = &access->vector_address;
  if (has_data && !data_is_first)
    *next++ = &access->data[0];
  if (has_data && access->space == SPACE_LDS && (access->count == 2 || access->update.src[2].type))
    *next++ = &access->data[1];
  if (access->space != SPACE_LDS)
    *next++ = &access->scalar_address;
  if (data_is_first)
    *next++ = &access->scalar_offset;
  return next - list;
}

/* Puts the new value in data[0] and the expected one in data[1]. */
static void arrange_compare_data(const struct decoding *decoding, struct access *access) {
  struct operand first = access->data[0];
  if (access->space != SPACE_LDS) {
    access->data[0].dwords = first.dwords /= 2;
    first.reg += first.dwords;
  } else if (decoding->generation < 11) {
    access->data[0] = access->data[1];
  } else {
    return;
  }
  access->data[1] = first;
}

static void bind_operands(struct decoding *decoding, struct access *access) {
  struct statement *statement = &decoding->statement;
  bool policy_returns = take_cache_policy(statement);
  bool returns = access->kind == ACCESS_LOAD
                     ? !access->to_lds
                     : strstr(statement->mnemonic, "_rtn") ||
                           (access->kind == ACCESS_ATOMIC && policy_returns);
  struct operand *list[MAX_WORDS];
  unsigned count = list_operands(access, returns, list);
  /* Only gfx1250 has flat accesses with a scalar address. */
  if (access->space == SPACE_FLAT && statement->operand_count < count)
    count--;
  for (unsigned i = 0; i < count; i++)
    *list[i] = decode_operand(decoding, i, find_type("b32"));
  if (statement->operand_count > count)
    decoding->bad_operand = statement->operands[count];
  if (compares(access))
    arrange_compare_data(decoding, access);
  if (returns && list[0] == &access->data[0])
    access->dst = access->data[0];
}

static void apply_modifiers(struct decoding *decoding, struct access *access,
                            unsigned offset_unit) {
  struct statement *statement = &decoding->statement;
  access->has_index = take_modifier(statement, "idxen");
  access->has_offset = take_modifier(statement, "offen");
  access->scales_offset = take_modifier(statement, "scale_offset");
  access->has_status = access->dst.dwords > 1 && take_modifier(statement, "tfe");
  access->has_signed_offset =
      decoding->family == FAMILY_GFX1250 && access->vector_address.dwords == 1;
  const char *format = take_modifier(statement, "format");
  access->format_hash = format ? g_str_hash(format) : statement->mnemonic[0] == 't';
  if (access->count == 2) {
    access->offset[0] = take_number(statement, "offset0") * offset_unit;
    access->offset[1] = take_number(statement, "offset1") * offset_unit;
  } else {
    access->offset[0] = take_number(statement, "offset");
  }
}

static void note_registers(struct decoding *decoding, const struct access *access) {
  unsigned width =
      access->components ? (access->is_d16 ? 16 : 32) * access->components : 8 * access->bytes;
  note_field_use(decoding, &access->dst, access->half_offset, access->is_d16 ? width : 32,
                 USE_LOAD);
  note_field_use(decoding, &access->data[0], access->half_offset, width, USE_READ);
  note_use(decoding, &access->data[1], USE_READ);
  note_use(decoding, &access->vector_address, USE_READ);
  note_use(decoding, &access->scalar_address, USE_READ);
  note_use(decoding, &access->scalar_offset, USE_READ);
}

/* From gfx10 on, stores have a counter of their own. A flat access counts in LDS's as well. */
static void join_queues(struct decoding *decoding, const struct access *access) {
  if (is_scalar_access(access)) {
    join_queue(decoding, QUEUE_SCALAR);
    return;
  }
  if (access->space == SPACE_LDS || access->space == SPACE_FLAT)
    join_queue(decoding, QUEUE_LDS);
  if (access->space != SPACE_LDS &&
      (access->kind == ACCESS_LOAD || access->dst.dwords || decoding->generation < 10))
    join_queue(decoding, QUEUE_MEMORY);
}

static bool parse_name(const struct decoding *decoding, const char *name, struct access *access,
                       unsigned *offset_unit) {
  g_autoptr(GString) as_transfer = g_string_new(name);
  g_autoptr(GString) as_atomic = g_string_new(name);
  struct access blank = *access;
  if (parse_transfer(as_transfer, access, offset_unit))
    return true;
  *access = blank;
  return parse_atomic(as_atomic, access) || parse_transpose(decoding, name, access);
}

bool decode_access(struct decoding *decoding) {
  struct instr *instr = decoding->instr;
  const char *mnemonic = decoding->statement.mnemonic;
  size_t i = 0;
  while (i < G_N_ELEMENTS(spaces) && !g_str_has_prefix(mnemonic, spaces[i].prefix))
    i++;
  if (i == G_N_ELEMENTS(spaces) || g_str_has_suffix(instr->text, " gds"))
    return false;
  struct access access = {.space = spaces[i].space, .count = 1};
  unsigned offset_unit = 0;
  if (!parse_name(decoding, mnemonic + strlen(spaces[i].prefix), &access, &offset_unit) ||
      (access.to_lds && access.kind != ACCESS_LOAD))
    return false;
  access.to_lds |= take_modifier(&decoding->statement, "lds") != NULL;
  bind_operands(decoding, &access);
  apply_modifiers(decoding, &access, offset_unit);
  note_registers(decoding, &access);
  join_queues(decoding, &access);
  instr->access = access;
  instr->unit = UNIT_MEMORY;
  instr->is_hashed = access.components;
  instr->execute = execute_access;
  return true;
}
