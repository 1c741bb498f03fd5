#include "listing.h"

#include "command.h"
#include "process.h"

#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 4 };

/* The first match decides. */
static const struct {
  const char *prefix;
  enum figure figure;
} instruction_classes[] = {
    {"v_nop", FIGURE_OTHER},
    {"v_", FIGURE_VALU},
    {"s_load", FIGURE_MEMORY},
    {"s_store", FIGURE_MEMORY},
    {"s_buffer_", FIGURE_MEMORY},
    {"s_scratch_", FIGURE_MEMORY},
    {"s_atomic_", FIGURE_MEMORY},
    {"s_prefetch_", FIGURE_MEMORY},
    {"s_dcache_", FIGURE_MEMORY},
    {"s_mem", FIGURE_MEMORY},
    {"s_wait", FIGURE_OTHER},
    {"s_nop", FIGURE_OTHER},
    {"s_delay_alu", FIGURE_OTHER},
    {"s_clause", FIGURE_OTHER},
    {"s_branch", FIGURE_OTHER},
    {"s_cbranch", FIGURE_OTHER},
    {"s_call", FIGURE_OTHER},
    {"s_setpc", FIGURE_OTHER},
    {"s_swappc", FIGURE_OTHER},
    {"s_swap_pc", FIGURE_OTHER},
    {"s_set_", FIGURE_OTHER},
    {"s_endpgm", FIGURE_OTHER},
    {"s_barrier", FIGURE_OTHER},
    {"s_sendmsg", FIGURE_OTHER},
    {"s_sleep", FIGURE_OTHER},
    {"s_setprio", FIGURE_OTHER},
    {"s_sethalt", FIGURE_OTHER},
    {"s_trap", FIGURE_OTHER},
    {"s_inst_", FIGURE_OTHER},
    {"s_icache_", FIGURE_OTHER},
    {"s_denorm_mode", FIGURE_OTHER},
    {"s_round_mode", FIGURE_OTHER},
    {"s_", FIGURE_SALU},
    {"global_", FIGURE_MEMORY},
    {"flat_", FIGURE_MEMORY},
    {"scratch_", FIGURE_MEMORY},
    {"buffer_", FIGURE_MEMORY},
    {"tbuffer_", FIGURE_MEMORY},
    {"image_", FIGURE_MEMORY},
    {"ds_", FIGURE_MEMORY},
    {"lds_", FIGURE_MEMORY},
    {"tensor_", FIGURE_MEMORY},
    {"cluster_", FIGURE_MEMORY},
};

static enum figure class_of(const char *instruction) {
  for (size_t i = 0; i < G_N_ELEMENTS(instruction_classes); i++)
    if (g_str_has_prefix(instruction, instruction_classes[i].prefix))
      return instruction_classes[i].figure;
  return FIGURE_OTHER;
}

static void add_instruction(struct function *function, GString *listing, const char *instruction) {
  function->figures[FIGURE_INSTRUCTIONS]++;
  function->figures[class_of(instruction)]++;
  g_string_append(listing, "  ");
  g_string_append(listing, instruction);
  g_string_append_c(listing, '\n');
}

struct decoded {
  char *text;
  uint64_t offset;
  int64_t branch_target; /* an offset in the function, or -1 */
};

/* A branch holds a signed distance in words from the next instruction, in its low 16 bits. */
static int64_t branch_target(const struct function_symbol *symbol, uint64_t offset,
                             const char *text) {
  const char *operand = strchr(text, ' ');
  if ((!g_str_has_prefix(text, "s_branch") && !g_str_has_prefix(text, "s_cbranch")) || !operand ||
      !g_ascii_isdigit(operand[1]))
    return -1;
  int16_t distance = (int16_t)(symbol->code[offset] | symbol->code[offset + 1] << 8);
  int64_t target = (int64_t)offset + WORD_BYTES * (1 + distance);
  return target >= 0 && (uint64_t)target <= symbol->size ? target : -1;
}

static GArray *decode(LLVMDisasmContextRef disassembler, const struct function_symbol *symbol) {
  GArray *instructions = g_array_new(false, false, sizeof(struct decoded));
  for (uint64_t offset = 0; offset + WORD_BYTES <= symbol->size;) {
    char text[512];
    size_t size = LLVMDisasmInstruction(disassembler, (uint8_t *)symbol->code + offset,
                                        symbol->size - offset, offset, text, sizeof text);
    if (size == 0) {
      uint32_t word;
      memcpy(&word, symbol->code + offset, size = WORD_BYTES);
      g_snprintf(text, sizeof text, ".long 0x%08" PRIx32, GUINT32_FROM_LE(word));
    }
    g_strstrip(text);
    struct decoded instruction = {g_strdup(text), offset, branch_target(symbol, offset, text)};
    g_array_append_val(instructions, instruction);
    offset += size;
  }
  return instructions;
}

