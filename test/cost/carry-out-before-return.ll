; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s

; A return waits for every write of VCC, so the unused carry-out stays in null.
; CHECK: s_wait_alu
; CHECK-NEXT: v_add_co_ci_u32_e64 v1, null,
; CHECK-NEXT: s_setpc_b64
define i64 @f(i64 %x, i64 %y) {
  %s = add i64 %x, %y
  ret i64 %s
}
