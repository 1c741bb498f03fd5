/* GCN_OPTIONS is read when the plugin is opened. LLVM parses the command line after that, and calls
 * the same setters, so the command line wins. */
#include "plugin/options.h"
#include "plugin/messages.h"
#include "plugin/placements.h"
#include "shim/host.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What an error adds to an option's name, to say where it was written. */
static const char in_environment[] = " of GCN_OPTIONS";
static const char *origin = "";

/* ---- Comma-separated lists ---- */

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

static void add_item_once(char **list, const struct item *added) {
  const char *rest = *list;
  for (struct item item; next_item(&rest, &item);)
    if (item.length == added->length && memcmp(item.text, added->text, item.length) == 0)
      return;
  append(list, "%s%.*s", *list ? "," : "", added->length, added->text);
}

/* ---- -gcn-passes ---- */

static unsigned alternatives_on = ALL_ALTERNATIVES;
static char *passes_list;

bool is_on(unsigned alternatives) {
  return alternatives_on & alternatives;
}

static unsigned alternatives_named(const struct item *item) {
  static const struct {
    const char *name;
    unsigned alternatives;
  } names[] = {
      {"all", ALL_ALTERNATIVES},
      {"none", 0},
      {"fold", FOLD},
      {"shrink", SHRINK | LATE},
      {"frame-index", FRAME_INDEX},
      {"carry", CARRY},
      {"late", LATE},
      {"combine", COMBINE},
      {"waits", WAITS},
      {"dual-issue", DUAL_ISSUE},
      {"libraries", LIBRARIES},
  };
  char *valid = NULL;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (item_is(item, names[i].name))
      return names[i].alternatives;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    append(&valid, "%s%s", i ? ", " : "", names[i].name);
  refuse("unknown name '%.*s' in -gcn-passes%s; the valid ones are %s", item->length, item->text,
         origin, valid);
}

static void set_passes(const char *list) {
  alternatives_on = 0;
  free(passes_list);
  passes_list = NULL;
  for (struct item item; next_item(&list, &item);) {
    alternatives_on |= alternatives_named(&item);
    add_item_once(&passes_list, &item);
  }
}

/* ---- -gcn-disable-rules ---- */

static char *disabled_list;
/* The names from GCN_OPTIONS. They wait, since the command line may replace them, and a library
 * that links this one adds its rules only after they are read. */
static char *pending_list;

static void disable_if_named(struct rule *rule, const struct pass *pass, void *context) {
  struct item *item = context;
  if (!item_is(item, rule->name) && !(item_is(item, "extra") && rule->group == EXTRA))
    return;
  if (rule->group == REQUIRED)
    refuse("%s in -gcn-disable-rules%s is a required part of %s; to get stock's instead, leave its "
           "alternative out of -gcn-passes",
           rule->name, origin, pass->name);
  rule->disabled = item->matched = true;
}

static void append_if_optional(struct rule *rule, const struct pass *pass, void *text) {
  (void)pass;
  if (rule->group != REQUIRED)
    append(text, ", %s", rule->name);
}

static void disable_rules(const char *list) {
  for (struct item item; next_item(&list, &item);) {
    /* Once a rule. A literal now always folds, and share-sgpr weighs a register for it later. */
    item.matched = item_is(&item, "keep-shared-literal");
    for_each_rule(disable_if_named, &item);
    if (!item.matched) {
      char *names = NULL;
      for_each_rule(append_if_optional, &names);
      refuse("unknown name '%.*s' in -gcn-disable-rules%s; the valid ones are extra%s", item.length,
             item.text, origin, names);
    }
    add_item_once(&disabled_list, &item);
  }
}

static void set_disabled_rules(const char *list) {
  if (origin == in_environment) {
    if (*list)
      append(&pending_list, "%s%s", pending_list ? "," : "", list);
    return;
  }
  free(pending_list);
  pending_list = NULL;
  if (*list)
    disable_rules(list);
}

static void disable_pending_rules(void) {
  origin = in_environment;
  disable_rules(pending_list);
  origin = "";
}

void settle_options(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, disable_pending_rules);
}

/* ---- -gcn-enable-rules ---- */

static char *enabled_list;

static void enable_if_named(struct rule *rule, const struct pass *pass, void *context) {
  (void)pass;
  struct item *item = context;
  if (item_is(item, rule->name)) {
    rule->is_off_by_default = false;
    item->matched = true;
  }
}

