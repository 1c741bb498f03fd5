; machine-cse merges the two subtractions. The borrow of the last round is 0 in the lane that left earlier.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: gcn-run %t.o --threads=2 --set v0=3 --set v1=0x40000000 --set v2=1,3 --set v3=7 --print v0 \
; RUN:   | FileCheck %s

; CHECK: v0 = 11651676{{,? }}11651676

define i32 @f(i32 %a, i32 %y, i32 %n0, i32 %z) {
entry:
  %n = and i32 %n0, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  %p = phi i32 [%a, %entry], [%q, %loop]
  %x = mul i32 %p, 1664525
  %d = sub i32 %x, %y
  %b = icmp ult i32 %x, %y
  %q = select i1 %b, i32 %z, i32 %d
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %loop, label %out
out:
  %o = call {i32, i1} @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  %s = extractvalue {i32, i1} %o, 0
  %g = extractvalue {i32, i1} %o, 1
  %r = select i1 %g, i32 %x, i32 %s
  %t = xor i32 %r, %q
  ret i32 %t
}
