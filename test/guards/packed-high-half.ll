; On gfx950 the low result of packed f32 arithmetic may read no high half.
; RUN: %llc -mcpu=gfx942 %s -o - | FileCheck %s --check-prefix=PACKED
; RUN: %llc -mcpu=gfx950 -pass-remarks-missed=gcn %s -o - 2>&1 | FileCheck %s
; RUN: %llc -mcpu=gfx9-4-generic -pass-remarks-missed=gcn %s -o - 2>&1 | FileCheck %s
; RUN: %llc -mcpu=gfx90a %s -o - | FileCheck %s --check-prefix=PACKED

; PACKED: v_pk_fma_f32 {{.*}} op_sel:[0,1,0]
; CHECK: pair-f32 was refused: {{.*}} (guard packed-high-half)
; CHECK-NOT: op_sel:
; CHECK: v_pk_fma_f32 {{.*}} op_sel_hi:[1,0,1]

target triple = "amdgcn-amd-amdhsa"
define { float, float } @high(float %c0, float %c1, float %a0, float %a1, float %unused, float %b) {
  %x = call float @llvm.fma.f32(float %a0, float %b, float %c0)
  %y = call float @llvm.fma.f32(float %a1, float %b, float %c1)
  %r = insertvalue { float, float } poison, float %x, 0
  %s = insertvalue { float, float } %r, float %y, 1
  ret { float, float } %s
}

define { float, float } @low(float %c0, float %c1, float %a0, float %a1, float %b) {
  %x = call float @llvm.fma.f32(float %a0, float %b, float %c0)
  %y = call float @llvm.fma.f32(float %a1, float %b, float %c1)
  %r = insertvalue { float, float } poison, float %x, 0
  %s = insertvalue { float, float } %r, float %y, 1
  ret { float, float } %s
}
