#include "report/diff.h"

#include "base/text.h"
#include "measure/listing.h"
#include "report/align.h"
#include "report/phrases.h"
#include "report/terminal.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CANDIDATES = 40 };

/* ---- Which function is meant ---- */

enum fit { FITS_NOT, FITS_IN_PART, FITS_WITHOUT_PARAMETERS, FITS_DEMANGLED, FITS_SYMBOL };

/* As `scan` does in `void prim::scan<int>(int*)`. */
static bool is_bare_name(const char *text, const char *demangled) {
  size_t length = strlen(text), end = strcspn(demangled, "<(");
  for (const char *at = demangled; length && (at = strstr(at, text)); at++)
    if (at <= demangled + end && (at == demangled || strchr(" :", at[-1])) &&
        strchr("<(", at[length]))
      return true;
  return false;
}

static enum fit fit_of(const char *text, const struct pair *pair) {
  const char *readable = pair_readable_name(pair);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  if (g_str_equal(valid, pair->name))
    return FITS_SYMBOL;
  if (g_str_equal(valid, readable))
    return FITS_DEMANGLED;
  if (pair->demangled && is_bare_name(valid, readable))
    return FITS_WITHOUT_PARAMETERS;
  return strstr(pair->name, valid) || strstr(readable, valid) ? FITS_IN_PART : FITS_NOT;
}

bool diff_may_mean(const char *text, const struct pair *pair) {
  return fit_of(text, pair) != FITS_NOT;
}

static GPtrArray *best_fits(const struct summary *summary, const char *text) {
  GPtrArray *found = g_ptr_array_new();
  enum fit best = FITS_IN_PART;
  for (unsigned target = 0; target < summary->target_count; target++) {
    const GPtrArray *pairs = summary->targets[target].pairs;
    for (unsigned i = 0; i < pairs->len; i++) {
      enum fit fit = fit_of(text, pairs->pdata[i]);
      if (fit > best)
        g_ptr_array_set_size(found, 0);
      best = MAX(best, fit);
      if (fit == best)
        g_ptr_array_add(found, pairs->pdata[i]);
    }
  }
  return found;
}

/* Null if all have one name. */
static char *list_candidates(const GPtrArray *pairs, const char *text) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) list = g_string_new(NULL);
  for (unsigned i = 0; i < pairs->len; i++) {
    const struct pair *pair = pairs->pdata[i];
    if (!g_hash_table_add(names, (void *)pair->name) || g_hash_table_size(names) > MOST_CANDIDATES)
      continue;
    g_string_append_printf(list, "\n  %s", pair->name);
    if (pair->demangled)
      g_string_append_printf(list, "\n    %s", pair->demangled);
  }
  unsigned count = g_hash_table_size(names);
  if (count > MOST_CANDIDATES)
    g_string_append_printf(list, "\n  and %u more", count - MOST_CANDIDATES);
  return count > 1 ? g_strdup_printf("--diff '%s' fits %u functions:%s", text, count, list->str)
                   : NULL;
}

/* ---- Showing it ---- */

static void print_findings(const struct pair *pair) {
  for (int i = 0; i < FIGURE_COUNT; i++) {
    enum figure figure = figures_in_reading_order[i];
    if (pair_loss(pair, figure))
      printf("%s: %" PRId64 " -> %" PRId64 "\n", figure_infos[figure].label,
             pair->side[SIDE_A]->figures[figure], pair->side[SIDE_B]->figures[figure]);
  }
  if (!pair_is_compared(pair))
    printf("Only %s compiles it.\n", side_name(pair->side[SIDE_A] ? SIDE_A : SIDE_B));
  g_autofree char *rules = phrase_rules_of(pair);
  if (rules)
    terminal_print(stdout, STYLE_PLAIN, "rules: %s\n", rules);
  if (pair->blame)
    terminal_print(stdout, STYLE_PLAIN, "blame: %s\n", pair->blame->text);
  if (pair->run) {
    g_autofree char *verdict = phrase_verdict(pair->run);
    printf("run: %s\n", verdict_names[pair->run->kind]);
    terminal_print_indented(stdout, verdict);
  }
}

