#include "report/json.h"

#include "config.h"
#include "report/heading.h"

#include <inttypes.h>

/* Raise this when a field is removed or changes its meaning. */
enum { FORMAT_VERSION = 1 };

json_t *text_as_json(const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return valid ? json_string(valid) : json_null();
}

static void set_text(json_t *object, const char *key, const char *text) {
  json_object_set_new(object, key, text_as_json(text));
}

static json_t *strings_as_json(const GPtrArray *strings) {
  json_t *list = json_array();
  for (unsigned i = 0; i < strings->len; i++)
    json_array_append_new(list, text_as_json(strings->pdata[i]));
  return list;
}

static json_t *both(json_t *a, json_t *b) {
  return json_pack("{s:o, s:o}", "a", a, "b", b);
}

static json_t *hash_as_json(uint64_t hash) {
  return hash ? json_sprintf("%016" PRIx64, hash) : json_null();
}

/* ---- Functions ---- */

static json_t *figures_as_json(const int64_t *figures, bool with_nulls) {
  json_t *object = json_object();
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (with_nulls || figures[figure] != NOT_MEASURED)
      json_object_set_new(object, figure_infos[figure].key,
                          figures[figure] == NOT_MEASURED ? json_null()
                                                          : json_integer(figures[figure]));
  return object;
}

static json_t *rules_as_json(GHashTable *a, GHashTable *b) {
  json_t *rules = json_object();
  g_autoptr(GPtrArray) names = rule_names(a, b);
  for (unsigned i = 0; i < names->len; i++)
    json_object_set_new(rules, names->pdata[i],
                        both(json_integer((json_int_t)rule_count(a, names->pdata[i])),
                             json_integer((json_int_t)rule_count(b, names->pdata[i]))));
  return rules;
}

static json_t *loop_as_json(const struct loop *loop) {
  if (!loop)
    return json_null();
  json_t *lines = json_array();
  for (unsigned i = 0; i < loop->lines->len; i++) {
    struct line_range range = g_array_index(loop->lines, struct line_range, i);
    json_array_append_new(lines, json_pack("[i, i]", range.first, range.last));
  }
  json_t *source = loop->source_file
                       ? json_pack("{s:o, s:i}", "file", text_as_json(loop->source_file), "line",
                                   loop->source_line)
                       : json_null();
  return json_pack("{s:i, s:o, s:o, s:o, s:o}", "depth", loop->depth, "source", source, "lines",
                   lines, "code", hash_as_json(loop->code), "figures",
                   figures_as_json(loop->figures, false));
}

static json_t *loops_as_json(const GArray *pairs) {
  json_t *list = json_array();
  for (unsigned i = 0; i < pairs->len; i++) {
    const struct loop_pair *loops = &g_array_index(pairs, struct loop_pair, i);
    json_array_append_new(list, json_pack("{s:b, s:o, s:o}", "changed", loop_pair_is_changed(loops),
                                          "a", loop_as_json(loops->side[SIDE_A]), "b",
                                          loop_as_json(loops->side[SIDE_B])));
  }
  return list;
}

static json_t *blame_as_json(const struct blame *blame) {
  return json_pack("{s:s, s:o, s:o}", "figure", figure_infos[blame->figure].key, "rule",
                   text_as_json(blame->rule), "text", text_as_json(blame->text));
}

static json_t *verdict_as_json(const struct verdict *verdict) {
  json_t *run =
      json_pack("{s:s, s:o, s:f, s:i, s:i, s:i}", "verdict", verdict_names[verdict->kind], "cause",
                text_as_json(verdict->cause), "coverage", verdict->coverage, "covered",
                verdict->covered, "instructions", verdict->instructions, "draws", verdict->draws);
  set_text(run, "hashed", verdict->hashed);
  set_text(run, "rule", verdict->rule);
  set_text(run, "rewrite", verdict->rewrite);
  set_text(run, "command", verdict->command);
  return run;
}

static void set_file_of_a(json_t *entry, const struct unit *unit) {
  const char *path = unit->compiles[SIDE_A].path;
  if (path && !g_str_equal(path, unit->path))
    set_text(entry, "file_a", path);
}

