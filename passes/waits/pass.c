/* gcn-avoid-waits: orders and registers for which LLVM inserts fewer waits and no-ops. It runs
 * before the passes that insert them, and so removes none. See docs/passes/waits.md. */
#include "core/analysis/waits.h"
#include "passes/passes.h"
#include "passes/waits/rules.h"

static bool is_kernel(const struct function *fn) {
  return LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref)) == LLVMAMDGPUKERNELCallConv;
}

static void run(struct function *fn) {
  if (has_feature(fn, FEATURE_gfx1250_insts))
    return;
  /* A callee takes every pair as guarded. */
  if (waits_for_pairs(fn) && is_kernel(fn) && is_enabled(fn, unguarded_rules))
    use_unguarded_sgprs(fn);
  struct order *order = read_order(fn);
  FOR_EACH_BLOCK(block, fn) {
    trace_block(order, block);
    share_waits(order, block);
    if (fn->generation < GFX10 && is_enabled(fn, gap_rules))
      fill_gaps(order, block);
  }
}

const struct pass avoid_waits_pass = {
    "gcn-avoid-waits", "GCN avoid waits",
    (struct rule *const[]){unguarded_rules, shared_wait_rules, gap_rules, NULL}, run,
    .optional = true};
