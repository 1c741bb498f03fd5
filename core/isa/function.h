/* The function that a pass works on, and the facts about its subtarget. */
#ifndef GCN_ISA_FUNCTION_H
#define GCN_ISA_FUNCTION_H

#include "core/isa/opcodes.h"
#include "shim/registers.h"

enum generation { GFX6 = 6, GFX7, GFX8, GFX9, GFX10, GFX11, GFX12 };

/* What only the backend's machineFunctionInfo knows. */
struct function_info {
  bool is_entry; /* a kernel or a shader, whose frame starts at offset 0 */
  bool ieee_mode, no_signed_zeros;
  bool f32_denormal_results, f64_f16_denormal_results;
  unsigned scratch_resource, frame_pointer, stack_pointer;
  int emergency_slot; /* the frame index that prologepilog keeps for one register, or -1 */
  unsigned occupancy; /* waves per SIMD that the scheduler aimed for */
};

struct function {
  MIRFunctionRef ref;
  MIRProperties is; /* fn->is.ssa, fn->is.no_virtual_registers */
  enum generation generation;
  unsigned cpu; /* its number in the tables */
  bool wave32;
  unsigned vcc, exec; /* VCC_LO and EXEC_LO in wave32 */

  struct function_info info; /* read it through function_info() */
  bool has_info;

  /* What core/analysis has worked out so far, each on first need. */
  struct allocation *allocations;
  max_align_t *spare; /* what is left of the newest, or of the first on the stack */
  size_t spare_count;
  struct notes *notes;
  struct survey *survey;
  struct cfg *cfg;
  struct liveness *liveness;
  struct block_lanes *block_lanes;
  struct known_register *known;
  unsigned known_count;
  struct vgpr_pressure *pressure;
  struct lane_sets *lane_sets;
  struct waits *waits;
  struct reg_set *affordable;
  bool ignores_live_ins;
  bool knows_unseen_readers, reads_src_scc, reads_src_vccz;

  struct driver *driver; /* these two are core/rewrite's */
  struct proposal *proposal;
  void *state; /* the running pass's own */
};

struct function open_function(MIRFunctionRef ref);

static inline bool has_feature(const struct function *fn, enum feature feature) {
  return MIRHasFeature(fn->ref, feature);
}

/* Slow at the first call in a pass, so ask only once a rule needs the answer. If LLVM does not
 * give one of the fields, the compile ends with an error. */
const struct function_info *function_info(struct function *fn);

/* Whether the function is marked optsize or minsize. */
bool optimizes_for_size(const struct function *fn);
/* Whether it is marked strictfp, and so may run in another mode than its attributes give. */
bool is_strictfp(const struct function *fn);
/* Whether LLVM has found it to wait on memory, and so lets its occupancy fall as low as 4. */
bool trades_waves_for_loads(const struct function *fn);

/* Whether stack accesses are flat-scratch ones, with per-lane addresses in the stack and frame
 * pointers. Otherwise they are buffer accesses, and those pointers are scaled by the wave size. */
bool uses_flat_scratch(const struct function *fn);

/* Whether LLVM assembles the opcode for this chip, or expands it for every chip. The answer is no
 * for what only instruction selection makes, such as images and control-flow pseudos. */
bool has_opcode(const struct function *fn, unsigned opcode);

/* Whether a 16-bit operation clears the high half of its destination. */
bool zeroes_high_half(const struct function *fn, unsigned opcode);

/* Whether it is a kernel or a shader, which nothing calls. */
bool is_entry_point(const struct function *fn);

#endif
