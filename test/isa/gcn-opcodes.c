/* gcn-opcodes CPU: prints a line for each pseudo opcode that the CPU's encoding families have:
 *
 *   V_ADD_U32_e64 v_add_nc_u32 yes V_ADD_U32_e32 ...
 *
 * That is its name, its mnemonic, has_opcode's answer, and the opcodes that the tables lead to. */
#include "core/isa/function.h"
#include "core/isa/tables/generator.h"
#include "test/isa/chip.h"

#include <string.h>

/* A later family of a chip overrides an earlier one. */
static int encoding_on(const struct function *fn, unsigned opcode) {
  int real = NO_OPCODE;
  for (int family = FAMILY_COUNT - 1; family >= 0 && real == NO_OPCODE; family--)
    if (fn->families >> family & 1)
      real = real_opcode(opcode, family);
  return real;
}

static void print_successor(unsigned opcode) {
  if (opcode != NO_OPCODE)
    printf(" %s", BackendGetOpcode(opcode).name);
}

static void print_opcode(const struct function *fn, unsigned opcode) {
  int real = encoding_on(fn, opcode);
  const char *mnemonic = real < 0 || real == NO_OPCODE ? NULL : ChipGetMnemonic(fn->ref, real);
  if (!mnemonic)
    return;
  printf("%s %.*s %s", BackendGetOpcode(opcode).name, (int)strcspn(mnemonic, " \t"), mnemonic,
         has_opcode(fn, opcode) ? "yes" : "no");
  print_successor(opcode_info(opcode)->short_form);
  print_successor(opcode_info(opcode)->commuted);
  for (size_t i = 0; i < RELATION_COUNT; i++)
    if (relation_table[i].from == opcode)
      print_successor(relation_table[i].to);
  putchar('\n');
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: gcn-opcodes CPU\n", stderr);
    return 2;
  }
  examine_witnesses();
  struct function fn = open_function(ChipCreate(argv[1]));
  for (unsigned opcode = 0; opcode < OPCODE_COUNT; opcode++)
    if (BackendGetOpcode(opcode).pseudo)
      print_opcode(&fn, opcode);
  ChipDispose(fn.ref);
  return 0;
}
