#include "report/phrases.h"

#include <inttypes.h>

char *phrase_percent(int64_t a, int64_t b) {
  if (a == b || a == 0)
    return g_strdup(a == b ? "." : "new");
  return g_strdup_printf("%+.2f%%", 100.0 * (double)(b - a) / (double)a);
}

char *phrase_compared(const struct target_summary *target) {
  return g_strdup_printf("%u %s compared, %u affected", target->compared,
                         target->compared == 1 ? "function" : "functions", target->affected);
}

static void append_rules(GString *text, GHashTable *counts) {
  g_autoptr(GPtrArray) names = rule_names(counts, NULL);
  for (unsigned i = 0; i < names->len; i++)
    g_string_append_printf(text, "%s%s %" PRIu64, i ? ", " : "", (const char *)names->pdata[i],
                           rule_count(counts, names->pdata[i]));
  if (names->len == 0)
    g_string_append(text, "none");
}

char *phrase_rules(GHashTable *a, GHashTable *b) {
  if (!a && !b)
    return NULL;
  GString *text = g_string_new(NULL);
  if (a) {
    append_rules(g_string_append(text, "A: "), a);
    g_string_append(text, "; B: ");
  }
  append_rules(text, b);
  return g_string_free(text, false);
}

char *phrase_rules_of(const struct pair *pair) {
  const struct function *a = pair->side[SIDE_A], *b = pair->side[SIDE_B];
  return phrase_rules(a ? a->rules : NULL, b ? b->rules : NULL);
}

char *phrase_blame(const struct pair *pair) {
  enum figure figure = pair->blame->figure;
  return g_strdup_printf("%s %" PRId64 " -> %" PRId64 ". %s", figure_infos[figure].label,
                         pair->side[SIDE_A]->figures[figure], pair->side[SIDE_B]->figures[figure],
                         pair->blame->text);
}

char *phrase_loop(const struct loop_pair *loops, unsigned number) {
  const struct loop *a = loops->side[SIDE_A], *b = loops->side[SIDE_B];
  const struct loop *loop = b && (b->source_file || !a) ? b : a;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "loop %u", number);
  if (loop->source_file)
    g_string_append_printf(text, " at %s:%u", loop->source_file, loop->source_line);
  if (loop->depth > 1)
    g_string_append_printf(text, ", depth %u", loop->depth);
  return g_string_free(text, false);
}

char *phrase_loop_changes(const struct loop_pair *loops) {
  static const enum figure shown[] = {
      FIGURE_CYCLES, FIGURE_BYTES,    FIGURE_VALU,  FIGURE_SALU,       FIGURE_MEMORY, FIGURE_WAITS,
      FIGURE_NOPS,   FIGURE_BRANCHES, FIGURE_MOVES, FIGURE_DUAL_ISSUE, FIGURE_MATRIX};
  const struct loop *a = loops->side[SIDE_A], *b = loops->side[SIDE_B];
  if (!a || !b)
    return g_strdup_printf("only in %s", side_name(a ? SIDE_A : SIDE_B));
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
    int64_t before = a->figures[shown[i]], after = b->figures[shown[i]];
    bool is_cycles = shown[i] == FIGURE_CYCLES;
    if (before != NOT_MEASURED && after != NOT_MEASURED && (is_cycles || before != after))
      g_string_append_printf(text, "%s%s %" PRId64 " -> %" PRId64, text->len ? ", " : "",
                             is_cycles ? "cycles an iteration" : figure_infos[shown[i]].label,
                             before, after);
  }
  if (text->len == 0)
    g_string_append(text, "other code with the same counts");
  return g_string_free(text, false);
}

char *phrase_run(const struct run_total *run) {
  return g_strdup_printf("%u same, %u differ, %u not run; %.1f%% of B's instructions executed",
                         run->verdicts[VERDICT_SAME], run->verdicts[VERDICT_DIFFERS],
                         run->verdicts[VERDICT_NOT_RUN], 100 * run_coverage(run));
}

static void append_line(GString *text, const char *label, const char *value) {
  if (value)
    g_string_append_printf(text, "%s%s\n", label, value);
}

char *phrase_verdict(const struct verdict *verdict) {
  GString *text = g_string_new(NULL);
  append_line(text, "", verdict->cause);
  append_line(text, "Blamed rule: ", verdict->rule);
  append_line(text, verdict->rule ? "Rewrite: " : "No rule is blamed: ", verdict->rewrite);
  if (verdict->kind != VERDICT_NOT_RUN)
    g_string_append_printf(text, "Executed %d of B's %d instructions, in %d %s\n", verdict->covered,
                           verdict->instructions, verdict->draws,
                           verdict->draws == 1 ? "draw" : "draws");
  append_line(text, "Hashed in place of computed: ", verdict->hashed);
  append_line(text, "To repeat: ", verdict->command);
  return g_string_free(text, false);
}

const char *phrase_sides(enum side side) {
  return side == BOTH_SIDES ? "both sides" : side == SIDE_A ? "side A" : "side B";
}

char *phrase_warning_origin(const struct repeated_warning *repeated) {
  const struct unit *unit = repeated->unit;
  const struct warning *warning = &repeated->warning;
  g_autofree char *more = g_strdup_printf(" and %u more", warning->count - 1);
  return g_strdup_printf(
      "%s on %s%s, %s", warning->side == SIDE_A ? unit->compiles[SIDE_A].path : unit->path,
      unit->target->id, warning->count > 1 ? more : "", phrase_sides(warning->side));
}

char *phrase_gates(const struct gate gates[FIGURE_COUNT]) {
  GString *text = g_string_new("missing from B, or worse in");
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    g_autofree char *tolerance = gate_tolerance_text(&gates[figure]);
    if (gates[figure].is_on)
      g_string_append_printf(text, " %s%s%s", figure_infos[figure].key, tolerance ? ":" : "",
                             tolerance ? tolerance : "");
  }
  return g_string_free(text, false);
}
