#include "measure/addresses.h"

#include <stdlib.h>
#include <string.h>

/* llc keeps s_getpc and its additions together, but for waits and a sign extension. */
enum { SEARCH_LENGTH = 10 };

struct resolver {
  const struct object *object;
  const struct symbol *function;
  const struct instruction *end;
};

static bool starts(const struct instruction *instruction, const char *prefix) {
  return g_str_has_prefix(instruction->text, prefix);
}

static const uint8_t *bytes_of(const struct resolver *resolver, const struct instruction *at) {
  return object_code(resolver->object, resolver->function) + at->offset;
}

/* Of a 64-bit literal, the low half is enough: no code object spans 2 GB. */
static int32_t literal_of(const struct resolver *resolver, const struct instruction *instruction) {
  int32_t literal;
  memcpy(&literal, bytes_of(resolver, instruction) + WORD_BYTES, sizeof literal);
  return GINT32_FROM_LE(literal);
}

static bool is_inside(const struct resolver *resolver, int64_t offset) {
  return offset >= 0 && (uint64_t)offset <= resolver->function->size && offset % WORD_BYTES == 0;
}

static void cut_last_operand(struct instruction *instruction) {
  char *comma = strrchr(instruction->text, ',');
  char *space = comma ? comma + 1 : strchr(instruction->text, ' ');
  if (space)
    *space = '\0';
}

static void use_label(struct instruction *instruction, int64_t offset, const char *suffix) {
  cut_last_operand(instruction);
  instruction->label = offset;
  instruction->label_suffix = suffix;
}

/* Quotes what the assembler would not take as one name, and what could pass for a label. */
static void use_name(struct instruction *instruction, const char *name, const char *suffix) {
  bool is_plain = !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$")] &&
                  !g_ascii_isdigit(name[name[0] == 'L']);
  const char *quote = is_plain ? "" : "\"";
  g_autofree char *escaped = g_strescape(name, NULL);
  cut_last_operand(instruction);
  g_autofree char *start = instruction->text;
  instruction->text = g_strconcat(start, " ", quote, escaped, quote, suffix, NULL);
}

/* A branch holds a signed distance in words from the next instruction, in its low 16 bits. */
static void resolve_branch(const struct resolver *resolver, struct instruction *branch) {
  const uint8_t *bytes = bytes_of(resolver, branch);
  int64_t distance = starts(branch, "s_add_pc") ? literal_of(resolver, branch)
                                                : WORD_BYTES * (int16_t)(bytes[0] | bytes[1] << 8);
  int64_t target = (int64_t)branch->offset + branch->size + distance;
  if (is_inside(resolver, target))
    use_label(branch, branch->target = target, "");
}

/* The number of the first operand's first SGPR, or -1. */
static long first_sgpr(const struct instruction *instruction) {
  const char *operand = strchrnul(instruction->text, ' ');
  if (!g_str_has_prefix(operand, " s"))
    return -1;
  operand += strlen(" s") + (operand[2] == '[');
  return g_ascii_isdigit(*operand) ? strtol(operand, NULL, 10) : -1;
}

static struct instruction *find_after(const struct resolver *resolver, struct instruction *start,
                                      const char *prefix, long sgpr) {
  for (struct instruction *next = start + 1; next < resolver->end && next - start < SEARCH_LENGTH;
       next++) {
    if (first_sgpr(next) != sgpr || starts(next, "s_sext"))
      continue;
    return starts(next, prefix) ? next : NULL;
  }
  return NULL;
}

/* s_getpc_b64 s[4:5]
 * s_add_u32   s4, s4, low      (on gfx1250, one s_add_nc_u64)
 * s_addc_u32  s5, s5, high
 * s_setpc_b64 s[4:5]           (in a long branch or a tail call) */
static void resolve_pc_relative(const struct resolver *resolver, struct instruction *get) {
  long sgpr = first_sgpr(get);
  struct instruction *low = sgpr < 0 ? NULL : find_after(resolver, get, "s_add", sgpr);
  if (!low || low->size == WORD_BYTES)
    return;
  bool is_whole = starts(low, "s_add_nc_u64");
  struct instruction *high = is_whole ? NULL : find_after(resolver, low, "s_add", sgpr + 1);
  struct instruction *jump = find_after(resolver, low, "s_set", sgpr);
  const char *low_suffix = is_whole ? "@rel64" : "@rel32@lo";

  int64_t target = (int64_t)get->offset + get->size + literal_of(resolver, low);
  const char *name =
      g_hash_table_lookup(resolver->object->relocations,
                          GSIZE_TO_POINTER(resolver->function->place + low->offset + WORD_BYTES));
  if (!name && jump && is_inside(resolver, target) && (uint64_t)target < resolver->function->size) {
    use_label(low, jump->target = target, low_suffix);
    if (high)
      use_label(high, target, "@rel32@hi");
    return;
  }
  name = name ? name : object_name_near(resolver->object, resolver->function, target);
  if (name) {
    use_name(low, name, low_suffix);
    if (high)
      use_name(high, name, "@rel32@hi");
  }
}

static bool is_direct_branch(const struct instruction *instruction) {
  const char *operand = strchr(instruction->text, ' ');
  if (starts(instruction, "s_add_pc"))
    return instruction->size > WORD_BYTES;
  /* s_cbranch_join and its like take registers. */
  return (starts(instruction, "s_branch") || starts(instruction, "s_cbranch")) && operand &&
         !g_ascii_islower(operand[1]);
}

void addresses_resolve(GArray *instructions, const struct object *object,
                       const struct symbol *function) {
  for (unsigned i = 0; i < instructions->len; i++) {
    struct instruction *next = &g_array_index(instructions, struct instruction, i);
    struct resolver resolver = {object, function, next + (instructions->len - i)};
    if (is_direct_branch(next))
      resolve_branch(&resolver, next);
    else if (starts(next, "s_getpc") || starts(next, "s_get_pc"))
      resolve_pc_relative(&resolver, next);
  }
}
