/* The instructions that are neither arithmetic nor memory accesses: branches, calls, hardware
 * registers, moves between lanes, and those that only affect timing. */
#include "decode.h"
#include "machine.h"

#include <string.h>

static void do_nothing(G_GNUC_UNUSED struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {}

static void end_program(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  wave->status = WAVE_FINISHED;
}

static void wait_at_barrier(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  wave->status = WAVE_AT_BARRIER;
}

static void trap(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  fault(wave, "the program trapped");
}

/* Branches and calls */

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

static void swap_pc(struct wave *wave, const struct instr *instr) {
  uint64_t target = require_defined(wave, read_operand(wave, &instr->operands[1], 0), "a call");
  get_pc(wave, instr);
  wave->pc = target;
}

static void call(struct wave *wave, const struct instr *instr) {
  get_pc(wave, instr);
  branch(wave, instr);
}

/* Hardware registers */

struct register_field {
  unsigned reg, offset, width;
};

static struct register_field hardware_field(struct wave *wave, uint16_t immediate) {
  enum { HW_MODE = 1, HW_FLAT_SCRATCH_LO = 20, HW_FLAT_SCRATCH_HI = 21 };
  unsigned id = immediate & 63;
  struct register_field field = {REG_MODE, immediate >> 6 & 31, (immediate >> 11) + 1};
  if (wave->machine->generation >= 10 && (id == HW_FLAT_SCRATCH_LO || id == HW_FLAT_SCRATCH_HI))
    field.reg = REG_FLAT_SCRATCH + id - HW_FLAT_SCRATCH_LO;
  else if (id != HW_MODE)
    fault(wave, "this hardware register is not modelled");
  return field;
}

static void write_field(struct wave *wave, struct register_field field, struct value value) {
  struct value whole =
      value_insert(read_scalar(wave, field.reg, 1), value, field.offset, field.width);
  if (field.reg == REG_MODE)
    require_defined(wave, value_field(whole, 0, 32), "MODE");
  write_scalar(wave, field.reg, 1, whole);
}

static void get_register(struct wave *wave, const struct instr *instr) {
  struct register_field field = hardware_field(wave, instr->immediate);
  write_operand(wave, &instr->operands[0], 0,
                value_field(read_scalar(wave, field.reg, 1), field.offset, field.width));
}

static void set_register(struct wave *wave, const struct instr *instr) {
  write_field(wave, hardware_field(wave, instr->immediate),
              read_operand(wave, &instr->operands[1], 0));
}

static void set_rounding(struct wave *wave, const struct instr *instr) {
  write_field(wave, (struct register_field){REG_MODE, 0, 4}, known(instr->immediate));
}

static void set_denormals(struct wave *wave, const struct instr *instr) {
  write_field(wave, (struct register_field){REG_MODE, MODE_DENORMALS_F32_SHIFT, 4},
              known(instr->immediate));
}

static void set_index(struct wave *wave, const struct instr *instr) {
  write_field(wave, (struct register_field){REG_M0, 0, 8},
              read_operand(wave, &instr->operands[0], 0));
}

static void start_indexing(struct wave *wave, const struct instr *instr) {
  set_index(wave, instr);
  write_field(wave, (struct register_field){REG_M0, 12, 4}, known(instr->immediate >> 8));
  wave->scalars[REG_MODE].bits |= MODE_GPR_INDEXING;
}

static void stop_indexing(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  wave->scalars[REG_MODE].bits &= ~MODE_GPR_INDEXING;
}

/* Moves between lanes */

static unsigned lane_number(struct wave *wave, const struct operand *operand) {
  struct value lane = value_and(read_operand(wave, operand, 0), known(wave->size - 1));
  return require_defined(wave, lane, "a lane number");
}

static void read_lane(struct wave *wave, const struct instr *instr) {
  unsigned lane = lane_number(wave, &instr->operands[2]);
  write_operand(wave, &instr->operands[0], 0, read_operand(wave, &instr->operands[1], lane));
}

static void read_first_lane(struct wave *wave, const struct instr *instr) {
  uint64_t lanes = active_lanes(wave);
  unsigned lane = lanes ? take_lane(&lanes) : 0;
  write_operand(wave, &instr->operands[0], 0, read_operand(wave, &instr->operands[1], lane));
}

static void write_lane(struct wave *wave, const struct instr *instr) {
  unsigned lane = lane_number(wave, &instr->operands[2]);
  write_operand(wave, &instr->operands[0], lane, read_operand(wave, &instr->operands[1], 0));
}

/* Decoding */

struct control_row {
  const char *mnemonic;
  void (*execute)(struct wave *wave, const struct instr *instr);
  const char *operands; /* `r` for one that `execute` reads or writes, `-` for one it ignores. */
  unsigned condition;   /* The register that a conditional branch tests. */
};

static const struct control_row control_rows[] = {
    {"s_endpgm", end_program, "", 0},
    {"s_barrier", wait_at_barrier, "", 0},
    {"s_barrier_wait", wait_at_barrier, "", 0},
    {"s_trap", trap, "", 0},
    {"s_branch", branch, "", 0},
    {"s_cbranch_scc0", branch_if_clear, "", REG_SCC},
    {"s_cbranch_scc1", branch_if_set, "", REG_SCC},
    {"s_cbranch_vccz", branch_if_clear, "", REG_VCC},
    {"s_cbranch_vccnz", branch_if_set, "", REG_VCC},
    {"s_cbranch_execz", branch_if_clear, "", REG_EXEC},
    {"s_cbranch_execnz", branch_if_set, "", REG_EXEC},
    {"s_getpc_b64", get_pc, "r", 0},
    {"s_setpc_b64", set_pc, "r", 0},
    {"s_swappc_b64", swap_pc, "rr", 0},
    {"s_call_b64", call, "r", 0},
    {"s_getreg_b32", get_register, "r", 0},
    {"s_setreg_b32", set_register, "-r", 0},
    {"s_setreg_imm32_b32", set_register, "-r", 0},
    {"s_round_mode", set_rounding, "", 0},
    {"s_denorm_mode", set_denormals, "", 0},
    {"s_set_gpr_idx_on", start_indexing, "r", 0},
    {"s_set_gpr_idx_idx", set_index, "r", 0},
    {"s_set_gpr_idx_off", stop_indexing, "", 0},
    {"v_readlane_b32", read_lane, "rrr", 0},
    {"v_readfirstlane_b32", read_first_lane, "rr", 0},
    {"v_writelane_b32", write_lane, "rrr", 0},
};

/* Waits, scheduling hints and cache maintenance mean nothing where every instruction completes
 * before the next begins. Each entry is the start of the instruction's text. */
static const char *const timing_only[] = {
    "s_nop",
    "v_nop",
    "s_wait",
    "s_delay_alu",
    "s_clause",
    "s_sleep",
    "s_setprio",
    "s_barrier_signal -1",
    "s_prefetch_",
    "s_inst_prefetch",
    "s_set_inst_prefetch_distance",
    "s_dcache_",
    "s_icache_inv",
    "s_gl1_inv",
    "buffer_wb",
    "buffer_inv",
    "buffer_gl0_inv",
    "buffer_gl1_inv",
    "global_inv",
    "global_wb",
    "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)",
};

bool decode_control(struct decoding *decoding, struct instr *instr) {
  for (size_t i = 0; i < G_N_ELEMENTS(timing_only); i++) {
    if (g_str_has_prefix(instr->text, timing_only[i])) {
      instr->execute = do_nothing;
      decoding->statement.modifier_count = 0;
      return true;
    }
  }
  for (size_t i = 0; i < G_N_ELEMENTS(control_rows); i++) {
    const struct control_row *row = &control_rows[i];
    if (strcmp(row->mnemonic, decoding->statement.mnemonic) != 0)
      continue;
    instr->execute = row->execute;
    instr->immediate = (uint16_t)decoding->first_dword;
    instr->operands[0].reg = row->condition;
    for (unsigned index = 0; row->operands[index]; index++)
      if (row->operands[index] == 'r')
        instr->operands[index] = decode_operand(decoding, index, find_type("b32"));
    return true;
  }
  return false;
}
