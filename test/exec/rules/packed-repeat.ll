; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module %s | FileCheck %s
; CHECK: same 100%
define <2 x i16> @f(<2 x i16> %old, float %scale) {
  %bytes = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f16(<2 x i16> %old, <2 x half> splat (half 4.0), float %scale, i1 false)
  ret <2 x i16> %bytes
}
