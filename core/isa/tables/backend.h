/* The AMDGPU backend's own tables, for the generator. Nothing here is linked into the plugin. */
#ifndef GCN_ISA_TABLES_BACKEND_H
#define GCN_ISA_TABLES_BACKEND_H

#include <llvm-c/ExternC.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* In all of this header, -1 stands for none. */

typedef struct {
  const char *name;
  uint64_t target_flags;
  unsigned size, operand_count, def_count;
  bool pseudo, commutable, variadic, meta, call, is_return, terminator, convergent;
  bool may_load, may_store, may_raise, side_effects, true16, move_immediate, custom_inserter;
  const uint16_t *implicit_defs, *implicit_uses;
  unsigned implicit_def_count, implicit_use_count;
  int e32, e64, sopk, reversed, original, untied_mfma;
  int for_low_half; /* what a true16 pseudo becomes if it gets the low half of a VGPR */
  int scratch_ss_from_sv, scratch_sv_from_ss, scratch_st_from_ss, scratch_sv_from_svs;
} BackendOpcode;

typedef struct {
  int name, type, tied_to; /* in the backend's private numbering */
  int reg_class;           /* none where it depends on the chip */
  bool early_clobber;
} BackendOperand;

typedef struct {
  int encoding; /* in the backend's private numbering; -1 for any other instruction */
  unsigned base, data_dwords, address_dwords;
} BackendImage;

typedef struct {
  const char *name;
  unsigned first_unit, last_unit, unit_count;
} BackendRegister;

typedef struct {
  const char *name;
  unsigned bits, register_count;
  const uint16_t *registers;
} BackendClass;

unsigned BackendGetNumOpcodes(void);
BackendOpcode BackendGetOpcode(unsigned Opcode);
BackendOperand BackendGetOperand(unsigned Opcode, unsigned Index);
/* The real opcode in one column of the encoding table. 0xffff if that family has none, and -1 if
 * the opcode has no row or the table no such column. */
int BackendGetEncoding(unsigned Opcode, unsigned Column);
BackendImage BackendGetImage(unsigned Opcode);
int BackendFindImage(BackendImage Image);

unsigned BackendGetNumRegisters(void);
unsigned BackendGetNumUnits(void);
BackendRegister BackendGetRegister(unsigned Reg);
unsigned BackendGetNumSubRegIndices(void);
/* 0 if Reg has no such part. */
unsigned BackendGetSubRegister(unsigned Reg, unsigned Index);
unsigned BackendGetNumClasses(void);
BackendClass BackendGetClass(unsigned Class);

/* The name of the Nth feature, or NULL past the last. */
const char *BackendGetFeature(unsigned N, unsigned *Bit);

LLVM_C_EXTERN_C_END

#endif
