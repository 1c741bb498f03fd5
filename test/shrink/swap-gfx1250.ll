; LLVM's hazard pass would let the swap overwrite v1 while v_exp still reads it.
; RUN: %llc -mcpu=gfx1250 %s -o - | FileCheck %s --implicit-check-not=v_swap
; RUN: %llc -mcpu=gfx1030 %s -o - | FileCheck %s --check-prefix=OLDER

; CHECK: v_exp_f32
; CHECK: v_nop
; OLDER: v_swap_b32

target triple = "amdgcn-amd-amdhsa"
define { float, float, float } @f(float %a, float %b) {
  %e = call float @llvm.amdgcn.exp2.f32(float %b)
  %r = insertvalue { float, float, float } poison, float %b, 0
  %s = insertvalue { float, float, float } %r, float %a, 1
  %t = insertvalue { float, float, float } %s, float %e, 2
  ret { float, float, float } %t
}
