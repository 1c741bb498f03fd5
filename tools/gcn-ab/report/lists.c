#include "report/lists.h"

#include <stdlib.h>

GPtrArray *pairs_that(const struct target_summary *target, bool (*test)(const struct pair *)) {
  GPtrArray *pairs = g_ptr_array_new();
  for (unsigned i = 0; i < target->pairs->len; i++)
    if (test(target->pairs->pdata[i]))
      g_ptr_array_add(pairs, target->pairs->pdata[i]);
  return pairs;
}

bool pair_is_blamed(const struct pair *pair) {
  return pair->blame && pair_is_compared(pair);
}

bool pair_differs(const struct pair *pair) {
  return pair->run && pair->run->kind == VERDICT_DIFFERS;
}

bool pair_was_hashed(const struct pair *pair) {
  return pair->run && pair->run->hashed;
}

static bool is_only_in_a(const struct pair *pair) {
  return !pair->side[SIDE_B];
}

static bool is_only_in_b(const struct pair *pair) {
  return !pair->side[SIDE_A];
}

static bool changed_at_same_size(const struct pair *pair) {
  return pair_is_affected(pair) && !pair_loss(pair, FIGURE_BYTES) &&
         !pair_loss(pair, FIGURE_LOOP_SLOTS);
}

static void list_clear(void *data) {
  struct function_list *list = data;
  g_free(list->title);
  g_ptr_array_unref(list->pairs);
}

static void add_list(GArray *lists, struct function_list list) {
  if (list.pairs->len)
    g_array_append_val(lists, list);
  else
    list_clear(&list);
}

static int largest_change_first(const void *left, const void *right, void *figure) {
  int64_t first = llabs(pair_loss(*(struct pair *const *)left, *(enum figure *)figure));
  int64_t second = llabs(pair_loss(*(struct pair *const *)right, *(enum figure *)figure));
  return (first < second) - (first > second);
}

static void add_ranking(GArray *lists, const struct target_summary *target, enum figure figure,
                        bool of_losses) {
  GPtrArray *pairs = g_ptr_array_new();
  for (unsigned i = 0; i < target->pairs->len; i++)
    if ((of_losses ? 1 : -1) * pair_loss(target->pairs->pdata[i], figure) > 0)
      g_ptr_array_add(pairs, target->pairs->pdata[i]);
  g_ptr_array_sort_with_data(pairs, largest_change_first, &figure);
  char *title = g_strdup_printf("Largest %s in %s", of_losses ? "losses" : "wins",
                                figure_infos[figure].label);
  add_list(lists, (struct function_list){title, figure, pairs});
}

GArray *function_lists(const struct target_summary *target, const struct gate gates[FIGURE_COUNT]) {
  GArray *lists = g_array_new(false, false, sizeof(struct function_list));
  g_array_set_clear_func(lists, list_clear);
  add_ranking(lists, target, FIGURE_LOOP_SLOTS, false);
  add_ranking(lists, target, FIGURE_LOOP_SLOTS, true);
  add_ranking(lists, target, FIGURE_BYTES, false);
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (figure == FIGURE_BYTES || (gates[figure].is_on && figure != FIGURE_LOOP_SLOTS))
      add_ranking(lists, target, figure, true);
  add_list(lists, (struct function_list){g_strdup("Changed at the same size"), FIGURE_COUNT,
                                         pairs_that(target, changed_at_same_size)});
  for (int side = 0; side < SIDE_COUNT; side++)
    add_list(lists,
             (struct function_list){
                 g_strdup_printf("Only %s compiles %u", side_name(side), target->only[side]),
                 FIGURE_COUNT, pairs_that(target, side == SIDE_A ? is_only_in_a : is_only_in_b)});
  return lists;
}

static int64_t size_of_change(const struct changed_loop *changed, enum figure figure) {
  const struct loop *a = changed->loops->side[SIDE_A], *b = changed->loops->side[SIDE_B];
  return llabs((b ? b->figures[figure] : 0) - (a ? a->figures[figure] : 0));
}

static int most_changed_first(const void *left, const void *right) {
  enum figure figure = size_of_change(left, FIGURE_SLOTS) != size_of_change(right, FIGURE_SLOTS)
                           ? FIGURE_SLOTS
                           : FIGURE_BYTES;
  int64_t first = size_of_change(left, figure), second = size_of_change(right, figure);
  return (first < second) - (first > second);
}

GArray *changed_loops(const struct target_summary *target) {
  GArray *list = g_array_new(false, false, sizeof(struct changed_loop));
  for (unsigned i = 0; i < target->pairs->len; i++) {
    const struct pair *pair = target->pairs->pdata[i];
    for (unsigned j = 0; j < pair->loops->len && pair_is_compared(pair); j++) {
      const struct loop_pair *loops = &g_array_index(pair->loops, struct loop_pair, j);
      if (loop_pair_is_changed(loops))
        g_array_append_vals(list, &(struct changed_loop){pair, j + 1, loops}, 1);
    }
  }
  g_array_sort(list, most_changed_first);
  return list;
}

static int commonest_first(const void *left, const void *right) {
  const struct cause_count *first = left, *second = right;
  return (first->functions < second->functions) - (first->functions > second->functions);
}

GArray *causes_of_not_running(const struct target_summary *target) {
  GArray *causes = g_array_new(false, false, sizeof(struct cause_count));
  g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal); /* from 1 */
  for (unsigned i = 0; i < target->pairs->len; i++) {
    const struct pair *pair = target->pairs->pdata[i];
    if (!pair->run || pair->run->kind != VERDICT_NOT_RUN || !pair->run->cause)
      continue;
    if (!g_hash_table_contains(places, pair->run->cause)) {
      g_array_append_vals(causes, &(struct cause_count){pair->run->cause, 0, pair}, 1);
      g_hash_table_insert(places, pair->run->cause, GUINT_TO_POINTER(causes->len));
    }
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(places, pair->run->cause));
    g_array_index(causes, struct cause_count, place - 1).functions++;
  }
  g_array_sort(causes, commonest_first);
  return causes;
}