static json_t *pair_as_json(const struct pair *pair, const struct gate *gates, bool with_listings) {
  const struct function *a = pair->side[SIDE_A], *b = pair->side[SIDE_B];
  json_t *entry =
      json_pack("{s:o, s:o, s:b, s:b, s:b, s:o, s:o}", "file", text_as_json(pair->unit->path),
                "name", text_as_json(pair->name), "kernel", (a ? a : b)->is_kernel, "affected",
                pair_is_affected(pair), "regression", pair_is_regression(pair, gates), "a",
                a ? figures_as_json(a->figures, true) : json_null(), "b",
                b ? figures_as_json(b->figures, true) : json_null());
  set_file_of_a(entry, pair->unit);
  if (pair->demangled)
    set_text(entry, "demangled", pair->demangled);
  json_object_set_new(entry, "code",
                      both(hash_as_json(a ? a->code : 0), hash_as_json(b ? b->code : 0)));
  if ((a && a->mark) || (b && b->mark))
    json_object_set_new(entry, "marks",
                        both(text_as_json(a ? a->mark : NULL), text_as_json(b ? b->mark : NULL)));
  json_object_set_new(entry, "rules", rules_as_json(a ? a->rules : NULL, b ? b->rules : NULL));
  json_object_set_new(entry, "loops", loops_as_json(pair->loops));
  if (pair->blame)
    json_object_set_new(entry, "blame", blame_as_json(pair->blame));
  if (pair->run)
    json_object_set_new(entry, "run", verdict_as_json(pair->run));
  if (with_listings && pair->packed_listings)
    set_text(entry, "listings", pair->packed_listings);
  return entry;
}

/* ---- Targets ---- */

static json_t *total_as_json(const struct total *total) {
  if (total->functions == 0)
    return json_null();
  return json_pack("{s:I, s:I, s:I, s:I, s:i, s:i}", "a", (json_int_t)total->all[SIDE_A], "b",
                   (json_int_t)total->all[SIDE_B], "affected_a",
                   (json_int_t)total->affected[SIDE_A], "affected_b",
                   (json_int_t)total->affected[SIDE_B], "helped", total->helped, "hurt",
                   total->hurt);
}

static json_t *run_as_json(const struct run_total *run) {
  if (run->functions == 0)
    return NULL;
  return json_pack("{s:i, s:i, s:i, s:f}", "same", run->verdicts[VERDICT_SAME], "differs",
                   run->verdicts[VERDICT_DIFFERS], "not_run", run->verdicts[VERDICT_NOT_RUN],
                   "coverage", run_coverage(run));
}

static json_t *target_as_json(const struct target_summary *target, const struct gate *gates,
                              bool with_listings) {
  json_t *totals = json_object(), *functions = json_array();
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    json_object_set_new(totals, figure_infos[figure].key, total_as_json(&target->totals[figure]));
  for (unsigned i = 0; i < target->pairs->len; i++)
    json_array_append_new(functions, pair_as_json(target->pairs->pdata[i], gates, with_listings));
  return json_pack("{s:o, s:i, s:i, s:i, s:i, s:i, s:o, s:o, s:o*, s:o}", "cpu",
                   text_as_json(target->target->id), "compared", target->compared, "affected",
                   target->affected, "only_a", target->only[SIDE_A], "only_b", target->only[SIDE_B],
                   "regressions", target->regressions, "totals", totals, "rules",
                   rules_as_json(target->rules[SIDE_A], target->rules[SIDE_B]), "run",
                   run_as_json(&target->run), "functions", functions);
}

/* ---- The whole report ---- */

