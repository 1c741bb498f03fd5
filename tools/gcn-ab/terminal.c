#include "terminal.h"

#include "command.h"

#include <inttypes.h>
#include <unistd.h>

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

  bool coloured = style != STYLE_PLAIN && wants_colour(stream);
  if (coloured)
    fputs(codes[style], stream);
  for (const char *next = text; *next; next++) {
    if (g_ascii_iscntrl(*next) && *next != '\n' && *next != '\t')
      fprintf(stream, "\\%02X", (unsigned)*next);
    else
      fputc(*next, stream);
  }
  if (coloured)
    fputs("\033[0m", stream);
}

static enum style style_of_change(enum figure figure, int64_t a, int64_t b) {
  if (a == b)
    return STYLE_PLAIN;
  return (b > a) == figure_infos[figure].higher_is_better ? STYLE_BETTER : STYLE_WORSE;
}

static void print_change(enum figure figure, int64_t a, int64_t b) {
  char percent[G_ASCII_DTOSTR_BUF_SIZE];
  if (a == b || a == 0)
    g_strlcpy(percent, a == b ? "." : "new", sizeof percent);
  else
    g_snprintf(percent, sizeof percent, "%+.2f%%", 100.0 * (double)(b - a) / (double)a);
  printf(" %9" PRId64 " %9" PRId64, a, b);
  terminal_print(stdout, style_of_change(figure, a, b), " %8s", percent);
}

static void print_totals(const struct target_summary *target) {
  printf("  %-26s %28s  %28s\n", "", "all functions", "affected functions");
  printf("  %-26s %9s %9s %8s  %9s %9s %8s %7s %6s\n", "", "A", "B", "change", "A", "B", "change",
         "helped", "hurt");
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    const struct total *total = &target->totals[figure];
    if (total->functions == 0)
      continue;
    int indent = figure >= FIGURE_VALU && figure <= FIGURE_OTHER ? 2 : 0;
    printf("  %*s%-*s", indent, "", 26 - indent, figure_infos[figure].label);
    print_change(figure, total->all[SIDE_A], total->all[SIDE_B]);
    putchar(' ');
    print_change(figure, total->affected[SIDE_A], total->affected[SIDE_B]);
    terminal_print(stdout, total->helped ? STYLE_BETTER : STYLE_PLAIN, " %7u", total->helped);
    terminal_print(stdout, total->hurt ? STYLE_WORSE : STYLE_PLAIN, " %6u", total->hurt);
    putchar('\n');
  }
}

static void print_function_name(const struct pair *pair) {
  terminal_print(stdout, STYLE_PLAIN, "  %s  (%s)\n", pair->name, pair->unit->path);
}

static void print_remainder(unsigned count, int top) {
  if (count > (unsigned)top)
    printf("    and %u more\n", count - (unsigned)top);
}

struct ranking {
  enum figure figure;
  int sign; /* 1 for losses, -1 for wins */
};

static int compare_rank(const void *left, const void *right, void *data) {
  const struct ranking *ranking = data;
  int64_t first = ranking->sign * pair_loss(*(struct pair *const *)left, ranking->figure);
  int64_t second = ranking->sign * pair_loss(*(struct pair *const *)right, ranking->figure);
  return (first < second) - (first > second);
}

static void print_largest(const struct target_summary *target, struct ranking ranking, int top) {
  g_autoptr(GPtrArray) pairs = g_ptr_array_new();
  for (unsigned i = 0; i < target->pairs->len; i++)
    if (ranking.sign * pair_loss(target->pairs->pdata[i], ranking.figure) > 0)
      g_ptr_array_add(pairs, target->pairs->pdata[i]);
  if (pairs->len == 0 || top == 0)
    return;
  g_ptr_array_sort_with_data(pairs, compare_rank, &ranking);

  printf("\n  Largest %s in %s\n", ranking.sign > 0 ? "losses" : "wins",
         figure_infos[ranking.figure].label);
  for (unsigned i = 0; i < MIN(pairs->len, (unsigned)top); i++) {
    const struct pair *pair = pairs->pdata[i];
    int64_t a = pair->side[SIDE_A]->figures[ranking.figure];
    int64_t b = pair->side[SIDE_B]->figures[ranking.figure];
    terminal_print(stdout, style_of_change(ranking.figure, a, b), "    %+7" PRId64, b - a);
    print_change(ranking.figure, a, b);
    print_function_name(pair);
  }
  print_remainder(pairs->len, top);
}

