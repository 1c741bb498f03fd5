/* Reads the assembly syntax that LLVM's disassembler prints. */
#include "syntax.h"

#include "object.h"

#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name;
  unsigned reg, dwords;
} named[] = {
    {"vcc", REG_VCC, 2},   {"exec", REG_EXEC, 2},     {"flat_scratch", REG_FLAT_SCRATCH, 2},
    {"m0", REG_M0, 1},     {"scc", REG_SCC, 1},       {"src_scc", REG_SCC, 1},
    {"mode", REG_MODE, 1}, {"src_vccz", REG_VCCZ, 1}, {"src_execz", REG_EXECZ, 1},
};

static bool skip(const char **text, const char *prefix) {
  size_t length = strlen(prefix);
  if (strncmp(*text, prefix, length) != 0)
    return false;
  *text += length;
  return true;
}

static bool cut_suffix(char *word, const char *suffix) {
  if (!g_str_has_suffix(word, suffix))
    return false;
  word[strlen(word) - strlen(suffix)] = '\0';
  return true;
}

/* Words end at a space outside parentheses. Returns NULL after the last. */
static char *next_word(char **cursor) {
  char *word = *cursor + strspn(*cursor, " \t");
  char *end = word;
  for (int depth = 0; *end && (depth > 0 || *end != ' '); end++)
    depth += (*end == '(') - (*end == ')');
  *cursor = *end ? end + 1 : end;
  *end = '\0';
  return *word ? word : NULL;
}

bool is_export(const struct statement *statement) {
  return strcmp(statement->mnemonic, "exp") == 0 || strcmp(statement->mnemonic, "export") == 0;
}

static char *without_list_brackets(char *word) {
  word += *word == '[';
  const char *open = strchr(word, '[');
  char *close = strrchr(word, ']');
  if (close && (!open || close[-1] == ']'))
    *close = '\0';
  return word;
}

bool split_statement(char *text, struct statement *statement) {
  char *mnemonic = next_word(&text);
  *statement = (struct statement){.mnemonic = mnemonic ? mnemonic : ""};
  static const char *const encodings[] = {"_dpp", "_sdwa", "_e32", "_e64"};
  for (size_t i = 0; mnemonic && i < G_N_ELEMENTS(encodings); i++)
    cut_suffix(mnemonic, encodings[i]);
  /* Commas separate the operands, and the modifiers follow the last of them. */
  bool is_operand = true;
  for (char *word = next_word(&text); word; word = next_word(&text)) {
    if (statement->operand_count + statement->modifier_count == MAX_WORDS)
      return false;
    bool has_comma = cut_suffix(word, ",");
    if (is_operand)
      statement->operands[statement->operand_count++] = without_list_brackets(word);
    else
      statement->modifiers[statement->modifier_count++] = word;
    is_operand = has_comma || (statement->operand_count == 1 && is_export(statement));
  }
  return true;
}

const char *take_modifier(struct statement *statement, const char *name) {
  for (unsigned i = 0; i < statement->modifier_count; i++) {
    const char *text = statement->modifiers[i];
    if (skip(&text, name) && (!*text || skip(&text, ":"))) {
      statement->modifiers[i] = statement->modifiers[--statement->modifier_count];
      return text;
    }
  }
  return NULL;
}

int64_t take_number(struct statement *statement, const char *name) {
  const char *text = take_modifier(statement, name);
  return text ? strtoll(text, NULL, 0) : 0;
}

struct bit_list take_bit_list(struct statement *statement, const char *name) {
  struct bit_list list = {0};
  for (const char *text = take_modifier(statement, name); text && *text; text++)
    if (g_ascii_isdigit(*text))
      list.bits |= (unsigned)(*text == '1') << list.length++;
  return list;
}

/* `4` or `[4:7]`, among `count` registers of which the first has the number `base`. */
static const char *parse_range(const char *text, enum operand_kind kind, unsigned base,
                               unsigned count, struct operand *operand) {
  bool is_range = skip(&text, "[");
  if (!g_ascii_isdigit(*text))
    return NULL;
  char *end;
  unsigned long first = strtoul(text, &end, 10), last = first;
  if (is_range && *end == ':')
    last = strtoul(end + 1, &end, 10);
  text = end;
  if ((is_range && !skip(&text, "]")) || last < first || last >= count)
    return NULL;
  operand->kind = kind;
  operand->reg = base + first;
  operand->dwords = last - first + 1;
  return text;
}

