#include "input/match.h"

#include <string.h>

enum { SAME_PATH = G_MAXINT, SAME_RELATIVE_PATH = G_MAXINT - 1, ANY_NAME = 0 };

/* One of the names under which a candidate can be found. A higher rank is tried first. */
struct name {
  int rank;
  char *text;
  enum side side;
  struct candidate *candidate;
};

static void name_clear(void *name) {
  g_free(((struct name *)name)->text);
}

static void add_name(GArray *names, struct name name, int rank, const char *target,
                     const char *text) {
  name.rank = rank;
  name.text = g_strconcat(target, " ", text, NULL);
  g_array_append_val(names, name);
}

static void add_names(GArray *names, struct name name, const char *target) {
  const struct input *input = name.candidate->origin.input;
  add_name(names, name, SAME_PATH, target, input->path);
  add_name(names, name, SAME_RELATIVE_PATH, target, input->relative);
  g_autofree char *flat = g_strdelimit(g_strdup(input->path), "/", '-');
  const char *last_slash = strrchr(input->path, '/');
  const char *dot = strrchr(last_slash ? last_slash : input->path, '.');
  size_t stem_end = dot ? (size_t)(dot - input->path) : strlen(flat);
  for (size_t start = 0; start < stem_end; start++) {
    if (start > 0 && input->path[start - 1] != '/')
      continue;
    g_autofree char *stem = g_strndup(flat + start, stem_end - start);
    add_name(names, name, 2 * (int)strlen(stem) + 1, target, flat + start);
    add_name(names, name, 2 * (int)strlen(stem), target, stem);
  }
}

static int compare_names(const void *left, const void *right) {
  const struct name *first = left, *second = right;
  if (first->rank != second->rank)
    return first->rank > second->rank ? -1 : 1;
  return strcmp(first->text, second->text);
}

/* A name that fits two files of one side decides nothing. */
static void pair_if_unique(const struct name *names, unsigned count) {
  struct candidate *found[SIDE_COUNT] = {0};
  for (unsigned i = 0; i < count; i++) {
    if (names[i].candidate->partner)
      continue;
    if (found[names[i].side])
      return;
    found[names[i].side] = names[i].candidate;
  }
  if (found[SIDE_A] && found[SIDE_B]) {
    found[SIDE_A]->partner = found[SIDE_B];
    found[SIDE_B]->partner = found[SIDE_A];
  }
}

static bool has_one_file(const GArray *side) {
  const struct candidate *candidates = (const void *)side->data;
  for (unsigned i = 1; i < side->len; i++)
    if (!g_str_equal(candidates[i].origin.input->path, candidates[0].origin.input->path))
      return false;
  return true;
}

void match_candidates(GArray *const sides[SIDE_COUNT], bool by_cpu) {
  bool any_name = has_one_file(sides[SIDE_A]) && has_one_file(sides[SIDE_B]);
  g_autoptr(GArray) list = g_array_new(false, false, sizeof(struct name));
  g_array_set_clear_func(list, name_clear);
  for (int side = 0; side < SIDE_COUNT; side++) {
    for (unsigned i = 0; i < sides[side]->len; i++) {
      struct name name = {.side = side,
                          .candidate = &g_array_index(sides[side], struct candidate, i)};
      const char *id = name.candidate->target;
      g_autofree char *target = by_cpu ? target_cpu_of(id) : g_strdup(id);
      if (any_name)
        add_name(list, name, ANY_NAME, target, "");
      else if (!name.candidate->partner)
        add_names(list, name, target);
    }
  }
  g_array_sort(list, compare_names);
  const struct name *names = (const void *)list->data;
  for (unsigned first = 0, end = 0; first < list->len; first = end) {
    while (end < list->len && compare_names(&names[first], &names[end]) == 0)
      end++;
    pair_if_unique(&names[first], end - first);
  }
}
