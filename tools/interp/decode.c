/* Runs LLVM's disassembler, hands its text to the family that knows it, and caches the result. */
#include "decode.h"

#include "machine.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { MAX_TEXT = 320 };

struct decoder {
  const struct gcn_object *object;
  unsigned wave_size;
  LLVMDisasmContextRef disassembler;
  struct instr **instrs; /* One for each dword of the object's constants. */
  size_t dword_count;
};

static void *register_target(G_GNUC_UNUSED void *unused) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  return NULL;
}

struct decoder *decoder_new(const struct gcn_object *object, unsigned wave_size) {
  static GOnce once = G_ONCE_INIT;
  g_once(&once, register_target, NULL);
  /* With real-true16 the text names half registers, however the code was compiled. */
  g_autofree char *features = g_strdup_printf(
      "+wavefrontsize%u%s", wave_size, object->target->generation >= 11 ? ",+real-true16" : "");
  struct decoder *decoder = g_new0(struct decoder, 1);
  decoder->object = object;
  decoder->wave_size = wave_size;
  decoder->disassembler = LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", object->target->cpu,
                                                      features, NULL, 0, NULL, NULL);
  g_assert(decoder->disassembler);
  decoder->dword_count = object->constants->len / 4;
  decoder->instrs = g_new0(struct instr *, decoder->dword_count);
  return decoder;
}

void decoder_free(struct decoder *decoder) {
  if (!decoder)
    return;
  for (size_t i = 0; i < decoder->dword_count; i++) {
    struct instr *instr = decoder->instrs[i];
    if (!instr)
      continue;
    g_free(instr->text);
    g_free(instr->refusal);
    g_free(instr->permutation);
    g_free(instr);
  }
  g_free(decoder->instrs);
  LLVMDisasmDispose(decoder->disassembler);
  g_free(decoder);
}

/* What the families share */

struct operand decode_operand(struct decoding *decoding, unsigned index, const struct type *type) {
  struct operand operand = {.type = type};
  if (index >= decoding->statement.operand_count)
    decoding->bad_operand = "(missing)";
  else if (!parse_operand(decoding->statement.operands[index], type, &operand))
    decoding->bad_operand = decoding->statement.operands[index];
  return operand;
}

void note_field_use(struct decoding *decoding, const struct operand *operand, unsigned offset,
                    unsigned width, enum use_kind kind) {
  struct instr *instr = decoding->instr;
  if (operand->dwords == 0 || instr->use_count == MAX_USES)
    return;
  unsigned reg = operand->reg, end = reg + operand->dwords;
  struct use use = {2 * reg, 2 * operand->dwords, kind};
  if (operand->kind == OPERAND_VECTOR) {
    if (width <= 16 && operand->dwords == 1)
      use = (struct use){2 * reg + (offset >= 16), 1, kind};
    use.first += FIRST_VECTOR_HALF;
    if (reg < VGPR_COUNT)
      instr->vgpr_end = MAX(instr->vgpr_end, end);
    else
      instr->agpr_end = MAX(instr->agpr_end, end - VGPR_COUNT);
  } else if (reg < SGPR_COUNT) {
    instr->sgpr_end = MAX(instr->sgpr_end, end);
  } else if (reg >= REG_SCC) {
    instr->reads_zero_flags |= reg == REG_VCCZ || reg == REG_EXECZ;
    return;
  }
  instr->uses[instr->use_count++] = use;
}

void note_use(struct decoding *decoding, const struct operand *operand, enum use_kind kind) {
  note_field_use(decoding, operand, operand->offset, operand->width ? operand->width : 64, kind);
}

void join_queue(struct decoding *decoding, enum queue queue) {
  if (decoding->generation < 12 && (queue == QUEUE_SAMPLE || queue == QUEUE_BVH))
    queue = QUEUE_MEMORY;
  decoding->instr->queue = queue;
  decoding->instr->joins |= queue == QUEUE_NONE ? 0 : 1 << queue;
}

bool take_cache_policy(struct statement *statement) {
  static const char *const others[] = {"slc", "dlc", "sc1", "scc", "nt", "nv", "scope"};
  for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
    take_modifier(statement, others[i]);
  const char *hint = take_modifier(statement, "th");
  return take_modifier(statement, "glc") || take_modifier(statement, "sc0") ||
         (hint && strstr(hint, "RETURN"));
}

