/* Waits, and the faults of code that lacks one.
 *
 * A load has its value at once, but its registers stay out of bounds until a wait proves that it
 * would have arrived on any schedule. */
#include "decode.h"
#include "execute.h"

#include <stdlib.h>

/* Loads */

static void await_queues(struct scoreboard *board, const struct instr *instr) {
  for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
    unsigned left = instr->left_waiting[queue];
    if (!(instr->awaits >> queue & 1) || (queue == QUEUE_SCALAR && left > 0))
      continue;
    if (board->issued[queue] - board->returned[queue] > left)
      board->returned[queue] = board->issued[queue] - left;
    if (left == 0)
      board->busy &= ~(1U << queue);
  }
}

void finish_loads(struct wave *wave) {
  struct scoreboard *board = &wave->scoreboard;
  memcpy(board->returned, board->issued, sizeof board->returned);
  board->busy = 0;
  board->unsettled[0] = board->unsettled[1] = 0;
}

static _Noreturn void too_early(struct wave *wave, unsigned half, const char *reason) {
  bool is_vector = half >= FIRST_VECTOR_HALF;
  char *allocated = register_name(is_vector ? OPERAND_VECTOR : OPERAND_SCALAR,
                                  (half - (is_vector ? FIRST_VECTOR_HALF : 0)) / 2);
  char name[32];
  g_strlcpy(name, allocated, sizeof name);
  g_free(allocated);
  fault_illegal(wave, "a wait is missing: %s %s", reason, name);
}

static void check_loads(struct wave *wave, const struct instr *instr) {
  const struct scoreboard *board = &wave->scoreboard;
  for (const struct use *use = instr->uses; use < instr->uses + instr->use_count; use++) {
    for (unsigned half = use->first; half < use->first + use->count; half++) {
      enum queue queue = board->halves[half].queue;
      if (board->halves[half].ticket <= board->returned[queue])
        continue;
      bool lands_later =
          use->kind == USE_LOAD && instr->joins >> queue & 1 && queue != QUEUE_SCALAR;
      if (!lands_later)
        too_early(wave, half, "a load is still filling");
    }
  }
}

void await_load_in(struct wave *wave, const struct instr *instr, enum queue queue) {
  struct scoreboard *board = &wave->scoreboard;
  for (const struct use *use = instr->uses; use < instr->uses + instr->use_count; use++) {
    for (unsigned i = 0; use->kind == USE_LOAD && i < use->count; i++) {
      board->halves[use->first + i].queue = queue;
      board->halves[use->first + i].ticket = board->issued[queue];
      board->busy |= 1U << queue;
    }
  }
}

/* gfx12's SGPR hazard: once the vector unit has read a pair, a scalar write to it may be read only
 * after s_wait_alu, or after a memory instruction. */

static void forget_scalar_writes(struct wave *wave) {
  wave->scoreboard.unsettled[0] = wave->scoreboard.unsettled[1] = 0;
}

void settle_pair(struct wave *wave, unsigned reg) {
  for (unsigned i = 0; reg < REG_TTMP && i < 2; i++)
    wave->scoreboard.unsettled[i] &= ~(UINT64_C(1) << reg / 2);
}

static void check_sgpr_hazard(struct wave *wave, const struct instr *instr, enum use_kind kind) {
  struct scoreboard *board = &wave->scoreboard;
  for (const struct use *use = instr->uses; use < instr->uses + instr->use_count; use++) {
    if (use->kind != kind || use->first >= 2 * REG_TTMP)
      continue;
    for (unsigned reg = use->first / 2; reg < (use->first + use->count) / 2U; reg++) {
      uint64_t pair = UINT64_C(1) << reg / 2;
      if (kind == USE_READ && (board->unsettled[reg % 2] & pair))
        too_early(wave, 2 * reg, "the scalar unit is still writing");
      if (kind == USE_READ && instr->unit == UNIT_VECTOR_ALU)
        board->read_pairs |= pair;
      if (kind == USE_WRITE && instr->unit == UNIT_SCALAR_ALU)
        board->unsettled[reg % 2] |= board->read_pairs & pair;
      /* For LLVM, only the last write of VCC counts. */
      if (kind == USE_WRITE && instr->unit == UNIT_VECTOR_ALU && reg == REG_VCC)
        settle_pair(wave, reg);
    }
  }
}

