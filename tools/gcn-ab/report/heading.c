#include "report/heading.h"

#include "base/command.h"
#include "base/text.h"

#include <string.h>

static G_GNUC_PRINTF(2, 3) void say(GPtrArray *sentences, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(sentences, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

static char *origin_of(const struct side_description *side) {
  if (side->saved_side)
    return g_strdup_printf("side %c of the report %s", g_ascii_toupper(*side->saved_side),
                           side->from ? side->from : "");
  return g_strdup_printf("%s %s", side->llc ? "compiled from" : "finished code from",
                         side->from ? side->from : "the named inputs");
}

static void compare_setting(GPtrArray *sentences, const char *name, const char *a, const char *b) {
  if (a && b && !g_str_equal(a, b))
    say(sentences, "A has %s %s, and B has %s.", name, a, b);
  else if (!a != !b)
    say(sentences, "Only %s has %s %s.", side_name(a ? SIDE_A : SIDE_B), name, a ? a : b);
}

/* A flag's value may be a word of its own, so single words would mislead: the two lists lose only
 * the flags at their common start, which is where --both puts its own. */
static void find_own_flags(const struct side_description *sides, GPtrArray *own[SIDE_COUNT]) {
  const GPtrArray *a = sides[SIDE_A].flags, *b = sides[SIDE_B].flags;
  unsigned common = 0;
  while (common < a->len && common < b->len && g_str_equal(a->pdata[common], b->pdata[common]))
    common++;
  if (common && common < MIN(a->len, b->len) && *(char *)a->pdata[common] != '-')
    common--;
  for (int side = 0; side < SIDE_COUNT; side++)
    for (unsigned i = common; i < sides[side].flags->len; i++)
      g_ptr_array_add(own[side], sides[side].flags->pdata[i]);
}

static bool has_stock_flag(const GPtrArray *flags) {
  for (unsigned i = 0; i < flags->len; i++) {
    const char *flag = flags->pdata[i];
    if (*flag == '-' && !g_str_has_prefix(flag + strspn(flag, "-"), "gcn-"))
      return true;
  }
  return false;
}

/* Returns whether they differ in more than the plugin and its options. */
static bool compare_compilers(GPtrArray *sentences, const struct side_description *sides) {
  const struct side_description *a = &sides[SIDE_A], *b = &sides[SIDE_B];
  unsigned before = sentences->len;
  compare_setting(sentences, "the llc", a->llc, b->llc);
  compare_setting(sentences, "every function marked", a->attribute, b->attribute);
  bool differ = sentences->len > before;
  if (!a->plugin != !b->plugin)
    say(sentences, "Only %s loads the plugin.", side_name(a->plugin ? SIDE_A : SIDE_B));
  else
    compare_setting(sentences, "the plugin", a->plugin, b->plugin);
  compare_setting(sentences, "GCN_OPTIONS set to", a->environment, b->environment);

  g_autoptr(GPtrArray) own_a = g_ptr_array_new();
  g_autoptr(GPtrArray) own_b = g_ptr_array_new();
  find_own_flags(sides, (GPtrArray *[]){own_a, own_b});
  g_autofree char *line_a = own_a->len ? command_line(own_a) : NULL;
  g_autofree char *line_b = own_b->len ? command_line(own_b) : NULL;
  compare_setting(sentences, "the llc flags", line_a, line_b);
  return differ || has_stock_flag(own_a) || has_stock_flag(own_b);
}

GPtrArray *heading_differences(const struct comparison *comparison) {
  const struct side_description *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
  GPtrArray *sentences = strings_new();
  g_autofree char *origin_a = origin_of(a);
  g_autofree char *origin_b = origin_of(b);
  if (!g_str_equal(origin_a, origin_b))
    say(sentences, "A is %s, and B is %s.", origin_a, origin_b);
  bool inputs_differ = sentences->len && !a->saved_side && !b->saved_side;
  bool more_differs = a->llc && b->llc && compare_compilers(sentences, comparison->sides);
  if (a->llc && b->llc && (more_differs || inputs_differ) && !a->plugin && b->plugin &&
      !b->saved_side)
    say(sentences, "So the figures mix the plugin's effect with another change; "
                   "--b-plugin none leaves the plugin out.");
  if (sentences->len == 0)
    say(sentences, "A and B are made in the same way.");
  return sentences;
}

static void add_marks(GPtrArray *lines, const struct summary *summary, enum side side) {
  const GArray *marks = summary->marks[side];
  for (unsigned i = 0; i < marks->len; i++)
    say(lines, "Mark on %u of %s's %u functions: %s",
        g_array_index(marks, struct mark_count, i).functions, side_name(side),
        summary->functions[side], g_array_index(marks, struct mark_count, i).mark);
  if (marks->len == 0 && summary->comparison->sides[side].has_finished_code)
    say(lines, "%s's code has no gcnpasses mark.", side_name(side));
}

GPtrArray *heading_lines(const struct summary *summary) {
  const struct comparison *comparison = summary->comparison;
  GPtrArray *lines = strings_new();
  for (int side = 0; side < SIDE_COUNT; side++)
    say(lines, "%s: %s", side_name(side), comparison->sides[side].command);
  g_ptr_array_extend_and_steal(lines, heading_differences(comparison));
  if (comparison->attribute)
    say(lines, "Every function is marked %s.", comparison->attribute);
  add_marks(lines, summary, SIDE_A);
  add_marks(lines, summary, SIDE_B);
  command_add_all(lines, summary->notes);
  return lines;
}
