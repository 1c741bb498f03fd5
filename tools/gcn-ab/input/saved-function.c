#include "input/saved-function.h"

const char *saved_text(json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

uint64_t saved_count(json_t *object, const char *key) {
  return MAX(json_integer_value(json_object_get(object, key)), 0);
}

static uint64_t saved_hash(json_t *object, const char *key) {
  const char *digits = saved_text(object, key);
  return digits ? g_ascii_strtoull(digits, NULL, 16) : 0;
}

/* The limit keeps every sum from overflowing. */
static bool read_figures(int64_t figures[FIGURE_COUNT], json_t *values) {
  const json_int_t limit = (json_int_t)1 << 40;
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    json_t *value = json_object_get(values, figure_infos[figure].key);
    if (!value || json_is_null(value))
      continue;
    figures[figure] = json_integer_value(value);
    if (!json_is_integer(value) || figures[figure] < 0 || figures[figure] > limit)
      return false;
  }
  return json_is_object(values);
}

static struct function *read_function(struct compile *compile, json_t *entry, const char *side) {
  struct function *function = function_new(saved_text(entry, "name"));
  g_ptr_array_add(compile->functions, function);
  function->is_kernel = json_is_true(json_object_get(entry, "kernel"));
  function->code = saved_hash(json_object_get(entry, "code"), side);
  function->mark = g_intern_string(saved_text(json_object_get(entry, "marks"), side));
  const char *rule;
  json_t *counts;
  json_object_foreach(json_object_get(entry, "rules"), rule, counts) {
    rule_counts_add(&function->rules, rule, saved_count(counts, side));
    rule_counts_add(&compile->rule_counts, rule, saved_count(counts, side));
  }
  return function;
}

/* Null if it is malformed. */
static const struct loop *read_loop(struct function *function, json_t *saved) {
  enum { DEEPEST = 10000 };
  struct loop *loop = loop_new(CLAMP(saved_count(saved, "depth"), 1, DEEPEST));
  g_ptr_array_add(function->loops, loop);
  loop->code = saved_hash(saved, "code");
  loop->source_file = g_intern_string(saved_text(json_object_get(saved, "source"), "file"));
  loop->source_line = saved_count(json_object_get(saved, "source"), "line");
  size_t i;
  json_t *ends;
  json_array_foreach(json_object_get(saved, "lines"), i, ends) {
    struct line_range range = {json_integer_value(json_array_get(ends, 0)),
                               json_integer_value(json_array_get(ends, 1))};
    g_array_append_val(loop->lines, range);
  }
  return read_figures(loop->figures, json_object_get(saved, "figures")) ? loop : NULL;
}

static bool read_loops(struct pair *pair, json_t *list) {
  size_t i;
  json_t *entry;
  json_array_foreach(list, i, entry) {
    struct loop_pair loops = {{0}};
    for (int side = 0; side < SIDE_COUNT; side++) {
      json_t *saved = json_object_get(entry, side_key(side));
      if (!json_is_object(saved))
        continue;
      loops.side[side] = pair->side[side] ? read_loop(pair->side[side], saved) : NULL;
      if (!loops.side[side])
        return false;
    }
    if (!loops.side[SIDE_A] && !loops.side[SIDE_B])
      return false;
    g_array_append_val(pair->loops, loops);
  }
  return true;
}

static struct blame *read_blame(json_t *saved) {
  struct blame blame = {figure_with_key(saved_text(saved, "figure")),
                        g_intern_string(saved_text(saved, "rule")), NULL};
  if (blame.figure == FIGURE_COUNT || !saved_text(saved, "text"))
    return NULL;
  blame.text = g_strdup(saved_text(saved, "text"));
  return g_memdup2(&blame, sizeof blame);
}

static struct verdict *read_verdict(json_t *saved) {
  int kind = 0;
  while (kind < VERDICT_KINDS && g_strcmp0(verdict_names[kind], saved_text(saved, "verdict")) != 0)
    kind++;
  if (kind == VERDICT_KINDS)
    return NULL;
  struct verdict verdict = {.kind = kind,
                            .cause = g_strdup(saved_text(saved, "cause")),
                            .coverage = json_number_value(json_object_get(saved, "coverage")),
                            .instructions = (int)saved_count(saved, "instructions"),
                            .covered = (int)saved_count(saved, "covered"),
                            .draws = (int)saved_count(saved, "draws"),
                            .hashed = g_strdup(saved_text(saved, "hashed")),
                            .rule = g_strdup(saved_text(saved, "rule")),
                            .rewrite = g_strdup(saved_text(saved, "rewrite")),
                            .command = g_strdup(saved_text(saved, "command"))};
  return g_memdup2(&verdict, sizeof verdict);
}

bool saved_function_read(struct unit *unit, json_t *entry) {
  if (!saved_text(entry, "name"))
    return false;
  struct function *functions[SIDE_COUNT] = {0};
  for (int side = 0; side < SIDE_COUNT; side++) {
    json_t *figures = json_object_get(entry, side_key(side));
    if (json_is_null(figures))
      continue;
    functions[side] = read_function(&unit->compiles[side], entry, side_key(side));
    if (!read_figures(functions[side]->figures, figures))
      return false;
  }
  if (!functions[SIDE_A] && !functions[SIDE_B])
    return false;
  struct pair *pair = unit_add_pair(unit, functions[SIDE_A], functions[SIDE_B]);
  /* A report without hashes still says whether anything changed. */
  pair->code_differs |= pair_is_compared(pair) && json_is_true(json_object_get(entry, "affected"));
  pair->demangled = g_strdup(saved_text(entry, "demangled"));
  pair->blame = read_blame(json_object_get(entry, "blame"));
  pair->run = pair_is_compared(pair) ? read_verdict(json_object_get(entry, "run")) : NULL;
  return read_loops(pair, json_object_get(entry, "loops"));
}