/* Branches go to numbered labels, which unlike distances stay the same when code shrinks. */
static void disassemble(struct function *function, LLVMDisasmContextRef disassembler,
                        const struct function_symbol *symbol) {
  g_autoptr(GArray) decoded = decode(disassembler, symbol);
  struct decoded *instructions = (void *)decoded->data;
  uint64_t end = symbol->size / WORD_BYTES;
  unsigned *label_at_word = g_new0(unsigned, end + 1);
  for (unsigned i = 0; i < decoded->len; i++)
    if (instructions[i].branch_target >= 0)
      label_at_word[instructions[i].branch_target / WORD_BYTES] = 1;
  unsigned labels = 0;
  for (uint64_t word = 0; word <= end; word++)
    if (label_at_word[word])
      label_at_word[word] = ++labels;

  GString *listing = g_string_new(NULL);
  for (unsigned i = 0; i < decoded->len; i++) {
    g_autofree char *text = instructions[i].text;
    unsigned label = label_at_word[instructions[i].offset / WORD_BYTES];
    if (label)
      g_string_append_printf(listing, "L%u:\n", label);
    g_autofree char *branch =
        instructions[i].branch_target < 0
            ? NULL
            : g_strdup_printf("%.*s L%u", (int)strcspn(text, " "), text,
                              label_at_word[instructions[i].branch_target / WORD_BYTES]);
    add_instruction(function, listing, branch ? branch : text);
  }
  if (label_at_word[end])
    g_string_append_printf(listing, "L%u:\n", label_at_word[end]);
  g_free(label_at_word);
  function->listing = g_string_free(listing, false);
}

/* LLVM cannot disassemble gfx6 and gfx7, so their listings come from the code generator's dump.
 * It has a line "BBn_m:" for a block and "\tinstruction ; HEX HEX" for an instruction. */
struct dumped_function {
  char **first_line;
  uint64_t size;
};

static bool is_entry_label(const char *line) {
  return g_str_has_prefix(line, "BB") && g_str_has_suffix(line, "_0:");
}

static char *encoding_in(char *line) {
  return *line == '\t' ? strrchr(line, ';') : NULL;
}

static GArray *split_dump(char **lines) {
  GArray *dumped = g_array_new(false, false, sizeof(struct dumped_function));
  for (char **line = lines; *line; line++) {
    const char *encoding = encoding_in(*line);
    if (is_entry_label(*line))
      g_array_append_vals(dumped, &(struct dumped_function){line + 1, 0}, 1);
    else if (encoding && dumped->len)
      g_array_index(dumped, struct dumped_function, dumped->len - 1).size +=
          strlen(encoding) / strlen(" 01234567") * WORD_BYTES;
  }
  return dumped;
}

/* The dump names no function, and its order is the object's only within a section. */
static char **take_dumped_function(GArray *dumped, uint64_t size) {
  static char *no_lines[] = {NULL};
  if (dumped->len == 0)
    return no_lines;
  unsigned index = 0;
  while (index < dumped->len && g_array_index(dumped, struct dumped_function, index).size != size)
    index++;
  index %= dumped->len; /* no size matches a function with inline assembly, which is not dumped */
  char **first_line = g_array_index(dumped, struct dumped_function, index).first_line;
  g_array_remove_index(dumped, index);
  return first_line;
}

static void read_dumped_function(struct function *function, char **line) {
  GString *listing = g_string_new(NULL);
  for (; *line && !is_entry_label(*line); line++) {
    char *encoding = encoding_in(*line);
    if (encoding) {
      *encoding = '\0';
      add_instruction(function, listing, g_strstrip(*line));
    } else if (g_str_has_prefix(*line, "BB")) {
      g_string_append_printf(listing, "%s\n", *line);
    }
  }
  function->listing = g_string_free(listing, false);
}

static LLVMDisasmContextRef new_disassembler(const char *cpu, bool wave64) {
  return LLVMCreateDisasmCPUFeatures(DEFAULT_TRIPLE, cpu, wave64 ? "+wavefrontsize64" : "", NULL, 0,
                                     NULL, NULL);
}

static int try_disassembler(const void *cpu) {
  return new_disassembler(cpu, false) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* LLVM answers with a fatal error, so a child process asks. */
bool listing_can_disassemble(const char *cpu) {
  SCOPED_PROCESS process = {0};
  return process_call(&process, try_disassembler, cpu);
}

void listing_add_functions(GPtrArray *functions, const struct object *object,
                           const struct target *target, bool wave64) {
  g_auto(GStrv) dump = g_strsplit(object->code_dump ? object->code_dump : "", "\n", -1);
  g_autoptr(GArray) dumped = split_dump(dump);
  process_block_forks();
  LLVMDisasmContextRef disassembler =
      target->has_disassembler ? new_disassembler(target->cpu, wave64) : NULL;
  for (unsigned i = 0; i < object->functions->len; i++) {
    const struct function_symbol *symbol =
        &g_array_index(object->functions, struct function_symbol, i);
    struct function *function = function_new(symbol->name);
    function->figures[FIGURE_BYTES] = (int64_t)symbol->size;
    for (int figure = FIGURE_INSTRUCTIONS; figure <= FIGURE_OTHER; figure++)
      function->figures[figure] = 0;
    if (disassembler)
      disassemble(function, disassembler, symbol);
    else
      read_dumped_function(function, take_dumped_function(dumped, symbol->size));
    g_ptr_array_add(functions, function);
  }
  LLVMDisasmDispose(disassembler);
  process_allow_forks();
}

char *listing_without_register_numbers(const char *listing) {
  GString *result = g_string_sized_new(strlen(listing));
  for (const char *next = listing; *next;) {
    bool starts_word = next == listing || !(g_ascii_isalnum(next[-1]) || next[-1] == '_');
    char letter = *next++;
    g_string_append_c(result, letter);
    if (!starts_word || !strchr("vsa", letter))
      continue;
    char *end;
    if (g_ascii_isdigit(*next)) {
      next += strspn(next, G_CSET_DIGITS);
      g_string_append_c(result, '#');
    } else if (*next == '[') {
      long first = strtol(next + 1, &end, 10);
      long last = *end == ':' ? strtol(end + 1, &end, 10) : first;
      g_string_append_printf(result, "[#%ld", last - first + 1);
      next = end;
    }
  }
  return g_string_free(result, false);
}
