#include "measure/loops.h"

#include "base/text.h"
#include "measure/counts.h"
#include "measure/flow.h"
#include "measure/listing.h"

struct finder {
  struct function *function;
  const struct instruction *instructions;
  const struct block *blocks;
  struct loop **loop_of_header;
};

/* Makes a loop when its first block is met, and after the loops around it. */
static struct loop *loop_of(struct finder *finder, int header) {
  if (finder->loop_of_header[header])
    return finder->loop_of_header[header];
  const struct block *block = &finder->blocks[header];
  unsigned around = block->enclosing == NO_BLOCK ? 0 : loop_of(finder, block->enclosing)->depth;
  struct loop *loop = loop_new(around + 1);
  counts_start(loop->figures);
  loop->header = finder->instructions[block->first].offset;
  const struct block *latch = &finder->blocks[block->latch];
  const struct instruction *last = &finder->instructions[latch->last];
  bool is_second_branch = latch->first < latch->last && last[-1].target == (int64_t)loop->header;
  loop->latch = last[-is_second_branch].offset;
  g_ptr_array_add(finder->function->loops, loop);
  return finder->loop_of_header[header] = loop;
}

static void add_block(struct loop *loop, const struct block *block,
                      const struct instruction *instructions) {
  for (unsigned i = block->first; i <= block->last; i++)
    counts_add(loop->figures, &instructions[i]);
  /* Starting behind the instruction before it takes in the block's label. */
  struct line_range range = {block->first ? instructions[block->first - 1].line + 1 : 1,
                             instructions[block->last].line};
  struct line_range *earlier =
      loop->lines->len ? &g_array_index(loop->lines, struct line_range, loop->lines->len - 1)
                       : NULL;
  if (earlier && earlier->last + 1 == range.first)
    earlier->last = range.last;
  else
    g_array_append_val(loop->lines, range);
}

static void sum_up(struct function *function) {
  function->figures[FIGURE_LOOP_SLOTS] = 0;
  g_autoptr(GPtrArray) lines = function->loops->len ? text_lines(function->listing) : NULL;
  for (unsigned i = 0; i < function->loops->len; i++) {
    struct loop *loop = function->loops->pdata[i];
    g_autofree char *listing = listing_of_loop(lines, loop);
    g_autofree char *unnumbered = listing_with_labels(listing, NULL);
    loop->code = code_hash(unnumbered);
    if (loop->depth == 1)
      function->figures[FIGURE_LOOP_SLOTS] += loop->figures[FIGURE_SLOTS];
  }
}

void loops_find(struct function *function, const GArray *instructions) {
  g_autoptr(GArray) list = flow_find_blocks(instructions);
  const struct block *blocks = (const void *)list->data;
  struct loop **loop_of_header = g_new0(struct loop *, list->len);
  struct finder finder = {function, (const void *)instructions->data, blocks, loop_of_header};
  for (int i = 0; i < (int)list->len; i++)
    for (int header = blocks[i].is_header ? i : blocks[i].enclosing; header != NO_BLOCK;
         header = blocks[header].enclosing)
      add_block(loop_of(&finder, header), &blocks[i], finder.instructions);
  g_free(loop_of_header);
  sum_up(function);
}
