#include "report/markdown.h"

#include "base/text.h"
#include "report/heading.h"
#include "report/lists.h"
#include "report/phrases.h"

#include <inttypes.h>
#include <string.h>

/* GitHub takes 65,536 characters. The rest is for the bot's own words. */
enum { LONGEST_REPORT = 60000, LONGEST_CELL = 400, LONGEST_BLOCK = 4000 };

struct writer {
  GString *text;
  unsigned top;
};

#define WRITE(writer, ...) g_string_append_printf((writer)->text, __VA_ARGS__)

/* ---- Users' text stays text: it stands only in code, behind more backticks than it has. ---- */

static char *clipped(const char *text, long length) {
  char *printable = text_printable(text);
  if (g_utf8_strlen(printable, -1) > length)
    memcpy(g_utf8_offset_to_pointer(printable, length - 3), "...", sizeof "...");
  return printable;
}

static char *fence_for(const char *text, size_t shortest) {
  for (; (text = strchr(text, '`')); text += strspn(text, "`"))
    shortest = MAX(shortest, strspn(text, "`") + 1);
  return g_strnfill(shortest, '`');
}

static void write_code(struct writer *writer, const char *text) {
  g_autofree char *line = g_strdelimit(clipped(text, LONGEST_CELL), "\n", ' ');
  g_autofree char *fence = fence_for(line, 1);
  g_autoptr(GString) escaped = g_string_new(line);
  g_string_replace(escaped, "\\|", "\\ |",
                   0); /* or the backslash would take the next one's place */
  g_string_replace(escaped, "|", "\\|", 0);
  const char *space = strchr(line, '`') || !*line ? " " : "";
  WRITE(writer, "%s%s%s%s%s", fence, space, escaped->str, space, fence);
}

static void write_cell(struct writer *writer, const char *text) {
  WRITE(writer, " ");
  if (text)
    write_code(writer, text);
  WRITE(writer, " |");
}

static void write_block(struct writer *writer, const char *text) {
  g_autofree char *lines = g_strchomp(clipped(text, LONGEST_BLOCK));
  g_autofree char *fence = fence_for(lines, 3);
  WRITE(writer, "\n%stext\n%s\n%s\n", fence, lines, fence);
}

/* ---- Tables ---- */

static void write_remainder(struct writer *writer, unsigned count, unsigned shown) {
  if (count > shown)
    WRITE(writer, "\nAnd %u more.\n", count - shown);
}

static void write_change(struct writer *writer, int64_t a, int64_t b) {
  g_autofree char *percent = phrase_percent(a, b);
  WRITE(writer, " %" PRId64 " | %" PRId64 " | %s |", a, b, a == b ? "" : percent);
}

static void start_row(struct writer *writer, const struct pair *pair) {
  WRITE(writer, "|");
  write_cell(writer, pair_readable_name(pair));
  write_cell(writer, pair->unit->path);
}

/* Takes ownership of the text. */
static void end_row(struct writer *writer, char *text) {
  write_cell(writer, text);
  WRITE(writer, "\n");
  g_free(text);
}

static void start_table(struct writer *writer, const char *title, bool has_figures,
                        const char *last) {
  WRITE(writer, "\n**%s**\n\n| Function | File |%s %s |\n|---|---|%s---|\n", title,
        has_figures ? " A | B | Change |" : "", last, has_figures ? "--:|--:|--:|" : "");
}

static void write_totals(struct writer *writer, const struct target_summary *target) {
  WRITE(writer, "\n| Figure | A | B | Change | Helped | Hurt |\n|---|--:|--:|--:|--:|--:|\n");
  for (int i = 0; i < FIGURE_COUNT; i++) {
    enum figure figure = figures_in_reading_order[i];
    const struct total *total = &target->totals[figure];
    bool is_headline = figure == FIGURE_BYTES || figure == FIGURE_LOOP_SLOTS;
    if (total->functions == 0 || !(is_headline || total->helped || total->hurt))
      continue;
    WRITE(writer, "| %s |", figure_infos[figure].label);
    write_change(writer, total->all[SIDE_A], total->all[SIDE_B]);
    WRITE(writer, " %u | %u |\n", total->helped, total->hurt);
  }
}