static void wait_for_alu(struct wave *wave, const struct instr *instr) {
  enum { SKIPS_SCALAR_WRITES = 1 };
  if (!(instr->immediate & SKIPS_SCALAR_WRITES))
    forget_scalar_writes(wave);
}

/* A run of ds_nop lets the vector unit's reads age away. */
static void forget_vector_reads(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  wave->scoreboard.read_pairs = 0;
}

void check_waits(struct wave *wave, const struct instr *instr) {
  struct scoreboard *board = &wave->scoreboard;
  if (instr->awaits)
    await_queues(board, instr);
  if (board->busy)
    check_loads(wave, instr);
  if (instr->joins) {
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
      board->issued[queue] += instr->joins >> queue & 1;
    await_load_in(wave, instr, instr->queue);
  }
  if (wave->machine->object->target->family != FAMILY_GFX12)
    return;
  if (instr->unit == UNIT_MEMORY) {
    forget_scalar_writes(wave);
  } else {
    check_sgpr_hazard(wave, instr, USE_READ);
    check_sgpr_hazard(wave, instr, USE_WRITE);
  }
}

/* Decoding */

void await_queue(struct instr *instr, enum queue queue, unsigned left_waiting) {
  instr->awaits |= 1U << queue;
  instr->left_waiting[queue] = MIN(left_waiting, UINT8_MAX);
}

static void await_queues_of(struct instr *instr, unsigned queues, unsigned left_waiting) {
  for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
    if (queues >> queue & 1)
      await_queue(instr, queue, left_waiting);
}

static const struct {
  const char *name;
  unsigned queues;
} counters[] = {
    {"vmcnt", 1 << QUEUE_MEMORY},     {"lgkmcnt", 1 << QUEUE_LDS | 1 << QUEUE_SCALAR},
    {"expcnt", 1 << QUEUE_PARAMETER}, {"loadcnt", 1 << QUEUE_MEMORY},
    {"samplecnt", 1 << QUEUE_SAMPLE}, {"bvhcnt", 1 << QUEUE_BVH},
    {"dscnt", 1 << QUEUE_LDS},        {"kmcnt", 1 << QUEUE_SCALAR},
};

/* s_waitcnt spells out its counts. The others hold one in their immediate, or two in its bytes. */
static void decode_counts(struct decoding *decoding) {
  struct instr *instr = decoding->instr;
  bool has_two = g_str_has_suffix(decoding->statement.mnemonic, "cnt_dscnt");
  for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
    const char *name = strstr(instr->text, counters[i].name);
    if (!name)
      continue;
    const char *rest = name + strlen(counters[i].name);
    unsigned count = *rest == '('   ? strtoul(rest + 1, NULL, 10)
                     : *rest == '_' ? instr->immediate >> 8
                     : has_two      ? instr->immediate & 0xff
                                    : instr->immediate;
    await_queues_of(instr, counters[i].queues, count);
  }
}

bool decode_wait(struct decoding *decoding) {
  struct instr *instr = decoding->instr;
  const char *mnemonic = decoding->statement.mnemonic;
  bool is_lds_nop = strcmp(mnemonic, "ds_nop") == 0;
  if (!is_lds_nop && !g_str_has_prefix(mnemonic, "s_wait"))
    return false;
  decoding->statement.modifier_count = 0;
  instr->immediate = (uint16_t)decoding->first_dword;
  instr->execute = do_nothing;
  if (is_lds_nop)
    instr->execute = forget_vector_reads;
  else if (strcmp(mnemonic, "s_wait_alu") == 0)
    instr->execute = wait_for_alu;
  else if (strcmp(mnemonic, "s_wait_idle") == 0)
    await_queues_of(instr, UINT_MAX, 0);
  else
    decode_counts(decoding);
  return true;
}
