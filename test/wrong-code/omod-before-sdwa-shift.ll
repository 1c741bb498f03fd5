; si-peephole-sdwa merges the shift into the add. Stock LLVM 22 then makes the multiply an omod of
; that add, which acts before the shift.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: gcn-run %t.o --set mode=0x100 --set v0=0x3f803f80 --set v1=0 --print v0:x32 \
; RUN:   | FileCheck %s --match-full-lines

; The low half of the sum is the high half of 1.0.
; CHECK: v0 = 0x40000000
define float @doubled(float %a, float %b) #0 {
  %sum = fadd float %a, %b
  %bits = bitcast float %sum to i32
  %shifted = shl i32 %bits, 16
  %value = bitcast i32 %shifted to float
  %doubled = fmul nsz float %value, 2.0
  ret float %doubled
}

attributes #0 = { "amdgpu-ieee"="false" "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
