#include "input/plan.h"

#include "base/text.h"
#include "input/collect.h"
#include "input/match.h"
#include "input/saved.h"
#include "input/survey.h"

#include <string.h>

/* ---- Each side's inputs ---- */

/* The report's path without a final ":a" or ":b", which sets *side. Null for any other input. */
static char *report_path(const char *from, enum side *side) {
  bool names_side = (g_str_has_suffix(from, ":a") || g_str_has_suffix(from, ":b")) &&
                    !g_file_test(from, G_FILE_TEST_EXISTS);
  g_autofree char *path = g_strndup(from, strlen(from) - (names_side ? strlen(":a") : 0));
  if (names_side)
    *side = g_str_has_suffix(from, ":a") ? SIDE_A : SIDE_B;
  return input_kind_of(path) == INPUT_REPORT ? g_steal_pointer(&path) : NULL;
}

static GPtrArray *inputs_of_report(struct comparison *report, enum side side) {
  GPtrArray *inputs = inputs_new();
  for (unsigned i = 0; i < report->units->len; i++) {
    struct unit *unit = report->units->pdata[i];
    struct compile *saved = &unit->compiles[side];
    if (unit->failure && !saved->failure)
      saved->failure = failure_copy(unit->failure);
    if ((saved->functions->len == 0 && !saved->failure) ||
        g_str_equal(unit->target->id, UNKNOWN_TARGET))
      continue;
    struct input *input = input_new(saved->path, INPUT_REPORT);
    input->saved = saved;
    /* What was executed depends on the side that it was then run against. */
    for (unsigned j = 0; j < saved->functions->len; j++)
      ((struct function *)saved->functions->pdata[j])->figures[FIGURE_EXECUTED] = NOT_MEASURED;
    strings_add_once(input->targets, unit->target->id);
    g_ptr_array_add(inputs, input);
  }
  return inputs;
}

static GPtrArray *inputs_of_side(struct plan *plan, enum side side, const struct options *options,
                                 struct comparison *comparison) {
  char *from = options->sides[side].from;
  const char *other = options->sides[!side].from;
  /* A baseline stands for what it was made to judge, which is its side B. One report on both sides
   * is simply itself. */
  plan->saved_side[side] = g_strcmp0(from, other) == 0 ? side : SIDE_B;
  g_autofree char *report = from ? report_path(from, &plan->saved_side[side]) : NULL;
  if (report) {
    plan->saved[side] = saved_read((char *[]){report, NULL});
    return inputs_of_report(plan->saved[side], plan->saved_side[side]);
  }
  GPtrArray *inputs =
      collect_inputs(from ? (char *[]){from, NULL} : options->paths, from != NULL, comparison);
  survey_inputs(inputs, options);
  return inputs;
}

/* ---- The targets of each input ---- */

static void add_candidate(GArray *candidates, const struct input *input, const char *own_target,
                          const char *target, bool is_guess) {
  g_array_append_vals(candidates, &(struct candidate){{input, own_target}, target, is_guess, NULL},
                      1);
}

static const char *own_target_for(const struct input *input, const char *wanted) {
  const char *found = NULL;
  for (unsigned i = 0; i < input->targets->len; i++) {
    const char *own = input->targets->pdata[i];
    if (g_str_equal(own, wanted) || (!found && target_ids_agree(own, wanted)))
      found = own;
  }
  return found;
}

static void add_for_wanted_targets(GArray *candidates, struct input *input, const GPtrArray *wanted,
                                   struct comparison *comparison) {
  bool fits_any = input_is_source(input) || input->targets->len == 0;
  unsigned before = candidates->len;
  for (unsigned i = 0; i < wanted->len; i++) {
    const char *own = own_target_for(input, wanted->pdata[i]);
    if (own || fits_any)
      add_candidate(candidates, input, own, wanted->pdata[i], false);
  }
  if (candidates->len > before)
    return;
  if (!input->is_named) {
    comparison_note(comparison, "Code for other targets than those of --mcpu is left out.");
    return;
  }
  g_autofree char *own = strings_join(input->targets, ", ");
  g_autofree char *asked = strings_join(wanted, ", ");
  if (!input->failure)
    input->failure = failure_refusal("its code is for %s, not for %s", own, asked);
  add_candidate(candidates, input, NULL, wanted->pdata[0], false);
}

