#include "pins.h"

#include <errno.h>
#include <string.h>

GKeyFile *pins_file_read(const char *path, char **error) {
  g_autofree char *text = NULL;
  size_t size;
  g_autoptr(GError) failure = NULL;
  g_autoptr(GKeyFile) file = g_key_file_new();
  if (!g_file_get_contents(path, &text, &size, &failure)) {
    set_error(error, "%s", failure->message);
    return NULL;
  }
  if (memchr(text, 0, size)) {
    set_error(error, "%s: expected UTF-8 text", path);
    return NULL;
  }
  const char *start = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0);
  if (!g_key_file_load_from_data(file, start, strlen(start), G_KEY_FILE_NONE, &failure)) {
    set_error(error, "%s: %s", path, failure->message);
    return NULL;
  }
  return g_steal_pointer(&file);
}

static bool parse_integer(const char *text, unsigned bits, uint64_t *number) {
  bool is_negative = text[0] == '-';
  char *end;
  errno = 0;
  *number = g_ascii_strtoull(text, &end, g_str_has_prefix(text + is_negative, "0x") ? 16 : 10);
  return errno == 0 && end != text && !*end &&
         value_extend(known(*number), bits, is_negative).bits == *number;
}

/* 0x gives a float's bits. */
static bool parse_pinned(char *text, bool is_float, unsigned bits, struct pinned_value *value) {
  *value = (struct pinned_value){0};
  char *end = strstr(text, "..");
  if (is_float && !g_str_has_prefix(text, "0x")) {
    value->first = float_to_bits(g_ascii_strtod(text, &end), bits);
    return end != text && !*end;
  }
  if (!end)
    return parse_integer(text, bits, &value->first);
  g_autofree char *first = g_strndup(text, end - text);
  uint64_t last = 0;
  bool is_valid = parse_integer(g_strstrip(first), bits, &value->first) &&
                  parse_integer(g_strchug(end + 2), bits, &last);
  value->span = last - value->first;
  return is_valid && (int64_t)value->span >= 0;
}

/* The fields of an argument follow each other. Returns their number. */
static unsigned find_fields(const struct interface *interface, unsigned argument,
                            const struct field **first) {
  unsigned count = 0;
  for (unsigned i = 0; i < interface->fields->len; i++)
    if (field_at(interface->fields, i)->argument == argument && count++ == 0)
      *first = field_at(interface->fields, i);
  return count;
}

/* VALUES for a number, or TYPE:VALUES for what a pointer points to. */
static bool parse_argument(const struct interface *interface, struct pinned_argument *pin,
                           const char *text, char **error) {
  const struct field *fields = NULL;
  unsigned count = find_fields(interface, pin->argument, &fields);
  if (count == 0)
    return set_error(error, "the function is not passed this argument");
  const char *colon = strchr(text, ':');
  if (fields->kind == FIELD_LDS_POINTER || fields->kind == FIELD_PRIVATE_POINTER)
    return set_error(error, "only numbers and global buffers can be pinned");
  if (count == 1 && fields->kind == FIELD_POINTER && !colon && !g_str_equal(text, "0"))
    return set_error(error, "a pointer takes its buffer's contents, as in 'f32: 1, 2', or 0");
  if (colon && (fields->kind != FIELD_POINTER || fields->bits != 64))
    return set_error(error, "only a 64-bit pointer takes a type");
  if (colon && !g_regex_match_simple("^([ui]8|[uif](16|32|64)) *:", text, 0, 0))
    return set_error(error, "the type must be u, i or f with 8, 16, 32 or 64, as in u32");
  pin->element_bits = colon ? g_ascii_strtoull(text + 1, NULL, 10) : 0;

  g_auto(GStrv) words = g_strsplit(colon ? colon + 1 : text, ",", -1);
  if (!words[0] || (!colon && words[1] && g_strv_length(words) != count))
    return set_error(error, "expected %u value%s", count, count == 1 ? "" : "s");
  for (unsigned i = 0; colon ? words[i] != NULL : i < count; i++) {
    char *word = g_strstrip(words[words[1] ? i : 0]);
    bool is_float =
        colon ? text[0] == 'f'
              : fields[i].kind == FIELD_FLOAT ||
                    (fields[i].kind == FIELD_UNKNOWN && strchr(word, '.') && !strstr(word, ".."));
    unsigned bits = colon ? pin->element_bits : fields[i].bits;
    struct pinned_value value;
    if (!parse_pinned(word, is_float, bits, &value))
      return set_error(error, "'%s' is no %u-bit %s", word, bits,
                       is_float ? "float" : "integer, and no range such as 1..8");
    g_array_append_val(pin->values, value);
  }
  return true;
}

