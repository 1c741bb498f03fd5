/* Where the lines of a block wait for each other, and how long they take. */
#include "core/analysis/memory.h"
#include "core/analysis/order.h"

#include <string.h>

/* ---- Gaps ---- */

enum { VALU_LATENCY = 5, TRANSCENDENTAL_LATENCY = 10 };

/* The wait states that gfx6 to gfx9 want between a VALU result and a line that names it. These are
 * the common cases of LLVM's hazard recogniser. */
static int wait_states(const struct function *fn, const struct line *writer,
                       const struct line *line, struct touch touch) {
  bool is_gfx940 = has_feature(fn, FEATURE_gfx940_insts);
  if (is_matrix_product(writer->opcode))
    return is_matrix_product(line->opcode) ? 0 : (int)MIRGetLatency(writer->ref) + 3;
  if (!(touch.effect & READS) || !has_trait(line->opcode, IS_VALU | IS_FLAT | IS_BUFFER | IS_IMAGE))
    return has_trait(writer->opcode, IS_DOT) ? 3 : 0;
  if (is_numbered_sgpr_or_vcc(touch.units))
    return !has_trait(line->opcode, IS_VALU) ? 5
           : opcode_in(line->opcode, OPCODES(V_DIV_FMAS_F32_e64, V_DIV_FMAS_F64_e64, V_READLANE_B32,
                                             V_WRITELANE_B32))
               ? 4
               : 2 * is_gfx940;
  if (has_trait(writer->opcode, IS_DOT) && writer->opcode != line->opcode)
    return 3;
  if (has_trait(line->opcode, IS_DPP | IS_MFMA))
    return 2;
  return is_gfx940 && has_trait(line->opcode, IS_VALU) &&
         (has_trait(line->opcode, IS_CONVERGENT) ||
          (has_trait(writer->opcode, IS_TRANSCENDENTAL | IS_SDWA) &&
           !has_trait(line->opcode, IS_TRANSCENDENTAL)));
}

static void add_feed(struct order *order, struct line *writer, struct line *line,
                     struct touch touch) {
  enum { FURTHEST = 32 };
  if (!has_trait(writer->opcode, IS_VALU) || line->number - writer->number > FURTHEST)
    return;
  int gap = order->fn->generation < GFX10 ? 1 + wait_states(order->fn, writer, line, touch)
            : !(touch.effect & READS)     ? 0
            : has_trait(writer->opcode, IS_TRANSCENDENTAL | IS_WMMA) ? TRANSCENDENTAL_LATENCY
                                                                     : VALU_LATENCY;
  struct feed *feed = line->feeds;
  while (feed->from && feed->from != writer && feed < line->feeds + MAX_FEEDS - 1)
    feed++;
  if (gap > 1 && gap > feed->gap)
    *feed = (struct feed){writer, gap};
  order->longest_gap = gap > order->longest_gap ? gap : order->longest_gap;
}

struct span span_around(const struct order *order, struct line *first, struct line *last) {
  struct span span = {first->previous, last->next};
  for (int n = 0; n < order->longest_gap; n++) {
    span.start = span.start->previous ? span.start->previous : span.start;
    span.end = span.end->next ? span.end->next : span.end;
  }
  return span;
}

int time_of(struct order *order, struct span span) {
  int time = 0;
  order->epoch++;
  for (struct line *line = span.start->next; line != span.end; line = line->next) {
    time += (line->ref && !has_trait(line->opcode, IS_META)) + line->waits;
    for (const struct feed *feed = line->feeds; feed < line->feeds + MAX_FEEDS && feed->from;
         feed++)
      if (feed->from->epoch == order->epoch && feed->from->time + feed->gap > time)
        time = feed->from->time + feed->gap;
    line->time = time;
    line->epoch = order->epoch;
    if (!line->ref)
      line->previous->time = time;
  }
  return time;
}

/* ---- Waits ---- */

struct trace {
  struct order *order;
  unsigned first;          /* the number of the block's first line */
  struct reg_set *loading; /* what other blocks may have left under way, if any */
  uint64_t awaitable;      /* the results that have had a counter, hashed */
  struct line *last_early; /* the last line that waited for any of that */
  struct line *oldest[COUNTERS], *newest[COUNTERS]; /* of the results that are under way */
};

