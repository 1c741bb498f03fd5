/* Expands the rows of the opcode tables into an index by mnemonic. */
#include "opcode-table.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const struct type types[] = {
    {"b32", UNSIGNED, 32, 0, 32, NULL},
    {"b16", UNSIGNED, 16, 0, 16, NULL},
    {"b64", UNSIGNED, 64, 0, 64, NULL},
    {"u3", UNSIGNED, 3, 0, 32, NULL},
    {"u4", UNSIGNED, 4, 0, 32, NULL},
    {"u8", UNSIGNED, 8, 0, 32, NULL},
    {"u16", UNSIGNED, 16, 0, 16, NULL},
    {"u24", UNSIGNED, 24, 0, 32, NULL},
    {"u32", UNSIGNED, 32, 0, 32, NULL},
    {"u64", UNSIGNED, 64, 0, 64, NULL},
    {"i4", SIGNED, 4, 0, 32, NULL},
    {"i8", SIGNED, 8, 0, 32, NULL},
    {"i16", SIGNED, 16, 0, 16, NULL},
    {"i24", SIGNED, 24, 0, 32, NULL},
    {"i32", SIGNED, 32, 0, 32, NULL},
    {"i64", SIGNED, 64, 0, 64, NULL},
    {"mask", LANE_MASK, 64, 0, 64, NULL},
    {"ubyte0", UNSIGNED, 8, 0, 32, NULL},
    {"ubyte1", UNSIGNED, 8, 8, 32, NULL},
    {"ubyte2", UNSIGNED, 8, 16, 32, NULL},
    {"ubyte3", UNSIGNED, 8, 24, 32, NULL},
    {"high_b16", UNSIGNED, 16, 16, 32, NULL},
    {"exponent", UNSIGNED, 8, 23, 32, NULL},
    {"f16", FLOAT, 16, 0, 16, &format_f16},
    {"f32", FLOAT, 32, 0, 32, &format_f32},
    {"f64", FLOAT, 64, 0, 64, &format_f64},
    {"bf16", FLOAT, 16, 0, 16, &format_bf16},
    {"high_f16", FLOAT, 16, 16, 32, &format_f16},
    {"high_bf16", FLOAT, 16, 16, 32, &format_bf16},
    {"fp8", FLOAT, 8, 0, 32, &format_fp8},
    {"bf8", FLOAT, 8, 0, 32, &format_bf8},
    {"fp8_gfx942", FLOAT, 8, 0, 32, &format_fp8_gfx942},
    {"bf8_gfx942", FLOAT, 8, 0, 32, &format_bf8_gfx942},
    {"fp6", FLOAT, 6, 0, 32, &format_fp6},
    {"bf6", FLOAT, 6, 0, 32, &format_bf6},
    {"fp4", FLOAT, 4, 0, 32, &format_fp4},
    {"fp8x4", UNSIGNED, 32, 0, 32, &format_fp8},
    {"bf8x4", UNSIGNED, 32, 0, 32, &format_bf8},
};

static const struct {
  const char *name;
  unsigned relations;
} predicates[] = {
    {"f", 0},
    {"lt", LESS},
    {"eq", EQUAL},
    {"le", LESS | EQUAL},
    {"gt", GREATER},
    {"lg", LESS | GREATER},
    {"ne", LESS | GREATER},
    {"ge", GREATER | EQUAL},
    {"o", LESS | EQUAL | GREATER},
    {"u", UNORDERED},
    {"nge", UNORDERED | LESS},
    {"nlg", UNORDERED | EQUAL},
    {"ngt", UNORDERED | LESS | EQUAL},
    {"nle", UNORDERED | GREATER},
    {"neq", UNORDERED | LESS | GREATER},
    {"nlt", UNORDERED | GREATER | EQUAL},
    {"t", UNORDERED | LESS | EQUAL | GREATER},
    {"tru", UNORDERED | LESS | EQUAL | GREATER},
};

const struct type *find_type(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
    if (strcmp(types[i].name, name) == 0)
      return &types[i];
  return NULL;
}

const struct type *type_on_gfx942(const struct type *type) {
  if (type && type->format == &format_fp8)
    return find_type("fp8_gfx942");
  return type && type->format == &format_bf8 ? find_type("bf8_gfx942") : type;
}

