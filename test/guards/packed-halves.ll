; Beside an MFMA, si-pre-emit-peephole would split the fma into two that read two SGPRs each.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -pass-remarks-missed=gcn -filetype=obj %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s

; CHECK: forward-copy was refused: {{.*}} (guard packed-halves)

define amdgpu_kernel void @beside_mfma(ptr addrspace(1) %p, ptr addrspace(1) %q, <4 x float> %z) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = getelementptr <16 x float>, ptr addrspace(1) %p, i32 %t
  %h = getelementptr <4 x float>, ptr addrspace(1) %q, i32 %t
  %z2 = bitcast <4 x float> %z to <4 x float>
  %x = shufflevector <4 x float> %z, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %y = shufflevector <4 x float> %z2, <4 x float> poison, <4 x i32> <i32 1, i32 1, i32 2, i32 2>
  %v = load <4 x float>, ptr addrspace(1) %h
  %v0 = extractelement <4 x float> %v, i32 0
  %m = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %v0, float %v0, <16 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %r = call <4 x float> @llvm.fma.v4f32(<4 x float> %x, <4 x float> %y, <4 x float> %v)
  store <4 x float> %r, ptr addrspace(1) %h
  store <16 x float> %m, ptr addrspace(1) %g
  ret void
}