static void print_one_sided(const struct target_summary *target, enum side side, int top) {
  if (target->only[side] == 0)
    return;
  printf("\n  Only %s compiles %u\n", side_name(side), target->only[side]);
  int shown = 0;
  for (unsigned i = 0; i < target->pairs->len && shown < top; i++) {
    const struct pair *pair = target->pairs->pdata[i];
    if (pair->side[side] && !pair_is_compared(pair)) {
      fputs("  ", stdout);
      print_function_name(pair);
      shown++;
    }
  }
  print_remainder(target->only[side], top);
}

static void print_rules(const struct target_summary *target) {
  if (target->rules->len == 0)
    return;
  printf("\n  %-36s %9s %9s\n", "Rules fired", "A", "B");
  for (unsigned i = 0; i < target->rules->len; i++) {
    const struct rule_count *rule = &g_array_index(target->rules, struct rule_count, i);
    terminal_print(stdout, STYLE_PLAIN, "    %-34s %9" PRIu64 " %9" PRIu64 "\n", rule->name,
                   rule->fired[SIDE_A], rule->fired[SIDE_B]);
  }
}

static void print_target(const struct target_summary *target, const struct options *options) {
  terminal_print(stdout, STYLE_HEADING, "\n%s: %u %s compared, %u affected\n", target->target->cpu,
                 target->compared, target->compared == 1 ? "function" : "functions",
                 target->affected);
  if (target->compared)
    print_totals(target);
  print_largest(target, (struct ranking){FIGURE_BYTES, -1}, options->top);
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (figure == FIGURE_BYTES || options->gated[figure])
      print_largest(target, (struct ranking){figure, 1}, options->top);
  print_one_sided(target, SIDE_A, options->top);
  print_one_sided(target, SIDE_B, options->top);
  print_rules(target);
}

void terminal_print_failures(FILE *stream, const struct summary *summary) {
  for (unsigned i = 0; i < summary->failures->len; i++) {
    const struct failed_input *input = &g_array_index(summary->failures, struct failed_input, i);
    bool both = g_str_equal(input->sides, "both");
    terminal_print(stream, STYLE_WORSE, "\nFailed: %s on %s, %s%s\n", input->unit->path,
                   input->unit->target->cpu, both ? "both sides" : "side ",
                   both ? "" : input->sides);
    g_auto(GStrv) lines = g_strsplit(input->failure->cause, "\n", -1);
    for (char **line = lines; *line; line++)
      terminal_print(stream, STYLE_PLAIN, "  %s\n", *line);
    if (input->failure->command)
      terminal_print(stream, STYLE_PLAIN, "  To reproduce: %s\n", input->failure->command);
  }
}

static void print_verdict(const struct summary *summary) {
  fputs("\nRegressions (missing from B, or worse in", stdout);
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (summary->options->gated[figure])
      printf(" %s", figure_infos[figure].key);
  fputs("): ", stdout);
  terminal_print(stdout, summary->regressions ? STYLE_WORSE : STYLE_PLAIN, "%u",
                 summary->regressions);
  fputs(". Failures: ", stdout);
  terminal_print(stdout, summary->failures->len ? STYLE_WORSE : STYLE_PLAIN, "%u",
                 summary->failures->len);
  fputs(".\n", stdout);
}

void terminal_print_report(const struct summary *summary) {
  const struct options *options = summary->options;
  for (int side = 0; side < SIDE_COUNT; side++) {
    g_autoptr(GPtrArray) command = command_for_side(&options->sides[side]);
    g_autofree char *line = command_line(command);
    terminal_print(stdout, STYLE_PLAIN, "%s: %s\n", side_name(side), line);
  }
  if (options->attribute)
    printf("Every function is marked %s.\n", options->attribute);
  for (unsigned i = 0; i < options->target_count; i++)
    print_target(&summary->targets[i], options);
  terminal_print_failures(stdout, summary);
  print_verdict(summary);
}
