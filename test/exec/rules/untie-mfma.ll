; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -filetype=obj %s -o %t.stock.o
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module %s | FileCheck %s
; CHECK: same 100%
define amdgpu_kernel void @f(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <16 x float>, ptr addrspace(1) %data, i32 %lane
  %a = load float, ptr addrspace(1) %row
  %sum = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float %a, float %a, <16 x float> splat (float 2.0), i32 0, i32 0, i32 0)
  store <16 x float> %sum, ptr addrspace(1) %row
  ret void
}
