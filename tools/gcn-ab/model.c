#include "model.h"

#include <string.h>

const struct figure_info figure_infos[FIGURE_COUNT] = {
    [FIGURE_BYTES] = {"bytes", "code bytes", false},
    [FIGURE_INSTRUCTIONS] = {"instructions", "instructions", false},
    [FIGURE_VALU] = {"valu", "VALU", false},
    [FIGURE_SALU] = {"salu", "SALU", false},
    [FIGURE_MEMORY] = {"memory", "memory", false},
    [FIGURE_OTHER] = {"other", "other", false},
    [FIGURE_VGPRS] = {"vgprs", "VGPRs", false},
    [FIGURE_AGPRS] = {"agprs", "AGPRs", false},
    [FIGURE_SGPRS] = {"sgprs", "SGPRs", false},
    [FIGURE_OCCUPANCY] = {"occupancy", "occupancy", true},
    [FIGURE_SCRATCH] = {"scratch", "scratch bytes", false},
    [FIGURE_SGPR_SPILLS] = {"sgpr_spills", "SGPR spills", false},
    [FIGURE_VGPR_SPILLS] = {"vgpr_spills", "VGPR spills", false},
    [FIGURE_SPILL_STORES] = {"spill_stores", "spill stores", false},
    [FIGURE_CYCLES] = {"cycles", "cycles (static estimate)", false},
};

const char *side_name(enum side side) {
  return side == SIDE_A ? "A" : "B";
}

struct function *function_new(const char *name) {
  struct function *function = g_new0(struct function, 1);
  function->name = g_strdup(name);
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    function->figures[figure] = NOT_MEASURED;
  return function;
}

static void function_free(void *data) {
  struct function *function = data;
  g_free(function->name);
  g_free(function->listing);
  g_free(function);
}

bool pair_is_compared(const struct pair *pair) {
  return pair->side[SIDE_A] && pair->side[SIDE_B];
}

bool pair_has_figure(const struct pair *pair, enum figure figure) {
  return pair_is_compared(pair) && pair->side[SIDE_A]->figures[figure] != NOT_MEASURED &&
         pair->side[SIDE_B]->figures[figure] != NOT_MEASURED;
}

int64_t pair_loss(const struct pair *pair, enum figure figure) {
  if (!pair_has_figure(pair, figure))
    return 0;
  int64_t change = pair->side[SIDE_B]->figures[figure] - pair->side[SIDE_A]->figures[figure];
  return figure_infos[figure].higher_is_better ? -change : change;
}

bool pair_is_affected(const struct pair *pair) {
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (pair_loss(pair, figure))
      return true;
  return pair->code_differs;
}

static void pair_free(void *data) {
  struct pair *pair = data;
  g_free(pair->packed_listings);
  g_free(pair);
}

struct failure *failure_new(const char *kind, char *cause, char *command) {
  struct failure *failure = g_new(struct failure, 1);
  *failure = (struct failure){kind, cause, command};
  return failure;
}

void failure_free(struct failure *failure) {
  if (!failure)
    return;
  g_free(failure->cause);
  g_free(failure->command);
  g_free(failure);
}

struct unit *unit_new(const char *path, const struct target *target) {
  struct unit *unit = g_new0(struct unit, 1);
  unit->path = path;
  unit->target = target;
  unit->pairs = g_ptr_array_new_with_free_func(pair_free);
  for (int side = 0; side < SIDE_COUNT; side++) {
    unit->compiles[side].functions = g_ptr_array_new_with_free_func(function_free);
    unit->compiles[side].rule_counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  }
  return unit;
}

static int compare_pair_names(const void *left, const void *right) {
  return strcmp((*(struct pair *const *)left)->name, (*(struct pair *const *)right)->name);
}

void unit_pair_functions(struct unit *unit) {
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (int side = 0; side < SIDE_COUNT; side++) {
    GPtrArray *functions = unit->compiles[side].functions;
    for (unsigned i = 0; i < functions->len; i++) {
      struct function *function = functions->pdata[i];
      struct pair *pair = g_hash_table_lookup(by_name, function->name);
      if (!pair) {
        pair = g_new(struct pair, 1);
        *pair = (struct pair){.unit = unit, .name = function->name};
        g_hash_table_insert(by_name, function->name, pair);
        g_ptr_array_add(unit->pairs, pair);
      }
      pair->side[side] = function;
      pair->code_differs = pair_is_compared(pair) &&
                           !g_str_equal(pair->side[SIDE_A]->listing, pair->side[SIDE_B]->listing);
    }
  }
  g_ptr_array_sort(unit->pairs, compare_pair_names);
}

void unit_free(void *data) {
  struct unit *unit = data;
  for (int side = 0; side < SIDE_COUNT; side++) {
    g_ptr_array_unref(unit->compiles[side].functions);
    g_hash_table_unref(unit->compiles[side].rule_counts);
    failure_free(unit->compiles[side].failure);
  }
  failure_free(unit->failure);
  g_ptr_array_unref(unit->pairs);
  g_free(unit);
}
