/* The command-line options. LLVM parses them, and calls back here. */
#include "plugin/plugin.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned alternatives_on = ALL_ALTERNATIVES;
static bool wants_stats;

bool is_on(unsigned alternatives) {
  return alternatives_on & alternatives;
}

void refuse(const char *format, ...) {
  va_list args;
  va_start(args, format);
  fputs("gcnpasses: error: ", stderr);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
  va_end(args);
  exit(1);
}

/* One item of a comma-separated list. */
struct item {
  const char *text;
  int length;
  bool matched;
};

static bool next_item(const char **list, struct item *item) {
  if (!*list)
    return false;
  *item = (struct item){.text = *list, .length = (int)strcspn(*list, ",")};
  *list = item->text[item->length] ? item->text + item->length + 1 : NULL;
  return true;
}

static bool item_is(const struct item *item, const char *name) {
  return strncmp(item->text, name, item->length) == 0 && !name[item->length];
}

/* ---- -gcn-passes ---- */

static unsigned alternatives_named(const struct item *item) {
  static const struct {
    const char *name;
    unsigned alternatives;
  } names[] = {{"all", ALL_ALTERNATIVES},    {"none", 0},     {"fold", FOLD}, {"shrink", SHRINK},
               {"frame-index", FRAME_INDEX}, {"carry", CARRY}};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (item_is(item, names[i].name))
      return names[i].alternatives;
  refuse("unknown name '%.*s' in -gcn-passes; the valid ones are all, none, fold, shrink, "
         "frame-index, carry",
         item->length, item->text);
}

static void set_passes(const char *list) {
  alternatives_on = 0;
  for (struct item item; next_item(&list, &item);)
    alternatives_on |= alternatives_named(&item);
}

/* ---- -gcn-disable-rules ---- */

static void disable_if_named(struct rule *rule, const struct pass *pass, void *context) {
  struct item *item = context;
  if (!item_is(item, rule->name) && !(item_is(item, "extra") && rule->group == EXTRA))
    return;
  if (rule->group == REQUIRED)
    refuse("%s in -gcn-disable-rules is a required part of %s; to get stock's instead, leave its "
           "alternative out of -gcn-passes",
           rule->name, pass->name);
  rule->disabled = item->matched = true;
}

static void print_if_optional(struct rule *rule, const struct pass *pass, void *stream) {
  (void)pass;
  if (rule->group != REQUIRED)
    fprintf(stream, ", %s", rule->name);
}

static void disable_rules(const char *list) {
  if (!*list)
    return;
  for (struct item item; next_item(&list, &item);) {
    for_each_rule(disable_if_named, &item);
    if (item.matched)
      continue;
    fprintf(stderr,
            "gcnpasses: error: unknown name '%.*s' in -gcn-disable-rules; the valid ones are extra",
            item.length, item.text);
    for_each_rule(print_if_optional, stderr);
    fputc('\n', stderr);
    exit(1);
  }
}

/* ---- -gcn-list-rules, -gcn-rule-limit and -gcn-stats ---- */

static void print_rule(struct rule *rule, const struct pass *pass, void *stream) {
  static const char *const groups[] = {
      [PARITY] = "parity", [EXTRA] = "extra", [REQUIRED] = "required"};
  fprintf(stream, "%-28s %-23s %-8s %s\n", rule->name, pass->name, groups[rule->group],
          rule->meaning);
}

static void list_rules(bool wanted) {
  if (!wanted)
    return;
  for_each_rule(print_rule, stdout);
  exit(0);
}

static void set_rule_limit(const char *text) {
  errno = 0;
  unsigned long limit = strtoul(text, NULL, 10);
  if (!*text || text[strspn(text, "0123456789")] || errno)
    refuse("-gcn-rule-limit takes a number of rewrites, not '%s'", text);
  limit_rewrites(limit);
}

static void set_stats(bool wanted) {
  wants_stats = wanted;
}

static void print_count(struct rule *rule, const struct pass *pass, void *stream) {
  (void)pass;
  unsigned long count = atomic_exchange(&rule->fired, 0);
  if (count)
    fprintf(stream, "gcn-stats: %s %lu\n", rule->name, count);
}

void report_stats(void) {
  if (wants_stats)
    for_each_rule(print_count, stderr);
}

void add_options(void) {
  MIRAddOption("gcn-passes", "list",
               "Alternatives to use: all (default), none, or some of fold,shrink,frame-index,carry",
               set_passes);
  MIRAddOption("gcn-disable-rules", "list",
               "Rules to turn off: their names, or extra for all that stock LLVM lacks",
               disable_rules);
  MIRAddFlag("gcn-list-rules", "Print each rule's name, pass, group and meaning, and exit",
             list_rules);
  MIRAddOption("gcn-rule-limit", "N", "Apply only the first N optional rewrites and print the last",
               set_rule_limit);
  MIRAddFlag("gcn-stats", "Print how often each rule fired", set_stats);
}
