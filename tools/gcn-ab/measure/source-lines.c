#include "measure/source-lines.h"

#include "base/command.h"
#include "base/process.h"
#include "base/text.h"
#include "config.h"
#include "measure/decode.h"
#include "model/function.h"

#include <inttypes.h>
#include <jansson.h>

/* The branch back has the line of the loop statement. Where it has none, the instructions before it
 * are asked, and then the first ones of the loop. */
enum { WORDS_ASKED = 8, QUESTIONS_PER_LOOP = 2 * WORDS_ASKED };

/* In a relocatable object, every section starts at address 0. The copy gives each its own. */
static GBytes *with_distinct_addresses(const struct elf *elf, GBytes *file) {
  if (elf->header->e_type != ET_REL)
    return g_bytes_ref(file);
  uint8_t *copy = g_memdup2(elf->bytes, g_bytes_get_size(file));
  Elf64_Shdr *sections = (void *)(copy + elf->header->e_shoff);
  for (size_t i = 1; i < elf->section_count; i++)
    if (sections[i].sh_flags & SHF_ALLOC)
      sections[i].sh_addr = sections[i].sh_offset;
  return g_bytes_new_take(copy, g_bytes_get_size(file));
}

static uint64_t address_of(const struct elf *elf, const struct symbol *symbol) {
  if (elf->header->e_type == ET_REL)
    return symbol->place;
  return symbol->section->sh_addr + symbol->place - symbol->section->sh_offset;
}

static void ask_about(GString *questions, const struct loop *loop, uint64_t start, uint64_t size) {
  for (uint64_t step = 0; step < WORDS_ASKED * WORD_BYTES; step += WORD_BYTES)
    g_string_append_printf(questions, "0x%" PRIx64 "\n",
                           start + loop->latch - MIN(step, loop->latch));
  for (uint64_t step = 0; step < WORDS_ASKED * WORD_BYTES; step += WORD_BYTES)
    g_string_append_printf(questions, "0x%" PRIx64 "\n",
                           start + MIN(loop->header + step, size - WORD_BYTES));
}

static void take_answer(struct loop *loop, const char *text) {
  json_auto_t *answer = json_loads(text, 0, NULL);
  const char *file;
  int line;
  if (json_unpack(answer, "{s:[{s:s, s:i}]}", "Symbol", "FileName", &file, "Line", &line) == 0 &&
      line > 0 && *file) {
    loop->source_file = g_intern_string(file);
    loop->source_line = line;
  }
}

void source_lines_find(GPtrArray *functions, const struct object *object, GBytes *file) {
  if (!elf_section_named(&object->elf, ".debug_line"))
    return;
  g_autoptr(GPtrArray) loops = g_ptr_array_new();
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < functions->len; i++) {
    const struct function *function = functions->pdata[i];
    const struct symbol *symbol = &g_array_index(object->functions, struct symbol, i);
    for (unsigned j = 0; j < function->loops->len; j++)
      ask_about(text, function->loops->pdata[j], address_of(&object->elf, symbol), symbol->size);
    g_ptr_array_extend(loops, function->loops, NULL, NULL);
  }
  g_autoptr(GBytes) questions = g_string_free_to_bytes(text);
  if (loops->len == 0)
    return;

  g_autoptr(GBytes) copy = with_distinct_addresses(&object->elf, file);
  g_autoptr(GPtrArray) command = command_new(
      GCN_LLVM_BINDIR "/llvm-symbolizer", "--obj=" PROCESS_EXTRA_PATH, "--output-style=JSON",
      "--relativenames", "--functions=none", "--no-debuginfod", NULL);
  SCOPED_PROCESS symbolizer = {.input = questions, .extra_input = copy};
  process_run(&symbolizer, command);
  g_autoptr(GPtrArray) answers = text_lines(process_text(symbolizer.output));
  for (unsigned i = 0; i < MIN(answers->len, loops->len * QUESTIONS_PER_LOOP); i++) {
    struct loop *loop = loops->pdata[i / QUESTIONS_PER_LOOP];
    if (!loop->source_file)
      take_answer(loop, answers->pdata[i]);
  }
}
