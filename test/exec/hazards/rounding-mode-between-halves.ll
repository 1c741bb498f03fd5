; Two products may not become one packed instruction behind a change of the rounding mode.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: gcn-run --set v0=0x3cfb0000 --print v0:x32 %t.o | FileCheck %s --match-full-lines

; CHECK: v0 = 0x3ff73ea3

define <2 x half> @toward_zero(<2 x half> %x) strictfp {
  %hi = extractelement <2 x half> %x, i32 1
  call void @llvm.set.rounding(i32 0) strictfp
  %l = call half @llvm.experimental.constrained.fmul.f16(half %hi, half 0xH3D55, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %h = call half @llvm.experimental.constrained.fmul.f16(half %hi, half 0xH3E66, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  %r0 = insertelement <2 x half> poison, half %l, i32 0
  %r = insertelement <2 x half> %r0, half %h, i32 1
  ret <2 x half> %r
}
