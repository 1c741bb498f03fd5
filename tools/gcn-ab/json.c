#include "json.h"

#include "command.h"
#include "config.h"

/* Raise this when a field is removed or changes its meaning. */
enum { FORMAT_VERSION = 1 };

json_t *text_as_json(const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return valid ? json_string(valid) : json_null();
}

static json_t *side_as_json(const struct side_options *side) {
  json_t *flags = json_array();
  for (unsigned i = 0; i < side->flags->len; i++)
    json_array_append_new(flags, text_as_json(side->flags->pdata[i]));
  g_autoptr(GPtrArray) command = command_for_side(side);
  g_autofree char *line = command_line(command);
  return json_pack("{s:o, s:o, s:o, s:o}", "llc", text_as_json(side->llc), "plugin",
                   text_as_json(side->plugin), "flags", flags, "command", text_as_json(line));
}

static json_t *figure_list_as_json(const struct options *options) {
  json_t *figures = json_array();
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    const struct figure_info *info = &figure_infos[figure];
    if (figure != FIGURE_CYCLES || options->cycles)
      json_array_append_new(figures,
                            json_pack("{s:s, s:s, s:b, s:b}", "key", info->key, "label",
                                      info->label, "higher_is_better", info->higher_is_better,
                                      "gated", options->gated[figure]));
  }
  return figures;
}

static json_t *function_as_json(const struct function *function) {
  if (!function)
    return json_null();
  json_t *figures = json_object();
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    int64_t value = function->figures[figure];
    json_object_set_new(figures, figure_infos[figure].key,
                        value == NOT_MEASURED ? json_null() : json_integer(value));
  }
  return figures;
}

static json_t *pair_as_json(const struct pair *pair, const struct options *options,
                            bool with_listings) {
  const struct function *either = pair->side[pair->side[SIDE_A] ? SIDE_A : SIDE_B];
  return json_pack("{s:o, s:o, s:b, s:b, s:b, s:o, s:o, s:s*}", "file",
                   text_as_json(pair->unit->path), "name", text_as_json(pair->name), "kernel",
                   either->is_kernel, "affected", pair_is_affected(pair), "regression",
                   is_regression(pair, options), "a", function_as_json(pair->side[SIDE_A]), "b",
                   function_as_json(pair->side[SIDE_B]), "listings",
                   with_listings ? pair->packed_listings : NULL);
}

static json_t *totals_as_json(const struct target_summary *target) {
  json_t *totals = json_object();
  for (int figure = 0; figure < FIGURE_COUNT; figure++) {
    const struct total *total = &target->totals[figure];
    json_object_set_new(totals, figure_infos[figure].key,
                        total->functions == 0
                            ? json_null()
                            : json_pack("{s:I, s:I, s:I, s:I, s:i, s:i}", "a",
                                        (json_int_t)total->all[SIDE_A], "b",
                                        (json_int_t)total->all[SIDE_B], "affected_a",
                                        (json_int_t)total->affected[SIDE_A], "affected_b",
                                        (json_int_t)total->affected[SIDE_B], "helped",
                                        total->helped, "hurt", total->hurt));
  }
  return totals;
}

static json_t *rules_as_json(const struct target_summary *target) {
  json_t *rules = json_object();
  for (unsigned i = 0; i < target->rules->len; i++) {
    const struct rule_count *rule = &g_array_index(target->rules, struct rule_count, i);
    json_object_set_new(rules, rule->name,
                        json_pack("{s:I, s:I}", "a", (json_int_t)rule->fired[SIDE_A], "b",
                                  (json_int_t)rule->fired[SIDE_B]));
  }
  return rules;
}

static json_t *target_as_json(const struct target_summary *target, const struct options *options,
                              bool with_listings) {
  json_t *functions = json_array();
  for (unsigned i = 0; i < target->pairs->len; i++)
    json_array_append_new(functions, pair_as_json(target->pairs->pdata[i], options, with_listings));
  return json_pack("{s:o, s:i, s:i, s:i, s:i, s:i, s:o, s:o, s:o}", "cpu",
                   text_as_json(target->target->cpu), "compared", target->compared, "affected",
                   target->affected, "only_a", target->only[SIDE_A], "only_b", target->only[SIDE_B],
                   "regressions", target->regressions, "totals", totals_as_json(target), "rules",
                   rules_as_json(target), "functions", functions);
}

static json_t *failures_as_json(const GArray *failures) {
  json_t *list = json_array();
  for (unsigned i = 0; i < failures->len; i++) {
    const struct failed_input *input = &g_array_index(failures, struct failed_input, i);
    g_autofree char *side = g_ascii_strdown(input->sides, -1);
    json_array_append_new(
        list, json_pack("{s:o, s:o, s:s, s:s, s:o, s:o}", "file", text_as_json(input->unit->path),
                        "cpu", text_as_json(input->unit->target->cpu), "side", side, "kind",
                        input->failure->kind, "cause", text_as_json(input->failure->cause),
                        "command", text_as_json(input->failure->command)));
  }
  return list;
}

json_t *report_as_json(const struct summary *summary, bool with_listings) {
  const struct options *options = summary->options;
  json_t *targets = json_array();
  for (unsigned i = 0; i < options->target_count; i++)
    json_array_append_new(targets, target_as_json(&summary->targets[i], options, with_listings));
  return json_pack("{s:s, s:i, s:s, s:{s:o, s:o}, s:o, s:o, s:i, s:o, s:o}", "format", "gcn-ab",
                   "version", FORMAT_VERSION, "tool_version", GCN_VERSION, "sides", "a",
                   side_as_json(&options->sides[SIDE_A]), "b",
                   side_as_json(&options->sides[SIDE_B]), "attribute",
                   text_as_json(options->attribute), "figures", figure_list_as_json(options),
                   "regressions", summary->regressions, "failures",
                   failures_as_json(summary->failures), "targets", targets);
}
