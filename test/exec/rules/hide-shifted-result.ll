; LLVM's SDWA pass would move the first select past the compare for the second. It does so in stock llc.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -gcn-stats -filetype=obj %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FIRES
; RUN: gcn-run %t.o --set v0=1 --set v1=2 --set v2=3 --set v3=4 --set v4=9 --print v0:x32 | FileCheck %s

; FIRES: hide-shifted-result
; CHECK: v0 = 0x00010400

define i32 @f(i32 %a, i32 %b, i16 %x, i16 %y, i32 %w, ptr addrspace(1) %o) {
  %c = icmp ult i32 %a, %w
  %s = select i1 %c, i32 %a, i32 %b
  %h = shl i32 %s, 16
  %c2 = icmp ugt i32 %b, %w
  %t = select i1 %c2, i16 %x, i16 %y
  %l = shl i16 %t, 8
  %z = zext i16 %l to i32
  %r = or i32 %h, %z
  ret i32 %r
}