const char *parse_register(const char *text, struct operand *operand) {
  for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
    if (!skip(&text, named[i].name))
      continue;
    bool is_high = named[i].dwords == 2 && skip(&text, "_hi");
    operand->kind = OPERAND_SCALAR;
    operand->reg = named[i].reg + is_high;
    operand->dwords = is_high || skip(&text, "_lo") ? 1 : named[i].dwords;
    return text;
  }
  if (skip(&text, "v"))
    return parse_range(text, OPERAND_VECTOR, 0, VGPR_COUNT, operand);
  if (skip(&text, "a"))
    return parse_range(text, OPERAND_VECTOR, VGPR_COUNT, VGPR_COUNT, operand);
  if (skip(&text, "s"))
    return parse_range(text, OPERAND_SCALAR, 0, SGPR_COUNT, operand);
  if (skip(&text, "ttmp"))
    return parse_range(text, OPERAND_SCALAR, REG_TTMP, REG_M0 - REG_TTMP, operand);
  return NULL;
}

char *register_name(enum operand_kind kind, unsigned reg) {
  if (kind == OPERAND_VECTOR)
    return g_strdup_printf("%c%u", reg < VGPR_COUNT ? 'v' : 'a', reg % VGPR_COUNT);
  for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
    unsigned dword = reg - named[i].reg;
    if (dword < named[i].dwords)
      return g_strconcat(named[i].name, named[i].dwords == 1 ? "" : dword ? "_hi" : "_lo", NULL);
  }
  return reg < SGPR_COUNT ? g_strdup_printf("s%u", reg) : g_strdup_printf("ttmp%u", reg - REG_TTMP);
}

/* Literals are printed in hexadecimal, and inline constants in decimal. */
static const char *parse_constant(const char *text, const struct type *type, uint64_t *constant) {
  char *end;
  bool is_64_bits = skip(&text, "lit64(");
  bool is_literal = g_str_has_prefix(text, "0x");
  *constant = strtoull(text, &end, 0);
  if (*end == '.') {
    /* A 16-bit integer operand sees the f32 form of an inline float. */
    const struct float_format *format = type->slot == 64                   ? &format_f64
                                        : type->slot == 16 && type->format ? type->format
                                                                           : &format_f32;
    /* A bf16 is the high half of the f32, unrounded. */
    *constant = encode_float(g_ascii_strtod(text, &end), format,
                             format == &format_bf16 ? ROUND_TOWARD_ZERO : ROUND_NEAREST_EVEN);
  } else if (is_literal && !is_64_bits && type->slot == 64 && *constant <= UINT32_MAX) {
    *constant = type->class == FLOAT
                    ? *constant << 32
                    : value_extend(known(*constant), 32, type->class == SIGNED).bits;
  }
  return end == text ? NULL : end;
}

static const char *parse_bare_operand(const char *text, const struct type *type,
                                      struct operand *operand) {
  if (skip(&text, "off") || skip(&text, "null"))
    return text;
  const char *rest = parse_register(text, operand);
  if (rest) {
    operand->offset = skip(&rest, ".h") ? 16 : 0;
    if (operand->offset || skip(&rest, ".l"))
      operand->width = 16;
    return rest;
  }
  operand->kind = OPERAND_CONSTANT;
  if (skip(&text, "src_shared_base"))
    operand->constant = SHARED_APERTURE;
  else if (skip(&text, "src_private_base"))
    operand->constant = PRIVATE_APERTURE;
  else if (skip(&text, "src_shared_limit"))
    operand->constant = SHARED_APERTURE + UINT32_MAX;
  else if (skip(&text, "src_private_limit"))
    operand->constant = PRIVATE_APERTURE + UINT32_MAX;
  else
    return parse_constant(text, type, &operand->constant);
  return text;
}

bool parse_operand(const char *text, const struct type *type, struct operand *operand) {
  *operand = (struct operand){.type = type, .width = 64};
  operand->sign_extend = skip(&text, "sext(");
  bool is_negative_number = text[0] == '-' && g_ascii_isdigit(text[1]);
  operand->negate = skip(&text, "neg(") || (!is_negative_number && skip(&text, "-"));
  operand->absolute = skip(&text, "|");
  skip(&text, "lit(");
  text = parse_bare_operand(text, type, operand);
  return text && text[strspn(text, "|)")] == '\0';
}