static json_t *side_as_json(const struct summary *summary, enum side which) {
  const struct side_description *side = &summary->comparison->sides[which];
  json_t *marks = json_array();
  for (unsigned i = 0; i < summary->marks[which]->len; i++)
    json_array_append_new(
        marks, text_as_json(g_array_index(summary->marks[which], struct mark_count, i).mark));
  json_t *object = json_pack("{s:o, s:o, s:o}", "llc", text_as_json(side->llc), "plugin",
                             text_as_json(side->plugin), "flags", strings_as_json(side->flags));
  set_text(object, "command", side->command);
  set_text(object, "environment", side->environment);
  set_text(object, "attribute", side->attribute);
  set_text(object, "from", side->from);
  set_text(object, "saved_side", side->saved_side);
  json_object_set_new(object, "finished_code", json_boolean(side->has_finished_code));
  json_object_set_new(object, "marks", marks);
  return object;
}

static json_t *figure_list_as_json(const struct comparison *comparison) {
  json_t *figures = json_array();
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    const struct figure_info *info = &figure_infos[figure];
    g_autofree char *tolerance = gate_tolerance_text(&comparison->gates[figure]);
    if (comparison->listed[figure])
      json_array_append_new(
          figures, json_pack("{s:s, s:s, s:b, s:b, s:s*}", "key", info->key, "label", info->label,
                             "higher_is_better", info->higher_is_better, "gated",
                             comparison->gates[figure].is_on, "tolerance", tolerance));
  }
  return figures;
}

static json_t *problem_as_json(const struct unit *unit, enum side side) {
  json_t *entry = json_pack("{s:o, s:o, s:s}", "file", text_as_json(unit->path), "cpu",
                            text_as_json(unit->target->id), "side", side_key(side));
  set_file_of_a(entry, unit);
  return entry;
}

static json_t *failures_as_json(const GArray *failures) {
  json_t *list = json_array();
  for (unsigned i = 0; i < failures->len; i++) {
    const struct failed_input *input = &g_array_index(failures, struct failed_input, i);
    json_t *entry = problem_as_json(input->unit, input->side);
    set_text(entry, "kind", input->failure->kind);
    set_text(entry, "cause", input->failure->cause);
    set_text(entry, "command", input->failure->command);
    json_array_append_new(list, entry);
  }
  return list;
}

static json_t *warnings_as_json(const GArray *warnings) {
  json_t *list = json_array();
  for (unsigned i = 0; i < warnings->len; i++) {
    const struct repeated_warning *repeated = &g_array_index(warnings, struct repeated_warning, i);
    json_t *entry = problem_as_json(repeated->unit, repeated->warning.side);
    set_text(entry, "text", repeated->warning.text);
    json_object_set_new(entry, "count", json_integer(repeated->warning.count));
    json_array_append_new(list, entry);
  }
  return list;
}

char *json_report(const struct summary *summary, bool with_listings) {
  const struct comparison *comparison = summary->comparison;
  g_autoptr(GPtrArray) differences = heading_differences(comparison);
  json_auto_t *report =
      json_pack("{s:s, s:i, s:s, s:o, s:o, s:o}", "format", "gcn-ab", "version", FORMAT_VERSION,
                "tool_version", GCN_VERSION, "sides",
                both(side_as_json(summary, SIDE_A), side_as_json(summary, SIDE_B)), "differences",
                strings_as_json(differences), "notes", strings_as_json(summary->notes));
  set_text(report, "attribute", comparison->attribute);
  json_object_set_new(report, "figures", figure_list_as_json(comparison));
  json_object_set_new(report, "regressions", json_integer(summary->regressions));
  json_object_set_new(report, "failures", failures_as_json(summary->failures));
  json_object_set_new(report, "warnings", warnings_as_json(summary->warnings));
  json_object_set_new(report, "files", strings_as_json(comparison->files));
  if (comparison->shard.count)
    json_object_set_new(report, "shard",
                        json_pack("{s:i, s:i}", "index", comparison->shard.index, "count",
                                  comparison->shard.count));
  json_t *targets = json_array();
  for (unsigned i = 0; i < summary->target_count; i++)
    json_array_append_new(targets,
                          target_as_json(&summary->targets[i], comparison->gates, with_listings));
  json_object_set_new(report, "targets", targets);
  return json_dumps(report,
                    (with_listings ? JSON_COMPACT : JSON_INDENT(1)) | JSON_REAL_PRECISION(6));
}