bool decode_plain(struct decoding *decoding, const struct plain_row *rows) {
  const struct plain_row *row = rows;
  while (row->mnemonic && strcmp(row->mnemonic, decoding->statement.mnemonic) != 0)
    row++;
  if (!row->mnemonic)
    return false;
  struct instr *instr = decoding->instr;
  instr->execute = row->execute;
  instr->immediate = (uint16_t)decoding->first_dword;
  join_queue(decoding, row->queue);
  for (unsigned index = 0; row->operands[index]; index++) {
    char letter = row->operands[index];
    if (letter == '-')
      continue;
    instr->operands[index] = decode_operand(decoding, index, find_type("b32"));
    note_use(decoding, &instr->operands[index],
             letter == 'r'   ? USE_READ
             : letter == 'w' ? USE_WRITE
                             : USE_LOAD);
  }
  return true;
}

/* One instruction */

static void refuse_as_unsupported(struct wave *wave, const struct instr *instr) {
  fault_unsupported(wave, "%s", instr->refusal);
}

static void refuse_as_illegal(struct wave *wave, const struct instr *instr) {
  fault_illegal(wave, "%s", instr->refusal);
}

/* Returns why the statement cannot be executed, or NULL. */
static char *decode_statement(struct decoding *decoding, char *text) {
  if (!split_statement(text, &decoding->statement) ||
      !(decode_alu(decoding) || decode_wait(decoding) || decode_control(decoding) ||
        decode_lanes(decoding) || decode_access(decoding) || decode_system(decoding) ||
        decode_matrix(decoding) || decode_hashed(decoding)))
    return g_strdup("unknown instruction");
  if (decoding->illegality)
    return g_strdup(decoding->illegality);
  if (decoding->bad_operand)
    return g_strdup_printf("unknown operand '%s'", decoding->bad_operand);
  if (decoding->statement.modifier_count > 0)
    return g_strdup_printf("unknown modifier '%s'", decoding->statement.modifiers[0]);
  return NULL;
}

static unsigned disassemble(const struct decoder *decoder, size_t offset, char text[MAX_TEXT]) {
  const GByteArray *code = decoder->object->constants;
  return LLVMDisasmInstruction(decoder->disassembler, code->data + offset, code->len - offset,
                               offset, text, MAX_TEXT);
}

static void decode_at(const struct decoder *decoder, size_t offset, struct instr *instr) {
  const struct target *target = decoder->object->target;
  const uint8_t *bytes = decoder->object->constants->data + offset;
  struct decoding decoding = {.instr = instr,
                              .generation = target->generation,
                              .family = target->family,
                              .wave_size = decoder->wave_size};
  memcpy(&decoding.first_dword, bytes, 4);
  char text[MAX_TEXT];
  instr->size = disassemble(decoder, offset, text);
  if (instr->size == 0) {
    *instr = (struct instr){.execute = refuse_as_illegal,
                            .text = g_strdup_printf("0x%08x", decoding.first_dword),
                            .refusal = g_strdup_printf("no instruction of %s", target->cpu),
                            .size = 4};
    return;
  }
  memcpy(&decoding.last_dword, bytes + instr->size - 4, 4);
  instr->text = g_strdup(g_strstrip(text));
  instr->slots = 1;
  instr->unit = g_str_has_prefix(text, "v_")   ? UNIT_VECTOR_ALU
                : g_str_has_prefix(text, "s_") ? UNIT_SCALAR_ALU
                                               : UNIT_MEMORY;

  char *second = strstr(text, " :: ");
  if (second)
    *second = '\0';
  instr->refusal = decode_statement(&decoding, text);
  if (second && !instr->refusal)
    instr->refusal = decode_statement(&decoding, second + strlen(" :: "));
  if (instr->refusal) {
    instr->execute = decoding.illegality ? refuse_as_illegal : refuse_as_unsupported;
    instr->part_count = instr->use_count = 0;
  }
}

static struct instr **cache_entry(const struct decoder *decoder, uint64_t address) {
  uint64_t offset = address - CONSTANTS_ADDRESS;
  return offset % 4 == 0 && offset / 4 < decoder->dword_count ? &decoder->instrs[offset / 4] : NULL;
}

const struct instr *decode(struct decoder *decoder, uint64_t address) {
  struct instr **cached = cache_entry(decoder, address);
  if (cached && !*cached) {
    *cached = g_new0(struct instr, 1);
    decode_at(decoder, address - CONSTANTS_ADDRESS, *cached);
  }
  return cached ? *cached : NULL;
}

unsigned instruction_size(struct decoder *decoder, uint64_t address) {
  struct instr **cached = cache_entry(decoder, address);
  if (!cached || *cached)
    return cached ? (*cached)->size : 0;
  char text[MAX_TEXT];
  unsigned size = disassemble(decoder, address - CONSTANTS_ADDRESS, text);
  return size ? size : 4;
}