static bool parse_axes(const char *text, unsigned least, unsigned most, unsigned *axes,
                       char **error) {
  g_auto(GStrv) words = g_strsplit(text, ",", -1);
  unsigned count = g_strv_length(words);
  for (unsigned axis = 0; axis < AXES; axis++) {
    guint64 number = least;
    if (count < 1 || count > AXES ||
        (axis < count &&
         !g_ascii_string_to_unsigned(g_strstrip(words[axis]), 10, least, most, &number, NULL)))
      return set_error(error, "expected one to three numbers from %u to %u", least, most);
    axes[axis] = number;
  }
  return true;
}

static bool parse_group_size(const struct interface *interface, const char *text, struct grid *grid,
                             char **error) {
  if (!parse_axes(text, 1, MAX_WORKGROUP_SIZE, grid->group_size, error))
    return false;
  const unsigned *required = interface->required_size;
  if (required[0] && memcmp(required, grid->group_size, sizeof grid->group_size) != 0)
    return set_error(error, "the kernel requires %u, %u, %u", required[0], required[1],
                     required[2]);
  return work_items(grid) <= interface->max_items ||
         set_error(error, "the function takes at most %u work-items", interface->max_items);
}

static bool parse_entry(const struct interface *interface, const char *key, const char *text,
                        struct pins *pins, char **error) {
  if (g_str_equal(key, "group-size"))
    return parse_group_size(interface, text, &pins->grid, error);
  if (g_str_equal(key, "group-count"))
    return parse_axes(text, 1, UINT16_MAX, pins->grid.group_count, error);
  if (g_str_equal(key, "group-id")) {
    pins->has_group_id = true;
    return parse_axes(text, 0, UINT16_MAX - 1, pins->grid.group_id, error);
  }
  guint64 position = 0;
  unsigned index = 0;
  if (g_ascii_string_to_unsigned(key, 10, 0, UINT16_MAX, &position, NULL))
    index = position;
  else if (!g_ptr_array_find_with_equal_func(interface->names, key, g_str_equal, &index))
    index = UINT_MAX;
  if (index >= interface->names->len)
    return set_error(error, "no argument has this name or position; there are %u, from 0 on",
                     interface->names->len);
  struct pinned_argument pin = {index, 0, g_array_new(false, false, sizeof(struct pinned_value))};
  g_array_append_val(pins->arguments, pin);
  return parse_argument(
      interface, &g_array_index(pins->arguments, struct pinned_argument, pins->arguments->len - 1),
      text, error);
}

bool pins_for(GKeyFile *file, const char *function, const struct interface *interface,
              struct pins *pins, char **error) {
  *pins = (struct pins){.arguments = g_array_new(false, false, sizeof(struct pinned_argument))};
  g_auto(GStrv) keys = file ? g_key_file_get_keys(file, function, NULL, NULL) : NULL;
  for (char **key = keys; key && *key; key++) {
    g_autofree char *text = g_key_file_get_value(file, function, *key, NULL);
    g_autofree char *cause = NULL;
    if (!parse_entry(interface, *key, g_strstrip(text), pins, &cause))
      return set_error(error, "[%s] %s = %s: %s", function, *key, text, cause);
  }
  return true;
}

void pins_clear(struct pins *pins) {
  for (unsigned i = 0; pins->arguments && i < pins->arguments->len; i++)
    g_array_unref(g_array_index(pins->arguments, struct pinned_argument, i).values);
  g_clear_pointer(&pins->arguments, g_array_unref);
}

const struct pinned_argument *find_pin(const struct pins *pins, unsigned argument) {
  for (unsigned i = 0; i < pins->arguments->len; i++)
    if (g_array_index(pins->arguments, struct pinned_argument, i).argument == argument)
      return &g_array_index(pins->arguments, struct pinned_argument, i);
  return NULL;
}

uint64_t pinned_number(const struct pinned_argument *pin, uint64_t index, uint64_t hash) {
  struct pinned_value value =
      g_array_index(pin->values, struct pinned_value, index % pin->values->len);
  return value.first + hash % (value.span + 1);
}
