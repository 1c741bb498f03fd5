#include "model/model.h"

const char *side_name(enum side side) {
  return side == BOTH_SIDES ? "both" : side == SIDE_A ? "A" : "B";
}

const char *side_key(enum side side) {
  return side == BOTH_SIDES ? "both" : side == SIDE_A ? "a" : "b";
}

bool pair_is_compared(const struct pair *pair) {
  return pair->side[SIDE_A] && pair->side[SIDE_B];
}

bool pair_has_figure(const struct pair *pair, enum figure figure) {
  return pair_is_compared(pair) && pair->side[SIDE_A]->figures[figure] != NOT_MEASURED &&
         pair->side[SIDE_B]->figures[figure] != NOT_MEASURED;
}

int64_t pair_loss(const struct pair *pair, enum figure figure) {
  if (!pair_is_compared(pair))
    return 0;
  return figure_loss(figure, pair->side[SIDE_A]->figures[figure],
                     pair->side[SIDE_B]->figures[figure]);
}

bool pair_is_affected(const struct pair *pair) {
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (pair_loss(pair, figure))
      return true;
  return pair->code_differs;
}

enum figure pair_failed_gate(const struct pair *pair, const struct gate gates[FIGURE_COUNT]) {
  for (int figure = 0; figure < FIGURE_COUNT && pair_is_compared(pair); figure++)
    if (gate_fails(&gates[figure], figure, pair->side[SIDE_A]->figures[figure],
                   pair->side[SIDE_B]->figures[figure]))
      return figure;
  return FIGURE_COUNT;
}

bool pair_is_regression(const struct pair *pair, const struct gate gates[FIGURE_COUNT]) {
  return !pair->side[SIDE_B] || pair_failed_gate(pair, gates) != FIGURE_COUNT;
}

const char *pair_readable_name(const struct pair *pair) {
  return pair->demangled ? pair->demangled : pair->name;
}

bool loop_pair_is_changed(const struct loop_pair *loops) {
  const struct loop *a = loops->side[SIDE_A], *b = loops->side[SIDE_B];
  return !a || !b || a->code != b->code;
}

static void pair_free(void *data) {
  struct pair *pair = data;
  if (pair->blame)
    g_free(pair->blame->text);
  g_free(pair->blame);
  verdict_free(pair->run);
  g_array_unref(pair->loops);
  g_free(pair->demangled);
  g_free(pair->packed_listings);
  g_free(pair);
}

static void warning_clear(void *warning) {
  g_free(((struct warning *)warning)->text);
}

struct unit *unit_new(const char *a_path, const char *b_path, const struct target *target) {
  struct unit *unit = g_new(struct unit, 1);
  *unit = (struct unit){.target = target,
                        .compiles = {{.path = g_strdup(a_path), .functions = functions_new()},
                                     {.path = g_strdup(b_path), .functions = functions_new()}},
                        .pairs = g_ptr_array_new_with_free_func(pair_free),
                        .warnings = g_array_new(false, false, sizeof(struct warning))};
  unit->path = unit->compiles[b_path ? SIDE_B : SIDE_A].path;
  g_array_set_clear_func(unit->warnings, warning_clear);
  return unit;
}

struct pair *unit_add_pair(struct unit *unit, struct function *a, struct function *b) {
  struct pair *pair = g_new(struct pair, 1);
  *pair = (struct pair){.unit = unit,
                        .name = (a ? a : b)->name,
                        .side = {a, b},
                        .code_differs = a && b && a->code && b->code && a->code != b->code,
                        .loops = g_array_new(false, false, sizeof(struct loop_pair))};
  g_ptr_array_add(unit->pairs, pair);
  return pair;
}

void unit_add_warning(struct unit *unit, const char *text, enum side side, unsigned count) {
  g_array_append_vals(unit->warnings, &(struct warning){g_strdup(text), side, count}, 1);
}

void unit_free(void *data) {
  struct unit *unit = data;
  for (int side = 0; side < SIDE_COUNT; side++) {
    g_free(unit->compiles[side].path);
    g_ptr_array_unref(unit->compiles[side].functions);
    rule_counts_free(unit->compiles[side].rule_counts);
    failure_free(unit->compiles[side].failure);
  }
  failure_free(unit->failure);
  g_ptr_array_unref(unit->pairs);
  g_array_unref(unit->warnings);
  g_free(unit);
}
