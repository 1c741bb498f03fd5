; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s --implicit-check-not=s_wait_xcnt --implicit-check-not=depctr
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s --implicit-check-not=s_wait_xcnt --implicit-check-not=depctr

; A write of an SGPR that the store may still read would have to wait.
; CHECK: s_mov_b32 {{s[0-9]+}}, 0xff00ff
define amdgpu_kernel void @k(ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v = call <5 x i32> asm sideeffect "; def $0", "=v"()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %id
  store i32 %id, ptr addrspace(1) %p
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %m = and <5 x i32> %v, splat (i32 16711935)
  call void asm sideeffect "; use $0", "v"(<5 x i32> %m)
  ret void
}
