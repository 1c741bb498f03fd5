#include "input/saved.h"

#include "base/command.h"
#include "base/text.h"
#include "input/json-file.h"
#include "input/saved-function.h"

struct reader {
  struct comparison *comparison;
  const char *path;  /* of the report that is being read */
  GHashTable *units; /* by target and file */
};

static _Noreturn void refuse(const struct reader *reader, const char *part) {
  usage_error("the report %s is damaged: %s is malformed", reader->path, part);
}

static json_t *open_report(const char *path) {
  char *error = NULL;
  json_t *report = json_file_read(path, &error);
  if (!report)
    usage_error("cannot read the report %s: %s", path, error);
  if (g_strcmp0(saved_text(report, "format"), "gcn-ab") != 0)
    usage_error("%s is neither a report of gcn-ab nor a compilation database", path);
  if (saved_count(report, "version") != 1)
    usage_error("the report %s is not of version 1, which this gcn-ab reads", path);
  return report;
}

static void add_strings(GPtrArray *strings, json_t *list) {
  for (size_t i = 0; i < json_array_size(list); i++)
    command_add(strings, json_string_value(json_array_get(list, i)), NULL);
}

static void read_side(struct reader *reader, enum side which, json_t *report) {
  json_t *saved = json_object_get(json_object_get(report, "sides"), side_key(which));
  if (!saved_text(saved, "command"))
    refuse(reader, "`sides`");
  struct side_description *side = &reader->comparison->sides[which];
  side->llc = g_strdup(saved_text(saved, "llc"));
  side->plugin = g_strdup(saved_text(saved, "plugin"));
  add_strings(side->flags, json_object_get(saved, "flags"));
  side->command = g_strdup(saved_text(saved, "command"));
  side->environment = g_strdup(saved_text(saved, "environment"));
  side->attribute =
      g_strdup(saved_text(json_object_get(saved, "attribute") ? saved : report, "attribute"));
  side->from = g_strdup(saved_text(saved, "from"));
  side->saved_side = g_strdup(saved_text(saved, "saved_side"));
  side->has_finished_code = json_is_true(json_object_get(saved, "finished_code"));
}

/* What all shards have in common. */
static void read_settings(struct reader *reader, json_t *report) {
  struct comparison *comparison = reader->comparison;
  read_side(reader, SIDE_A, report);
  read_side(reader, SIDE_B, report);
  comparison->attribute = g_strdup(saved_text(report, "attribute"));
  add_strings(comparison->files, json_object_get(report, "files"));
  if (!json_is_array(json_object_get(report, "figures")))
    refuse(reader, "`figures`");
  size_t i;
  json_t *entry;
  json_array_foreach(json_object_get(report, "figures"), i, entry) {
    enum figure figure = figure_with_key(saved_text(entry, "key"));
    const char *tolerance = saved_text(entry, "tolerance");
    if (figure == FIGURE_COUNT)
      continue;
    comparison->listed[figure] = true;
    comparison->gates[figure].is_on = json_is_true(json_object_get(entry, "gated"));
    if (tolerance && !gate_set_tolerance(&comparison->gates[figure], tolerance))
      refuse(reader, "a tolerance");
  }
}

static struct unit *find_unit(struct reader *reader, const char *cpu, json_t *entry) {
  const char *file = saved_text(entry, "file"), *a_file = saved_text(entry, "file_a");
  if (!file || !cpu)
    refuse(reader, "a `file` or `cpu`");
  g_autofree char *key = g_strconcat(cpu, " ", file, NULL);
  struct unit *unit = g_hash_table_lookup(reader->units, key);
  if (!unit) {
    unit = unit_new(a_file ? a_file : file, file, comparison_target(reader->comparison, cpu));
    g_ptr_array_add(reader->comparison->units, unit);
    g_hash_table_insert(reader->units, g_steal_pointer(&key), unit);
  }
  return unit;
}

/* The functions' own counts leave some over: all of them, in the first release's reports. The
 * target's first unit gets those. */
static void read_rule_totals(json_t *rules, struct unit **units, unsigned count) {
  const char *name;
  json_t *totals;
  json_object_foreach(rules, name, totals) {
    const char *rule = g_intern_string(name);
    for (int side = 0; side < SIDE_COUNT; side++) {
      uint64_t left = saved_count(totals, side_key(side));
      for (unsigned i = 0; i < count; i++)
        left -= MIN(left, rule_count(units[i]->compiles[side].rule_counts, rule));
      rule_counts_add(&units[0]->compiles[side].rule_counts, rule, left);
    }
  }
}

static void read_target(struct reader *reader, json_t *target) {
  const char *cpu = saved_text(target, "cpu");
  if (!cpu || !json_is_array(json_object_get(target, "functions")))
    refuse(reader, "a target");
  comparison_target(reader->comparison, cpu);
  GPtrArray *units = reader->comparison->units;
  unsigned first = units->len;
  size_t i;
  json_t *entry;
  json_array_foreach(json_object_get(target, "functions"), i, entry) {
    if (!saved_function_read(find_unit(reader, cpu, entry), entry))
      refuse(reader, "a function");
  }
  if (units->len > first)
    read_rule_totals(json_object_get(target, "rules"), (struct unit **)units->pdata + first,
                     units->len - first);
}

