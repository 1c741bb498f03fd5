; On gfx11, a caller may have written two sources of one parity just before.
; RUN: %llc -mcpu=gfx1100 %s -o - | FileCheck %s --implicit-check-not=v_dual
; RUN: %llc -mcpu=gfx1200 %s -o - | FileCheck %s --check-prefix=GFX12

; CHECK: v_mul_f32
; GFX12: v_dual_mul_f32

target triple = "amdgcn-amd-amdhsa"
define { float, float } @f(float %a, float %b, float %c, float %d, float %e, float %f, float %g) {
  %x = fmul float %a, %c
  %y = fadd float %e, %g
  %r = insertvalue { float, float } poison, float %x, 0
  %s = insertvalue { float, float } %r, float %y, 1
  ret { float, float } %s
}
