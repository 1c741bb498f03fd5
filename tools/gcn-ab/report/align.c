#include "report/align.h"

#include "base/command.h"
#include "base/process.h"
#include "base/text.h"
#include "measure/listing.h"
#include "report/terminal.h"

#include <stdlib.h>
#include <string.h>

/* One run of diff serves many functions, but its time grows faster than its input. */
enum { BATCH_BYTES = 1 << 18 };

typedef char *line_filter(const char *listing);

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

char *align_unified(const char *a, const char *b) {
  g_autoptr(GPtrArray) command = command_new("diff", "-u", "--label=A", "--label=B", NULL);
  return run_diff(command, a, b);
}

static bool has_two_listings(const struct pair *pair) {
  return pair->code_differs && pair->side[SIDE_A]->listing && pair->side[SIDE_B]->listing;
}

/* Tags each line with its function, so that diff matches no lines of different functions. Returns
 * the number of lines. */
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

/* Adds the scripts of the next pairs that lack one. */
static void align_batch(GPtrArray *scripts, const GPtrArray *pairs, line_filter *filter) {
  g_autoptr(GString) a = g_string_new(NULL);
  g_autoptr(GString) b = g_string_new(NULL);
  g_autoptr(GArray) line_counts = g_array_new(false, false, sizeof(unsigned));
  unsigned end = scripts->len;
  for (; end < pairs->len && a->len < BATCH_BYTES; end++) {
    const struct pair *pair = pairs->pdata[end];
    for (int side = 0; side < SIDE_COUNT && has_two_listings(pair); side++) {
      g_autofree char *listing = filter(pair->side[side]->listing);
      unsigned count = append_tagged(side == SIDE_A ? a : b, listing, end);
      g_array_append_val(line_counts, count);
    }
  }
  g_autoptr(GPtrArray) command = command_new(
      "diff", "--unchanged-line-format==", "--old-line-format=-", "--new-line-format=+", NULL);
  g_autofree char *output = a->len ? run_diff(command, a->str, b->str) : NULL;
  const char *edits = output ? output : "";
  for (unsigned next = 0; scripts->len < end;) {
    if (!has_two_listings(pairs->pdata[scripts->len])) {
      g_ptr_array_add(scripts, g_strdup(""));
      continue;
    }
    const unsigned *lines = &g_array_index(line_counts, unsigned, next);
    g_ptr_array_add(scripts, take_script(&edits, lines[SIDE_A], lines[SIDE_B]));
    next += SIDE_COUNT;
  }
}

static GPtrArray *align_filtered(const GPtrArray *pairs, line_filter *filter) {
  GPtrArray *scripts = strings_new();
  while (scripts->len < pairs->len)
    align_batch(scripts, pairs, filter);
  return scripts;
}

GPtrArray *align_lines(const GPtrArray *pairs, bool ignore_registers) {
  return align_filtered(pairs, ignore_registers ? listing_without_register_numbers : g_strdup);
}

/* ---- Labels ---- */

static char *without_any_numbers(const char *listing) {
  g_autofree char *unlabelled = listing_with_labels(listing, NULL);
  return listing_without_register_numbers(unlabelled);
}

/* 0 if the line has none. */
static unsigned label_of(const char *line) {
  const char *digits = listing_label_in(line);
  return digits ? strtoul(digits, NULL, 10) : 0;
}

static unsigned largest_label(const char *listing) {
  unsigned largest = 0;
  for (; *listing; listing = strchr(listing, '\n') + 1)
    largest = MAX(largest, label_of(listing));
  return largest;
}

/* Pairs the labels of the lines that the script matches: those that define one, or else those that
 * mention one. `numbers` has A's label for each of B's, and `takers` the reverse. */
static void match_labels(const struct pair *pair, const char *script, bool by_definition,
                         unsigned *numbers, unsigned *takers) {
  const char *a = pair->side[SIDE_A]->listing, *b = pair->side[SIDE_B]->listing;
  for (; *script && *a && *b; script++) {
    unsigned in_a = label_of(a), in_b = label_of(b);
    if (*script == '=' && (*a != ' ') == by_definition && in_a && in_b && !takers[in_a] &&
        !numbers[in_b]) {
      numbers[in_b] = in_a;
      takers[in_a] = in_b;
    }
    a = *script == '+' ? a : strchr(a, '\n') + 1;
    b = *script == '-' ? b : strchr(b, '\n') + 1;
  }
}

static GArray *zeros_for_labels(const char *listing) {
  return g_array_set_size(g_array_new(false, true, sizeof(unsigned)), largest_label(listing) + 1);
}

static void renumber(const struct pair *pair, const char *script) {
  struct function *b = pair->side[SIDE_B];
  g_autoptr(GArray) takers = zeros_for_labels(pair->side[SIDE_A]->listing);
  g_autoptr(GArray) list = zeros_for_labels(b->listing);
  unsigned *numbers = (void *)list->data;
  match_labels(pair, script, true, numbers, (void *)takers->data);
  match_labels(pair, script, false, numbers, (void *)takers->data);
  for (unsigned label = 1, spare = takers->len; label < list->len; label++)
    if (!numbers[label])
      numbers[label] = spare++;
  g_autofree char *earlier = b->listing;
  b->listing = listing_with_labels(earlier, numbers);
}

void align_labels(const GPtrArray *pairs) {
  g_autoptr(GPtrArray) scripts = align_filtered(pairs, without_any_numbers);
  for (unsigned i = 0; i < pairs->len; i++)
    if (*(char *)scripts->pdata[i])
      renumber(pairs->pdata[i], scripts->pdata[i]);
}
