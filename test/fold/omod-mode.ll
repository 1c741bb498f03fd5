; The IR says which functions leave IEEE mode, in which the hardware ignores omod.
; RUN: %llc -mtriple=amdgcn -mcpu=gfx900 -denormal-fp-math-f32=preserve-sign %s -o - | FileCheck %s

; CHECK-LABEL: shader:
; CHECK: v_add_f32_e64 v0, v0, v1 mul:4
define amdgpu_ps float @shader(float %a, float %b) {
  %sum = fadd float %a, %b
  %scaled = fmul nsz float %sum, 4.0
  ret float %scaled
}

; CHECK-LABEL: with_attribute:
; CHECK: v_add_f32_e64 v0, v0, v1 mul:4
define float @with_attribute(float %a, float %b) "amdgpu-ieee"="false" {
  %sum = fadd float %a, %b
  %scaled = fmul nsz float %sum, 4.0
  ret float %scaled
}

; CHECK-LABEL: ieee:
; CHECK: v_mul_f32_e32 v0, 4.0, v0
define float @ieee(float %a, float %b) {
  %sum = fadd float %a, %b
  %scaled = fmul nsz float %sum, 4.0
  ret float %scaled
}
