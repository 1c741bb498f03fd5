; The caller rounds downward, where b * 1.0 + -0.0 is -0 for b = +0. So v_fma_mixhi_f16 cannot convert.
; RUN: llc -mcpu=gfx1030 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

target triple = "amdgcn-amd-amdhsa"

define internal <2 x half> @convert(float %a, float %b) noinline strictfp {
  %l = call nnan half @llvm.experimental.constrained.fptrunc.f16.f32(float %a, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %h = call nnan half @llvm.experimental.constrained.fptrunc.f16.f32(float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  %v = insertelement <2 x half> poison, half %l, i32 0
  %w = insertelement <2 x half> %v, half %h, i32 1
  ret <2 x half> %w
}

define amdgpu_kernel void @downward(ptr addrspace(1) %out) strictfp {
  call void @llvm.set.rounding(i32 3) strictfp
  %r = call <2 x half> @convert(float 1.0, float 0.0) strictfp
  store <2 x half> %r, ptr addrspace(1) %out
  ret void
}
