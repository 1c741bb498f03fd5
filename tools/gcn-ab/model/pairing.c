#include "model/pairing.h"

#include <inttypes.h>
#include <string.h>

/* From the strictest likeness to the loosest. Block placement may reorder loops, and unrolling may
 * add one, but few passes change a loop's line or its memory and matrix instructions. */
enum likeness { SAME_CODE, SAME_LINE_AND_WORK, SAME_LINE, SAME_WORK, SAME_DEPTH, LIKENESSES };

/* Equal for loops that are alike. Null if the loop has nothing to show for that likeness. */
static char *loop_key(const struct loop *loop, enum likeness likeness) {
  bool by_line = likeness == SAME_LINE_AND_WORK || likeness == SAME_LINE;
  bool by_work = likeness == SAME_LINE_AND_WORK || likeness == SAME_WORK;
  if (by_line && !loop->source_file)
    return NULL;
  return g_strdup_printf("%u %u %" PRIx64 " %" PRId64 " %" PRId64, loop->depth,
                         by_line ? loop->source_line : 0, likeness == SAME_CODE ? loop->code : 0,
                         by_work ? loop->figures[FIGURE_MEMORY] : 0,
                         by_work ? loop->figures[FIGURE_MATRIX] : 0);
}

/* Gives each of B's loops that still lacks a partner the first of A's spare loops that is alike. */
static void pair_alike_loops(GArray *pairs, GPtrArray *spare, enum likeness likeness) {
  g_autoptr(GHashTable) queues =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
  for (unsigned i = 0; i < spare->len; i++) {
    g_autofree char *key = spare->pdata[i] ? loop_key(spare->pdata[i], likeness) : NULL;
    if (key && !g_hash_table_contains(queues, key))
      g_hash_table_insert(queues, g_strdup(key), g_queue_new());
    if (key)
      g_queue_push_tail(g_hash_table_lookup(queues, key), &spare->pdata[i]);
  }
  for (unsigned i = 0; i < pairs->len; i++) {
    struct loop_pair *pair = &g_array_index(pairs, struct loop_pair, i);
    g_autofree char *key = pair->side[SIDE_A] ? NULL : loop_key(pair->side[SIDE_B], likeness);
    GQueue *queue = key ? g_hash_table_lookup(queues, key) : NULL;
    void **place = queue ? g_queue_pop_head(queue) : NULL;
    if (place)
      pair->side[SIDE_A] = g_steal_pointer(place);
  }
}

static bool nest_alike(const GPtrArray *a, const GPtrArray *b) {
  for (unsigned i = 0; i < a->len && a->len == b->len; i++) {
    const struct loop *first = a->pdata[i], *second = b->pdata[i];
    if (first->depth != second->depth ||
        first->figures[FIGURE_MEMORY] != second->figures[FIGURE_MEMORY])
      return false;
  }
  return a->len == b->len;
}

static void pair_loops(struct pair *pair) {
  const struct function *a = pair->side[SIDE_A], *b = pair->side[SIDE_B];
  /* Otherwise every loop of the other side would look gained or lost. */
  if (pair_is_compared(pair) && !pair_has_figure(pair, FIGURE_LOOP_SLOTS))
    return;
  g_autoptr(GPtrArray) spare = g_ptr_array_new();
  if (a)
    g_ptr_array_extend(spare, a->loops, NULL, NULL);
  for (unsigned i = 0; b && i < b->loops->len; i++)
    g_array_append_vals(pair->loops, &(struct loop_pair){{NULL, b->loops->pdata[i]}}, 1);
  if (a && b && spare->len)
    for (int likeness = nest_alike(a->loops, b->loops) ? SAME_DEPTH : SAME_CODE;
         likeness < LIKENESSES; likeness++)
      pair_alike_loops(pair->loops, spare, likeness);
  for (unsigned i = 0; i < spare->len; i++)
    if (spare->pdata[i])
      g_array_append_vals(pair->loops, &(struct loop_pair){{spare->pdata[i], NULL}}, 1);
}

static int compare_names(const void *left, const void *right) {
  return strcmp((*(struct function *const *)left)->name, (*(struct function *const *)right)->name);
}

/* A saved report does not say who calls whom, so there the other side decides. */
static bool is_unused(const struct function *a, const struct function *b) {
  enum use first = a ? a->use : USE_UNKNOWN, second = b ? b->use : USE_UNKNOWN;
  return (first == USE_NONE || second == USE_NONE) && first != USE_CALLED && second != USE_CALLED;
}

static void leave_out(struct compile *compile, struct function *function) {
  if (!function)
    return;
  rule_counts_subtract(compile->rule_counts, function->rules);
  if (function->listing)
    g_clear_pointer(&function->listing, g_free);
}

bool unit_pair_functions(struct unit *unit, bool keep_kernel_bodies) {
  GPtrArray *a = unit->compiles[SIDE_A].functions, *b = unit->compiles[SIDE_B].functions;
  g_ptr_array_sort(a, compare_names);
  g_ptr_array_sort(b, compare_names);
  bool left_out = false;
  for (unsigned i = 0, j = 0; i < a->len || j < b->len;) {
    int order = i == a->len ? 1 : j == b->len ? -1 : compare_names(&a->pdata[i], &b->pdata[j]);
    struct function *first = order <= 0 ? a->pdata[i++] : NULL;
    struct function *second = order >= 0 ? b->pdata[j++] : NULL;
    if (keep_kernel_bodies || !is_unused(first, second)) {
      pair_loops(unit_add_pair(unit, first, second));
      continue;
    }
    leave_out(&unit->compiles[SIDE_A], first);
    leave_out(&unit->compiles[SIDE_B], second);
    left_out = true;
  }
  return left_out;
}
