#include "trail.h"

enum { FOLLOWED_ITEMS = 4, MAX_READS = 4096, MAX_COMPARES = 1024, MAX_TURNINGS = 512 };

struct trail *trail_new(struct draw draw, bool follows_all_items) {
  struct trail *trail = g_rc_box_new0(struct trail);
  trail->draw = draw;
  trail->follows_all_items = follows_all_items;
  trail->arguments = g_array_new(false, false, sizeof(struct read));
  trail->reads = g_array_new(false, false, sizeof(struct read));
  trail->compares = g_array_new(false, false, sizeof(struct compare));
  trail->turnings = g_array_new(false, false, sizeof(struct turning));
  return trail;
}

struct trail *trail_acquire(struct trail *trail) {
  return g_rc_box_acquire(trail);
}

static void trail_clear(void *data) {
  struct trail *trail = data;
  draw_clear(&trail->draw);
  g_array_unref(trail->arguments);
  g_array_unref(trail->reads);
  g_array_unref(trail->compares);
  g_array_unref(trail->turnings);
}

void trail_release(struct trail *trail) {
  g_rc_box_release_full(trail, trail_clear);
}

void note_argument(struct trail *trail, unsigned item, uint64_t address, uint64_t value,
                   unsigned bits) {
  for (unsigned done = 0; done < bits && trail->arguments->len < MAX_READS; done += 32) {
    struct read read = {address + done / 8, value >> done, item};
    g_array_append_val(trail->arguments, read);
  }
}

void note_read(struct trail *trail, unsigned item, uint64_t address, uint32_t value) {
  struct read read = {address, value, item};
  if ((item < FOLLOWED_ITEMS || trail->follows_all_items) && trail->reads->len < MAX_READS)
    g_array_append_val(trail->reads, read);
}

void note_compare(struct trail *trail, struct wave *wave, const struct origins *origins,
                  unsigned lane, unsigned item, bool is_first_visit) {
  const struct alu_part *part = &wave->machine->instr->parts[0];
  unsigned predicate = part->opcode->predicate;
  struct compare compare = {.reads = trail->reads->len,
                            .item = item,
                            .bits = part->src[0].type->bits,
                            .is_float = part->src[0].type->class == FLOAT,
                            .is_equality = predicate == EQUAL || predicate == (LESS | GREATER)};
  for (unsigned i = 0; i < 2; i++) {
    const struct operand *source = &part->src[i];
    compare.operands[i] =
        read_operand(wave, source, lane).bits >> source->offset & low_mask(source->width);
    for (unsigned dword = 0; dword < 2 && wave == wave->machine->waves; dword++)
      compare.origins[i][dword] = origin_of(origins, source, dword);
  }
  trail->recent[trail->compare_count++ % RECENT_COMPARES] = compare;
  if (is_first_visit && trail->compares->len < MAX_COMPARES)
    g_array_append_val(trail->compares, compare);
}

struct turning turning_here(const struct trail *trail, uint64_t goal) {
  struct turning turning = {.goal = goal, .compares = trail->compares->len};
  for (unsigned i = 0; i < MIN(trail->compare_count, RECENT_COMPARES); i++)
    turning.recent[i] = trail->recent[(trail->compare_count - 1 - i) % RECENT_COMPARES];
  return turning;
}

void note_turning(struct trail *trail, uint64_t goal) {
  if (trail->turnings->len >= MAX_TURNINGS)
    return;
  struct turning turning = turning_here(trail, goal);
  g_array_append_val(trail->turnings, turning);
}
