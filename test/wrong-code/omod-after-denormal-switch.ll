; The shader turns f32 denormals on, where the hardware ignores omod. Stock loses the multiply.
; RUN: %llc -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: gcn-run %t.o --set=v0:f32=1 --set=v1:f32=2 --buffer=o:f32:1 --set='v[2:3]=@o' --print=o \
; RUN:   | FileCheck %s --match-full-lines

; CHECK: o = 1.5

target triple = "amdgcn-amd-amdpal"
define amdgpu_ps void @f(float %a, float %b, ptr addrspace(1) %p) #0 {
  call void @llvm.amdgcn.s.setreg(i32 2305, i32 3) strictfp
  %s = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %m = call nsz float @llvm.experimental.constrained.fmul.f32(float %s, float 0.5, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  store float %m, ptr addrspace(1) %p
  ret void
}
attributes #0 = { strictfp "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
