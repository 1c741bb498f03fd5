; fuse-logic makes the source behind the loop equal to the one inside, and machine-cse merges the adds.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj -gcn-stats %s -o %t.o 2>&1 | FileCheck %s
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

; CHECK: recompute-carry 2

define i64 @wide_add(i32 %a, i64 %y, i32 %n0, i32 %z) {
entry:
  %n = and i32 %n0, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  %p0 = phi i32 [%a, %entry], [%q, %loop]
  %p = mul i32 %p0, 1664525
  %x = xor i32 %p, %z
  %xe = zext i32 %x to i64
  %d = add i64 %xe, %y
  %h = lshr i64 %d, 7
  %q = trunc i64 %h to i32
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %loop, label %out
out:
  %u = or i32 %p, %z
  %w = and i32 %p, %z
  %x2 = xor i32 %u, %w
  %e = sext i32 %x2 to i64
  %t = add i64 %e, %y
  ret i64 %t
}

define i32 @overflow(i32 %a, i32 %y, i32 %n0, i32 %z) {
entry:
  %n = and i32 %n0, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  %p0 = phi i32 [%a, %entry], [%q, %loop]
  %p = mul i32 %p0, 1664525
  %x = xor i32 %p, %z
  %o = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  %d = extractvalue {i32, i1} %o, 0
  %b = extractvalue {i32, i1} %o, 1
  %q = select i1 %b, i32 %z, i32 %d
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %loop, label %out
out:
  %u = or i32 %p, %z
  %w = and i32 %p, %z
  %x2 = xor i32 %u, %w
  %o2 = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x2, i32 %y)
  %s = extractvalue {i32, i1} %o2, 0
  %g = extractvalue {i32, i1} %o2, 1
  %r = select i1 %g, i32 %y, i32 %s
  %t = xor i32 %r, %q
  ret i32 %t
}
