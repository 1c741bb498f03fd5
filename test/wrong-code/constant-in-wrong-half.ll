; Inline constants that the hardware does not supply as LLVM thinks. isa/constants.test has each
; opcode on each CPU.
; RUN: split-file %s %t
; RUN: %llc -mtriple=amdgcn -mcpu=gfx1100 %t/dots.ll -o - | FileCheck %t/dots.ll
; RUN: %llc -mtriple=amdgcn -mcpu=gfx1200 %t/dots.ll -o - | FileCheck %t/dots.ll
; RUN: %llc -mtriple=amdgcn -mcpu=gfx1250 %t/bf16.ll -o - | FileCheck %t/bf16.ll

;--- dots.ll
; Stock LLVM 22 gives it the inline 1.0, which it repeats in both halves.
; CHECK: v_dot2_f16_f16 v0{{(.l)?}}, v0, {{[sv][0-9]+}}, v1
define half @low_only(<2 x half> %a, half %c) {
  %r = call half @llvm.amdgcn.fdot2.f16.f16(<2 x half> %a, <2 x half> <half 1.0, half 0.0>, half %c)
  ret half %r
}

; CHECK: v_dot2{{(acc)?}}_f32_f16 {{.*}}0x40004000
; CHECK-NOT: op_sel
define float @twice_the_sum(<2 x half> %a, float %c) {
  %r = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> splat (half 2.0), float %c, i1 false)
  ret float %r
}

;--- bf16.ll
; Stock LLVM 22 selects the low half of 1.0 as an f32, and adds 0.
; CHECK: v_pk_add_bf16 v0, v0, 1.0 op_sel:[0,1]{{$}}
define <2 x bfloat> @add_one(<2 x bfloat> %a) {
  %r = fadd <2 x bfloat> %a, splat (bfloat 1.0)
  ret <2 x bfloat> %r
}
