; On gfx9 v_max_f16 clears the high half of its result, so a zero-extension of it is no instruction.
; Stock LLVM 22 moves the clamp into v_fma_f16, which leaves the high half as it was.
; DEFINE: %{run} = gcn-run %t.o --set v0=0xabcd3800 --set v1=0xabcd3800 --set v2=0xabcd3400 \
; DEFINE:   --print v0:x32
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %{run} | FileCheck %s --match-full-lines
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %s -o %t.o
; RUN: %{run} | FileCheck %s --match-full-lines

; 0.5 * 0.5 + 0.25
; CHECK: v0 = 0x00003800
define i32 @extended(half %a, half %b, half %c) {
  %sum = call half @llvm.fma.f16(half %a, half %b, half %c)
  %above = call half @llvm.maxnum.f16(half %sum, half 0.0)
  %clamped = call half @llvm.minnum.f16(half %above, half 1.0)
  %bits = bitcast half %clamped to i16
  %wide = zext i16 %bits to i32
  ret i32 %wide
}
