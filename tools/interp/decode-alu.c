/* Decodes ALU instructions. SDWA, op_sel, half registers, packed math and dual issue all become
 * one or two plain parts whose operands are fields of registers. */
#include "decode.h"
#include "execute.h"

#include <string.h>

static bool is_vector_instruction(const struct decoding *decoding) {
  return decoding->statement.mnemonic[0] == 'v';
}

static bool has_trait(const struct alu_part *part, unsigned traits) {
  return part->opcode->traits & traits;
}

/* Operands */

/* The disassembler prints 16 bits of a 16-bit operand's constant, though op_sel can reach all 32,
 * and it prints an inline float as if it were an f16 literal, though an integer operand sees f32.
 */
static void widen_16_bit_constant(const struct decoding *decoding, struct operand *operand) {
  unsigned size_without_literal = decoding->first_dword >> 31 ? 8 : 4;
  if (decoding->instr->size > size_without_literal &&
      (uint16_t)decoding->last_dword == (uint16_t)operand->constant)
    operand->constant = decoding->last_dword;
  else if (operand->type->class != FLOAT)
    operand->constant = float_to_bits(float_from_bits(operand->constant, 16), 32);
}

static bool is_literal(const struct decoding *decoding, unsigned index) {
  return strstr(decoding->statement.operands[index], "0x");
}

static struct operand bind_text(struct decoding *decoding, unsigned index,
                                const struct type *type) {
  if (decoding->family == FAMILY_GFX942)
    type = type_on_gfx942(type);
  struct operand operand = decode_operand(decoding, index, type);
  if (is_vector_instruction(decoding) && type->slot == 16 && is_literal(decoding, index))
    widen_16_bit_constant(decoding, &operand);
  return operand;
}

