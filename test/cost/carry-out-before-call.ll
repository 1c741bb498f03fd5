; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s

; A call waits for every write of VCC, so the unused carry-out stays in null.
; CHECK: Loop Header
; CHECK: v_add_co_ci_u32_e64 v1, null,
; CHECK-NOT: depctr_va_vcc
; CHECK: s_swappc_b64
define i64 @f(ptr inreg %step, i64 %x, i64 inreg %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %a = phi i64 [ %x, %entry ], [ %r, %loop ]
  %s = add i64 %a, %i
  %r = call i64 %step(i64 %s) #0
  %i1 = add i64 %i, 1
  %more = icmp ne i64 %i1, %n
  br i1 %more, label %loop, label %end
end:
  ret i64 %r
}
attributes #0 = { nounwind "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
