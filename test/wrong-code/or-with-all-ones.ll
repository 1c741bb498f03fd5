; The two constants of the second element join to -1 only after selection. Stock LLVM 22 then folds
; x | -1 to x.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %s -o %t.o
; RUN: gcn-run %t.o --set v0=1 --set v1=3 --print v0:x32 --print v1:x32 \
; RUN:   | FileCheck %s --match-full-lines

; CHECK: v0 = 0xffffffef
; CHECK: v1 = 0xffffffff
define <2 x i32> @two_ors(<2 x i32> %x) {
  %first = or <2 x i32> %x, splat (i32 -17)
  %second = or <2 x i32> %first, <i32 -1140850688, i32 26>
  ret <2 x i32> %second
}
