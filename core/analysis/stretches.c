#include "core/analysis/stretches.h"
#include "core/analysis/forward.h"
#include "core/analysis/memory.h"

static const struct loop *outermost_loop(const struct block *block) {
  const struct loop *loop = block->loop;
  while (loop && loop->parent)
    loop = loop->parent;
  return loop;
}

/* A loop's blocks need not be adjacent, so loops whose positions interleave count as one. */
static void find_loop_ends(const struct cfg *cfg, struct stretches *code) {
  unsigned *last = NEW(code->fn, unsigned, cfg->count); /* block of each loop, by its header */
  for (unsigned b = 0; b < cfg->count; b++)
    if (cfg->order[b]->loop)
      last[outermost_loop(cfg->order[b])->header->index] = b;
  for (unsigned first = 0, b = 0, reach = 0; b < cfg->count; b++) {
    const struct loop *loop = outermost_loop(cfg->order[b]);
    if (loop && last[loop->header->index] > reach)
      reach = last[loop->header->index];
    for (; b >= reach && first <= b; first++)
      code->loop_ends[first] = loop ? code->starts[b + 1] : 0;
  }
}

struct stretches list_positions(struct function *fn) {
  const struct cfg *cfg = cfg_of(fn);
  struct stretches code = {fn, .starts = NEW(fn, unsigned, cfg->count + 1),
                           .loop_ends = NEW(fn, unsigned, cfg->count)};
  for (unsigned b = 0; b < cfg->count; b++) {
    FOR_EACH_INSTR(ref, cfg->order[b]->ref) {
      code.count++;
    }
    code.starts[b + 1] = code.count;
  }
  struct position *next = code.positions = raw_memory(fn, code.count * sizeof *next);
  for (unsigned b = 0; b < cfg->count; b++) {
    FOR_EACH_INSTR(ref, cfg->order[b]->ref) {
      *next++ = (struct position){ref, cfg->order[b]};
    }
  }
  find_loop_ends(cfg, &code);
  return code;
}

unsigned end_of_stretch(const struct stretches *code, unsigned start, unsigned reader) {
  const struct block *block = code->positions[reader].block;
  unsigned loop_end = code->positions[start].block == block ? 0 : code->loop_ends[block->index];
  return loop_end ? loop_end : reader + 1;
}

/* ---- The tree, whose leaves are the nodes from `count` on ---- */

static struct dword_set *tree_of(struct stretches *code) {
  if (code->written)
    return code->written;
  struct dword_set *tree = raw_memory(code->fn, 2 * (size_t)code->count * sizeof *tree);
  for (unsigned i = 0; i < code->count; i++) {
    tree[code->count + i] = (struct dword_set){0};
    if (code->positions[i].ref)
      add_results(code->positions[i].ref, &tree[code->count + i]);
  }
  for (size_t node = code->count; --node;) {
    tree[node] = tree[2 * node];
    add_all(&tree[node], &tree[2 * node + 1]);
  }
  return code->written = tree;
}

void add_written(struct stretches *code, unsigned first, unsigned end, struct dword_set *set) {
  const struct dword_set *tree = tree_of(code);
  for (first += code->count, end += code->count; first < end; first /= 2, end /= 2) {
    if (first % 2)
      add_all(set, &tree[first++]);
    if (end % 2)
      add_all(set, &tree[--end]);
  }
}

void note_write(struct stretches *code, unsigned position, unsigned reg) {
  for (unsigned node = position + code->count; node; node /= 2)
    add_dwords(&tree_of(code)[node], reg);
}