static struct slot parse_slot(const char *word, const struct type *dst_type) {
  if (strcmp(word, "dst") == 0)
    return (struct slot){FROM_DST, dst_type, 0};
  if (strcmp(word, "exec") == 0)
    return (struct slot){FROM_EXEC, dst_type, 0};
  if (strcmp(word, "vcc") == 0)
    return (struct slot){FROM_VCC, find_type("mask"), 0};
  if (strcmp(word, "scc") == 0 || strcmp(word, "nonzero") == 0)
    return (struct slot){FROM_SCC, find_type("u32"), 0};
  if (g_ascii_isdigit(word[0]))
    return (struct slot){FROM_NUMBER, find_type("u32"), strtoul(word, NULL, 10)};
  const struct type *type = find_type(word);
  if (!type)
    g_error("the opcode table names the unknown type '%s'", word);
  return (struct slot){FROM_TEXT, type, 0};
}

/* Returns the number of operands in the assembly. */
static unsigned parse_signature(struct opcode *opcode, const char *signature, const char *type) {
  g_auto(GStrv) words = g_strsplit(signature, " ", -1);
  struct slot *next_source = NULL;
  unsigned written = 0;
  for (char **word = words; *word; word++) {
    if (**word == '=') {
      next_source = opcode->src;
      continue;
    }
    struct slot slot = parse_slot(**word == '#' ? type : *word, opcode->dst.type);
    written += slot.origin == FROM_TEXT;
    if (strcmp(*word, "nonzero") == 0)
      opcode->traits |= FLAG_IS_NONZERO;
    if (next_source)
      *next_source++ = slot;
    else if (slot.origin == FROM_SCC || strcmp(*word, "mask") == 0)
      opcode->flag = slot;
    else
      opcode->dst = slot;
  }
  return written;
}

enum { KEY_SIZE = 64 };

static const char *index_key(char key[KEY_SIZE], const char *mnemonic, unsigned operand_count) {
  key[0] = (char)('0' + operand_count);
  g_strlcpy(key + 1, mnemonic, KEY_SIZE - 1);
  return key;
}

static void add_mnemonic(GHashTable *index, const char *pattern, const char *type,
                         struct opcode opcode, unsigned operand_count) {
  size_t variants = strchr(pattern, '?') ? G_N_ELEMENTS(predicates) : 1;
  for (size_t i = 0; i < variants; i++) {
    g_autoptr(GString) name = g_string_new(pattern);
    g_string_replace(name, "#", type, 0);
    g_string_replace(name, "?", predicates[i].name, 0);
    opcode.predicate = predicates[i].relations;
    opcode.name_hash = g_str_hash(name->str);
    char key[KEY_SIZE];
    if (!g_hash_table_insert(index, g_strdup(index_key(key, name->str, operand_count)),
                             g_memdup2(&opcode, sizeof opcode)))
      g_error("the opcode table has two rows for %s", name->str);
  }
}

static void add_rows(GHashTable *index, const struct opcode_row *rows) {
  for (const struct opcode_row *row = rows; row->mnemonics; row++) {
    g_auto(GStrv) patterns = g_strsplit(row->mnemonics, " ", -1);
    /* A row without types is expanded once, with a type that it never mentions. */
    g_auto(GStrv) row_types = g_strsplit(*row->types ? row->types : "none", " ", -1);
    for (char **type = row_types; *type; type++) {
      struct opcode opcode = {.operation = row->operation, .traits = row->traits};
      unsigned operand_count = parse_signature(&opcode, row->signature, *type);
      for (char **pattern = patterns; *pattern; pattern++)
        add_mnemonic(index, *pattern, *type, opcode, operand_count);
    }
  }
}

static void *build_index(G_GNUC_UNUSED void *unused) {
  GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
  add_rows(index, integer_rows);
  add_rows(index, float_rows);
  return index;
}

const struct opcode *find_opcode(const char *mnemonic, unsigned operand_count) {
  static GOnce once = G_ONCE_INIT;
  char key[KEY_SIZE];
  return g_hash_table_lookup(g_once(&once, build_index, NULL),
                             index_key(key, mnemonic, operand_count));
}