static void enable_rules(const char *list) {
  list = *list ? list : NULL;
  for (struct item item; next_item(&list, &item);) {
    for_each_rule(enable_if_named, &item);
    if (!item.matched)
      refuse("unknown name '%.*s' in -gcn-enable-rules%s; -gcn-list-rules prints the valid ones",
             item.length, item.text, origin);
    add_item_once(&enabled_list, &item);
  }
}

/* ---- -gcn-list-rules, -gcn-rule-limit, -gcn-stats and -gcn-mark ---- */

static bool has_limit, wants_stats, marks;
static unsigned long limit;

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
  limit = strtoul(text, NULL, 10);
  if (!*text || text[strspn(text, "0123456789")] || errno)
    refuse("-gcn-rule-limit%s takes a number of rewrites, not '%s'", origin, text);
  has_limit = true;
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

static void set_mark(bool wanted) {
  marks = wanted;
}

bool wants_mark(void) {
  return marks;
}

void append_options(char **text) {
  append(text, " -gcn-passes=%s", passes_list ? passes_list : "all");
  if (disabled_list)
    append(text, " -gcn-disable-rules=%s", disabled_list);
  if (enabled_list)
    append(text, " -gcn-enable-rules=%s", enabled_list);
  if (has_limit)
    append(text, " -gcn-rule-limit=%lu", limit);
}

/* ---- The table, and GCN_OPTIONS ---- */

static const struct option {
  const char *name, *help;
  const char *value_name; /* NULL for a flag */
  void (*set_text)(const char *value);
  void (*set_flag)(bool value);
} options[] = {
    {"gcn-passes", "Alternatives to use: all (default), none, or a list such as fold,shrink,late",
     "list", .set_text = set_passes},
    {"gcn-disable-rules", "Rules to turn off: their names, or extra for all that stock LLVM lacks",
     "list", .set_text = set_disabled_rules},
    {"gcn-enable-rules", "Rules to turn on that are off by default", "list",
     .set_text = enable_rules},
    {"gcn-rule-limit", "Apply only the first N optional rewrites and print the last", "N",
     .set_text = set_rule_limit},
    {"gcn-list-rules", "Print each rule's name, pass, group and meaning, and exit",
     .set_flag = list_rules},
    {"gcn-stats", "Print how often each rule fired", .set_flag = set_stats},
    {"gcn-mark", "Record the plugin's version and options in the object's .comment section",
     .set_flag = set_mark},
    {.name = NULL},
};

static const struct option *option_of(const char *word) {
  size_t dashes = strspn(word, "-");
  struct item name = {.text = word + dashes, .length = (int)strcspn(word + dashes, "=")};
  for (const struct option *option = options; option->name; option++)
    if ((dashes == 1 || dashes == 2) && item_is(&name, option->name))
      return option;
  char *names = NULL;
  for (const struct option *option = options; option->name; option++)
    append(&names, "%s-%s", names ? ", " : "", option->name);
  refuse("unknown option '%s' in GCN_OPTIONS; the valid ones are %s", word, names);
}

static bool truth_of(const struct option *option, const char *value) {
  if (!value || strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0)
    return true;
  if (strcasecmp(value, "false") != 0 && strcmp(value, "0") != 0)
    refuse("-%s%s takes true or false, not '%s'", option->name, origin, value);
  return false;
}

static void read_environment(const char *text) {
  static const char blanks[] = " \t\r\n";
  char *words = NULL, *rest;
  append(&words, "%s", text);
  origin = in_environment;
  for (char *word = strtok_r(words, blanks, &rest); word; word = strtok_r(NULL, blanks, &rest)) {
    const struct option *option = option_of(word);
    const char *equals = strchr(word, '=');
    const char *value = equals             ? equals + 1
                        : option->set_text ? strtok_r(NULL, blanks, &rest)
                                           : NULL;
    if (option->set_flag)
      option->set_flag(truth_of(option, value));
    else if (value)
      option->set_text(value);
    else
      refuse("-%s%s needs a value", option->name, origin);
  }
  origin = "";
  free(words);
}

void add_options(void) {
  for (const struct option *option = options; option->name; option++) {
    if (option->set_flag)
      MIRAddFlag(option->name, option->help, option->set_flag);
    else
      MIRAddOption(option->name, option->value_name, option->help, option->set_text);
  }
  const char *environment = getenv("GCN_OPTIONS");
  if (environment)
    read_environment(environment);
}