static void add_for_own_targets(GArray *candidates, struct input *input, const GPtrArray *guesses) {
  for (unsigned i = 0; i < input->targets->len; i++)
    add_candidate(candidates, input, input->targets->pdata[i], input->targets->pdata[i], false);
  if (input->targets->len)
    return;
  for (unsigned i = 0; i < guesses->len; i++)
    add_candidate(candidates, input, NULL, guesses->pdata[i], true);
  if (guesses->len)
    return;
  if (!input->failure)
    input->failure = failure_refusal("it names no target; give one with --mcpu");
  add_candidate(candidates, input, NULL, UNKNOWN_TARGET, false);
}

static GPtrArray *targets_named_by(const GPtrArray *inputs) {
  GPtrArray *ids = g_ptr_array_new();
  for (unsigned i = 0; i < inputs->len; i++) {
    const GPtrArray *targets = ((struct input *)inputs->pdata[i])->targets;
    for (unsigned j = 0; j < targets->len; j++)
      if (!strings_contain(ids, targets->pdata[j]))
        g_ptr_array_add(ids, targets->pdata[j]);
  }
  return ids;
}

static bool is_host_code(const struct input *input) {
  return input->kind == INPUT_BINARY && !input->failure && input->targets->len == 0;
}

static GArray *candidates_of(const struct plan *plan, enum side side, const struct options *options,
                             struct comparison *comparison) {
  const GPtrArray *inputs = plan->inputs[side], *others = plan->inputs[!side];
  g_autoptr(GPtrArray) own_targets = targets_named_by(inputs);
  g_autoptr(GPtrArray) guesses = others == inputs ? g_ptr_array_new() : targets_named_by(others);
  GArray *candidates = g_array_new(false, false, sizeof(struct candidate));
  for (unsigned i = 0; i < inputs->len; i++) {
    struct input *input = inputs->pdata[i];
    if (is_host_code(input))
      comparison_note(comparison, "Objects and libraries without AMDGPU code are left out.");
    else if (options->target_ids->len)
      add_for_wanted_targets(candidates, input, options->target_ids, comparison);
    else if (own_targets->len || guesses->len || input->failure)
      add_for_own_targets(candidates, input, guesses);
    else
      usage_error("name the targets with --mcpu, as in --mcpu gfx900,gfx1100: %s names none",
                  input->path);
  }
  if (candidates->len == 0) {
    g_autofree char *wanted = strings_join(options->target_ids, " or ");
    const char *from = options->sides[side].from;
    usage_error("%s has no code for %s", from ? from : options->paths[0],
                *wanted ? wanted : "an AMD GPU");
  }
  return candidates;
}

/* ---- Units ---- */

static void add_unit(struct plan *plan, struct comparison *comparison, const struct candidate *a,
                     const struct candidate *b) {
  /* Of gfx942 and gfx942:xnack-, the one that says more. */
  const char *target =
      !a || (b && (strchr(b->target, ':') || !strchr(a->target, ':'))) ? b->target : a->target;
  struct origin *origins = g_new0(struct origin, SIDE_COUNT);
  origins[SIDE_A] = a ? a->origin : origins[SIDE_A];
  origins[SIDE_B] = b ? b->origin : origins[SIDE_B];
  struct unit *unit = unit_new(a ? a->origin.input->path : NULL, b ? b->origin.input->path : NULL,
                               comparison_target(comparison, target));
  for (int side = 0; side < SIDE_COUNT; side++) {
    const struct input *input = origins[side].input;
    if (input)
      unit->compiles[side].named_path = input->database ? input->database : input->path;
  }
  g_hash_table_insert(plan->origins, unit, origins);
  g_ptr_array_add(comparison->units, unit);
}

