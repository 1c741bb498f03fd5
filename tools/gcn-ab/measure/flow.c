/* A depth-first search finds the edges that lead back to an ancestor, which is then a loop's
 * header. From the innermost header outwards, a walk against the edges collects each loop's blocks,
 * and the loop collapses into its header. Unlike dominators, this also finds the loops with several
 * entries. */
#include "measure/flow.h"

struct node {
  GSList *predecessors; /* as indices */
  unsigned entered;     /* its number in the search, from 1; 0 if unreachable */
  unsigned left;        /* the largest number among its descendants */
  unsigned edges_taken;
  int collapsed_into; /* itself, or a header around it */
};

struct graph {
  struct block *blocks;
  struct node *nodes;
  GArray *order; /* of the blocks' indices, as the search entered them */
};

static bool falls_through(const struct instruction *instruction) {
  static const char *const ends[] = {"s_branch", "s_endpgm", "s_setpc",
                                     "s_set_pc", "s_add_pc", "s_rfe"};
  for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
    if (g_str_has_prefix(instruction->text, ends[i]))
      return false;
  return true;
}

/* As in LLVM, a block may end in a conditional branch and an unconditional one. */
static bool continues_block(const struct instruction *instruction) {
  return falls_through(instruction) &&
         (instruction->target == NO_TARGET || g_str_has_prefix(instruction[1].text, "s_branch"));
}

static int block_of(GHashTable *block_at, const struct instruction *branch) {
  return GPOINTER_TO_INT(g_hash_table_lookup(block_at, GSIZE_TO_POINTER(branch->target))) - 1;
}

static GArray *split_into_blocks(const GArray *list) {
  const struct instruction *instructions = (const void *)list->data;
  g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < list->len; i++)
    if (instructions[i].target != NO_TARGET)
      g_hash_table_add(targets, GSIZE_TO_POINTER(instructions[i].target));

  GArray *blocks = g_array_new(false, false, sizeof(struct block));
  g_autoptr(GHashTable) block_at = g_hash_table_new(NULL, NULL); /* offset to index + 1 */
  for (unsigned first = 0, i = 0; i < list->len; i++) {
    if (i + 1 < list->len && continues_block(&instructions[i]) &&
        !g_hash_table_contains(targets, GSIZE_TO_POINTER(instructions[i + 1].offset)))
      continue;
    g_array_append_vals(blocks, &(struct block){.first = first, .last = i, .enclosing = NO_BLOCK},
                        1);
    g_hash_table_insert(block_at, GSIZE_TO_POINTER(instructions[first].offset),
                        GUINT_TO_POINTER(blocks->len));
    first = i + 1;
  }

  for (unsigned i = 0; i < blocks->len; i++) {
    struct block *block = &g_array_index(blocks, struct block, i);
    const struct instruction *last = &instructions[block->last];
    block->successors[0] = falls_through(last) && i + 1 < blocks->len ? (int)i + 1 : NO_BLOCK;
    block->successors[1] = block_of(block_at, last);
    if (block->first < block->last && last[-1].target != NO_TARGET)
      block->successors[0] = block_of(block_at, last - 1);
  }
  return blocks;
}

static void enter(struct graph *graph, GArray *path, int block) {
  g_array_append_val(graph->order, block);
  g_array_append_val(path, block);
  graph->nodes[block].entered = graph->order->len;
  graph->nodes[block].collapsed_into = block;
}

static void search(struct graph *graph) {
  g_autoptr(GArray) path = g_array_new(false, false, sizeof(int));
  enter(graph, path, 0);
  while (path->len) {
    int block = g_array_index(path, int, path->len - 1);
    struct node *node = &graph->nodes[block];
    if (node->edges_taken == G_N_ELEMENTS(graph->blocks->successors)) {
      node->left = graph->order->len;
      g_array_set_size(path, path->len - 1);
      continue;
    }
    int next = graph->blocks[block].successors[node->edges_taken++];
    if (next == NO_BLOCK)
      continue;
    graph->nodes[next].predecessors =
        g_slist_prepend(graph->nodes[next].predecessors, GINT_TO_POINTER(block));
    if (!graph->nodes[next].entered)
      enter(graph, path, next);
  }
}

static bool descends_from(const struct graph *graph, int block, int ancestor) {
  return graph->nodes[block].entered >= graph->nodes[ancestor].entered &&
         graph->nodes[block].entered <= graph->nodes[ancestor].left;
}

static int representative(struct graph *graph, int block) {
  struct node *nodes = graph->nodes;
  while (nodes[block].collapsed_into != block)
    block = nodes[block].collapsed_into = nodes[nodes[block].collapsed_into].collapsed_into;
  return block;
}

/* Leaves the header with the edges that enter the loop from outside, at whichever block. */
static void collapse_loop(struct graph *graph, int header) {
  struct block *head = &graph->blocks[header];
  GSList *edges = g_steal_pointer(&graph->nodes[header].predecessors);
  for (GSList *edge = edges; edge; edge = edge->next) {
    if (descends_from(graph, GPOINTER_TO_INT(edge->data), header)) {
      head->is_header = true;
      head->latch = MAX(head->latch, GPOINTER_TO_INT(edge->data));
    }
  }
  for (; edges; edges = g_slist_delete_link(edges, edges)) {
    int from = representative(graph, GPOINTER_TO_INT(edges->data));
    if (!descends_from(graph, from, header)) {
      graph->nodes[header].predecessors =
          g_slist_prepend(graph->nodes[header].predecessors, GINT_TO_POINTER(from));
    } else if (from != header) {
      graph->blocks[from].enclosing = graph->nodes[from].collapsed_into = header;
      edges->next = g_slist_concat(g_steal_pointer(&graph->nodes[from].predecessors), edges->next);
    }
  }
}

GArray *flow_find_blocks(const GArray *instructions) {
  GArray *blocks = split_into_blocks(instructions);
  if (blocks->len == 0)
    return blocks;
  g_autofree struct node *nodes = g_new0(struct node, blocks->len);
  g_autoptr(GArray) order = g_array_new(false, false, sizeof(int));
  struct graph graph = {(void *)blocks->data, nodes, order};
  search(&graph);
  for (unsigned i = order->len; i-- > 0;)
    collapse_loop(&graph, g_array_index(order, int, i));
  return blocks;
}
