; Each operation, as selection makes it for each generation. gfx11 pairs them after allocation.
; DEFINE: %{cpu} =
; DEFINE: %{check} = llc -mcpu=%{cpu} -filetype=obj %s -o %t.stock.o \
; DEFINE:   && %llc -mcpu=%{cpu} -filetype=obj %s -o %t.o && %llc -mcpu=%{cpu} %s -o - | FileCheck %s \
; DEFINE:   && gcn-run --compare %t.stock.o %t.o --module %s
; REDEFINE: %{cpu} = gfx900
; RUN: %{check}
; REDEFINE: %{cpu} = gfx950
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1030
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1100
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1201
; RUN: %{check}
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}add:
; CHECK: v_pk_add_f16
define <2 x half> @add(<2 x half> %a, <2 x half> %b) {
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %r0 = fadd half %a0, %b1
  %r1 = fadd half %a1, %b0
  %l = insertelement <2 x half> poison, half %r0, i32 0
  %r = insertelement <2 x half> %l, half %r1, i32 1
  ret <2 x half> %r
}

; CHECK-LABEL: {{^}}sub:
; CHECK: v_pk_add_f16
define <2 x half> @sub(<2 x half> %a, <2 x half> %b) {
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %r0 = fsub half %a0, %b1
  %r1 = fsub half %a1, %b0
  %l = insertelement <2 x half> poison, half %r0, i32 0
  %r = insertelement <2 x half> %l, half %r1, i32 1
  ret <2 x half> %r
}

; CHECK-LABEL: {{^}}mul:
; CHECK: v_pk_mul_f16
define <2 x half> @mul(<2 x half> %a, <2 x half> %b) {
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %r0 = fmul half %a0, %b1
  %r1 = fmul half %a1, %b0
  %l = insertelement <2 x half> poison, half %r0, i32 0
  %r = insertelement <2 x half> %l, half %r1, i32 1
  ret <2 x half> %r
}

; CHECK-LABEL: {{^}}fma:
; CHECK: v_pk_fma_f16
define <2 x half> @fma(<2 x half> %a, <2 x half> %b) {
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %r0 = call half @llvm.fma.f16(half %a0, half %b1, half %a0)
  %r1 = call half @llvm.fma.f16(half %a1, half %b0, half %a1)
  %l = insertelement <2 x half> poison, half %r0, i32 0
  %r = insertelement <2 x half> %l, half %r1, i32 1
  ret <2 x half> %r
}

; CHECK-LABEL: {{^}}min:
; CHECK: v_pk_min{{(_num)?}}_f16
define <2 x half> @min(<2 x half> %a, <2 x half> %b) {
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %r0 = call nnan half @llvm.minnum.f16(half %a0, half %b1)
  %r1 = call nnan half @llvm.minnum.f16(half %a1, half %b0)
  %l = insertelement <2 x half> poison, half %r0, i32 0
  %r = insertelement <2 x half> %l, half %r1, i32 1
  ret <2 x half> %r
}

; CHECK-LABEL: {{^}}max:
; CHECK: v_pk_max{{(_num)?}}_f16
define <2 x half> @max(<2 x half> %a, <2 x half> %b) {
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %r0 = call nnan half @llvm.maxnum.f16(half %a0, half %b1)
  %r1 = call nnan half @llvm.maxnum.f16(half %a1, half %b0)
  %l = insertelement <2 x half> poison, half %r0, i32 0
  %r = insertelement <2 x half> %l, half %r1, i32 1
  ret <2 x half> %r
}

; CHECK-LABEL: {{^}}iadd:
; CHECK: v_pk_add_u16
define <2 x i16> @iadd(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %b0 = extractelement <2 x i16> %b, i32 0
  %b1 = extractelement <2 x i16> %b, i32 1
  %r0 = add i16 %a0, %b1
  %r1 = add i16 %a1, %b0
  %l = insertelement <2 x i16> poison, i16 %r0, i32 0
  %r = insertelement <2 x i16> %l, i16 %r1, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}isub:
; CHECK: v_pk_sub_{{.}}16
define <2 x i16> @isub(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %b0 = extractelement <2 x i16> %b, i32 0
  %b1 = extractelement <2 x i16> %b, i32 1
  %r0 = sub i16 %a0, %b1
  %r1 = sub i16 %a1, %b0
  %l = insertelement <2 x i16> poison, i16 %r0, i32 0
  %r = insertelement <2 x i16> %l, i16 %r1, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}imul:
; CHECK: v_pk_mul_lo_u16
define <2 x i16> @imul(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %b0 = extractelement <2 x i16> %b, i32 0
  %b1 = extractelement <2 x i16> %b, i32 1
  %r0 = mul i16 %a0, %b1
  %r1 = mul i16 %a1, %b0
  %l = insertelement <2 x i16> poison, i16 %r0, i32 0
  %r = insertelement <2 x i16> %l, i16 %r1, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}imad:
; CHECK: v_pk_mad_u16
define <2 x i16> @imad(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %b0 = extractelement <2 x i16> %b, i32 0
  %b1 = extractelement <2 x i16> %b, i32 1
  %p0 = mul i16 %a0, %b1
  %r0 = add i16 %p0, %a0
  %p1 = mul i16 %a1, %b0
  %r1 = add i16 %p1, %a1
  %l = insertelement <2 x i16> poison, i16 %r0, i32 0
  %r = insertelement <2 x i16> %l, i16 %r1, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}smin:
; CHECK: v_pk_min_i16
define <2 x i16> @smin(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %b0 = extractelement <2 x i16> %b, i32 0
  %b1 = extractelement <2 x i16> %b, i32 1
  %r0 = call i16 @llvm.smin.i16(i16 %a0, i16 %b1)
  %r1 = call i16 @llvm.smin.i16(i16 %a1, i16 %b0)
  %l = insertelement <2 x i16> poison, i16 %r0, i32 0
  %r = insertelement <2 x i16> %l, i16 %r1, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}smax:
; CHECK: v_pk_max_i16
define <2 x i16> @smax(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %b0 = extractelement <2 x i16> %b, i32 0
  %b1 = extractelement <2 x i16> %b, i32 1
  %r0 = call i16 @llvm.smax.i16(i16 %a0, i16 %b1)
  %r1 = call i16 @llvm.smax.i16(i16 %a1, i16 %b0)
  %l = insertelement <2 x i16> poison, i16 %r0, i32 0
  %r = insertelement <2 x i16> %l, i16 %r1, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}umin:
; CHECK: v_pk_min_u16
define <2 x i16> @umin(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %b0 = extractelement <2 x i16> %b, i32 0
  %b1 = extractelement <2 x i16> %b, i32 1
  %r0 = call i16 @llvm.umin.i16(i16 %a0, i16 %b1)
  %r1 = call i16 @llvm.umin.i16(i16 %a1, i16 %b0)
  %l = insertelement <2 x i16> poison, i16 %r0, i32 0
  %r = insertelement <2 x i16> %l, i16 %r1, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}umax:
; CHECK: v_pk_max_u16
define <2 x i16> @umax(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %b0 = extractelement <2 x i16> %b, i32 0
  %b1 = extractelement <2 x i16> %b, i32 1
  %r0 = call i16 @llvm.umax.i16(i16 %a0, i16 %b1)
  %r1 = call i16 @llvm.umax.i16(i16 %a1, i16 %b0)
  %l = insertelement <2 x i16> poison, i16 %r0, i32 0
  %r = insertelement <2 x i16> %l, i16 %r1, i32 1
  ret <2 x i16> %r
}