static enum counter counter_of(const struct order *order, const struct line *line) {
  if ((accesses_memory(line->opcode) || is_permute(line->opcode)) &&
      !has_trait(line->opcode, IS_SALU))
    return !line->writes                                             ? NO_COUNTER
           : has_trait(line->opcode, IS_LDS)                         ? LDS
           : has_trait(line->opcode, IS_FLAT | IS_BUFFER | IS_IMAGE) ? VMEM
           : line->opcode == BUNDLE                                  ? NO_COUNTER
                                                                     : SMEM;
  for (unsigned i = 0; i < line->touch_count && order->fn->generation >= GFX12; i++) {
    struct touch touch = line->touches[i];
    if ((touch.effect & WRITES) && units_in(&order->guarded, touch.units))
      return has_trait(line->opcode, IS_SALU)                    ? SALU_SGPR
             : shared_units(touch.units, units_of_register(VCC)) ? VALU_VCC
                                                                 : VALU_SGPR;
  }
  return NO_COUNTER;
}

static bool has_to_wait(const struct line *writer, const struct line *line, struct touch touch) {
  if (writer->counter <= SMEM) /* vector memory writes its results in order */
    return (touch.effect & READS) || writer->counter != VMEM || line->counter != VMEM;
  return writer->counter != NO_COUNTER && (touch.effect & READS) &&
         is_numbered_sgpr_or_vcc(touch.units) &&
         has_trait(line->opcode, writer->counter == SALU_SGPR ? IS_SALU | IS_VALU : IS_VALU);
}

static struct line *later(struct line *a, struct line *b) {
  return !a || (b && b->number > a->number) ? b : a;
}

/* LLVM waits for whole dwords. */
static struct reg_units whole_dwords(struct reg_units units) {
  return units.count == 1 && register_at(units.first) ? units_of_register(register_at(units.first))
                                                      : units;
}

/* The last line of the trace so far that writes dword `n` of the units, or NULL. */
static struct line *writer_of(const struct trace *trace, struct reg_units units, unsigned n) {
  const struct order *order = trace->order;
  unsigned dword = units.first / 2 + n;
  return order->has_writer[dword] && order->writers[dword]->number >= trace->first
             ? order->writers[dword]
             : NULL;
}

/* Returns whether the line has to wait itself. */
static bool follow_touch(struct trace *trace, struct line *line, struct touch touch) {
  struct reg_units units = whole_dwords(touch.units);
  bool waits = trace->loading && units_in(trace->loading, units);
  if (waits) {
    remove_units(trace->loading, units, all_units(units));
    trace->last_early = line;
    line->waits_early = true;
  }
  const struct line *seen = NULL;
  for (unsigned n = 0; 2 * n < units.count; n++) {
    struct line *writer = writer_of(trace, units, n);
    if (!writer || writer == line) {
      if (trace->last_early && trace->last_early != line)
        line->relies_on = later(line->relies_on, trace->last_early);
    } else if (writer != seen) {
      seen = writer;
      add_feed(trace->order, writer, line, touch);
      if (!has_to_wait(writer, line, touch))
        continue;
      waits |= !writer->awaited_by;
      if (writer->awaited_by)
        line->relies_on = later(line->relies_on, writer->awaited_by);
      else
        line->needs[writer->counter] = later(line->needs[writer->counter], writer);
    }
  }
  return waits;
}

/* The results up to `last`, or with NULL all, have arrived when `line` issues. */
static void settle(struct trace *trace, enum counter counter, struct line *line,
                   const struct line *last) {
  while (trace->oldest[counter] && (!last || !last->awaited_by)) {
    trace->oldest[counter]->awaited_by = line;
    trace->oldest[counter] = trace->oldest[counter]->next_pending;
  }
}

static void settle_needs(struct trace *trace, struct line *line) {
  /* Before gfx12, LDS shares a counter with scalar loads, which return in any order. */
  bool drains_lds = trace->order->fn->generation < GFX12 && trace->oldest[SMEM] &&
                    (line->needs[SMEM] || line->needs[LDS]);
  for (enum counter counter = 0; counter < COUNTERS; counter++)
    if (has_trait(line->opcode, IS_CALL) || (drains_lds && (counter == LDS || counter == SMEM)))
      settle(trace, counter, line, NULL);
    else if (line->needs[counter])
      settle(trace, counter, line, counter <= LDS ? line->needs[counter] : NULL);
}

