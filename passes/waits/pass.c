/* gcn-avoid-waits: orders and registers for which LLVM inserts fewer waits and no-ops. It runs
 * before the passes that insert them, and so removes none. See docs/passes/waits.md. */
#include "core/analysis/cfg.h"
#include "core/analysis/waits.h"
#include "passes/passes.h"
#include "passes/waits/rules.h"

static bool is_kernel(const struct function *fn) {
  return LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref)) == LLVMAMDGPUKERNELCallConv;
}

static bool has_loop(struct function *fn) {
  FOR_EACH_BLOCK(block, fn) {
    if (block_of(fn, block)->loop)
      return true;
  }
  return false;
}

static bool leads_into_loop(struct function *fn, MIRBlockRef block) {
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;)
    if (block_of(fn, MIRGetSuccessor(block, i))->loop)
      return true;
  return false;
}

static bool is_vector_load(unsigned opcode) {
  return has_trait(opcode, MAY_LOAD) && has_trait(opcode, IS_FLAT | IS_BUFFER | IS_IMAGE);
}

/* Whether a vector memory load follows another with work in between. */
static bool has_loads_apart(MIRBlockRef block) {
  bool has_load = false, has_gap = false;
  FOR_EACH_INSTR(ref, block) {
    bool is_load = is_vector_load(MIRGetOpcode(ref));
    if (is_load && has_gap)
      return true;
    has_gap = has_load && !is_load;
    has_load |= is_load;
  }
  return false;
}

/* A trip to memory is worth saving anywhere. A slot repays the compile time only in a loop. */
static void improve_block(struct order *order, MIRBlockRef block) {
  bool is_in_loop = block_of(order->fn, block)->loop;
  trace_block(order, block);
  rename_past_loads(order, block);
  if (is_in_loop)
    share_waits(order, block);
  if (!optimizes_for_size(order->fn))
    overlap_loads(order, block);
  if (is_in_loop && order->fn->generation < GFX10 && shortcut(is_enabled(order->fn, gap_rules)))
    fill_gaps(order, block);
}

static void run(struct function *fn) {
  if (has_feature(fn, FEATURE_gfx1250_insts))
    return;
  /* A callee takes every pair as guarded. */
  if (waits_for_pairs(fn) && is_kernel(fn) && shortcut(has_loop(fn)) &&
      shortcut(is_enabled(fn, unguarded_rules)))
    use_unguarded_sgprs(fn);
  struct order *order = NULL;
  FOR_EACH_BLOCK(block, fn) {
    bool is_wanted = block_of(fn, block)->loop || has_loads_apart(block);
    if (!is_wanted && !leads_into_loop(fn, block))
      continue;
    order = order ? order : read_order(fn);
    if (is_wanted)
      improve_block(order, block);
    else
      trace_loads(order, block);
  }
}

const struct pass avoid_waits_pass = {
    "gcn-avoid-waits", "GCN avoid waits",
    (struct rule *const[]){unguarded_rules, overlap_rules, shared_wait_rules, gap_rules, NULL}, run,
    .optional = true};
