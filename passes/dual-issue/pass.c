/* gcn-dual-issue: two VALU operations in one issue slot. See docs/passes/dual-issue.md. */
#include "core/isa/dual-issue.h"
#include "passes/dual-issue/pairs.h"
#include "passes/passes.h"
#include "shim/host.h"

static bool has_two_halves(MIRBlockRef block) {
  unsigned count = 0;
  for (MIRInstrRef ref = MIRGetFirstInstr(block); ref && count < 2; ref = MIRGetNextInstr(ref))
    count += may_be_half(MIRGetOpcode(ref));
  return count == 2;
}

static void run(struct function *fn) {
  bool has_vopd = has_dual_issue(fn) && MIRGetOptionFlag(MIRFindOption("amdgpu-enable-vopd"));
  bool has_packed = fn->generation == GFX9 && has_feature(fn, FEATURE_packed_fp32_ops) &&
                    shortcut(is_enabled(fn, pair_f32_rules));
  if (!has_vopd && !has_packed)
    return;
  struct order *order = read_order(fn);
  FOR_EACH_BLOCK(block, fn) {
    if (!has_vopd || has_two_halves(block)) {
      trace_block(order, block);
      (has_vopd ? pair_for_vopd : pair_for_packed_f32)(order, block);
    } else {
      trace_loads(order, block);
    }
  }
}

const struct pass dual_issue_pass = {"gcn-dual-issue", "GCN dual issue",
                                     (struct rule *const[]){vopd_rules, pair_f32_rules, NULL}, run,
                                     .optional = true};