static void add_matched_units(struct plan *plan, GArray *const sides[SIDE_COUNT],
                              const struct options *options, struct comparison *comparison) {
  match_candidates(sides, false);
  if (options->target_ids->len == 0)
    match_candidates(sides, true);
  g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < sides[SIDE_B]->len; i++) {
    const struct candidate *b = &g_array_index(sides[SIDE_B], struct candidate, i);
    if (b->partner) {
      g_hash_table_add(matched, (void *)b->origin.input);
      g_hash_table_add(matched, (void *)b->partner->origin.input);
    }
  }
  for (int side = SIDE_B; side >= SIDE_A; side--) {
    for (unsigned i = 0; i < sides[side]->len; i++) {
      const struct candidate *next = &g_array_index(sides[side], struct candidate, i);
      bool is_wrong_guess = next->is_guess && g_hash_table_contains(matched, next->origin.input);
      if (next->partner && side == SIDE_B)
        add_unit(plan, comparison, next->partner, next);
      else if (next->partner || is_wrong_guess)
        continue;
      else if (options->only_common)
        comparison_note(comparison, "The files that only %s has are left out.", side_name(side));
      else
        add_unit(plan, comparison, side == SIDE_A ? next : NULL, side == SIDE_B ? next : NULL);
    }
  }
  if (comparison->units->len == 0)
    usage_error("A and B have no file in common on any target");
}

static void list_files(struct comparison *comparison) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < comparison->units->len; i++) {
    const struct unit *unit = comparison->units->pdata[i];
    if (g_hash_table_add(seen, (void *)unit->path))
      g_ptr_array_add(comparison->files, g_strdup(unit->path));
  }
}

/* Dealing the units out in turn spreads a folder of large files over all shards. */
static void keep_shard(struct comparison *comparison, struct shard shard) {
  comparison->shard = shard;
  void **units = comparison->units->pdata;
  unsigned kept = 0;
  for (unsigned i = shard.index - 1; i < comparison->units->len; i += shard.count) {
    void *dropped = units[kept];
    units[kept++] = units[i];
    units[i] = dropped;
  }
  g_ptr_array_set_size(comparison->units, (int)kept);
}

struct plan plan_make(const struct options *options, struct comparison *comparison) {
  struct plan plan = {.origins = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  for (unsigned i = 0; i < options->target_ids->len; i++)
    comparison_target(comparison, options->target_ids->pdata[i]);
  bool shares_inputs = !options->sides[SIDE_A].from && !options->sides[SIDE_B].from;
  plan.inputs[SIDE_A] = inputs_of_side(&plan, SIDE_A, options, comparison);
  plan.inputs[SIDE_B] = shares_inputs ? g_ptr_array_ref(plan.inputs[SIDE_A])
                                      : inputs_of_side(&plan, SIDE_B, options, comparison);

  g_autoptr(GArray) a = candidates_of(&plan, SIDE_A, options, comparison);
  g_autoptr(GArray) b = shares_inputs ? NULL : candidates_of(&plan, SIDE_B, options, comparison);
  if (b)
    add_matched_units(&plan, (GArray *[]){a, b}, options, comparison);
  for (unsigned i = 0; !b && i < a->len; i++)
    add_unit(&plan, comparison, &g_array_index(a, struct candidate, i),
             &g_array_index(a, struct candidate, i));
  list_files(comparison);
  comparison_sort_units(comparison);
  if (options->shard.count)
    keep_shard(comparison, options->shard);
  return plan;
}

void plan_clear(struct plan *plan) {
  for (int side = 0; side < SIDE_COUNT; side++) {
    g_ptr_array_unref(plan->inputs[side]);
    g_clear_pointer(&plan->saved[side], comparison_free);
  }
  g_hash_table_unref(plan->origins);
}

bool plan_side_has(const struct plan *plan, enum side side, bool (*kind)(const struct input *)) {
  for (unsigned i = 0; i < plan->inputs[side]->len; i++)
    if (kind(plan->inputs[side]->pdata[i]))
      return true;
  return false;
}

const struct origin *plan_origins(const struct plan *plan, const struct unit *unit) {
  return g_hash_table_lookup(plan->origins, unit);
}
