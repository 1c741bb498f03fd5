/* Hardware registers, clocks, messages and exports. */
#include "decode.h"
#include "execute.h"

/* Hardware registers */

enum {
  HW_MODE = 1,
  HW_MEMORY_BASES = 15,
  HW_FLAT_SCRATCH_LO = 20,
  HW_FLAT_SCRATCH_HI = 21,
  HW_SHADER_CYCLES = 29,
};

struct register_field {
  unsigned reg, offset, width;
};

/* The register is 0 for one that the wave does not keep. */
static struct register_field hardware_field(unsigned generation, uint16_t immediate) {
  unsigned id = immediate & 63;
  struct register_field field = {0, immediate >> 6 & 31, (immediate >> 11) + 1};
  if (id == HW_MODE)
    field.reg = REG_MODE;
  else if (generation >= 10 && (id == HW_FLAT_SCRATCH_LO || id == HW_FLAT_SCRATCH_HI))
    field.reg = REG_FLAT_SCRATCH + id - HW_FLAT_SCRATCH_LO;
  return field;
}

/* Time passes only when it is read, so that two builds see the same. */
static struct value read_clock(struct wave *wave) {
  return known(1000 * ++wave->clock_reads);
}

static bool is_made_up(unsigned generation, uint16_t immediate) {
  return !hardware_field(generation, immediate).reg && (immediate & 63) != HW_MEMORY_BASES;
}

static struct value read_hardware(struct wave *wave, unsigned id) {
  if (id == HW_MEMORY_BASES)
    return known(SHARED_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48);
  return id == HW_SHADER_CYCLES ? read_clock(wave) : value_hash(known(0), known(id));
}

static void write_field(struct wave *wave, struct register_field field, struct value value) {
  struct value whole =
      value_insert(read_scalar(wave, field.reg, 1), value, field.offset, field.width);
  if (field.reg == REG_MODE)
    require_defined(wave, value_field(whole, 0, 32), "MODE");
  write_scalar(wave, field.reg, 1, whole);
}

static void get_register(struct wave *wave, const struct instr *instr) {
  struct register_field field = hardware_field(wave->machine->generation, instr->immediate);
  struct value whole =
      field.reg ? read_scalar(wave, field.reg, 1) : read_hardware(wave, instr->immediate & 63);
  write_operand(wave, &instr->operands[0], 0, value_field(whole, field.offset, field.width));
}

static void set_register(struct wave *wave, const struct instr *instr) {
  struct register_field field = hardware_field(wave->machine->generation, instr->immediate);
  struct value value = value_field(read_operand(wave, &instr->operands[1], 0), 0, field.width);
  if (field.reg)
    write_field(wave, field, value);
  else
    report_output(wave, 0, "hardware register", instr->immediate, value);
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

static void select_register_bank(struct wave *wave, const struct instr *instr) {
  if (instr->immediate & 0xff)
    fault_unsupported(wave, "registers beyond v255 are not modelled");
}

static void allocate_registers(struct wave *wave, G_GNUC_UNUSED const struct instr *instr) {
  write_scalar(wave, REG_SCC, 1, known(1));
}

/* Clocks, messages and exports */

static void get_time(struct wave *wave, const struct instr *instr) {
  write_operand(wave, &instr->operands[0], 0, read_clock(wave));
}

static void send_message(struct wave *wave, const struct instr *instr) {
  report_output(wave, 0, "message", instr->immediate, read_scalar(wave, REG_M0, 1));
}

static void get_answer(struct wave *wave, const struct instr *instr) {
  enum { GET_REAL_TIME = 0x83 };
  unsigned message = instr->immediate & 0xff;
  write_operand(wave, &instr->operands[0], 0,
                message == GET_REAL_TIME ? read_clock(wave) : value_hash(known(0), known(message)));
}

/* Key 4 tells which lanes take part, also in an export without data. */
static void export_lanes(struct wave *wave, const struct instr *instr) {
  for (uint64_t lanes = active_lanes(wave); lanes;) {
    unsigned lane = take_lane(&lanes);
    for (unsigned i = 0; i < 4; i++) {
      const struct operand *src = &instr->operands[i];
      if (src->kind == OPERAND_VECTOR)
        report_output(wave, lane, instr->channel, i,
                      read_bits(wave, src, lane, src->offset, MIN(src->width, 32)));
    }
    report_output(wave, lane, instr->channel, 4, known(instr->immediate));
  }
}

static bool decode_export(struct decoding *decoding) {
  struct statement *statement = &decoding->statement;
  struct instr *instr = decoding->instr;
  if (!is_export(statement))
    return false;
  instr->execute = export_lanes;
  instr->channel = g_intern_string(statement->operands[0]);
  bool is_compressed = take_modifier(statement, "compr");
  for (unsigned i = 0; i < 4; i++) {
    struct operand *src = &instr->operands[i];
    *src = decode_operand(decoding, i + 1, find_type("b32"));
    if (is_compressed) {
      src->offset = 16 * (i % 2);
      src->width = 16;
    }
    note_use(decoding, src, USE_READ);
  }
  static const char *const flags[] = {"done", "vm", "row_en"};
  for (unsigned i = 0; i < G_N_ELEMENTS(flags); i++)
    instr->immediate |= (take_modifier(statement, flags[i]) != NULL) << i;
  join_queue(decoding, QUEUE_PARAMETER);
  return true;
}

static const struct plain_row rows[] = {
    {"s_getreg_b32", get_register, "w", QUEUE_NONE},
    {"s_setreg_b32", set_register, "-r", QUEUE_NONE},
    {"s_setreg_imm32_b32", set_register, "-r", QUEUE_NONE},
    {"s_round_mode", set_rounding, "", QUEUE_NONE},
    {"s_denorm_mode", set_denormals, "", QUEUE_NONE},
    {"s_set_gpr_idx_on", start_indexing, "r", QUEUE_NONE},
    {"s_set_gpr_idx_idx", set_index, "r", QUEUE_NONE},
    {"s_set_gpr_idx_off", stop_indexing, "", QUEUE_NONE},
    {"s_set_vgpr_msb", select_register_bank, "", QUEUE_NONE},
    {"s_alloc_vgpr", allocate_registers, "r", QUEUE_NONE},
    {"s_memtime", get_time, "l", QUEUE_SCALAR},
    {"s_memrealtime", get_time, "l", QUEUE_SCALAR},
    {"s_get_shader_cycles_u64", get_time, "w", QUEUE_NONE},
    {"s_sendmsg", send_message, "", QUEUE_NONE},
    {"s_sendmsghalt", send_message, "", QUEUE_NONE},
    {"s_sendmsg_rtn_b32", get_answer, "l", QUEUE_SCALAR},
    {"s_sendmsg_rtn_b64", get_answer, "l", QUEUE_SCALAR},
    {0},
};

bool decode_system(struct decoding *decoding) {
  if (!decode_plain(decoding, rows))
    return decode_export(decoding);
  struct instr *instr = decoding->instr;
  instr->is_hashed =
      instr->execute == get_time || instr->execute == get_answer ||
      (instr->execute == get_register && is_made_up(decoding->generation, instr->immediate));
  return true;
}
