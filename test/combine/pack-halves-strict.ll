; Strict products stay before the read of the exception flags.
; RUN: %llc -mcpu=gfx900 %s -o - | FileCheck %s

; CHECK: v_mul_f16
; CHECK: v_mul_f16
; CHECK: s_getreg_b32 {{.*}}HW_REG_TRAPSTS
; CHECK-NOT: _mul_f16

target triple = "amdgcn-amd-amdpal"
define <2 x half> @strict(<2 x half> %a, <2 x half> %b, ptr addrspace(1) %p) strictfp {
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %l = call half @llvm.experimental.constrained.fmul.f16(half %a0, half %b1, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %h = call half @llvm.experimental.constrained.fmul.f16(half %a1, half %b0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  store volatile i32 0, ptr addrspace(1) %p
  %e = call i64 @llvm.get.fpenv.i64() strictfp
  store volatile i64 %e, ptr addrspace(1) %p
  %v = insertelement <2 x half> poison, half %l, i32 0
  %w = insertelement <2 x half> %v, half %h, i32 1
  ret <2 x half> %w
}
