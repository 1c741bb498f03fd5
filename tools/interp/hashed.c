/* The instructions that are not modelled. Each result is a hash of the operation and of the values
 * of its inputs, so two builds agree exactly where their inputs do. Register numbers, encodings and
 * cache policies have no part in it. */
#include "decode.h"
#include "execute.h"

/* A sum over the dwords, so that those which all lanes share are hashed once, and a constant counts
 * the same as a VGPR that holds it. */
static struct value hash_inputs(struct wave *wave, const struct hashed *hashed, bool of_vectors,
                                unsigned lane, struct value sum) {
  unsigned position = 0;
  for (const struct operand *src = hashed->inputs; src < hashed->inputs + hashed->input_count;
       src++) {
    unsigned dwords = MAX(src->dwords, 1), width = MIN(src->width, 32);
    for (unsigned i = 0; (src->kind == OPERAND_VECTOR) == of_vectors && i < dwords; i++) {
      struct value raw = src->dwords ? read_dword(wave, src, i, lane) : known(src->constant);
      struct value value = value_field(raw, src->offset, width);
      uint64_t sign = UINT64_C(1) << (width - 1);
      value.bits = (src->absolute ? value.bits & ~sign : value.bits) ^ (src->negate ? sign : 0);
      value = value_hash(known((uint64_t)(position + i) << 32), value);
      sum = tainted(sum.bits + value.bits, sum.poison | value.poison);
    }
    position += dwords;
  }
  return sum;
}

/* Returns the hash with the data added, for an atomic's result. */
static struct value store_outside(struct wave *wave, const struct hashed *hashed, unsigned lane,
                                  struct value hash) {
  uint64_t key = require_defined(wave, hash, "an address");
  if (hashed->components == 0)
    report_output(wave, lane, hashed->channel, key, known(0));
  for (unsigned i = 0; i < hashed->components; i++) {
    struct value value =
        read_bits(wave, &hashed->data, lane, component_offset(&hashed->data, hashed->components, i),
                  hashed->is_d16 ? 16 : 32);
    report_output(wave, lane, hashed->channel, key + i, value);
    hash = value_hash(hash, value);
  }
  return hash;
}

static void execute_hashed(struct wave *wave, const struct instr *instr) {
  const struct hashed *hashed = &instr->hashed;
  const struct operand *dst = &hashed->dst;
  struct value shared = hash_inputs(wave, hashed, false, 0, known(hashed->seed));
  for (uint64_t lanes = active_lanes(wave); lanes;) {
    unsigned lane = take_lane(&lanes);
    struct value hash = hash_inputs(wave, hashed, true, lane, shared);
    if (hashed->channel)
      hash = store_outside(wave, hashed, lane, hash);
    for (unsigned i = 0; i < dst->dwords; i++)
      write_bits(wave, dst, lane, 32 * i + dst->offset, MIN(dst->width, 32),
                 modest_dword(value_hash(hash, known(i))));
  }
}

/* Decoding */

enum role {
  HAS_RESULT = 1 << 0,  /* Operand 0. */
  ACCUMULATES = 1 << 1, /* It is an input too. */
  STORES_DATA = 1 << 2, /* Operand 0. An atomic may also return its result there. */
  READS_M0 = 1 << 3,
};

/* The first row whose text is in the mnemonic applies. */
static const struct hashed_row {
  const char *text;
  unsigned roles;
  enum queue queue;
  const char *channel;
} rows[] = {
    {"image_store", STORES_DATA, QUEUE_MEMORY, "image"},
    {"image_atomic", STORES_DATA, QUEUE_MEMORY, "image"},
    {"image_bvh", HAS_RESULT, QUEUE_BVH, NULL},
    {"image_load", HAS_RESULT, QUEUE_MEMORY, NULL},
    {"image_get_resinfo", HAS_RESULT, QUEUE_MEMORY, NULL},
    {"image_", HAS_RESULT, QUEUE_SAMPLE, NULL},
    {"ds_param_load", HAS_RESULT | READS_M0, QUEUE_PARAMETER, NULL},
    {"ds_direct_load", HAS_RESULT | READS_M0, QUEUE_PARAMETER, NULL},
    {"ds_bvh_stack", HAS_RESULT, QUEUE_LDS, NULL},
    {"ds_gws_", 0, QUEUE_LDS, "GDS"},
    {"_gs_reg_rtn", HAS_RESULT, QUEUE_LDS, "GDS"},
    {"ds_ordered_count", HAS_RESULT | READS_M0, QUEUE_LDS, "GDS"},
    {"ds_append", HAS_RESULT | READS_M0, QUEUE_LDS, "LDS counter"},
    {"ds_consume", HAS_RESULT | READS_M0, QUEUE_LDS, "LDS counter"},
    {"v_interp_", HAS_RESULT, QUEUE_NONE, NULL},
    {"v_smfmac_", HAS_RESULT | ACCUMULATES, QUEUE_NONE, NULL},
    {"v_swmmac_", HAS_RESULT | ACCUMULATES, QUEUE_NONE, NULL},
};

