#include "report/terminal.h"

#include "base/text.h"
#include "report/heading.h"
#include "report/lists.h"
#include "report/phrases.h"

#include <inttypes.h>
#include <unistd.h>

/* A function's details start below its name. */
enum { NAME_COLUMN = 42 };

static bool wants_colour(FILE *stream) {
  const char *no_colour = g_getenv("NO_COLOR");
  return isatty(fileno(stream)) && !(no_colour && *no_colour) &&
         g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void terminal_print(FILE *stream, enum style style, const char *format, ...) {
  static const char *const codes[] = {
      [STYLE_HEADING] = "\033[1m", [STYLE_BETTER] = "\033[32m", [STYLE_WORSE] = "\033[31m"};
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *printable = text_printable(text);
  if (style != STYLE_PLAIN && wants_colour(stream))
    fprintf(stream, "%s%s\033[0m", codes[style], printable);
  else
    fputs(printable, stream);
}

void terminal_print_indented(FILE *stream, const char *text) {
  g_autoptr(GPtrArray) lines = text_lines(text);
  for (unsigned i = 0; i < lines->len; i++)
    terminal_print(stream, STYLE_PLAIN, "  %s\n", (char *)lines->pdata[i]);
}

static enum style style_of_change(enum figure figure, int64_t a, int64_t b) {
  int64_t loss = figure_loss(figure, a, b);
  return loss == 0 ? STYLE_PLAIN : loss < 0 ? STYLE_BETTER : STYLE_WORSE;
}

void terminal_print_change(enum figure figure, int64_t a, int64_t b) {
  g_autofree char *percent = phrase_percent(a, b);
  printf(" %9" PRId64 " %9" PRId64, a, b);
  terminal_print(stdout, style_of_change(figure, a, b), " %8s", percent);
}

static void print_totals(const struct target_summary *target) {
  printf("  %-26s %28s  %28s\n", "", "all functions", "affected functions");
  printf("  %-26s %9s %9s %8s  %9s %9s %8s %7s %6s\n", "", "A", "B", "change", "A", "B", "change",
         "helped", "hurt");
  for (int i = 0; i < FIGURE_COUNT; i++) {
    enum figure figure = figures_in_reading_order[i];
    const struct total *total = &target->totals[figure];
    if (total->functions == 0)
      continue;
    int indent = figure_infos[figure].is_part ? 2 : 0;
    printf("  %*s%-*s", indent, "", 26 - indent, figure_infos[figure].label);
    terminal_print_change(figure, total->all[SIDE_A], total->all[SIDE_B]);
    putchar(' ');
    terminal_print_change(figure, total->affected[SIDE_A], total->affected[SIDE_B]);
    terminal_print(stdout, total->helped ? STYLE_BETTER : STYLE_PLAIN, " %7u", total->helped);
    terminal_print(stdout, total->hurt ? STYLE_WORSE : STYLE_PLAIN, " %6u", total->hurt);
    putchar('\n');
  }
}

static void print_name(const struct pair *pair) {
  terminal_print(stdout, STYLE_PLAIN, "  %s  (%s)\n", pair_readable_name(pair), pair->unit->path);
}

static void print_detail(int column, const char *label, const char *text) {
  if (text)
    terminal_print(stdout, STYLE_PLAIN, "%*s%s: %s\n", column + 2, "", label, text);
}

static void print_remainder(FILE *stream, unsigned count, unsigned top) {
  if (count > top)
    fprintf(stream, "    and %u more\n", count - top);
}

static void print_ranked(enum figure figure, int64_t a, int64_t b) {
  terminal_print(stdout, style_of_change(figure, a, b), "    %+7" PRId64, b - a);
  terminal_print_change(figure, a, b);
}

static void print_list(const struct function_list *list, unsigned top) {
  bool is_ranked = list->figure != FIGURE_COUNT;
  if (top == 0 && pair_is_compared(list->pairs->pdata[0]))
    return;
  printf("\n  %s\n", list->title);
  for (unsigned i = 0; i < MIN(list->pairs->len, top); i++) {
    const struct pair *pair = list->pairs->pdata[i];
    if (is_ranked)
      print_ranked(list->figure, pair->side[SIDE_A]->figures[list->figure],
                   pair->side[SIDE_B]->figures[list->figure]);
    else
      fputs("  ", stdout);
    print_name(pair);
    g_autofree char *rules = phrase_rules_of(pair);
    print_detail(is_ranked ? NAME_COLUMN : 4, "rules", rules);
  }
  print_remainder(stdout, list->pairs->len, top);
}

static void print_loops(const struct target_summary *target, unsigned top) {
  g_autoptr(GArray) list = changed_loops(target);
  if (list->len == 0 || top == 0)
    return;
  printf("\n  Changed loops, by issue slots\n");
  for (unsigned i = 0; i < MIN(list->len, top); i++) {
    const struct changed_loop *changed = &g_array_index(list, struct changed_loop, i);
    const struct loop *a = changed->loops->side[SIDE_A], *b = changed->loops->side[SIDE_B];
    print_ranked(FIGURE_SLOTS, a ? a->figures[FIGURE_SLOTS] : 0, b ? b->figures[FIGURE_SLOTS] : 0);
    print_name(changed->pair);
    g_autofree char *name = phrase_loop(changed->loops, changed->number);
    g_autofree char *changes = phrase_loop_changes(changed->loops);
    print_detail(NAME_COLUMN, name, changes);
  }
  print_remainder(stdout, list->len, top);
}

static void print_blame(const struct target_summary *target) {
  g_autoptr(GPtrArray) pairs = pairs_that(target, pair_is_blamed);
  for (unsigned i = 0; i < pairs->len; i++) {
    g_autofree char *text = phrase_blame(pairs->pdata[i]);
    fputs(i ? "  " : "\n  Blame\n  ", stdout);
    print_name(pairs->pdata[i]);
    terminal_print(stdout, STYLE_PLAIN, "      %s\n", text);
  }
}

static void print_run(const struct target_summary *target, unsigned top) {
  if (target->run.functions == 0)
    return;
  g_autofree char *totals = phrase_run(&target->run);
  terminal_print(stdout, target->run.verdicts[VERDICT_DIFFERS] ? STYLE_WORSE : STYLE_PLAIN,
                 "\n  Run: %s\n", totals);
  g_autoptr(GArray) causes = causes_of_not_running(target);
  for (unsigned i = 0; i < MIN(causes->len, top); i++) {
    const struct cause_count *count = &g_array_index(causes, struct cause_count, i);
    printf("    %u not run%s", count->functions, count->functions > 1 ? ", such as" : ":");
    print_name(count->first);
    print_detail(4, "cause", count->cause);
  }
  print_remainder(stdout, causes->len, top);
  g_autoptr(GPtrArray) hashed = pairs_that(target, pair_was_hashed);
  for (unsigned i = 0; i < MIN(hashed->len, top); i++) {
    const struct pair *pair = hashed->pdata[i];
    fputs(i ? "  " : "\n  Run with hashes in place of some results\n  ", stdout);
    print_name(pair);
    print_detail(4, "hashed", pair->run->hashed);
  }
  print_remainder(stdout, top ? hashed->len : 0, top);
}

static void print_rules(const struct target_summary *target) {
  g_autoptr(GPtrArray) names = rule_names(target->rules[SIDE_A], target->rules[SIDE_B]);
  if (names->len)
    printf("\n  %-36s %9s %9s\n", "Rules fired", "A", "B");
  for (unsigned i = 0; i < names->len; i++) {
    const char *name = names->pdata[i];
    terminal_print(stdout, STYLE_PLAIN, "    %-34s %9" PRIu64 " %9" PRIu64 "\n", name,
                   rule_count(target->rules[SIDE_A], name),
                   rule_count(target->rules[SIDE_B], name));
  }
}

static void print_target(const struct target_summary *target, const struct gate *gates,
                         unsigned top) {
  g_autofree char *compared = phrase_compared(target);
  terminal_print(stdout, STYLE_HEADING, "\n%s: %s\n", target->target->id, compared);
  if (target->compared)
    print_totals(target);
  print_run(target, top);
  print_loops(target, top);
  g_autoptr(GArray) lists = function_lists(target, gates);
  for (unsigned i = 0; i < lists->len; i++)
    print_list(&g_array_index(lists, struct function_list, i), top);
  print_blame(target);
  print_rules(target);
}

static void print_differences(FILE *stream, const struct target_summary *target) {
  g_autoptr(GPtrArray) pairs = pairs_that(target, pair_differs);
  for (unsigned i = 0; i < pairs->len; i++) {
    const struct pair *pair = pairs->pdata[i];
    terminal_print(stream, STYLE_WORSE, "\nDiffers: %s (%s) on %s\n", pair_readable_name(pair),
                   pair->unit->path, target->target->id);
    g_autofree char *text = phrase_verdict(pair->run);
    terminal_print_indented(stream, text);
  }
}

void terminal_print_problems(FILE *stream, const struct summary *summary, unsigned top) {
  for (unsigned i = 0; i < MIN(summary->warnings->len, MAX(top, 1)); i++) {
    const struct repeated_warning *repeated =
        &g_array_index(summary->warnings, struct repeated_warning, i);
    g_autofree char *origin = phrase_warning_origin(repeated);
    terminal_print(stream, STYLE_HEADING, "\nWarning: %s\n", origin);
    terminal_print_indented(stream, repeated->warning.text);
  }
  print_remainder(stream, summary->warnings->len, MAX(top, 1));
  for (unsigned i = 0; i < summary->failures->len; i++) {
    const struct failed_input *input = &g_array_index(summary->failures, struct failed_input, i);
    terminal_print(stream, STYLE_WORSE, "\nFailed: %s on %s, %s\n", failed_path(input),
                   input->unit->target->id, phrase_sides(input->side));
    terminal_print_indented(stream, input->failure->cause);
    if (input->failure->command)
      terminal_print(stream, STYLE_PLAIN, "  To reproduce: %s\n", input->failure->command);
  }
  for (unsigned i = 0; i < summary->target_count; i++)
    print_differences(stream, &summary->targets[i]);
}

static void print_count(const char *before, unsigned count) {
  fputs(before, stdout);
  terminal_print(stdout, count ? STYLE_WORSE : STYLE_PLAIN, "%u", count);
  putchar('.');
}

void terminal_print_heading(const struct summary *summary) {
  g_autoptr(GPtrArray) lines = heading_lines(summary);
  for (unsigned i = 0; i < lines->len; i++)
    terminal_print(stdout, STYLE_PLAIN, "%s\n", (char *)lines->pdata[i]);
}

void terminal_print_report(const struct summary *summary, unsigned top) {
  terminal_print_heading(summary);
  for (unsigned i = 0; i < summary->target_count; i++)
    if (!g_str_equal(summary->targets[i].target->id, UNKNOWN_TARGET))
      print_target(&summary->targets[i], summary->comparison->gates, top);
  terminal_print_problems(stdout, summary, top);
  g_autofree char *gates = phrase_gates(summary->comparison->gates);
  printf("\nRegressions (%s)", gates);
  print_count(": ", summary->regressions);
  print_count(" Failures: ", summary->failures->len);
  if (summary->was_run)
    print_count(" Functions that differ: ", summary->differing);
  putchar('\n');
}
