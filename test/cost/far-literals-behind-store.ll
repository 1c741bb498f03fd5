; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s --implicit-check-not=s_wait_xcnt

; As near-literals-behind-store.ll, for a constant whose users lie far apart.
; CHECK: s_mov_b32 {{s[0-9]+}}, 0x41200000
define amdgpu_kernel void @k(ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr float, ptr addrspace(1) %in, i32 %id
  %v = uitofp i32 %id to float
  store float %v, ptr addrspace(1) %p
  call void @llvm.amdgcn.sched.barrier(i32 0)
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
  call void asm sideeffect "; use $0 $1 $2", "v,v,v"(float %x6, float %v, i32 %id)
  ret void
}
