/* LLVM's printer, assembler and encoder for one CPU. Nothing here is linked into the plugin. */
#ifndef GCN_ISA_TABLES_ASSEMBLER_H
#define GCN_ISA_TABLES_ASSEMBLER_H

#include <llvm-c/ExternC.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct BackendOpaqueCPU *BackendCPURef;

enum { BackendMaxOperands = 40 };

typedef struct {
  unsigned opcode; /* a real one, not a pseudo */
  struct {
    unsigned reg; /* 0 for an immediate */
    int imm;
  } operands[BackendMaxOperands];
} BackendInstr;

typedef struct {
  uint8_t size, bytes[23];
} BackendCode;

/* The name of the Nth CPU in alphabetical order, or NULL past the last. */
const char *BackendGetCPUName(unsigned N);
/* A CPU lives until the program ends. */
BackendCPURef BackendCreateCPU(const char *Name);

bool BackendHasFeature(BackendCPURef CPU, unsigned Bit);
/* Changes this one feature, and none that it implies. */
void BackendSetFeature(BackendCPURef CPU, unsigned Bit, bool On);
/* The register class of an operand, or -1. */
int BackendGetOperandClass(BackendCPURef CPU, unsigned Opcode, unsigned Index);

/* These two take any instruction, whether or not the CPU has it. The caller frees the line. */
char *BackendPrint(BackendCPURef CPU, const BackendInstr *Instr);
BackendCode BackendEncode(BackendCPURef CPU, const BackendInstr *Instr);

/* Assembles each line. Its code is empty if the assembler refuses it. */
void BackendAssemble(BackendCPURef CPU, char *const *Lines, unsigned Count, BackendCode *Codes);

LLVM_C_EXTERN_C_END

#endif
