/* Branches, calls and barriers, and the instructions that only affect timing. */
#include "decode.h"
#include "execute.h"

void do_nothing(G_GNUC_UNUSED struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {}

static void end_program(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  wave->status = WAVE_FINISHED;
}

static void wait_at_barrier(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  wave->status = WAVE_AT_BARRIER;
}

/* Waves run in order, so the first that has not finished is the first to signal. */
static void signal_first(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  const struct wave *first = wave->machine->waves;
  while (first->status == WAVE_FINISHED)
    first++;
  write_scalar(wave, REG_SCC, 1, known(first == wave));
}

static void sleep_wave(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  wave->status = WAVE_ASLEEP;
}

static void trap(struct wave *wave, const struct instr *instr) {
  enum { DEBUG_TRAP = 3 };
  if (instr->immediate != DEBUG_TRAP)
    fault(wave, "the program trapped");
}

static void branch(struct wave *wave, const struct instr *instr) {
  wave->pc += 4 * (int64_t)(int16_t)instr->immediate;
}

static bool is_set(struct wave *wave, unsigned reg) {
  struct value value = read_scalar(wave, reg, reg == REG_SCC ? 1 : wave->size / 32);
  return require_defined(wave, value_nonzero(value), "a branch");
}

static void branch_if_set(struct wave *wave, const struct instr *instr) {
  if (is_set(wave, instr->operands[0].reg))
    branch(wave, instr);
}

static void branch_if_clear(struct wave *wave, const struct instr *instr) {
  if (!is_set(wave, instr->operands[0].reg))
    branch(wave, instr);
}

static void get_pc(struct wave *wave, const struct instr *instr) {
  write_operand(wave, &instr->operands[0], 0, known(wave->pc));
}

static void set_pc(struct wave *wave, const struct instr *instr) {
  wave->pc = require_defined(wave, read_operand(wave, &instr->operands[0], 0), "a jump");
}

static void add_pc(struct wave *wave, const struct instr *instr) {
  const struct operand *distance = &instr->operands[0];
  uint64_t bytes = require_defined(wave, read_operand(wave, distance, 0), "a jump");
  wave->pc += instr->size == 8 ? (uint64_t)(int32_t)bytes : bytes;
}

/* On gfx12 LLVM lets a callee read the return address without a wait. */
static void save_return_address(struct wave *wave, const struct instr *instr) {
  get_pc(wave, instr);
  settle_pair(wave, instr->operands[0].reg);
}

static void swap_pc(struct wave *wave, const struct instr *instr) {
  uint64_t target = require_defined(wave, read_operand(wave, &instr->operands[1], 0), "a call");
  save_return_address(wave, instr);
  wave->pc = target;
}

static void call(struct wave *wave, const struct instr *instr) {
  save_return_address(wave, instr);
  branch(wave, instr);
}

static const struct plain_row rows[] = {
    {"s_branch", branch, "", QUEUE_NONE},
    {"s_cbranch_scc0", branch_if_clear, "", QUEUE_NONE},
    {"s_cbranch_scc1", branch_if_set, "", QUEUE_NONE},
    {"s_cbranch_vccz", branch_if_clear, "", QUEUE_NONE},
    {"s_cbranch_vccnz", branch_if_set, "", QUEUE_NONE},
    {"s_cbranch_execz", branch_if_clear, "", QUEUE_NONE},
    {"s_cbranch_execnz", branch_if_set, "", QUEUE_NONE},
    {"s_getpc_b64", get_pc, "w", QUEUE_NONE},
    {"s_get_pc_i64", get_pc, "w", QUEUE_NONE},
    {"s_setpc_b64", set_pc, "r", QUEUE_NONE},
    {"s_set_pc_i64", set_pc, "r", QUEUE_NONE},
    {"s_add_pc_i64", add_pc, "r", QUEUE_NONE},
    {"s_swappc_b64", swap_pc, "wr", QUEUE_NONE},
    {"s_swap_pc_i64", swap_pc, "wr", QUEUE_NONE},
    {"s_call_b64", call, "w", QUEUE_NONE},
    {"s_call_i64", call, "w", QUEUE_NONE},
    {"s_endpgm", end_program, "", QUEUE_NONE},
    {"s_endpgm_ordered_ps_done", end_program, "", QUEUE_NONE},
    {"s_barrier", wait_at_barrier, "", QUEUE_NONE},
    {"s_barrier_wait", wait_at_barrier, "", QUEUE_NONE},
    {"s_barrier_signal_isfirst", signal_first, "", QUEUE_NONE},
    {"s_sleep", sleep_wave, "", QUEUE_NONE},
    {"s_sleep_var", sleep_wave, "", QUEUE_NONE},
    {"s_trap", trap, "", QUEUE_NONE},
    {0},
};

/* Scheduling hints and cache maintenance mean nothing where every instruction completes before the
 * next begins. Each entry is the start of the instruction's text. */
static const char *const timing_only[] = {
    "s_nop",           "s_delay_alu",
    "s_clause",        "v_nop",
    "v_pipeflush",     "s_setprio",
    "s_wakeup",        "s_version",
    "s_incperflevel",  "s_decperflevel",
    "s_ttracedata",    "s_barrier_signal -1",
    "s_prefetch_",     "s_buffer_prefetch_",
    "s_inst_prefetch", "s_set_inst_prefetch_distance",
    "s_dcache_",       "s_icache_inv",
    "s_gl1_inv",       "buffer_wb",
    "buffer_inv",      "buffer_gl0_inv",
    "buffer_gl1_inv",  "global_inv",
    "global_wb",       "global_prefetch_",
    "flat_prefetch_",  "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)",
};

static bool decode_timing(struct decoding *decoding) {
  struct instr *instr = decoding->instr;
  size_t i = 0;
  while (i < G_N_ELEMENTS(timing_only) && !g_str_has_prefix(instr->text, timing_only[i]))
    i++;
  if (i == G_N_ELEMENTS(timing_only))
    return false;
  instr->execute = do_nothing;
  decoding->statement.modifier_count = 0;
  if (strcmp(decoding->statement.mnemonic, "s_nop") == 0)
    instr->slots = (decoding->first_dword & 0x7f) + 1;
  if (strcmp(decoding->statement.mnemonic, "s_delay_alu") == 0)
    instr->slots = 0;
  /* The counters count cache maintenance among the loads. */
  if (instr->unit == UNIT_MEMORY && !strstr(instr->text, "prefetch"))
    join_queue(decoding, QUEUE_MEMORY);
  else if (strstr(instr->text, "cache_") || strstr(instr->text, "prefetch_"))
    instr->unit = UNIT_MEMORY;
  return true;
}

bool decode_control(struct decoding *decoding) {
  if (!decode_plain(decoding, rows))
    return decode_timing(decoding);
  const char *mnemonic = decoding->statement.mnemonic;
  if (g_str_has_prefix(mnemonic, "s_cbranch_"))
    decoding->instr->operands[0].reg = strstr(mnemonic, "scc")   ? REG_SCC
                                       : strstr(mnemonic, "vcc") ? REG_VCC
                                                                 : REG_EXEC;
  return true;
}
