; Stock LLVM 22 shortens the add to make room for the literal, and the short form has no clamp.
; DEFINE: %{run} = gcn-run %t.o --threads=2 --set v0=5,0xffffff00 --print v0
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -filetype=obj %s -o %t.o
; RUN: %{run} --function=add | FileCheck %s --match-full-lines --check-prefix=ADD
; RUN: %{run} --function=subtract | FileCheck %s --match-full-lines --check-prefix=SUBTRACT

; ADD: v0 = 1005 4294967295
define i32 @add(i32 %x) {
  %sum = call i32 @llvm.uadd.sat.i32(i32 %x, i32 1000)
  ret i32 %sum
}

; SUBTRACT: v0 = 0 4294966040
define i32 @subtract(i32 %x) {
  %difference = call i32 @llvm.usub.sat.i32(i32 %x, i32 1000)
  ret i32 %difference
}
