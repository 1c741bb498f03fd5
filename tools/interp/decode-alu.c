/* Decodes ALU instructions. SDWA, op_sel, half registers, packed math and dual issue all become
 * one or two plain parts whose operands are fields of registers. */
#include "decode.h"
#include "machine.h"

#include <string.h>

static bool is_vector_instruction(const struct decoding *decoding) {
  return decoding->statement.mnemonic[0] == 'v';
}

/* The disassembler prints 16 bits of a 16-bit operand's constant, though op_sel can reach all 32,
 * and it prints an inline float as if it were an f16 literal, though an integer operand sees f32.
 */
static void widen_16_bit_constant(const struct decoding *decoding, struct operand *operand) {
  bool has_literal = decoding->last_dword != decoding->first_dword &&
                     (uint16_t)decoding->last_dword == (uint16_t)operand->constant;
  if (has_literal)
    operand->constant = decoding->last_dword;
  else if (operand->type->class != FLOAT)
    operand->constant = float_to_bits(float_from_bits(operand->constant, 16), 32);
}

static struct operand bind_text(struct decoding *decoding, unsigned index,
                                const struct type *type) {
  struct operand operand = decode_operand(decoding, index, type);
  if (is_vector_instruction(decoding) && type->slot == 16 &&
      g_str_has_prefix(decoding->statement.operands[index], "0x"))
    widen_16_bit_constant(decoding, &operand);
  return operand;
}

static struct operand bind(struct decoding *decoding, const struct slot *slot, unsigned *next) {
  struct operand operand = {OPERAND_ABSENT};
  switch (slot->origin) {
  case FROM_TEXT:
    return bind_text(decoding, (*next)++, slot->type);
  case FROM_DST:
    return bind_text(decoding, 0, slot->type);
  case FROM_SCC:
    operand = scalar_register(REG_SCC, 1);
    break;
  case FROM_VCC:
    operand = scalar_register(REG_VCC, decoding->wave_size / 32);
    break;
  case FROM_EXEC:
    operand = scalar_register(REG_EXEC, slot->type->bits / 32);
    break;
  case FROM_NUMBER:
    operand = (struct operand){.kind = OPERAND_CONSTANT, .constant = slot->number};
    break;
  case FROM_NOWHERE:
    break;
  }
  operand.type = slot->type;
  operand.width = 64;
  return operand;
}

/* Settles which bits the result replaces. */
static void shape_result(const struct decoding *decoding, struct alu_part *part) {
  struct operand *dst = &part->dst;
  if (!dst->type)
    return;
  dst->width = dst->type->bits;
  dst->offset += dst->type->offset;
  bool keeps_rest = decoding->generation >= 10 ||
                    (decoding->generation == 9 && (part->opcode->traits & KEEPS_HIGH_HALF));
  if (dst->width == 16 && dst->kind == OPERAND_VECTOR && keeps_rest)
    dst->fill = FILL_PRESERVE;
}

static void select_sdwa_field(struct operand *operand, const char *selection) {
  if (!selection)
    return;
  operand->width = selection[0] == 'B' ? 8 : selection[0] == 'W' ? 16 : 32;
  const char *number = strchr(selection, '_');
  operand->offset = number ? operand->width * (number[1] - '0') : 0;
}

static void apply_sdwa(struct statement *statement, struct alu_part *part) {
  /* gfx8's SDWA comparisons have no suffix, so only the modifiers tell. */
  const char *first_selection = take_modifier(statement, "src0_sel");
  if (!first_selection)
    return;
  select_sdwa_field(&part->dst, take_modifier(statement, "dst_sel"));
  select_sdwa_field(&part->src[0], first_selection);
  select_sdwa_field(&part->src[1], take_modifier(statement, "src1_sel"));
  const char *unused = take_modifier(statement, "dst_unused");
  part->dst.fill = g_strcmp0(unused, "UNUSED_PRESERVE") == 0 ? FILL_PRESERVE
                   : g_strcmp0(unused, "UNUSED_SEXT") == 0   ? FILL_SIGN
                                                             : FILL_ZERO;
}

static void apply_output_modifiers(struct statement *statement, struct alu_part *part) {
  /* Clamping needs headroom above the result, which a 64-bit integer does not leave. */
  const struct type *type = part->dst.type;
  if (!type || type->class == FLOAT || type->bits < 64)
    part->clamp = take_modifier(statement, "clamp") || (part->opcode->traits & SATURATES);
  int64_t divisor = take_number(statement, "div");
  part->output_scale = divisor ? 1.0 / (double)divisor : (double)take_number(statement, "mul");
}

/* op_sel has a bit for each source, and then one for the destination. */
static void apply_op_sel(struct statement *statement, struct alu_part *part) {
  struct bit_list op_sel = take_bit_list(statement, "op_sel");
  if (op_sel.length == 0)
    return;
  bool has_dst_bit = !(part->opcode->traits & (MIXED | PAIRED));
  if (has_dst_bit && part->dst.width == 16 && op_sel.bits >> (op_sel.length - 1)) {
    part->dst.offset = 16;
    part->dst.fill = FILL_PRESERVE;
  }
  for (unsigned i = 0; i < op_sel.length - has_dst_bit && part->src[i].type; i++) {
    struct operand *src = &part->src[i];
    bool is_register_pair = (part->opcode->traits & PAIRED) && part->dst.dwords == 2;
    if (part->opcode->src[i].origin == FROM_DST)
      src->offset = part->dst.offset;
    else if (op_sel.bits >> i & 1 && (src->type->slot == 16 || is_register_pair))
      src->offset = src->type->slot;
  }
}

