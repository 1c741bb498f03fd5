; si-mode-register goes back to rounding to nearest only before the opcodes that LLVM marks as
; depending on that, and v_pk_fmac_f16 is not one of them.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o - | FileCheck %s

; CHECK-LABEL: after_rounding_up:
; CHECK: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 1), 1
; CHECK: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 0
; CHECK-NEXT: v_pk_fma_f16
define <2 x half> @after_rounding_up(<2 x half> %c, <2 x half> %a, <2 x half> %b, float %x) {
  %up = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  %factor = insertelement <2 x half> %a, half %up, i32 0
  %r = call <2 x half> @llvm.fma.v2f16(<2 x half> %factor, <2 x half> %b, <2 x half> %c)
  ret <2 x half> %r
}

; CHECK-LABEL: default_mode:
; CHECK: v_pk_fmac_f16
define <2 x half> @default_mode(<2 x half> %c, <2 x half> %a, <2 x half> %b) {
  %r = call <2 x half> @llvm.fma.v2f16(<2 x half> %a, <2 x half> %b, <2 x half> %c)
  ret <2 x half> %r
}
