#include "diff.h"

#include "command.h"
#include "listing.h"
#include "process.h"
#include "terminal.h"

#include <inttypes.h>
#include <string.h>

static char *listing_for_diff(const struct pair *pair, enum side side, bool ignore_registers) {
  const char *listing = pair->side[side] ? pair->side[side]->listing : "";
  return ignore_registers ? listing_without_register_numbers(listing) : g_strdup(listing);
}

/* Returns diff's output, or null after printing why there is none. */
static char *run_diff(GPtrArray *command, const char *a, const char *b) {
  command_add(command, "--text", "-", PROCESS_EXTRA_PATH, NULL);
  g_autoptr(GBytes) first = g_bytes_new_static(a, strlen(a));
  g_autoptr(GBytes) second = g_bytes_new_static(b, strlen(b));
  SCOPED_PROCESS diff = {.input = first, .extra_input = second};
  if (process_run(&diff, command) || diff.exit_status == 1)
    return g_strdup(process_text(diff.output));
  struct failure *failure = process_failure(&diff, "diff", NULL);
  terminal_print(stderr, STYLE_PLAIN, "gcn-ab: %s\n", failure->cause);
  failure_free(failure);
  return NULL;
}

static void print_figure_changes(const struct pair *pair) {
  if (!pair->side[SIDE_A] || !pair->side[SIDE_B]) {
    printf("Only %s compiles it.\n", side_name(pair->side[SIDE_A] ? SIDE_A : SIDE_B));
    return;
  }
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (pair_loss(pair, figure))
      printf("%s: %" PRId64 " -> %" PRId64 "\n", figure_infos[figure].label,
             pair->side[SIDE_A]->figures[figure], pair->side[SIDE_B]->figures[figure]);
}

static void print_pair(const struct pair *pair, bool ignore_registers) {
  terminal_print(stdout, STYLE_HEADING, "%s (%s) on %s\n", pair->name, pair->unit->path,
                 pair->unit->target->cpu);
  print_figure_changes(pair);
  g_autofree char *a = listing_for_diff(pair, SIDE_A, ignore_registers);
  g_autofree char *b = listing_for_diff(pair, SIDE_B, ignore_registers);
  if (g_str_equal(a, b)) {
    printf("The listings are the same%s.\n",
           pair->code_differs ? " apart from register numbers" : "");
    return;
  }
  g_autoptr(GPtrArray) command = command_new("diff", "-u", "--label=A", "--label=B", NULL);
  g_autofree char *output = run_diff(command, a, b);
  g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
  for (char **line = lines; *line && **line; line++) {
    enum style style = **line == '-' ? STYLE_WORSE : **line == '+' ? STYLE_BETTER : STYLE_PLAIN;
    terminal_print(stdout, style, "%s", *line);
    putchar('\n');
  }
}

bool diff_print(const struct summary *summary) {
  const struct options *options = summary->options;
  bool found = false;
  for (unsigned target = 0; target < options->target_count; target++) {
    const GPtrArray *pairs = summary->targets[target].pairs;
    for (unsigned i = 0; i < pairs->len; i++) {
      const struct pair *pair = pairs->pdata[i];
      if (!g_str_equal(pair->name, options->diff_function))
        continue;
      if (found)
        putchar('\n');
      print_pair(pair, options->ignore_registers);
      found = true;
    }
  }
  return found;
}

/* Tags each line with its function, so that one run of diff serves a whole unit without matching
 * lines of different functions. Returns the number of lines. */
static unsigned append_tagged(GString *text, const char *listing, unsigned tag) {
  unsigned count = 0;
  for (const char *end; (end = strchr(listing, '\n')); listing = end + 1, count++)
    g_string_append_printf(text, "%u %.*s\n", tag, (int)(end - listing), listing);
  /* A line that both sides share keeps one function's edits apart from the next one's. */
  g_string_append_printf(text, "%u\n", tag);
  return count;
}

/* Takes the edits of one function off the front of *edits. */
static char *take_script(const char **edits, unsigned a_lines, unsigned b_lines) {
  const char *start = *edits;
  for (; **edits && (a_lines || b_lines); ++*edits) {
    a_lines -= a_lines && **edits != '+';
    b_lines -= b_lines && **edits != '-';
  }
  char *script = g_strndup(start, *edits - start);
  *edits += **edits != '\0';
  return script;
}

GPtrArray *diff_edit_scripts(const struct unit *unit, bool ignore_registers) {
  g_autoptr(GString) a = g_string_new(NULL);
  g_autoptr(GString) b = g_string_new(NULL);
  unsigned *line_counts = g_new0(unsigned, unit->pairs->len *SIDE_COUNT + 1);
  for (unsigned i = 0; i < unit->pairs->len; i++) {
    const struct pair *pair = unit->pairs->pdata[i];
    for (int side = 0; side < SIDE_COUNT && pair->code_differs; side++) {
      g_autofree char *listing = listing_for_diff(pair, side, ignore_registers);
      line_counts[i * SIDE_COUNT + side] = append_tagged(side == SIDE_A ? a : b, listing, i);
    }
  }
  g_autoptr(GPtrArray) command = command_new(
      "diff", "--unchanged-line-format==", "--old-line-format=-", "--new-line-format=+", NULL);
  g_autofree char *output = a->len ? run_diff(command, a->str, b->str) : NULL;

  GPtrArray *scripts = g_ptr_array_new_with_free_func(g_free);
  const char *edits = output ? output : "";
  for (unsigned i = 0; i < unit->pairs->len; i++) {
    const struct pair *pair = unit->pairs->pdata[i];
    const unsigned *lines = &line_counts[i * SIDE_COUNT];
    g_ptr_array_add(scripts, pair->code_differs ? take_script(&edits, lines[SIDE_A], lines[SIDE_B])
                                                : g_strdup(""));
  }
  g_free(line_counts);
  return scripts;
}