static void apply_mixed_precision(struct decoding *decoding, struct alu_part *part) {
  unsigned is_half = take_bit_list(&decoding->statement, "op_sel_hi").bits;
  for (unsigned i = 0; i < 3; i++)
    if (is_half >> i & 1)
      part->src[i] = bind_text(decoding, i + 1, find_type("f16"));
}

static void apply_signedness(struct statement *statement, struct alu_part *part) {
  unsigned is_signed = take_bit_list(statement, "neg_lo").bits;
  for (unsigned i = 0; i < 2; i++)
    if (is_signed >> i & 1)
      part->src[i].type = find_type("i32");
}

/* Makes two parts of one, each with its half of the destination. */
static void split_result(struct alu_part halves[2]) {
  halves[1] = halves[0];
  if (halves[0].dst.width == 16) {
    halves[1].dst.offset = 16;
    halves[1].dst.fill = FILL_PRESERVE;
  } else {
    halves[0].dst.dwords = halves[1].dst.dwords = 1;
    halves[1].dst.reg++;
  }
}

static void split_packed(struct decoding *decoding, struct alu_part halves[2]) {
  static const char *const select_names[] = {"op_sel", "op_sel_hi"};
  static const char *const negate_names[] = {"neg_lo", "neg_hi"};
  /* From gfx11 on, v_pk_fmac_f16, which has no op_sel, sees an inline float in both halves. */
  if (halves[0].opcode->src[2].origin == FROM_DST && decoding->generation >= 11 &&
      strchr(decoding->statement.operands[1], '.') && decoding->last_dword == decoding->first_dword)
    halves[0].src[0].constant *= 0x10001;
  split_result(halves);
  for (unsigned half = 0; half < 2; half++) {
    struct bit_list select = take_bit_list(&decoding->statement, select_names[half]);
    struct bit_list negate = take_bit_list(&decoding->statement, negate_names[half]);
    for (unsigned i = 0; i < MAX_SOURCES && halves[half].src[i].type; i++) {
      struct operand *src = &halves[half].src[i];
      src->offset = src->type->slot * (i < select.length ? select.bits >> i & 1 : half);
      src->negate = negate.bits >> i & 1;
    }
  }
}

static void split_pair(struct statement *statement, struct alu_part halves[2]) {
  /* v_pk_mov_b32 has the field, but only op_sel steers it. */
  take_modifier(statement, "op_sel_hi");
  split_result(halves);
  halves[1].src[0] = halves[0].src[1];
  halves[0].src[1] = halves[1].src[1] = (struct operand){OPERAND_ABSENT};
}

static void split_swap(const struct decoding *decoding, struct alu_part moves[2]) {
  moves[1] = moves[0];
  moves[1].src[0] = moves[0].dst;
  moves[1].dst = moves[0].src[0];
  shape_result(decoding, &moves[1]);
}

static const struct opcode *look_up(const struct statement *statement) {
  if (!g_str_has_prefix(statement->mnemonic, "v_dual_"))
    return find_opcode(statement->mnemonic, statement->operand_count);
  g_autofree char *single = g_strconcat("v_", statement->mnemonic + strlen("v_dual_"), NULL);
  return find_opcode(single, statement->operand_count);
}

bool decode_alu(struct decoding *decoding, struct instr *instr) {
  struct statement *statement = &decoding->statement;
  const struct opcode *opcode = look_up(statement);
  if (!opcode)
    return false;
  unsigned part_count = opcode->traits & (PACKED | PAIRED | SWAPS) ? 2 : 1;
  g_assert(instr->part_count + part_count <= G_N_ELEMENTS(instr->parts));
  struct alu_part *parts = &instr->parts[instr->part_count];
  instr->part_count += part_count;

  unsigned next = 0;
  parts->opcode = opcode;
  parts->dst = bind(decoding, &opcode->dst, &next);
  parts->flag = bind(decoding, &opcode->flag, &next);
  for (unsigned i = 0; i < MAX_SOURCES; i++)
    parts->src[i] = bind(decoding, &opcode->src[i], &next);
  shape_result(decoding, parts);
  apply_output_modifiers(statement, parts);

  if (opcode->traits & MIXED)
    apply_mixed_precision(decoding, parts);
  if (opcode->traits & NEGATE_IS_SIGN)
    apply_signedness(statement, parts);
  apply_sdwa(statement, parts);
  if (opcode->traits & PACKED)
    split_packed(decoding, parts);
  else
    apply_op_sel(statement, parts);
  if (opcode->traits & PAIRED)
    split_pair(statement, parts);
  if (opcode->traits & SWAPS)
    split_swap(decoding, parts);

  for (unsigned i = 0; i < part_count && (opcode->traits & REVERSED); i++) {
    struct operand first = parts[i].src[0];
    parts[i].src[0] = parts[i].src[1];
    parts[i].src[1] = first;
  }
  /* gfx12's v_s_rcp_f32 and its kin write an SGPR, whatever EXEC is. */
  bool per_lane = is_vector_instruction(decoding) && parts->dst.kind != OPERAND_SCALAR;
  instr->execute = per_lane ? execute_vector_alu : execute_scalar_alu;
  return true;
}
