/* A pass that changes nothing. It reports each LDS access inside a loop:
 *
 *   llc -load-pass-plugin=liblds-in-loops.so -pass-remarks=lds-in-loops kernel.ll
 *   clang -fpass-plugin=liblds-in-loops.so -Rpass=lds-in-loops -gline-tables-only kernel.cl
 *
 * It runs before the scheduler, which hides neighbouring accesses in bundles. */
#include <gcnpasses.h>
#include <stddef.h>

static void report(GCNFunctionRef F, void *Data) {
  (void)Data;
  for (GCNBlockRef B = GCNGetFirstBlock(F); B; B = GCNGetNextBlock(B)) {
    unsigned Depth = GCNGetLoopDepth(GCNGetLoop(F, B));
    for (GCNInstrRef I = GCNGetFirstInstr(B); I && Depth; I = GCNGetNextInstr(I))
      if (GCNIsKind(GCNGetOpcode(I), GCNLDSAccess))
        GCNEmitRemark(F, I, "%s has %s in a loop of depth %u", GCNGetFunctionName(F),
                      GCNGetOpcodeName(GCNGetOpcode(I)), Depth);
  }
}

GCN_LIBRARY {
  GCNPassRef Pass = GCNAddPass("lds-in-loops", "Report LDS accesses in loops", GCNAfterAllocation);
  GCNAddFunctionCallback(Pass, report, NULL);
}
