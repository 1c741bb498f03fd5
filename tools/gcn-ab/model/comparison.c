#include "model/comparison.h"

#include "base/command.h"
#include "base/text.h"

struct comparison *comparison_new(void) {
  struct comparison *comparison = g_new(struct comparison, 1);
  *comparison = (struct comparison){.sides = {{.flags = strings_new()}, {.flags = strings_new()}},
                                    .files = strings_new(),
                                    .notes = strings_new(),
                                    .targets = g_ptr_array_new_with_free_func(target_free),
                                    .units = g_ptr_array_new_with_free_func(unit_free)};
  return comparison;
}

void side_description_clear(struct side_description *side) {
  g_free(side->llc);
  g_free(side->plugin);
  g_ptr_array_unref(side->flags);
  g_free(side->command);
  g_free(side->environment);
  g_free(side->attribute);
  g_free(side->from);
  g_free(side->saved_side);
}

void side_description_copy(struct side_description *to, const struct side_description *from) {
  side_description_clear(to);
  *to = (struct side_description){.llc = g_strdup(from->llc),
                                  .plugin = g_strdup(from->plugin),
                                  .flags = strings_new(),
                                  .command = g_strdup(from->command),
                                  .environment = g_strdup(from->environment),
                                  .attribute = g_strdup(from->attribute),
                                  .from = g_strdup(from->from),
                                  .saved_side = g_strdup(from->saved_side),
                                  .has_finished_code = from->has_finished_code};
  command_add_all(to->flags, from->flags);
}

void comparison_free(struct comparison *comparison) {
  for (int side = 0; side < SIDE_COUNT; side++)
    side_description_clear(&comparison->sides[side]);
  g_free(comparison->attribute);
  g_ptr_array_unref(comparison->files);
  g_ptr_array_unref(comparison->notes);
  g_ptr_array_unref(comparison->units);
  g_ptr_array_unref(comparison->targets);
  g_free(comparison);
}

struct target *comparison_target(struct comparison *comparison, const char *id) {
  for (unsigned i = 0; i < comparison->targets->len; i++)
    if (g_str_equal(((struct target *)comparison->targets->pdata[i])->id, id))
      return comparison->targets->pdata[i];
  struct target *target = target_new(id);
  g_ptr_array_add(comparison->targets, target);
  return target;
}

void comparison_note(struct comparison *comparison, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  strings_add_once(comparison->notes, sentence);
}

/* `ranks` is keyed by the targets and by the interned paths. */
static int compare_units(const void *left, const void *right, void *ranks) {
  const struct unit *units[] = {*(struct unit *const *)left, *(struct unit *const *)right};
  int targets[2], files[2];
  for (int i = 0; i < 2; i++) {
    targets[i] = GPOINTER_TO_INT(g_hash_table_lookup(ranks, units[i]->target));
    files[i] = GPOINTER_TO_INT(g_hash_table_lookup(ranks, g_intern_string(units[i]->path)));
  }
  return targets[0] != targets[1] ? targets[0] - targets[1] : files[0] - files[1];
}

void comparison_sort_units(struct comparison *comparison) {
  g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < comparison->targets->len; i++)
    g_hash_table_insert(ranks, comparison->targets->pdata[i], GUINT_TO_POINTER(i));
  for (unsigned i = 0; i < comparison->files->len; i++)
    g_hash_table_insert(ranks, (void *)g_intern_string(comparison->files->pdata[i]),
                        GUINT_TO_POINTER(i));
  g_ptr_array_sort_with_data(comparison->units, compare_units, ranks);
}
