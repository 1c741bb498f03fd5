/* Work in the place of the no-ops that gfx6 to gfx9 need between a result and its reader. */
#include "passes/waits/rules.h"

struct rule gap_rules[] = {{"fill-hazard-gap",
                            "An independent instruction moves up to take the place of an s_nop",
                            .group = EXTRA, .prices_waits = true},
                           END_OF_RULES};

enum { REACH = 32, MAX_TRIES = 4 };

static bool may_need_no_op(const struct line *line) {
  for (const struct feed *feed = line->feeds; feed < line->feeds + MAX_FEEDS && feed->from; feed++)
    if ((int)(line->number - feed->from->number) < feed->gap)
      return true;
  return false;
}

static bool can_fill(const struct order *order, const struct line *line) {
  return !reads_other_lanes(line->opcode) && is_pure(line->ref) && may_leave(order, line);
}

/* v_cmp_ge_i32 vcc, v8, v2              v_cmp_ge_i32 vcc, v8, v2
 * s_nop 1                               v_cmp_ge_i32 s[4:5], v8, v3
 * v_cndmask_b32 v0, v9, v0, vcc    ->   s_nop 0
 * v_cmp_ge_i32 vcc, v8, v3              v_cndmask_b32 v0, v9, v0, vcc
 * s_nop 1                               v_cndmask_b32 v1, v9, v1, s[4:5]
 * v_cndmask_b32 v1, v9, v1, vcc
 *
 * The post-RA scheduler fills a gap only with what the registers as allocated let it move. */
static bool fill_slot(struct order *order, struct line *reader) {
  struct line *last = reader;
  for (unsigned n = 0; n < REACH && !last->next->is_barrier; n++)
    last = last->next;
  struct span span = span_around(order, reader, last);
  int time = time_of(order, span);
  if (reader->time - reader->previous->time <= 1 + reader->waits)
    return false;
  unsigned tries = 0;
  for (struct line *line = reader; line != last && tries < MAX_TRIES;) {
    struct hoist hoist;
    line = line->next;
    if (!can_fill(order, line) || !plan_hoist(order, line, reader, RENAME_IF_NEEDED, 0, &hoist))
      continue;
    tries++;
    if (is_quicker(order, span, time, &hoist, 1, reader) &&
        commit_hoists(order, gap_rules, &hoist, 1, reader, 1))
      return true;
  }
  return false;
}

void fill_gaps(struct order *order, MIRBlockRef block) {
  FOR_EACH_LINE(line, order, block) {
    if (shortcut(may_need_no_op(line)) && may_arrive_before(order, line))
      while (fill_slot(order, line))
        continue;
  }
}
