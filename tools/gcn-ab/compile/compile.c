#include "compile/compile.h"

#include "base/text.h"
#include "compile/build.h"

#include <string.h>

static void read_rule_counts(GHashTable **counts, const char *errors) {
  g_autoptr(GPtrArray) lines = text_lines(errors);
  for (unsigned i = 0; i < lines->len; i++) {
    if (!g_str_has_prefix(lines->pdata[i], "gcn-stats: "))
      continue;
    g_auto(GStrv) words = g_strsplit(lines->pdata[i], " ", -1);
    guint64 count;
    if (g_strv_length(words) == 3 &&
        g_ascii_string_to_unsigned(words[2], 10, 1, G_MAXSIZE, &count, NULL))
      rule_counts_add(counts, words[1], count);
  }
}

static bool asks_for_wave64(const struct side_options *side) {
  for (unsigned i = 0; i < side->flags->len; i++)
    if (strstr(side->flags->pdata[i], "+wavefrontsize64"))
      return true;
  return false;
}

/* Takes ownership of the text. */
static char *with_path(char *text, const char *path) {
  GString *named = g_string_new(text);
  g_string_replace(named, "<stdin>", path, 0);
  g_free(text);
  return g_string_free(named, false);
}

static struct failure *add_functions(struct compile *compile, const struct build *build,
                                     const struct process *llc) {
  struct failure *failure = NULL;
  GPtrArray *functions = build_measure(build, llc, &failure);
  if (failure && functions->len == 0)
    failure->command = build_reproducing_line(build);
  for (unsigned i = 0; i < functions->len; i++)
    ((struct function *)functions->pdata[i])->build = build;
  g_ptr_array_extend_and_steal(compile->functions, functions);
  return failure;
}

static struct failure *compile_module(struct compile *compile, struct build *build,
                                      GPtrArray *warnings) {
  SCOPED_PROCESS llc = {0};
  if (!build_run_llc(&llc, build, NULL)) {
    struct failure *failure =
        process_failure(&llc, build->side->llc, build_reproducing_line(build));
    failure->cause = with_path(failure->cause, compile->path);
    return failure;
  }
  build->object = g_bytes_ref(llc.output);
  read_rule_counts(&compile->rule_counts, process_text(llc.errors));
  process_add_warnings(warnings, &llc);
  for (unsigned i = 0; i < warnings->len; i++)
    warnings->pdata[i] = with_path(warnings->pdata[i], compile->path);
  return add_functions(compile, build, &llc);
}

/* Each object of a library may have its own copy of a template's kernel. */
static void make_names_distinct(GPtrArray *functions) {
  g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < functions->len; i++) {
    struct function *function = functions->pdata[i];
    char *plain = function->name;
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, plain)) + 1;
    function->name = count == 1 ? g_strdup(plain) : g_strdup_printf("%s#%u", plain, count);
    g_hash_table_insert(uses, plain, GUINT_TO_POINTER(count));
  }
}

static void build_free(void *data) {
  struct build *build = data;
  g_bytes_unref(build->object);
  g_free(build);
}

GPtrArray *compile_parts(struct unit *unit, enum side side, const struct parts *parts,
                         bool reads_metadata, const struct options *options, GPtrArray *warnings) {
  struct compile *compile = &unit->compiles[side];
  GPtrArray *builds = g_ptr_array_new_with_free_func(build_free);
  for (unsigned i = 0; i < parts->list->len; i++) {
    const struct part *part = &g_array_index(parts->list, struct part, i);
    struct build *build = g_new(struct build, 1);
    *build = (struct build){.object = part->object ? g_bytes_ref(part->object) : NULL,
                            .source = part->object ? NULL : &part->source,
                            .side = &options->sides[side],
                            .target = unit->target,
                            .reads_metadata = reads_metadata || part->object,
                            .wants_cycles = options->cycles};
    build->wave64 = part->source.wave64 || (build->source && asks_for_wave64(build->side));
    g_ptr_array_add(builds, build);
    struct failure *failure = build->source ? compile_module(compile, build, warnings)
                                            : add_functions(compile, build, NULL);
    if (compile->failure)
      failure_free(failure);
    else
      compile->failure = failure;
  }
  make_names_distinct(compile->functions);
  return builds;
}

void compile_take_saved(struct compile *compile, const struct compile *saved) {
  g_ptr_array_set_free_func(compile->functions, NULL);
  g_ptr_array_extend(compile->functions, saved->functions, NULL, NULL);
  rule_counts_add_all(&compile->rule_counts, saved->rule_counts);
  compile->failure = saved->failure ? failure_copy(saved->failure) : NULL;
}