static void trace_line(struct trace *trace, struct line *line) {
  memset(&line->counter, 0, offsetof(struct line, data) - offsetof(struct line, counter));
  line->number = ++trace->order->count;
  line->counter = counter_of(trace->order, line);
  /* From gfx10 on, a write matters only if it meets a load. */
  unsigned wanted =
      trace->order->fn->generation < GFX10 || trace->loading || (line->writes & trace->awaitable)
          ? READS | WRITES
          : READS;
  for (unsigned i = 0; i < line->touch_count; i++) {
    if ((line->touches[i].effect & wanted) && follow_touch(trace, line, line->touches[i])) {
      line->overwrites_load = i == 0 && line->touches[i].effect == WRITES;
      line->waits = true;
    }
  }
  if (line->waits || line->is_barrier)
    settle_needs(trace, line);
  for (unsigned i = 0; i < line->touch_count; i++) {
    if (!(line->touches[i].effect & WRITES))
      continue;
    struct reg_units units = whole_dwords(line->touches[i].units);
    for (unsigned n = 0; 2 * n < units.count; n++) {
      trace->order->writers[units.first / 2 + n] = line;
      trace->order->has_writer[units.first / 2 + n] = true;
    }
  }
  if (line->counter != NO_COUNTER) {
    trace->awaitable |= line->writes;
    *(trace->oldest[line->counter] ? &trace->newest[line->counter]->next_pending
                                   : &trace->oldest[line->counter]) = line;
    trace->newest[line->counter] = line;
  }
}

static struct reg_set *copy_unless_empty(struct function *fn, const struct reg_set *set) {
  return share_units(set, set) ? memcpy(raw_memory(fn, sizeof *set), set, sizeof *set) : NULL;
}

static struct reg_set *left_by_predecessor(const struct order *order, MIRBlockRef block,
                                           unsigned index) {
  return order->loading[MIRGetBlockNumber(MIRGetPredecessor(block, index))];
}

static bool has_loads_under_way(const struct trace *trace) {
  return trace->loading || trace->oldest[VMEM] || trace->oldest[LDS] || trace->oldest[SMEM];
}

/* Unless `last_load` is NULL, the trace ends once that and all other loads have arrived. */
static void trace_lines(struct order *order, MIRBlockRef block, MIRInstrRef last_load) {
  struct reg_set loading = {{0}};
  struct trace trace = {order, order->count + 1, .loading = NULL};
  for (unsigned i = MIRGetNumPredecessors(block); i-- > 0;)
    if (left_by_predecessor(order, block, i))
      add_registers(trace.loading = &loading, left_by_predecessor(order, block, i));
  order->entering = trace.loading ? copy_unless_empty(order->fn, &loading) : NULL;
  bool may_end = false;
  FOR_EACH_LINE(line, order, block) {
    trace_line(&trace, line);
    may_end |= last_load && line->ref == last_load;
    if (may_end && !has_loads_under_way(&trace))
      break;
  }
  for (enum counter counter = VMEM; counter <= SMEM; counter++)
    for (const struct line *load = trace.oldest[counter]; load; load = load->next_pending)
      add_units(&loading, load->touches->units, all_units(load->touches->units));
  order->loading[MIRGetBlockNumber(block)] =
      has_loads_under_way(&trace) ? copy_unless_empty(order->fn, &loading) : NULL;
}

void trace_block(struct order *order, MIRBlockRef block) {
  trace_lines(order, block, NULL);
}

void trace_loads(struct order *order, MIRBlockRef block) {
  MIRInstrRef last = MIRGetLastInstr(block);
  while (last && !has_trait(MIRGetOpcode(last), MAY_LOAD | IS_LDS))
    last = MIRGetPreviousInstr(last);
  bool may_be_loading = last;
  for (unsigned i = MIRGetNumPredecessors(block); i-- > 0;)
    may_be_loading |= left_by_predecessor(order, block, i) != NULL;
  if (may_be_loading)
    trace_lines(order, block, last);
}
