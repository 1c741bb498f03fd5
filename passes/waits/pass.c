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

/* It keeps to loops: a wait that is met once does not repay the compile time. */
static void run(struct function *fn) {
  if (has_feature(fn, FEATURE_gfx1250_insts) || shortcut(!has_loop(fn)))
    return;
  /* A callee takes every pair as guarded. */
  if (waits_for_pairs(fn) && is_kernel(fn) && shortcut(is_enabled(fn, unguarded_rules)))
    use_unguarded_sgprs(fn);
  struct order *order = read_order(fn);
  FOR_EACH_BLOCK(block, fn) {
    if (!block_of(fn, block)->loop && !leads_into_loop(fn, block))
      continue;
    trace_block(order, block);
    if (!block_of(fn, block)->loop)
      continue;
    share_waits(order, block);
    if (fn->generation < GFX10 && shortcut(is_enabled(fn, gap_rules)))
      fill_gaps(order, block);
  }
}

const struct pass avoid_waits_pass = {
    "gcn-avoid-waits", "GCN avoid waits",
    (struct rule *const[]){unguarded_rules, shared_wait_rules, gap_rules, NULL}, run,
    .optional = true};
