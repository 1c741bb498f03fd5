/* What LLVM's wait and hazard passes do at one instruction. docs/cost.md has the table. */
#ifndef GCN_ANALYSIS_WAIT_MODEL_H
#define GCN_ANALYSIS_WAIT_MODEL_H

#include "core/analysis/dwords.h"
#include "core/analysis/effects.h"

struct wait_model {
  enum generation generation;
  bool tracks_pairs, tracks_masks; /* as gfx120x does, and as gfx11 does in wave64 */
  bool holds_sources, holds_sgprs; /* as gfx1250 does, and as gfx1010 does */
  bool delays_valu_reads;          /* of an SGPR that the VALU wrote, as gfx942 does */
};

struct wait_model wait_model_of(const struct function *fn);

/* All that the waits depend on in one instruction. */
struct footprint {
  unsigned opcode;
  struct dword_set reads, writes;
};

struct footprint footprint_of(const struct operands *instr);
struct footprint footprint_at(MIRInstrRef ref);
bool leaves_function(unsigned opcode);

/* What is under way between two instructions. */
struct wait_state {
  struct dword_set loading, held; /* by memory accesses, as results and as sources */
  struct dword_set cooling;       /* VGPRs that must not be written for `cooling_time` slots */
  unsigned cooling_time;
  sgpr_set just_written[5]; /* by the VALU, in the latest slot first */
  sgpr_set read_as_mask;
  sgpr_set pairs_read, salu_written, valu_written;
};

/* Advances `state` over an instruction, and returns the issue slots that LLVM adds for it. */
unsigned pass_instr(const struct wait_model *model, struct wait_state *state,
                    const struct footprint *in);
/* If not, an instruction can be passed over unread. */
bool may_change_state(const struct wait_model *model, const struct wait_state *state,
                      MIRInstrRef ref);
/* Adds `other` to what may be under way, and returns whether something lasting was new. */
bool merge_states(struct wait_state *restrict state, const struct wait_state *restrict other);

#endif
