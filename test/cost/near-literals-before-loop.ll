; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s

; Once the VALU has read a pair of SGPRs, its later writes need s_wait_alu. So the mask keeps out of
; the pairs that the loop counts in.
; CHECK: s_mov_b32 [[MASK:s[0-9]+]], 0xff00ff
; CHECK-COUNT-4: v_and_b32_e32 v{{.}}, [[MASK]],
; CHECK: Loop Header
; CHECK-NOT: s_wait_alu
; CHECK: s_endpgm
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, i32 %seed) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 %id
  %v = load <4 x i32>, ptr addrspace(1) %q
  %m = and <4 x i32> %v, splat (i32 16711935)
  store <4 x i32> %m, ptr addrspace(1) %q
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ %seed, %entry ], [ %h5, %loop ]
  %h1 = mul i32 %h, %h
  %h2 = lshr i32 %h1, 7
  %h3 = xor i32 %h2, %h1
  %h4 = mul i32 %h3, %h2
  %h5 = add i32 %h4, %h1
  %i1 = add i32 %i, %h5
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
