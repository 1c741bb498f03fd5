#include "subject.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

/* The no-ops that align what follows a jump can never run, and do not count. */
static void list_instructions(struct subject *subject) {
  const struct gcn_object *object = subject->build->object;
  uint8_t *code = object->constants->data + (subject->address - CONSTANTS_ADDRESS);
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  LLVMDisasmContextRef disassembler = LLVMCreateDisasmCPUFeatures(
      "amdgcn-amd-amdhsa", object->target->cpu,
      subject->wave_size == 64 ? "+wavefrontsize64" : "+wavefrontsize32", NULL, 0, NULL, NULL);
  bool follows_jump = false;
  for (uint64_t at = 0; at + 4 <= subject->size;) {
    char text[32] = "";
    size_t size =
        LLVMDisasmInstruction(disassembler, code + at, subject->size - at, at, text, sizeof text);
    if (!follows_jump || !(strstr(text, "s_nop 0") || strstr(text, "s_code_end"))) {
      subject->reach[at / 4] = NOT_COVERED;
      subject->instructions++;
      follows_jump =
          strstr(text, "s_branch") || strstr(text, "s_endpgm") || strstr(text, "s_setpc");
    }
    at += MAX(size, 4);
  }
  LLVMDisasmDispose(disassembler);
}

struct subject subject_new(struct build *build, const char *name,
                           const struct interface *interface) {
  const struct symbol *symbol = g_hash_table_lookup(build->object->symbols, name);
  struct subject subject = {
      .build = build,
      .name = name,
      .interface = interface,
      .metadata = kernel_metadata(build, name),
      .address = symbol->address,
      .size = symbol->size,
      .wave_size = wave_size_of(build, name, interface),
      .reach = g_new0(uint8_t, symbol->size / 4 + 1),
  };
  list_instructions(&subject);
  return subject;
}

void subject_clear(struct subject *subject) {
  g_free(subject->reach);
}

unsigned cover(struct subject *subject, const GArray *addresses) {
  unsigned before = subject->covered;
  for (unsigned i = 0; i < addresses->len; i++) {
    uint64_t address = g_array_index(addresses, uint64_t, i);
    if (is_uncovered(subject, address)) {
      subject->reach[(address - subject->address) / 4] = COVERED;
      subject->covered++;
    }
  }
  return subject->covered - before;
}