static void write_list(struct writer *writer, const struct function_list *list) {
  bool is_ranked = list->figure != FIGURE_COUNT;
  start_table(writer, list->title, is_ranked, "Rules");
  for (unsigned i = 0; i < MIN(list->pairs->len, writer->top); i++) {
    const struct pair *pair = list->pairs->pdata[i];
    start_row(writer, pair);
    if (is_ranked)
      write_change(writer, pair->side[SIDE_A]->figures[list->figure],
                   pair->side[SIDE_B]->figures[list->figure]);
    end_row(writer, phrase_rules_of(pair));
  }
  write_remainder(writer, list->pairs->len, writer->top);
}

static void write_loops(struct writer *writer, const struct target_summary *target) {
  g_autoptr(GArray) list = changed_loops(target);
  if (list->len)
    start_table(writer, "Changed loops, by issue slots", true, "Loop");
  for (unsigned i = 0; i < MIN(list->len, writer->top); i++) {
    const struct changed_loop *changed = &g_array_index(list, struct changed_loop, i);
    const struct loop *a = changed->loops->side[SIDE_A], *b = changed->loops->side[SIDE_B];
    g_autofree char *name = phrase_loop(changed->loops, changed->number);
    g_autofree char *changes = phrase_loop_changes(changed->loops);
    start_row(writer, changed->pair);
    write_change(writer, a ? a->figures[FIGURE_SLOTS] : 0, b ? b->figures[FIGURE_SLOTS] : 0);
    end_row(writer, g_strconcat(name, ": ", changes, NULL));
  }
  write_remainder(writer, list->len, writer->top);
}

static char *hashed_operations(const struct pair *pair) {
  return g_strdup(pair->run->hashed);
}

/* Takes ownership of the pairs. */
static void write_remarks(struct writer *writer, GPtrArray *pairs, const char *title,
                          const char *column, char *(*remark)(const struct pair *)) {
  if (pairs->len)
    start_table(writer, title, false, column);
  for (unsigned i = 0; i < MIN(pairs->len, writer->top); i++) {
    start_row(writer, pairs->pdata[i]);
    end_row(writer, remark(pairs->pdata[i]));
  }
  write_remainder(writer, pairs->len, writer->top);
  g_ptr_array_unref(pairs);
}

static void write_not_run(struct writer *writer, const struct target_summary *target) {
  g_autoptr(GArray) causes = causes_of_not_running(target);
  if (causes->len)
    start_table(writer, "Not run, with an example of each cause", false, "Cause");
  for (unsigned i = 0; i < MIN(causes->len, writer->top); i++) {
    const struct cause_count *count = &g_array_index(causes, struct cause_count, i);
    start_row(writer, count->first);
    end_row(writer, g_strdup_printf("%s (%u)", count->cause, count->functions));
  }
  write_remainder(writer, causes->len, writer->top);
}

static void write_details(struct writer *writer, const struct target_summary *target,
                          const struct gate *gates) {
  g_autoptr(GString) text = g_string_new(NULL);
  struct writer details = {text, writer->top};
  write_remarks(&details, pairs_that(target, pair_is_blamed), "Blame", "Finding", phrase_blame);
  write_loops(&details, target);
  g_autoptr(GArray) lists = function_lists(target, gates);
  for (unsigned i = 0; i < lists->len; i++)
    write_list(&details, &g_array_index(lists, struct function_list, i));
  write_not_run(&details, target);
  write_remarks(&details, pairs_that(target, pair_was_hashed),
                "Run with hashes in place of some results", "Hashed", hashed_operations);
  g_autofree char *rules = phrase_rules(target->rules[SIDE_A], target->rules[SIDE_B]);
  if (rules) {
    WRITE(&details, "\n**Rules fired**\n");
    write_block(&details, rules);
  }
  if (text->len)
    WRITE(writer, "\n<details><summary>Functions and loops</summary>\n%s\n</details>\n", text->str);
}