/* Any other LDS instruction is hashed if it goes to GDS, and any vector instruction is. */
static bool find_row(struct decoding *decoding, struct hashed_row *row) {
  const char *mnemonic = decoding->statement.mnemonic;
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
    *row = rows[i];
    if (strstr(mnemonic, row->text))
      return true;
  }
  if (take_modifier(&decoding->statement, "gds")) {
    bool is_load = strstr(mnemonic, "_read") || strstr(mnemonic, "_load");
    *row = (struct hashed_row){"", is_load || strstr(mnemonic, "_rtn") ? HAS_RESULT : 0, QUEUE_LDS,
                               is_load ? NULL : "GDS"};
    return true;
  }
  *row = (struct hashed_row){"", HAS_RESULT, QUEUE_NONE, NULL};
  return decoding->instr->unit == UNIT_VECTOR_ALU && decoding->statement.operand_count > 1 &&
         decoding->instr->part_count == 0;
}

static void add_input(struct decoding *decoding, struct operand operand) {
  struct hashed *hashed = &decoding->instr->hashed;
  note_use(decoding, &operand, USE_READ);
  if (hashed->input_count < MAX_HASH_INPUTS)
    hashed->inputs[hashed->input_count++] = operand;
}

static void add_text(struct hashed *hashed, const char *text) {
  hashed->seed += value_hash(known(0), known(g_str_hash(text))).bits;
}

static void bind_inputs(struct decoding *decoding, unsigned roles) {
  const struct statement *statement = &decoding->statement;
  const char *text = decoding->instr->text;
  /* Of a 16-bit address, only the low half of each register is sure to be in use. */
  bool has_half_addresses = strstr(text, " a16") || strstr(text, "_g16");
  /* Before gfx11, interpolation reads its attribute at M0, and its second step accumulates. */
  if (strstr(text, "attr"))
    roles |= READS_M0 | (g_str_has_prefix(text, "v_interp_p2_f32") ? ACCUMULATES : 0);
  unsigned first = roles & (HAS_RESULT | STORES_DATA) && !(roles & ACCUMULATES) ? 1 : 0;
  for (unsigned i = first; i < statement->operand_count; i++) {
    struct operand operand;
    if (!parse_operand(statement->operands[i], find_type("b32"), &operand)) {
      add_text(&decoding->instr->hashed, statement->operands[i]);
      continue;
    }
    if (has_half_addresses && operand.kind == OPERAND_VECTOR)
      operand.width = 16;
    add_input(decoding, operand);
  }
  if (roles & READS_M0) {
    struct operand m0 = scalar_register(REG_M0, 1);
    m0.width = 32;
    add_input(decoding, m0);
  }
}

static void bind_data(struct decoding *decoding, struct hashed *hashed) {
  const char *text = decoding->instr->text, *mask = strstr(text, "dmask:");
  hashed->data = decode_operand(decoding, 0, find_type("b32"));
  hashed->is_d16 = strstr(text, " d16");
  hashed->components = hashed->data.dwords;
  if (hashed->is_d16 && mask)
    hashed->components = __builtin_popcountll(g_ascii_strtoull(mask + strlen("dmask:"), NULL, 0));
  note_use(decoding, &hashed->data, USE_READ);
}

static void add_modifiers(struct decoding *decoding, struct hashed *hashed) {
  static const char *const timing[] = {"wait_vdst", "wait_va_vdst", "wait_vm_vsrc",
                                       "matrix_a_reuse", "matrix_b_reuse"};
  struct statement *statement = &decoding->statement;
  for (size_t i = 0; i < G_N_ELEMENTS(timing); i++)
    take_modifier(statement, timing[i]);
  if (decoding->generation >= 11 && g_str_has_prefix(statement->mnemonic, "v_interp_"))
    await_queue(decoding->instr, QUEUE_PARAMETER, take_number(statement, "wait_exp"));
  /* Half registers have said it all, and depend on the allocation. */
  if (strstr(decoding->instr->text, ".l") || strstr(decoding->instr->text, ".h"))
    take_modifier(statement, "op_sel");
  add_text(hashed, statement->mnemonic);
  while (statement->modifier_count)
    add_text(hashed, statement->modifiers[--statement->modifier_count]);
}

bool decode_hashed(struct decoding *decoding) {
  struct hashed_row row;
  if (!find_row(decoding, &row))
    return false;
  struct instr *instr = decoding->instr;
  struct hashed *hashed = &instr->hashed;
  *hashed = (struct hashed){.channel = row.channel};
  bool returns = take_cache_policy(&decoding->statement) && strstr(instr->text, "atomic");
  if (row.roles & STORES_DATA)
    bind_data(decoding, hashed);
  if (returns || (row.roles & HAS_RESULT))
    hashed->dst = decode_operand(decoding, 0, find_type("b32"));
  note_use(decoding, &hashed->dst, row.queue == QUEUE_NONE ? USE_WRITE : USE_LOAD);
  bind_inputs(decoding, row.roles);
  add_modifiers(decoding, hashed);
  /* From gfx10 on, stores have a counter of their own. */
  if (hashed->dst.dwords || row.queue != QUEUE_MEMORY || decoding->generation < 10)
    join_queue(decoding, row.queue);
  instr->execute = execute_hashed;
  instr->is_hashed = true;
  return true;
}
