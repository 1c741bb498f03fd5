#include "measure/decode.h"

#include "base/process.h"
#include "base/text.h"

#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <stdlib.h>
#include <string.h>

struct decoder {
  const struct object *object;
  const struct target *target;
  LLVMDisasmContextRef disassemblers[2]; /* by wave64 */
  GQueue dumped;                         /* the instructions of each function in the dump */
};

static void instruction_clear(void *instruction) {
  g_free(((struct instruction *)instruction)->text);
}

static GArray *instructions_new(void) {
  GArray *instructions = g_array_new(false, false, sizeof(struct instruction));
  g_array_set_clear_func(instructions, instruction_clear);
  return instructions;
}

static uint64_t size_of(const GArray *instructions) {
  if (instructions->len == 0)
    return 0;
  const struct instruction *last =
      &g_array_index(instructions, struct instruction, instructions->len - 1);
  return last->offset + last->size;
}

static void append(GArray *instructions, char *text, size_t size) {
  struct instruction instruction = {.text = g_strdup(g_strstrip(text)),
                                    .offset = size_of(instructions),
                                    .size = size,
                                    .target = NO_TARGET,
                                    .label = NO_TARGET};
  g_array_append_val(instructions, instruction);
}

/* Without a disassembler, every word is written as data. */
static GArray *disassemble(LLVMDisasmContextRef disassembler, const uint8_t *code, uint64_t size) {
  GArray *instructions = instructions_new();
  for (uint64_t offset = 0; offset + WORD_BYTES <= size; offset = size_of(instructions)) {
    char text[512];
    size_t length = disassembler ? LLVMDisasmInstruction(disassembler, (uint8_t *)code + offset,
                                                         size - offset, offset, text, sizeof text)
                                 : 0;
    if (length == 0) {
      uint32_t word;
      memcpy(&word, code + offset, length = WORD_BYTES);
      g_snprintf(text, sizeof text, ".long 0x%08" PRIx32, GUINT32_FROM_LE(word));
    }
    append(instructions, text, length);
  }
  return instructions;
}

/* LLVM cannot disassemble gfx6 and gfx7, so their listings come from the code generator's dump.
 * It has a line "BBn_m:" for a block and "\tinstruction ; HEX HEX" for an instruction. */
static void read_dump(struct decoder *decoder) {
  const struct elf *elf = &decoder->object->elf;
  size_t size;
  const char *bytes = elf_entries(elf, elf_section_named(elf, ".AMDGPU.disasm"), 1, &size);
  g_autofree char *dump = g_strndup(bytes, size);
  g_autoptr(GPtrArray) lines = text_lines(dump);
  for (unsigned i = 0; i < lines->len; i++) {
    char *line = lines->pdata[i];
    char *encoding = *line == '\t' ? strrchr(line, ';') : NULL;
    if (g_str_has_prefix(line, "BB") && g_str_has_suffix(line, "_0:")) {
      g_queue_push_tail(&decoder->dumped, instructions_new());
    } else if (encoding && decoder->dumped.tail) {
      size_t words = strlen(encoding) / strlen(" 01234567");
      *encoding = '\0';
      append(decoder->dumped.tail->data, line, words * WORD_BYTES);
    }
  }
}

/* The dump names no function, and its order is the object's only within a section. No size matches
 * a function with inline assembly, which is not dumped. */
static GArray *take_dumped_function(GQueue *dumped, uint64_t size) {
  GList *found = dumped->head;
  while (found && size_of(found->data) != size)
    found = found->next;
  found = found ? found : dumped->head;
  GArray *instructions = found->data;
  g_queue_delete_link(dumped, found);
  return instructions;
}

static LLVMDisasmContextRef new_disassembler(const char *cpu, bool wave64) {
  return LLVMCreateDisasmCPUFeatures(DEFAULT_TRIPLE, cpu, wave64 ? "+wavefrontsize64" : "", NULL, 0,
                                     NULL, NULL);
}

static int try_disassembler(const void *cpu) {
  return new_disassembler(cpu, false) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* LLVM answers with a fatal error, so a child process asks. */
bool decoder_has_disassembler(const char *cpu) {
  SCOPED_PROCESS process = {0};
  return process_call(&process, try_disassembler, cpu);
}

struct decoder *decoder_new(const struct object *object, const struct target *target) {
  struct decoder *decoder = g_new(struct decoder, 1);
  *decoder = (struct decoder){.object = object, .target = target};
  if (!target->has_disassembler)
    read_dump(decoder);
  return decoder;
}

void decoder_free(struct decoder *decoder) {
  process_block_forks();
  LLVMDisasmDispose(decoder->disassemblers[false]);
  LLVMDisasmDispose(decoder->disassemblers[true]);
  process_allow_forks();
  g_queue_clear_full(&decoder->dumped, (GDestroyNotify)g_array_unref);
  g_free(decoder);
}

struct code decode_function(struct decoder *decoder, const struct symbol *function, bool wave64) {
  const uint8_t *bytes = object_code(decoder->object, function);
  if (decoder->dumped.head) {
    GArray *instructions = take_dumped_function(&decoder->dumped, function->size);
    return (struct code){instructions, true, size_of(instructions) == function->size};
  }
  if (!decoder->target->has_disassembler)
    return (struct code){disassemble(NULL, bytes, function->size), false, false};
  process_block_forks();
  if (!decoder->disassemblers[wave64])
    decoder->disassemblers[wave64] = new_disassembler(decoder->target->cpu, wave64);
  GArray *instructions = disassemble(decoder->disassemblers[wave64], bytes, function->size);
  process_allow_forks();
  return (struct code){instructions, true, true};
}
