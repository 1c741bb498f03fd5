; Our carry-ins would make LLVM's SDWA pass run off its block, or read a carry before it is written.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -gcn-stats -filetype=obj %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FIRES
; DEFINE: %{run} = gcn-run %t.o --set v0=0x20000 --set v1=0xffffffff --set v2=40 --print v0
; RUN: %{run} --function=later_block --buffer p:i32=0 --set s16=0 --set v[4:5]=@p \
; RUN:   | FileCheck %s --check-prefix=LATER --match-full-lines
; RUN: %{run} --function=moved_add --set v3=0 --set v4=0 | FileCheck %s --check-prefix=MOVED --match-full-lines

; FIRES-DAG: hide-carry 1
; FIRES-DAG: hide-shifted-result
; LATER: v0 = 2
; MOVED: v0 = 40

define i32 @later_block(i32 %a, i32 %b, i32 %x, i32 %unused, i32 inreg %n, ptr addrspace(1) %p) {
entry:
  %h = lshr i32 %a, 16
  %o = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %h, i32 %b)
  %s = extractvalue {i32, i1} %o, 0
  %c = extractvalue {i32, i1} %o, 1
  store i32 %s, ptr addrspace(1) %p
  %t = icmp eq i32 %n, 0
  br i1 %t, label %then, label %out
then:
  %l = load volatile i32, ptr addrspace(1) %p
  %z = zext i1 %c to i32
  %r = add i32 %l, %z
  ret i32 %r
out:
  ret i32 %x
}

define <2 x i32> @moved_add(i32 %a, i32 %b, i32 %x, i16 %c, i32 %d) {
  %h = lshr i32 %a, 16
  %o = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %h, i32 %b)
  %s = extractvalue {i32, i1} %o, 0
  %m = extractvalue {i32, i1} %o, 1
  %i = add i32 %x, -1
  %r = select i1 %m, i32 %x, i32 %i
  %e = xor i32 %r, %d
  %k = trunc i32 %e to i16
  %g = add i16 %k, %c
  %l = shl i16 %g, 8
  %lo = zext i16 %l to i32
  %hi = shl i32 %s, 16
  %p = or i32 %hi, %lo
  %v = insertelement <2 x i32> poison, i32 %r, i32 0
  %w = insertelement <2 x i32> %v, i32 %p, i32 1
  ret <2 x i32> %w
}
