/* The C API: opcodes, registers and features by name. */
#include "plugin/api/handles.h"
#include "plugin/messages.h"

#include <string.h>
#include <strings.h>

static const char *text_at(unsigned index) {
  return &name_text[name_table[index].text];
}

static unsigned first_not_below(enum name_kind kind, const char *name) {
  unsigned low = 0, high = NAME_COUNT;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    int order = (int)name_table[middle].kind - (int)kind;
    if ((order ? order : strcasecmp(text_at(middle), name)) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

unsigned number_of_name(enum name_kind kind, const char *name) {
  static const char *const kinds[] = {
      [OPCODE_NAME] = "opcode", [REGISTER_NAME] = "register", [FEATURE_NAME] = "feature"};
  enum { MAX_SUGGESTIONS = 6 };
  unsigned first = first_not_below(kind, name);
  char *similar = NULL;
  for (unsigned i = first; i < NAME_COUNT && i < first + MAX_SUGGESTIONS; i++) {
    if (name_table[i].kind != kind || strncasecmp(text_at(i), name, strlen(name)) != 0)
      break;
    if (!text_at(i)[strlen(name)])
      return name_table[i].number;
    append(&similar, "%s%s", similar ? ", " : "; these begin so: ", text_at(i));
  }
  refuse("a library names the unknown %s '%s'%s", kinds[kind], name, similar ? similar : "");
}

GCNOpcodeRef GCNGetOpcodeByName(const char *Name) {
  return (GCNOpcodeRef)opcode_info(number_of_name(OPCODE_NAME, Name));
}

const char *GCNGetOpcodeName(GCNOpcodeRef Opcode) {
  for (unsigned i = 0; name_table[i].kind == OPCODE_NAME; i++)
    if (name_table[i].number == unwrap_opcode(Opcode))
      return text_at(i);
  return "";
}

GCNOperandRef GCNGetRegisterByName(GCNFunctionRef F, const char *Name) {
  return wrap_operand(F, reg_operand(number_of_name(REGISTER_NAME, Name)), NULL);
}

bool GCNHasFeature(GCNFunctionRef F, const char *Name) {
  return has_feature(F->fn, number_of_name(FEATURE_NAME, Name));
}

uint64_t traits_of_kind(GCNKind kind) {
  static const uint64_t traits[] = {
      [GCNScalarALU] = IS_SALU,    [GCNVectorALU] = IS_VALU,
      [GCNLDSAccess] = IS_LDS,     [GCNMatrix] = IS_MFMA | IS_WMMA | IS_SWMMAC,
      [GCNFlatAccess] = IS_FLAT,   [GCNBufferAccess] = IS_BUFFER,
      [GCNImageAccess] = IS_IMAGE, [GCNLoad] = MAY_LOAD,
      [GCNStore] = MAY_STORE,      [GCNMove] = IS_MOVE,
      [GCNCall] = IS_CALL,         [GCNTerminator] = IS_TERMINATOR};
  return traits[kind];
}

bool GCNIsKind(GCNOpcodeRef Opcode, GCNKind Kind) {
  return has_trait(unwrap_opcode(Opcode), traits_of_kind(Kind));
}
