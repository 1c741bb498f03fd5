; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s

; As near-literals-before-loop.ll, for a constant whose users lie far apart.
; CHECK: s_mov_b32 [[TEN:s[0-9]+]], 0x41200000
; CHECK-COUNT-6: v_add_f32_e32 v{{.}}, [[TEN]],
; CHECK: Loop Header
; CHECK-NOT: s_wait_alu
; CHECK: s_endpgm
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, i32 %seed) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr float, ptr addrspace(1) %p, i32 %id
  %v = load float, ptr addrspace(1) %q
  %x0 = fmul float %v, %v
  %d1 = fdiv float %v, %x0
  %x1 = fadd float %d1, 10.0
  %d2 = fdiv float %v, %x1
  %x2 = fadd float %d2, 10.0
  %d3 = fdiv float %v, %x2
  %x3 = fadd float %d3, 10.0
  %d4 = fdiv float %v, %x3
  %x4 = fadd float %d4, 10.0
  %d5 = fdiv float %v, %x4
  %x5 = fadd float %d5, 10.0
  %d6 = fdiv float %v, %x5
  %x6 = fadd float %d6, 10.0
  store float %x6, ptr addrspace(1) %q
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