static void write_target(struct writer *writer, const struct target_summary *target,
                         const struct gate *gates) {
  g_autofree char *compared = phrase_compared(target);
  g_autofree char *run = phrase_run(&target->run);
  WRITE(writer, "\n### ");
  write_code(writer, target->target->id);
  WRITE(writer, ": %s\n", compared);
  if (target->run.functions)
    WRITE(writer, "\nRun: %s.\n", run);
  if (target->compared)
    write_totals(writer, target);
  if (writer->top)
    write_details(writer, target, gates);
}

/* ---- Problems, of which at least one of each kind is shown ---- */

static void write_differences(struct writer *writer, const struct summary *summary) {
  unsigned left = MAX(writer->top, 1);
  for (unsigned i = 0; i < summary->target_count; i++) {
    g_autoptr(GPtrArray) pairs = pairs_that(&summary->targets[i], pair_differs);
    for (unsigned j = 0; j < pairs->len && left; j++, left--) {
      const struct pair *pair = pairs->pdata[j];
      g_autofree char *verdict = phrase_verdict(pair->run);
      g_autofree char *text = g_strdup_printf("%s (%s) on %s\n%s", pair_readable_name(pair),
                                              pair->unit->path, pair->unit->target->id, verdict);
      WRITE(writer, "\n**Differs**\n");
      write_block(writer, text);
    }
  }
  write_remainder(writer, summary->differing, MAX(writer->top, 1));
}

static void write_problems(struct writer *writer, const struct summary *summary) {
  unsigned top = MAX(writer->top, 1);
  write_differences(writer, summary);
  for (unsigned i = 0; i < MIN(summary->failures->len, top); i++) {
    const struct failed_input *input = &g_array_index(summary->failures, struct failed_input, i);
    const char *command = input->failure->command;
    g_autofree char *text =
        g_strdup_printf("%s on %s, %s\n%s%s%s", failed_path(input), input->unit->target->id,
                        phrase_sides(input->side), input->failure->cause,
                        command ? "\nTo reproduce: " : "", command ? command : "");
    WRITE(writer, "\n**Failed**\n");
    write_block(writer, text);
  }
  write_remainder(writer, summary->failures->len, top);
  for (unsigned i = 0; i < MIN(summary->warnings->len, top); i++) {
    const struct repeated_warning *repeated =
        &g_array_index(summary->warnings, struct repeated_warning, i);
    g_autofree char *origin = phrase_warning_origin(repeated);
    g_autofree char *text = g_strconcat(origin, "\n", repeated->warning.text, NULL);
    WRITE(writer, "\n**Warning**\n");
    write_block(writer, text);
  }
  write_remainder(writer, summary->warnings->len, top);
}

static void write_report(struct writer *writer, const struct summary *summary) {
  g_autoptr(GPtrArray) lines = heading_lines(summary);
  g_autofree char *heading = strings_join(lines, "\n");
  g_autofree char *gates = phrase_gates(summary->comparison->gates);
  WRITE(writer, MARKDOWN_MARKER "\n## gcn-ab\n");
  write_block(writer, heading);
  WRITE(writer, "\nRegressions (%s): **%u**. Failures: **%u**.", gates, summary->regressions,
        summary->failures->len);
  if (summary->was_run)
    WRITE(writer, " Functions that differ: **%u**.", summary->differing);
  WRITE(writer, "\n");
  write_problems(writer, summary);
  unsigned shown = 0;
  for (; shown < summary->target_count && (writer->top || writer->text->len < LONGEST_REPORT);
       shown++)
    if (!g_str_equal(summary->targets[shown].target->id, UNKNOWN_TARGET))
      write_target(writer, &summary->targets[shown], summary->comparison->gates);
  if (shown < summary->target_count)
    WRITE(writer, "\nAnd %u more targets.\n", summary->target_count - shown);
}

char *markdown_report(const struct summary *summary, unsigned top) {
  struct writer writer = {g_string_new(NULL), top};
  write_report(&writer, summary);
  while (writer.text->len > LONGEST_REPORT && writer.top) {
    writer = (struct writer){g_string_truncate(writer.text, 0), writer.top / 2};
    write_report(&writer, summary);
  }
  return g_strchomp(g_string_free(writer.text, false));
}
