/* Decodes the dense MFMA and WMMA instructions, whose mnemonics spell out the result's type, the
 * shape and the factors' types: v_mfma_f32_32x32x8_f16. */
#include "decode.h"
#include "execute.h"

#include <stdlib.h>

enum { NAME_RESULT = 1, NAME_ADDEND, NAME_SIZE, NAME_DEPTH, NAME_A, NAME_B, NAME_PARTS };

static void *compile_pattern(G_GNUC_UNUSED void *unused) {
  return g_regex_new("^v_(?:mfma|mfma_scale|wmma)_(b?[fi][0-9]+)(f32|)_([0-9]+)x\\3x([0-9]+)"
                     "(?:_[0-9]+b)?_?x?([a-z][a-z0-9]+)(?:_1k|_([a-z]+8)|)()$",
                     0, 0, NULL);
}

/* For f8f6f4, a number or a name chooses each factor's format. */
static const char *chosen_format(struct statement *statement, unsigned factor) {
  static const char *const formats[] = {"fp8", "bf8", "fp6", "bf6", "fp4"};
  uint64_t number = take_number(statement, factor ? "blgp" : "cbsz");
  const char *name = take_modifier(statement, factor ? "matrix_b_fmt" : "matrix_a_fmt");
  for (size_t i = 0; name && i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(name + strlen("MATRIX_FMT_"), formats[i]) == 0)
      number = i;
  return formats[MIN(number, G_N_ELEMENTS(formats) - 1)];
}

static const struct type *factor_type(struct decoding *decoding, const char *name, unsigned factor,
                                      bool is_signed) {
  if (strcmp(name, "f8f6f4") == 0)
    return find_type(chosen_format(&decoding->statement, factor));
  if (g_str_has_prefix(name, "iu"))
    return find_type(name[2] == '8' ? (is_signed ? "i8" : "u8") : is_signed ? "i4" : "u4");
  return decoding->family == FAMILY_GFX942 ? type_on_gfx942(find_type(name)) : find_type(name);
}

static void bind_factors(struct decoding *decoding, struct matrix *matrix, char **name) {
  struct statement *statement = &decoding->statement;
  unsigned both = take_bit_list(statement, "neg").bits;
  unsigned even = take_bit_list(statement, "neg_lo").bits | both;
  unsigned odd = take_bit_list(statement, "neg_hi").bits;
  for (unsigned i = 0; i < 2; i++) {
    const char *type_name = name[i && *name[NAME_B] ? NAME_B : NAME_A];
    const struct type *type = factor_type(decoding, type_name, i, even >> i & 1);
    matrix->factors[i] = decode_operand(decoding, 1 + i, type);
    if (type->class == FLOAT)
      matrix->negated[i] = (even >> i & 1) | ((odd | both) >> i & 1) << 1;
  }
  matrix->addend.negate = even >> 2;
  matrix->addend.absolute = odd >> 2;
}

/* op_sel and op_sel_hi choose the byte of each scale. On gfx11, op_sel chooses the half of each
 * register that holds a 16-bit sum. */
static void select_fields(struct decoding *decoding, struct matrix *matrix) {
  struct statement *statement = &decoding->statement;
  unsigned low = take_bit_list(statement, "op_sel").bits;
  unsigned high = take_bit_list(statement, "op_sel_hi").bits;
  for (unsigned i = 0; i < 2 && statement->operand_count == 6; i++) {
    matrix->scales[i] = decode_operand(decoding, 4 + i, find_type("b32"));
    note_use(decoding, &matrix->scales[i], USE_READ);
    matrix->scales[i].offset = 8 * (low >> i & 1) + 16 * (high >> i & 1);
  }
  if (matrix->layout == LAYOUT_GFX11)
    matrix->dst.offset = matrix->addend.offset = 16 * (low >> 2 & 1);
}

bool decode_matrix(struct decoding *decoding) {
  static GOnce pattern = G_ONCE_INIT;
  struct statement *statement = &decoding->statement;
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(g_once(&pattern, compile_pattern, NULL), statement->mnemonic, 0, &match))
    return false;
  g_auto(GStrv) name = g_match_info_fetch_all(match);

  struct matrix *matrix = &decoding->instr->matrix;
  matrix->layout = decoding->generation < 11    ? LAYOUT_MFMA
                   : decoding->generation == 11 ? LAYOUT_GFX11
                                                : LAYOUT_GFX12;
  matrix->size = strtoul(name[NAME_SIZE], NULL, 10);
  matrix->depth = strtoul(name[NAME_DEPTH], NULL, 10);
  matrix->dst = decode_operand(decoding, 0, find_type(name[NAME_RESULT]));
  matrix->addend =
      decode_operand(decoding, 3, find_type(name[*name[NAME_ADDEND] ? NAME_ADDEND : NAME_RESULT]));
  matrix->blocks = matrix->layout != LAYOUT_MFMA
                       ? 1
                       : matrix->dst.dwords * 32 / matrix->dst.type->bits * MAX_LANES /
                             (matrix->size * matrix->size);
  bind_factors(decoding, matrix, name);
  note_use(decoding, &matrix->dst, USE_WRITE);
  note_use(decoding, &matrix->factors[0], USE_READ);
  note_use(decoding, &matrix->factors[1], USE_READ);
  note_use(decoding, &matrix->addend, USE_READ);
  select_fields(decoding, matrix);

  matrix->cbsz = take_number(statement, "cbsz");
  matrix->abid = take_number(statement, "abid");
  matrix->blgp = take_number(statement, "blgp");
  matrix->clamp = take_modifier(statement, "clamp");
  take_modifier(statement, "matrix_a_reuse");
  take_modifier(statement, "matrix_b_reuse");
  decoding->instr->execute = execute_matrix;
  return true;
}
