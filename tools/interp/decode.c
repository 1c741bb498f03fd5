/* Runs LLVM's disassembler, hands its text to the family that knows it, and caches the result. */
#include "decode.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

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

static void instr_free(struct instr *instr) {
  if (instr)
    g_free(instr->text);
  g_free(instr);
}

void decoder_free(struct decoder *decoder) {
  if (!decoder)
    return;
  for (size_t i = 0; i < decoder->dword_count; i++)
    instr_free(decoder->instrs[i]);
  g_free(decoder->instrs);
  LLVMDisasmDispose(decoder->disassembler);
  g_free(decoder);
}

struct operand decode_operand(struct decoding *decoding, unsigned index, const struct type *type) {
  struct operand operand = {.type = type};
  if (index >= decoding->statement.operand_count)
    decoding->bad_operand = "(missing)";
  else if (!parse_operand(decoding->statement.operands[index], type, &operand))
    decoding->bad_operand = decoding->statement.operands[index];
  return operand;
}

static bool decode_statement(struct decoding *decoding, char *text, struct instr *instr,
                             char **error) {
  if (!split_statement(text, &decoding->statement) ||
      !(decode_alu(decoding, instr) || decode_control(decoding, instr) ||
        decode_access(decoding, instr)))
    return set_error(error, "%s: unknown instruction", instr->text);
  if (decoding->bad_operand)
    return set_error(error, "%s: unknown operand '%s'", instr->text, decoding->bad_operand);
  if (decoding->statement.modifier_count > 0)
    return set_error(error, "%s: unknown modifier '%s'", instr->text,
                     decoding->statement.modifiers[0]);
  return true;
}

static bool decode_at(const struct decoder *decoder, size_t offset, struct instr *instr,
                      char **error) {
  const GByteArray *code = decoder->object->constants;
  uint8_t *bytes = code->data + offset;
  struct decoding decoding = {.generation = decoder->object->target->generation,
                              .wave_size = decoder->wave_size};
  memcpy(&decoding.first_dword, bytes, 4);
  char text[256];
  instr->size = LLVMDisasmInstruction(decoder->disassembler, bytes, code->len - offset, offset,
                                      text, sizeof text);
  if (instr->size == 0)
    return set_error(error, "0x%08x is no instruction of %s", decoding.first_dword,
                     decoder->object->target->cpu);
  memcpy(&decoding.last_dword, bytes + instr->size - 4, 4);
  instr->text = g_strdup(g_strstrip(text));

  char *second = strstr(text, " :: ");
  if (second)
    *second = '\0';
  return decode_statement(&decoding, text, instr, error) &&
         (!second || decode_statement(&decoding, second + strlen(" :: "), instr, error));
}

const struct instr *decode(struct decoder *decoder, uint64_t address, char **error) {
  uint64_t offset = address - CONSTANTS_ADDRESS;
  if (offset % 4 != 0 || offset / 4 >= decoder->dword_count) {
    set_error(error, "there is no code here");
    return NULL;
  }
  struct instr **cached = &decoder->instrs[offset / 4];
  if (!*cached) {
    *cached = g_new0(struct instr, 1);
    if (!decode_at(decoder, offset, *cached, error))
      g_clear_pointer(cached, instr_free);
  }
  return *cached;
}
