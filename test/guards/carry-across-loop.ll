; machine-cse would have a carry behind the loop read that of the last round, in which some lanes had left.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj -pass-remarks-missed=gcn %s -o %t.o 2>&1 | FileCheck %s
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

; CHECK: compare-by-borrow was refused: {{.*}} (guard carry-across-loop)
; CHECK: was refused: {{.*}} (guard carry-across-loop)

define i32 @new_behind_loop(i32 %a, i32 %y, i32 %n0, i32 %z) {
entry:
  %n = and i32 %n0, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  %p = phi i32 [%a, %entry], [%q, %loop]
  %x = mul i32 %p, 1664525
  %o = call {i32, i1} @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  %d = extractvalue {i32, i1} %o, 0
  %b = extractvalue {i32, i1} %o, 1
  %q = select i1 %b, i32 %z, i32 %d
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %loop, label %out
out:
  %s = sub i32 %x, %y
  %g = icmp uge i32 %x, %y
  %r = select i1 %g, i32 %s, i32 %x
  %t = xor i32 %r, %q
  ret i32 %t
}

define i32 @both_new(i32 %a, i32 %y, i32 %n0, i32 %z) {
entry:
  %n = and i32 %n0, 7
  %m = icmp ult i32 %y, %z
  %e = zext i1 %m to i32
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  %p = phi i32 [%a, %entry], [%q, %loop]
  %x = ashr i32 %p, %n0
  %d = add i32 %x, 1
  %q = select i1 %m, i32 %d, i32 %x
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %loop, label %out
out:
  %e2 = select i1 %m, i32 1, i32 0
  %o = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x, i32 %e2)
  %s = extractvalue {i32, i1} %o, 0
  %g = extractvalue {i32, i1} %o, 1
  %r = select i1 %g, i32 %y, i32 %s
  %t = xor i32 %r, %q
  ret i32 %t
}
