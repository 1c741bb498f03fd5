#include "notation.h"

#include "evaluate.h"
#include "object.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

bool parse_notation(const char *text, struct notation *notation, char **error) {
  if (!g_regex_match_simple("^([uix]8|[uixf](16|32|64))$", text, 0, 0))
    return set_error(error, "unknown type '%s'; use u, i, x or f with 8, 16, 32 or 64, as in u32",
                     text);
  *notation = (struct notation){text[0], g_ascii_strtoull(text + 1, NULL, 10)};
  return true;
}

bool parse_value(const char *text, struct notation notation, struct value *value, char **error) {
  if (strcmp(text, "poison") == 0) {
    *value = tainted(0, 1);
    return true;
  }
  char *end;
  bool fits = true;
  bool is_hexadecimal = g_str_has_prefix(text + (text[0] == '-'), "0x");
  if (notation.letter == 'f' && !is_hexadecimal) {
    *value = known(float_to_bits(g_ascii_strtod(text, &end), notation.bits));
  } else {
    errno = 0;
    *value = known(g_ascii_strtoull(text, &end, is_hexadecimal ? 16 : 10));
    fits = errno == 0 && value_extend(*value, notation.bits, text[0] == '-').bits == value->bits;
  }
  if (end == text || *end || !fits)
    return set_error(error, "'%s' is no %c%u value", text, notation.letter, notation.bits);
  return true;
}

void append_value(GString *line, struct value value, struct notation notation) {
  value = value_extend(value, notation.bits, notation.letter == 'i');
  if (notation.letter == 'x') {
    g_string_append(line, "0x");
    for (unsigned end = notation.bits; end > 0; end -= 4) {
      struct value digit = value_field(value, end - 4, 4);
      g_string_append_c(line, digit.poison ? '?' : "0123456789abcdef"[digit.bits]);
    }
  } else if (value.poison) {
    g_string_append(line, "poison");
  } else if (notation.letter == 'f') {
    /* Enough digits to tell any two values apart. */
    int digits = notation.bits == 16 ? 5 : notation.bits == 32 ? 9 : 17;
    g_string_append_printf(line, "%.*g", digits, float_from_bits(value.bits, notation.bits));
  } else {
    g_string_append_printf(line, notation.letter == 'i' ? "%" PRId64 : "%" PRIu64, value.bits);
  }
}