static enum side side_of(json_t *entry) {
  const char *key = saved_text(entry, "side");
  return g_strcmp0(key, "a") == 0 ? SIDE_A : g_strcmp0(key, "b") == 0 ? SIDE_B : BOTH_SIDES;
}

static void read_failure(struct reader *reader, json_t *entry) {
  struct unit *unit = find_unit(reader, saved_text(entry, "cpu"), entry);
  enum side side = side_of(entry);
  struct failure **place = side == BOTH_SIDES ? &unit->failure : &unit->compiles[side].failure;
  if (*place || !saved_text(entry, "kind") || !saved_text(entry, "cause"))
    refuse(reader, "a failure");
  *place =
      failure_new(g_intern_string(saved_text(entry, "kind")), g_strdup(saved_text(entry, "cause")),
                  g_strdup(saved_text(entry, "command")));
}

static void read_results(struct reader *reader, json_t *report) {
  if (!json_is_array(json_object_get(report, "targets")))
    refuse(reader, "`targets`");
  size_t i;
  json_t *entry;
  json_array_foreach(json_object_get(report, "targets"), i, entry) {
    read_target(reader, entry);
  }
  json_array_foreach(json_object_get(report, "failures"), i, entry) {
    read_failure(reader, entry);
  }
  json_array_foreach(json_object_get(report, "warnings"), i, entry) {
    if (!saved_text(entry, "text"))
      refuse(reader, "a warning");
    unit_add_warning(find_unit(reader, saved_text(entry, "cpu"), entry), saved_text(entry, "text"),
                     side_of(entry), saved_count(entry, "count"));
  }
  json_array_foreach(json_object_get(report, "notes"), i, entry) {
    if (json_is_string(entry) && !g_str_has_prefix(json_string_value(entry), SHARD_NOTE) &&
        !g_str_has_prefix(json_string_value(entry), GATE_NOTE))
      strings_add_once(reader->comparison->notes, json_string_value(entry));
  }
}

static struct shard shard_of(json_t *report) {
  json_t *shard = json_object_get(report, "shard");
  return (struct shard){saved_count(shard, "index"), saved_count(shard, "count")};
}

/* All that decides a report's figures. A CI matrix may install llc and the plugin anywhere. */
static json_t *settings_of(json_t *report) {
  json_t *settings = json_array();
  for (int i = 0; i < SIDE_COUNT; i++) {
    json_t *side = json_object_get(json_object_get(report, "sides"), side_key(i));
    json_array_append_new(settings, json_pack("[O?O?b]", json_object_get(side, "flags"),
                                              json_object_get(side, "environment"),
                                              saved_text(side, "plugin") != NULL));
  }
  json_array_append(settings, json_object_get(report, "attribute"));
  json_array_append(settings, json_object_get(report, "figures"));
  json_array_append(settings, json_object_get(report, "files"));
  for (size_t i = 0; i < json_array_size(json_object_get(report, "targets")); i++)
    json_array_append(
        settings, json_object_get(json_array_get(json_object_get(report, "targets"), i), "cpu"));
  json_array_append_new(settings, json_integer(shard_of(report).count));
  return settings;
}

/* A gate that passed on a part of the inputs would say nothing. */
static void check_shard(json_t *report, const char *path, json_t *settings, const char *first,
                        GHashTable *indices) {
  json_auto_t *own_settings = settings_of(report);
  struct shard shard = shard_of(report);
  if (shard.index == 0 || shard.index > shard.count)
    usage_error("cannot merge %s, which was made without --shard; to compare two reports, use "
                "--a-from and --b-from",
                path);
  if (!json_equal(settings, own_settings))
    usage_error("cannot merge %s and %s, which were made with different inputs or options", first,
                path);
  if (!g_hash_table_add(indices, GUINT_TO_POINTER(shard.index)))
    usage_error("cannot merge: %s is shard %u/%u a second time", path, shard.index, shard.count);
}

struct comparison *saved_read(char **paths) {
  g_autoptr(GHashTable) units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
  struct reader reader = {.comparison = comparison_new(), .units = units};
  struct shard *shard = &reader.comparison->shard;
  json_auto_t *settings = NULL;
  bool merges = paths[1] != NULL;
  for (char **path = paths; *path; path++) {
    json_auto_t *report = open_report(reader.path = *path);
    if (!settings) {
      settings = settings_of(report);
      *shard = shard_of(report);
      read_settings(&reader, report);
    }
    if (merges)
      check_shard(report, *path, settings, paths[0], indices);
    read_results(&reader, report);
  }
  for (unsigned index = 1; merges && index <= shard->count; index++)
    if (!g_hash_table_contains(indices, GUINT_TO_POINTER(index)))
      usage_error("cannot merge: shard %u/%u is missing", index, shard->count);
  if (merges || shard->count == 1)
    *shard = (struct shard){0};
  comparison_sort_units(reader.comparison);
  return reader.comparison;
}