/* The hunks of the diff are headed by the same numbers. */
static void print_lines_of(const struct loop *loop, enum side side) {
  if (loop && loop->lines->len)
    printf(", lines %u-%u of %s", g_array_index(loop->lines, struct line_range, 0).first,
           g_array_index(loop->lines, struct line_range, loop->lines->len - 1).last,
           side_name(side));
}

static void print_loop(const struct loop_pair *loops, unsigned number) {
  const struct loop *a = loops->side[SIDE_A], *b = loops->side[SIDE_B];
  g_autofree char *name = phrase_loop(loops, number);
  terminal_print(stdout, STYLE_HEADING, "\nChanged %s", name);
  print_lines_of(a, SIDE_A);
  print_lines_of(b, SIDE_B);
  printf("%s\n  %-22s %9s %9s %8s\n", a && b ? "" : " only", "", "A", "B", "change");
  for (int i = 0; i < FIGURE_COUNT; i++) {
    enum figure figure = figures_in_reading_order[i];
    int64_t before = a ? a->figures[figure] : 0, after = b ? b->figures[figure] : 0;
    if (before == NOT_MEASURED || after == NOT_MEASURED || (before == 0 && after == 0))
      continue;
    printf("  %-22s", figure == FIGURE_CYCLES ? "cycles an iteration" : figure_infos[figure].label);
    terminal_print_change(figure, before, after);
    putchar('\n');
  }
}

static char *listing_to_show(const struct function *function, bool ignore_registers) {
  const char *listing = function ? function->listing : "";
  return ignore_registers ? listing_without_register_numbers(listing) : g_strdup(listing);
}

static void print_listings(const struct pair *pair, bool ignore_registers) {
  for (int side = 0; side < SIDE_COUNT; side++) {
    if (pair->side[side] && !pair->side[side]->listing) {
      printf("Side %s is from a saved report, which has no listings.\n", side_name(side));
      return;
    }
  }
  g_autofree char *a = listing_to_show(pair->side[SIDE_A], ignore_registers);
  g_autofree char *b = listing_to_show(pair->side[SIDE_B], ignore_registers);
  if (g_str_equal(a, b)) {
    printf("The listings are the same%s.\n",
           pair->code_differs ? " apart from register numbers" : "");
    return;
  }
  g_autofree char *output = align_unified(a, b);
  g_autoptr(GPtrArray) lines = text_lines(output ? output : "");
  for (unsigned i = 0; i < lines->len; i++) {
    const char *line = lines->pdata[i];
    enum style style = *line == '-' ? STYLE_WORSE : *line == '+' ? STYLE_BETTER : STYLE_PLAIN;
    terminal_print(stdout, style, "%s", line);
    putchar('\n');
  }
}

static void print_pair(const struct pair *pair, bool ignore_registers) {
  terminal_print(stdout, STYLE_HEADING, "\n%s (%s) on %s\n", pair->name, pair->unit->path,
                 pair->unit->target->id);
  if (pair->demangled)
    terminal_print(stdout, STYLE_PLAIN, "%s\n", pair->demangled);
  print_findings(pair);
  bool has_tables = false;
  for (unsigned i = 0; i < pair->loops->len && pair_is_compared(pair); i++) {
    const struct loop_pair *loops = &g_array_index(pair->loops, struct loop_pair, i);
    has_tables |= loop_pair_is_changed(loops);
    if (loop_pair_is_changed(loops))
      print_loop(loops, i + 1);
  }
  if (has_tables)
    putchar('\n');
  print_listings(pair, ignore_registers);
}

char *diff_print(const struct summary *summary, const char *text, bool ignore_registers) {
  g_autoptr(GPtrArray) pairs = best_fits(summary, text);
  if (pairs->len == 0)
    return g_strdup_printf("no input has a function whose symbol is '%s' or whose name contains it",
                           text);
  char *candidates = list_candidates(pairs, text);
  if (candidates)
    return candidates;
  terminal_print_heading(summary);
  for (unsigned i = 0; i < pairs->len; i++)
    print_pair(pairs->pdata[i], ignore_registers);
  return NULL;
}