static struct operand bind(struct decoding *decoding, const struct slot *slot, unsigned *next) {
  struct operand operand = {.kind = OPERAND_ABSENT};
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

/* From gfx11 on, an instruction that can reach both halves of a source does not always find an
 * inline constant in the low one: a bf16 comes as the f32, and some repeat it in both. */
static void place_inline_constants(struct decoding *decoding, struct alu_part *part) {
  if (decoding->generation < 11 || !has_trait(part, PACKED | MIXED | TWO_PRODUCTS))
    return;
  for (unsigned i = 0; i + 1 < decoding->statement.operand_count; i++) {
    struct operand *src = &part->src[i];
    if (src->kind != OPERAND_CONSTANT || is_literal(decoding, i + 1))
      continue;
    if (has_trait(part, SPLATS)) {
      if (i < 2)
        src->constant = (src->constant & 0xffff) * 0x10001;
    } else if (src->type->format == &format_bf16 &&
               strchr(decoding->statement.operands[i + 1], '.')) {
      src->constant = decode_operand(decoding, i + 1, find_type("f32")).constant;
    }
  }
}

/* Modifiers */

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

static bool is_narrow_float(const struct type *type) {
  return type->class == FLOAT && type->bits <= 8;
}

static bool has_narrow_field(const struct alu_part *part) {
  return is_narrow_float(part->src[0].type) || (part->dst.type && part->dst.type->bits <= 8);
}

static void apply_output_modifiers(struct statement *statement, struct alu_part *part) {
  /* Clamping needs headroom above the result, which a 64-bit integer does not leave. Beside an
   * 8-bit float, the bit selects another format. */
  const struct type *type = part->dst.type;
  bool can_clamp = !type || ((type->class == FLOAT || type->bits < 64) && !has_narrow_field(part));
  part->clamp = has_trait(part, SATURATES) || (can_clamp && take_modifier(statement, "clamp"));
  int64_t divisor = take_number(statement, "div");
  part->output_scale = divisor ? 1 / (float)divisor : (float)take_number(statement, "mul");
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

/* byte_sel or op_sel says where elements of 8 or 4 bits lie. In op_sel a byte takes two bits and a
 * half one: the first for the source, and the last for the destination. */
static void select_narrow_fields(struct statement *statement, struct alu_part *part) {
  struct bit_list op_sel = take_bit_list(statement, "op_sel");
  unsigned byte = take_number(statement, "byte_sel");
  unsigned last_two = op_sel.length < 2 ? 0 : op_sel.bits >> (op_sel.length - 2);
  unsigned first = op_sel.length == 0 ? 0 : op_sel.bits & low_mask(op_sel.length - 1);
  unsigned elements = has_trait(part, PAIRED | TWO_ELEMENTS) ? 2 : 1;
  unsigned src_bits = elements * part->src[0].type->bits, dst_bits = elements * part->dst.width;
  if (src_bits <= 16)
    part->src[0].offset |= src_bits == 16 ? 16 * (first & 1) : 8 * ((byte | first) & 3);
  if (dst_bits <= 16) {
    part->dst.offset |= dst_bits == 16 ? 16 * (last_two >> 1) : 8 * ((byte | last_two) & 3);
    part->dst.fill = FILL_PRESERVE;
  }
}

static void apply_mixed_precision(struct decoding *decoding, struct alu_part *part) {
  const char *half = strstr(decoding->statement.mnemonic, "bf16") ? "bf16" : "f16";
  unsigned is_half = take_bit_list(&decoding->statement, "op_sel_hi").bits;
  for (unsigned i = 0; i < 3; i++)
    if (is_half >> i & 1)
      part->src[i] = bind_text(decoding, i + 1, find_type(half));
}

static void apply_signedness(struct statement *statement, struct alu_part *part) {
  unsigned is_signed = take_bit_list(statement, "neg_lo").bits;
  for (unsigned i = 0; i < 2; i++)
    if (is_signed >> i & 1)
      part->src[i].type = find_type("i32");
}

static void apply_addend_signs(struct statement *statement, struct alu_part *part) {
  part->src[2].negate = take_bit_list(statement, "neg_lo").bits >> 2;
  part->src[2].absolute = take_bit_list(statement, "neg_hi").bits >> 2;
}

/* Two halves */

/* Steers the sources of the computation on the low halves (0) or on the high ones (1). */
static void select_halves(struct decoding *decoding, unsigned half, struct operand *sources,
                          unsigned count) {
  struct bit_list select = take_bit_list(&decoding->statement, half ? "op_sel_hi" : "op_sel");
  struct bit_list negate = take_bit_list(&decoding->statement, half ? "neg_hi" : "neg_lo");
  for (unsigned i = 0; i < count && sources[i].type; i++) {
    struct operand *src = &sources[i];
    /* gfx1250 reads only 32 bits of a packed f32 scalar. */
    bool has_two =
        src->type->slot == 16 || src->kind == OPERAND_VECTOR || decoding->family != FAMILY_GFX1250;
    if (has_two)
      src->offset = src->type->slot * (i < select.length ? select.bits >> i & 1 : half);
    src->negate ^= negate.bits >> i & 1;
  }
}

static void split_products(struct decoding *decoding, struct alu_part *part) {
  const struct statement *statement = &decoding->statement;
  bool has_no_op_sel = decoding->generation >= 11 || decoding->family == FAMILY_GFX942 ||
                       decoding->family == FAMILY_GFX950;
  if (part->dst.width == 16)
    apply_op_sel(&decoding->statement, part);
  for (unsigned i = 0; has_no_op_sel && i < statement->modifier_count; i++)
    if (g_str_has_prefix(statement->modifiers[i], "op_sel"))
      decoding->illegality = "op_sel is not safe on this chip's dot products";
  struct operand addend = part->src[2];
  part->src[3] = part->src[0];
  part->src[4] = part->src[1];
  select_halves(decoding, 0, part->src, 3);
  select_halves(decoding, 1, part->src + 3, 2);
  part->src[2].offset = addend.offset;
}

/* Makes two parts of one, each with its half of the destination. */
static void split_result(struct alu_part halves[2]) {
  halves[1] = halves[0];
  if (halves[0].dst.width == 32) {
    halves[0].dst.dwords = halves[1].dst.dwords = 1;
    halves[1].dst.reg++;
    return;
  }
  if (halves[0].dst.width == 16)
    halves[0].dst.fill = FILL_ZERO;
  halves[1].dst.offset += halves[0].dst.width;
  halves[1].dst.fill = FILL_PRESERVE;
}

/* The sources after the first two serve both halves. */
static void split_pair(struct statement *statement, struct alu_part halves[2]) {
  /* v_pk_mov_b32 has the field, but only op_sel steers it. */
  take_modifier(statement, "op_sel_hi");
  split_result(halves);
  halves[1].src[0] = halves[0].src[1];
  for (unsigned half = 0; half < 2; half++) {
    halves[half].src[1] = halves[half].src[2];
    halves[half].src[2] = (struct operand){.kind = OPERAND_ABSENT};
  }
}

static void split_swap(const struct decoding *decoding, struct alu_part moves[2]) {
  moves[1] = moves[0];
  moves[1].src[0] = moves[0].dst;
  moves[1].dst = moves[0].src[0];
  shape_result(decoding, &moves[1]);
}

/* The whole instruction */

static const struct opcode *look_up(const struct statement *statement) {
  if (!g_str_has_prefix(statement->mnemonic, "v_dual_"))
    return find_opcode(statement->mnemonic, statement->operand_count);
  g_autofree char *single = g_strconcat("v_", statement->mnemonic + strlen("v_dual_"), NULL);
  return find_opcode(single, statement->operand_count);
}

static void bind_operands(struct decoding *decoding, struct alu_part *part) {
  const struct opcode *opcode = part->opcode;
  unsigned next = 0;
  part->dst = bind(decoding, &opcode->dst, &next);
  part->flag = bind(decoding, &opcode->flag, &next);
  for (unsigned i = 0; i < MAX_SOURCES; i++)
    part->src[i] = bind(decoding, &opcode->src[i], &next);
  if (has_trait(part, MIXED))
    apply_mixed_precision(decoding, part);
  place_inline_constants(decoding, part);
  shape_result(decoding, part);
}

static void apply_modifiers(struct decoding *decoding, struct alu_part *part) {
  struct statement *statement = &decoding->statement;
  apply_output_modifiers(statement, part);
  part->src[0].is_permuted = decode_dpp(decoding);
  if (part->opcode->operation == OP_TRUTH_TABLE)
    part->src[3].constant = take_number(statement, "bitop3");
  if (part->opcode->operation == OP_FDOT4)
    apply_addend_signs(statement, part);
  if (has_trait(part, NEGATE_IS_SIGN))
    apply_signedness(statement, part);
  apply_sdwa(statement, part);
  if (has_narrow_field(part))
    select_narrow_fields(statement, part);
  else if (has_trait(part, TWO_PRODUCTS))
    split_products(decoding, part);
  else if (!has_trait(part, PACKED))
    apply_op_sel(statement, part);
}

/* Returns the number of parts. */
static unsigned split(struct decoding *decoding, struct alu_part *parts) {
  if (has_trait(parts, PACKED)) {
    split_result(parts);
    for (unsigned half = 0; half < 2; half++)
      select_halves(decoding, half, parts[half].src, MAX_SOURCES);
  } else if (has_trait(parts, TWO_ELEMENTS)) {
    split_result(parts);
    parts[1].src[0].offset += parts->src[0].type->bits;
  } else if (has_trait(parts, PAIRED)) {
    split_pair(&decoding->statement, parts);
  } else if (has_trait(parts, SWAPS)) {
    split_swap(decoding, parts);
  } else {
    return 1;
  }
  return 2;
}

static void finish_part(struct decoding *decoding, struct alu_part *part) {
  if (has_trait(part, REVERSED)) {
    struct operand first = part->src[0];
    part->src[0] = part->src[1];
    part->src[1] = first;
  }
  for (struct operand *src = part->src; src < part->src + MAX_SOURCES && src->type; src++) {
    const struct type *type = src->type;
    src->is_whole =
        !src->offset && !type->offset && src->width >= type->bits && !src->negate && !src->absolute;
    note_field_use(decoding, src, src->offset + type->offset, MIN(src->width, type->bits),
                   USE_READ);
  }
  note_use(decoding, &part->dst, USE_WRITE);
  note_use(decoding, &part->flag, USE_WRITE);
}

bool decode_alu(struct decoding *decoding) {
  struct instr *instr = decoding->instr;
  const struct opcode *opcode = look_up(&decoding->statement);
  if (!opcode)
    return false;
  /* Neither half of a dual-issue pair splits. */
  struct alu_part *parts = &instr->parts[instr->part_count];
  parts->opcode = opcode;
  bind_operands(decoding, parts);
  apply_modifiers(decoding, parts);
  unsigned count = instr->part_count == 0 ? split(decoding, parts) : 1;
  for (unsigned i = 0; i < count; i++)
    finish_part(decoding, &parts[i]);
  instr->part_count += count;
  instr->is_hashed = opcode->operation == OP_HASH;
  /* gfx12's v_s_rcp_f32 and its kin write an SGPR, whatever EXEC is. */
  bool per_lane = is_vector_instruction(decoding) && parts->dst.kind != OPERAND_SCALAR;
  instr->execute = per_lane ? execute_vector_alu : execute_scalar_alu;
  return true;
}
