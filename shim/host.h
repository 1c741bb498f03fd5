/* What a plugin asks of the program that loaded it: passes, the pipeline, options, diagnostics. */
#ifndef GCN_SHIM_HOST_H
#define GCN_SHIM_HOST_H

#include "shim/mir.h"

LLVM_C_EXTERN_C_BEGIN

/* ---- Passes. Strings and data must live as long as the process. ---- */

typedef struct {
  const char *name, *title;
  bool optional; /* skipped under optnone, -opt-bisect-limit and -opt-disable */
  bool preserves_cfg;
  /* Returns whether F changed. `*State` is NULL at a module's first function, and is the pass's. */
  bool (*run)(const void *Data, void **State, MIRFunctionRef F);
  void (*finish)(void *State); /* called after the module's last function */
  const void *data;
} MIRPass;

enum { MIRMaxPasses = 48 };
void MIRRegisterPass(MIRPass Pass);
/* Whether a pass of this name is registered. */
bool MIRHasPass(const char *Name);

/* ---- The code generation pipeline, while it is being built ---- */

typedef struct MIROpaquePipeline *MIRPipelineRef;

/* Has Callback called for every pipeline of the legacy pass manager, on any thread. */
void MIROnPipeline(void (*Callback)(MIRPipelineRef P));
/* The architecture, as in a triple. */
const char *MIRGetPipelineArch(MIRPipelineRef P);
bool MIRPipelineOptimizes(MIRPipelineRef P);
/* Runs Pass after every instance of Anchor. */
void MIRInsertPassAfter(MIRPipelineRef P, const char *Anchor, const char *Pass);
/* Runs Pass before all others, whatever -start-before or -start-after say. */
void MIRInsertPassFirst(MIRPipelineRef P, const char *Pass);
/* Calls Start before any pass sees a module, and skips the optional passes for whose name Refuses,
 * which may be NULL, returns true. */
void MIRWatchModules(MIRPipelineRef P, void (*Start)(LLVMModuleRef M),
                     bool (*Refuses)(const char *Name, size_t Length));

/* ---- Command-line options ---- */

/* Set is called at each occurrence. A text is the end of the host's own argument, not a copy. */
void MIRAddOption(const char *Name, const char *ValueName, const char *Help,
                  void (*Set)(const char *Value));
void MIRAddFlag(const char *Name, const char *Help, void (*Set)(bool Value));

typedef struct MIROpaqueOption *MIROptionRef;

/* One of the host's own options, or NULL. It stays readable after LLVM has shut down, when it can
 * no longer be looked up. */
MIROptionRef MIRFindOption(const char *Name);
/* The name's string, which lies in the library that added the option. */
const char *MIRGetOptionName(MIROptionRef Option);
/* The value of an option, which must be of this type; "" or false for NULL. */
const char *MIRGetOptionText(MIROptionRef Option);
bool MIRGetOptionFlag(MIROptionRef Option);

/* ---- Diagnostics ---- */

bool MIRWantsRemarks(MIRFunctionRef F, const char *Group);
void MIREmitRemark(MIRInstrRef At, const char *Group, const char *Name, const char *Message,
                   bool Missed);
/* Reports an error in F through the host's handler, which may return. */
void MIREmitError(MIRFunctionRef F, const char *Message);
/* Removes the output files that the host has opened and not finished. */
void MIRRemoveUnfinishedFiles(void);

LLVM_C_EXTERN_C_END

#endif
